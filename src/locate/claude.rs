//! Claude Code: one store for each project under its config folder, or one in the project.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::{Agent, Place, Search, has_index, names_in};
use crate::folders;
use crate::store::files::{Files, read_text};
use crate::store::note::Type;
use crate::text::paths;

pub const MOST_INDEX_LINES: usize = 200;
pub const MOST_INDEX_UNITS: usize = 25_000;

/// A longer slug is cut here and gets a hash that we cannot compute.
const MOST_SLUG_CHARACTERS: usize = 200;

pub static AGENT: Agent =
    Agent { name: "Claude Code", project_stores, owns: is_managed, has_index: true, ..Agent::PLAIN };

pub fn config_dir() -> PathBuf {
    folders::from_env("CLAUDE_CONFIG_DIR").unwrap_or_else(|| folders::home().join(".claude"))
}

pub fn projects_dir() -> PathBuf {
    config_dir().join("projects")
}

/// Whether the store lies where the agent and its clean-up delete things.
pub fn is_managed(root: &Path) -> bool {
    root.ends_with("memory") && folders::real(root).starts_with(folders::real(&projects_dir()))
}

pub fn holds_subagents(root: &Path) -> bool {
    root.ends_with("agent-memory") || root.ends_with("agent-memory-local")
}

pub fn is_note_name(name: &str) -> bool {
    paths::is_markdown(name) && name.split_once('_').is_some_and(|(prefix, _)| Type::named(prefix).is_some())
}

/// The agent counts in UTF-16 units, so an emoji gives two dashes.
pub fn slug(project: &Path) -> String {
    let units = project.to_string_lossy().encode_utf16().collect::<Vec<_>>();
    units
        .into_iter()
        .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from))
        .collect()
}

/// The agent's folder for a working directory.
pub fn folder_for(project: &Path) -> PathBuf {
    let slug = slug(project);
    let Some(prefix) = slug.get(..MOST_SLUG_CHARACTERS).filter(|_| slug.len() > MOST_SLUG_CHARACTERS) else {
        return projects_dir().join(slug);
    };
    let mut cut = folders::subfolders(&projects_dir());
    cut.retain(|folder| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix)));
    let recorded = cut.iter().find(|folder| recorded_cwd(folder).is_some_and(|cwd| cwd == project));
    recorded.or(cut.first()).cloned().unwrap_or_else(|| projects_dir().join(prefix))
}

fn project_stores(search: &Search) -> Vec<PathBuf> {
    let renamed = folders::from_env("CLAUDE_CODE_PROJECT_DIR_NAME").map(|name| projects_dir().join(name));
    let mut stores: Vec<PathBuf> = configured_store(search).into_iter().collect();
    stores.push(renamed.unwrap_or_else(|| folder_for(&search.main)).join("memory"));
    // Outside git there is no root to find, so any folder above may be the project; home is every project's parent.
    if !search.checkout.join(".git").exists() {
        let above = search.folder.ancestors().skip(1).take_while(|folder| !folders::home().starts_with(folder));
        stores.extend(above.map(|folder| folder_for(folder).join("memory")));
    }
    stores.extend(search.upwards(".claude/memory"));
    // Code has folders called `memory` too.
    let is_store = |folder: &PathBuf| has_index(folder) || names_in(folder).any(|name| is_note_name(&name));
    stores.extend(["docs/memory", "memory"].into_iter().flat_map(|name| search.upwards(name)).filter(is_store));
    stores.extend(
        [".claude/agent-memory", ".claude/agent-memory-local"].into_iter().flat_map(|name| search.upwards(name)),
    );
    stores
}

fn configured_store(search: &Search) -> Option<PathBuf> {
    let of_project = [&search.checkout, &search.main]
        .into_iter()
        .flat_map(|root| ["settings.local.json", "settings.json"].map(|name| root.join(".claude").join(name)));
    of_project.chain([config_dir().join("settings.local.json"), config_dir().join("settings.json")]).find_map(|file| {
        let settings: serde_json::Value = serde_json::from_str(&read_text(&file)?).ok()?;
        let folder = settings.get("autoMemoryDirectory")?.as_str().filter(|folder| !folder.is_empty())?;
        Some(search.main.join(folders::expand_home(folder)))
    })
}

/// The project that a store under `projects/` was made for; it may no longer exist.
pub fn project_of(store: &Path) -> Option<PathBuf> {
    let folder = store.parent()?;
    let name = folder.file_name()?.to_string_lossy();
    let recorded = recorded_cwd(folder).and_then(|cwd| {
        cwd.ancestors().find(|above| folder_for(above).ends_with(name.as_ref())).map(Path::to_path_buf)
    });
    recorded.or_else(|| unslug(folder.ancestors().last()?, &name))
}

/// A slug cannot be turned back into a path, but the folders on disk can be tried against it.
fn unslug(from: &Path, wanted: &str) -> Option<PathBuf> {
    folders::subfolders(from).into_iter().find_map(|folder| match wanted.strip_prefix(&slug(&folder))? {
        "" => Some(folder),
        rest if rest.starts_with('-') => unslug(&folder, wanted),
        _ => None,
    })
}

fn recorded_cwd(folder: &Path) -> Option<PathBuf> {
    let transcripts = names_in(folder).filter(|name| name.ends_with(".jsonl")).map(|name| folder.join(name));
    transcripts.filter(|file| file.is_file()).find_map(|file| {
        let head = BufReader::new(std::fs::File::open(file).ok()?.take(1 << 20));
        head.lines()
            .map_while(Result::ok)
            .find_map(|line| Some(serde_json::from_str::<serde_json::Value>(&line).ok()?.get("cwd")?.as_str()?.into()))
    })
}

pub const OVERRIDES_HEADING: &str = "## Hard Overrides";

/// The user's rules for every project. `~/CLAUDE.md` counts only where it already has the overrides.
pub fn rules_file(place: &Place) -> PathBuf {
    let in_home = folders::home().join("CLAUDE.md");
    match place.settings.rules_file.as_str() {
        "" if read_text(&in_home).is_some_and(|text| text.contains(OVERRIDES_HEADING)) => in_home,
        "" => config_dir().join("CLAUDE.md"),
        file => folders::expand_home(file),
    }
}

/// The name and text of each file of rules that the agent loads beside its memory.
pub fn standing_rules(place: &Place) -> Vec<(String, String)> {
    let names = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"];
    let of_project = place.project.iter().flat_map(|project| names.map(|name| (name.to_string(), project.join(name))));
    let of_user = [rules_file(place), config_dir().join("CLAUDE.md")].map(|file| (folders::abbreviate(&file), file));
    let mut files: Vec<_> = of_project.chain(of_user).collect();
    files.dedup();
    files.into_iter().filter_map(|(name, file)| Some((name, read_text(&file)?))).collect()
}

/// The transcripts of the store's project that have changed after `since`, in Unix seconds.
/// They are filed by working directory, so subfolders and worktrees have folders of their own.
pub fn transcripts(place: &Place, since: i64) -> Vec<PathBuf> {
    let is_ours = |folder: &PathBuf| match &place.project {
        _ if place.root.starts_with(folders::real(folder)) => true,
        Some(project) => {
            *folder == folder_for(project)
                || recorded_cwd(folder)
                    .is_some_and(|cwd| cwd.starts_with(project) || Search::from(&cwd).main == *project)
        }
        None => !is_managed(&place.root),
    };
    let in_folder = |folder: PathBuf| {
        Files::on_disk(&folder)
            .list()
            .into_iter()
            .filter(|path| path.ends_with(".jsonl"))
            .map(move |path| folder.join(path))
    };
    let is_new = |file: &PathBuf| {
        file.metadata().and_then(|about| about.modified()).is_ok_and(|time| crate::clock::unix_seconds(time) >= since)
    };
    folders::subfolders(&projects_dir()).into_iter().filter(is_ours).flat_map(in_folder).filter(is_new).collect()
}
