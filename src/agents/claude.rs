//! Claude Code: one store for each project under its config folder, or one in the project.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::{Agent, Search, has_index, names_in};
use crate::disk::read_text;
use crate::folders;
use crate::text::paths;

const NOTE_TYPES: [&str; 4] = ["user", "feedback", "project", "reference"];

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
    paths::is_markdown(name)
        && name
            .split_once('_')
            .is_some_and(|(prefix, _)| NOTE_TYPES.iter().any(|kind| kind.eq_ignore_ascii_case(prefix.trim())))
}

/// The agent counts in UTF-16 units, so an emoji gives two dashes.
pub fn slug(project: &Path) -> String {
    let spell = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    project.to_string_lossy().encode_utf16().map(spell).collect()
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

pub fn recorded_cwd(folder: &Path) -> Option<PathBuf> {
    let transcripts = names_in(folder).filter(|name| name.ends_with(".jsonl")).map(|name| folder.join(name));
    transcripts.filter(|file| file.is_file()).find_map(|file| {
        let head = BufReader::new(std::fs::File::open(file).ok()?.take(1 << 20));
        head.lines()
            .map_while(Result::ok)
            .find_map(|line| Some(serde_json::from_str::<serde_json::Value>(&line).ok()?.get("cwd")?.as_str()?.into()))
    })
}

pub const OVERRIDES_HEADING: &str = "## Hard Overrides";
