//! Claude Code: one store for each project under its config folder, or one in the project.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::{Agent, AgentsMd, Host, JudgeCommand, Loading, Search, has_index, names_in};
use crate::disk::read_text;
use crate::folders;
use crate::text::paths;

const NOTE_TYPES: [&str; 4] = ["user", "feedback", "project", "reference"];

pub const MOST_INDEX_LINES: usize = 200;
pub const MOST_INDEX_UNITS: usize = 25_000;

/// A longer slug is cut here and gets a hash.
const MOST_SLUG_CHARACTERS: usize = 200;

/// Folders of a store that the agent keeps for itself.
const OWN_FOLDERS: [&str; 3] = ["team", "logs", "proposals"];

const MANAGED_SETTINGS: [&str; 3] = [
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
    r"C:\Program Files\ClaudeCode\managed-settings.json",
];

pub static AGENT: Agent = Agent {
    name: "Claude Code",
    project_stores,
    user_stores: || vec![config_dir().join("agent-memory")],
    owns: is_managed,
    is_memory: |path| !OWN_FOLDERS.iter().any(|folder| paths::below(path, folder).is_some()),
    has_index: true,
    instructions: &[
        Loading::with_imports("{CLAUDE,CLAUDE.local}.md"),
        Loading::scoped_by("paths", ".claude/rules/**/*.md"),
        Loading::procedure(".claude/skills/*/SKILL.md"),
        Loading::procedure(".claude/{commands,agents}/**/*.md"),
    ],
    settings: &[".claude", ".mcp.json"],
    commands_in: &[".claude/settings.json", ".mcp.json"],
    agents_md: AgentsMd::WithoutOwnFile,
    follows_imports: true,
    // Not `--restricted`, which would drop the user's settings, and with them a provider or gateway that is set there.
    judge: Some(JudgeCommand {
        names: &["claude", "claude -p", "claude --print"],
        line: "claude -p --safe-mode --strict-mcp-config --no-session-persistence --tools Read,Grep,Glob \
            --permission-mode dontAsk",
        policy: "",
    }),
    host: Some(Host::USUAL),
    ..Agent::PLAIN
};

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
    if slug.len() <= MOST_SLUG_CHARACTERS {
        return projects_dir().join(slug);
    }
    let prefix = &slug[..MOST_SLUG_CHARACTERS];
    let hashed = projects_dir().join(format!("{prefix}-{}", hash(project)));
    // Some builds of the agent have used another hash.
    let is_cut_alike =
        |folder: &PathBuf| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix));
    let mut others = folders::subfolders(&projects_dir()).into_iter().filter(is_cut_alike);
    others.find(|folder| !hashed.is_dir() && recorded_cwd(folder).is_some_and(|cwd| cwd == project)).unwrap_or(hashed)
}

fn hash(project: &Path) -> String {
    let step = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
    let number = project.to_string_lossy().encode_utf16().fold(0, step).unsigned_abs();
    let rests: Vec<u32> = std::iter::successors(Some(number), |rest| (*rest >= 36).then_some(rest / 36)).collect();
    rests.iter().rev().filter_map(|rest| char::from_digit(rest % 36, 36)).collect()
}

/// Whether the agent keeps the notes of several projects in this store, so that none of them can judge it alone.
pub fn serves_several(root: &Path) -> bool {
    let for_all = MANAGED_SETTINGS.map(PathBuf::from).into_iter().chain([config_dir().join("settings.json")]);
    if for_all.filter_map(|file| store_set_in(&file)).any(|store| folders::real(&store) == root) {
        return true;
    }
    let Some(folder) = root.parent() else { return false };
    if !is_managed(root) {
        return false;
    }
    let mut projects = recorded_cwds(folder).filter(|cwd| folder.ends_with(slug(cwd)) && cwd.is_dir());
    projects.next().is_some_and(|first| projects.any(|other| other != first))
}

fn project_stores(search: &Search) -> Vec<PathBuf> {
    let name = folders::from_env("CLAUDE_CONFIG_DIR").and(folders::from_env("CLAUDE_CODE_PROJECT_DIR_NAME"));
    let renamed = name.map(|name| projects_dir().join(name));
    let mut stores: Vec<PathBuf> = configured_store(search).into_iter().collect();
    stores.extend(search.bare.as_ref().map(|bare| folder_for(bare).join("memory")));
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
    let managed = MANAGED_SETTINGS.map(PathBuf::from).into_iter();
    managed.chain(of_project).chain([config_dir().join("settings.json")]).find_map(|file| store_set_in(&file))
}

/// The agent ignores a relative folder.
fn store_set_in(settings: &Path) -> Option<PathBuf> {
    let settings: serde_json::Value = serde_json::from_str(&read_text(settings)?).ok()?;
    Some(folders::expand_home(settings.get("autoMemoryDirectory")?.as_str()?)).filter(|folder| folder.is_absolute())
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
    recorded_cwds(folder).next()
}

/// The folder that each transcript began in.
fn recorded_cwds(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let transcripts = names_in(folder).filter(|name| name.ends_with(".jsonl")).map(|name| folder.join(name));
    transcripts.filter(|file| file.is_file()).filter_map(|file| {
        let head = BufReader::new(std::fs::File::open(file).ok()?.take(1 << 20));
        head.lines()
            .map_while(Result::ok)
            .find_map(|line| Some(serde_json::from_str::<serde_json::Value>(&line).ok()?.get("cwd")?.as_str()?.into()))
    })
}

pub const OVERRIDES_HEADING: &str = "## Hard Overrides";
