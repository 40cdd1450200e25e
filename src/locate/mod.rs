//! Finds the store and its project. What is known of each agent is in that agent's file.

pub mod census;
pub mod claude;
mod cline;
mod codex;
mod gemini;
pub mod git_dir;
mod hermes;
mod letta;
mod openclaw;
mod place;
mod serena;
pub mod shared;

use std::path::{Path, PathBuf};

use crate::error::{AtPath, Error, Result};
use crate::folders;
use crate::git::{self, Repo};
use crate::settings::Settings;
use crate::text::paths;
pub use place::{Place, QUARANTINED};

/// How one agent keeps its notes.
pub struct Agent {
    pub name: &'static str,
    /// Stores that belong to the project, best first. They need not exist.
    pub project_stores: fn(&Search) -> Vec<PathBuf>,
    /// Stores that serve every project.
    pub user_stores: fn() -> Vec<PathBuf>,
    /// Whether a folder is this agent's store.
    pub owns: fn(&Path) -> bool,
    /// Whether a Markdown file in that folder is memory.
    pub is_memory: fn(&str) -> bool,
    /// `MEMORY.md` lists the notes, and only so much of it is loaded.
    pub has_index: bool,
    pub care: Care,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    /// One note to a file, under any name.
    Notes,
    /// The agent looks for its files by name, or keeps many entries in one: lines may change, files stay.
    FixedFiles,
    /// The agent manages the store itself.
    LookOnly,
}

impl Agent {
    /// The defaults that each agent's file departs from.
    const PLAIN: Self = Self {
        name: "",
        project_stores: |_| Vec::new(),
        user_stores: Vec::new,
        owns: |_| false,
        is_memory: |_| true,
        has_index: false,
        care: Care::Notes,
    };
}

/// In the order of search. A folder that none of them owns is read as Claude Code's.
pub static AGENTS: [&Agent; 9] = [
    &claude::AGENT,
    &serena::AGENT,
    &cline::AGENT,
    &openclaw::AGENT,
    &shared::AGENT,
    &gemini::AGENT,
    &hermes::AGENT,
    &letta::AGENT,
    &codex::AGENT,
];

/// Where the user stands.
pub struct Search {
    pub folder: PathBuf,
    /// The checkout around the folder, else the folder.
    pub checkout: PathBuf,
    /// The main checkout, where that is a linked worktree.
    pub main: PathBuf,
}

impl Search {
    pub fn from(folder: &Path) -> Self {
        let checkout = git::checkout_around(folder).unwrap_or_else(|| folder.to_path_buf());
        let linked = checkout.join(".git").is_file().then(|| Repo::around(&checkout).ok().flatten()).flatten();
        Self {
            folder: folder.to_path_buf(),
            main: linked.map_or_else(|| checkout.clone(), |repo| repo.main_checkout()),
            checkout,
        }
    }

    /// `name` in each folder from here up to the checkout's root, then in the main checkout.
    pub fn upwards(&self, name: &str) -> Vec<PathBuf> {
        let inside = self.folder.ancestors().take_while(|folder| folder.starts_with(&self.checkout));
        inside.chain([self.main.as_path()]).map(|folder| folder.join(name)).collect()
    }
}

/// The store and the project, from what the user named and else from the current folder.
pub fn find(store: Option<&Path>, project: Option<&Path>) -> Result<Place> {
    let project = project.map(folders::real);
    if let Some(project) = project.as_ref().filter(|project| !project.is_dir()) {
        return Err(Error::new(
            format!("the project {} is not a folder", project.display()),
            "check the path after --project",
        ));
    }
    let here = match &project {
        Some(project) => project.clone(),
        None => folders::real(&std::env::current_dir().at(Path::new("the current folder"))?),
    };
    let search = Search::from(&here);
    let (root, implied) = match store {
        Some(store) => (named_store(store)?, None),
        None => search_store(&search)?,
    };
    let project = project.or(implied).or_else(|| project_of(&root, &search));
    place_at(&root, project)
}

pub fn place_at(root: &Path, project: Option<PathBuf>) -> Result<Place> {
    let agent = agent_of(root);
    let settings = Settings::load(root, shared::is_shared(agent))?;
    Ok(Place { root: root.to_path_buf(), project, agent, settings })
}

fn agent_of(root: &Path) -> &'static Agent {
    AGENTS.into_iter().find(|agent| (agent.owns)(root)).unwrap_or(&claude::AGENT)
}

fn named_store(store: &Path) -> Result<PathBuf> {
    let root = folders::real(&folders::expand_home(&store.to_string_lossy()));
    match root.parent() {
        // The shared store is one repository: its notes' folder cannot stand alone.
        Some(parent) if root.ends_with(shared::NOTES) && (shared::AGENT.owns)(parent) => Ok(parent.to_path_buf()),
        _ if root.is_dir() || was_wiped(&root) => Ok(root),
        Some(parent) if root.is_file() => Err(Error::new(
            format!("{} is a file, not a store", root.display()),
            format!("name its folder: --store {}", parent.display()),
        )),
        _ => Err(Error::new(format!("there is no store at {}", root.display()), "check the path after --store")),
    }
}

/// The store, and the project where the way that it was found says which.
fn search_store(search: &Search) -> Result<(PathBuf, Option<PathBuf>)> {
    let of_project: Vec<PathBuf> = AGENTS.iter().flat_map(|agent| (agent.project_stores)(search)).collect();
    let around = search.upwards("").into_iter().filter(|folder| is_store_itself(folder));
    let for_all = || AGENTS.iter().flat_map(|agent| (agent.user_stores)());
    let is_there = |root: &PathBuf| has_notes(root) || was_wiped(&folders::real(root));
    if let Some(root) = of_project.iter().find(|root| is_there(root)) {
        let project = if root.starts_with(&search.checkout) { &search.checkout } else { &search.main };
        return Ok((folders::real(root), Some(project.clone())));
    }
    // A store that is the current repository comes first; else the nearest folder that is one.
    if let Some(root) = around.min_by_key(|folder| *folder != search.checkout) {
        return Ok((named_store(&root)?, None));
    }
    // A store that serves every project is about none of them, so no project's history is proof for it.
    if let Some(root) = for_all().find(is_there) {
        return Ok((folders::real(&root), None));
    }
    if let Some(empty) = of_project.iter().find(|root| root.is_dir() && claude::is_managed(root)) {
        return Err(place_at(empty, None)?.emptiness());
    }
    let expected = of_project.first().map(|root| folders::abbreviate(root)).unwrap_or_default();
    Err(Error::new(
        format!("found no agent memory for {} (looked for {expected}, and in the project)", search.main.display()),
        "run it in your project's folder, or name the store: git memtriage --store DIR",
    )
    .or("list the stores on this machine: git memtriage stores"))
}

/// The project of a store that was not found through one.
pub fn project_of(root: &Path, search: &Search) -> Option<PathBuf> {
    let is_for_here =
        || AGENTS.iter().flat_map(|agent| (agent.project_stores)(search)).any(|store| folders::real(&store) == root);
    if !root.starts_with(&search.checkout) && is_for_here() {
        return Some(search.main.clone());
    }
    if claude::is_managed(root) {
        return claude::project_of(root).filter(|project| project.is_dir());
    }
    let serves_all = AGENTS.iter().flat_map(|agent| (agent.user_stores)()).any(|store| folders::real(&store) == root);
    let around =
        root.parent().and_then(git::checkout_around).filter(|checkout| *checkout != folders::real(&folders::home()));
    let here =
        (search.checkout.join(".git").exists() && !search.checkout.starts_with(root)).then(|| search.main.clone());
    around.or(here).filter(|_| !serves_all)
}

fn was_wiped(root: &Path) -> bool {
    matches!(git_dir::find(root), git_dir::Kept::At(_))
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name().to_string_lossy().into_owned())
}

fn has_index(folder: &Path) -> bool {
    folder.join(crate::store::INDEX).is_file() || names_in(folder).any(|name| crate::store::is_index(&name))
}

/// Whether a folder, or one directly in it, has a note.
pub fn has_notes(root: &Path) -> bool {
    let agent = agent_of(root);
    let is_note = |path: &str| paths::is_markdown(path) && (agent.is_memory)(path);
    let in_subfolder = |folder: String| names_in(&root.join(&folder)).any(|name| is_note(&paths::join(&folder, &name)));
    names_in(root).any(|name| is_note(&name)) || names_in(root).any(in_subfolder)
}

/// Whether a folder with no telling name is a store: a code repository may have a `MEMORY.md` too.
fn is_store_itself(folder: &Path) -> bool {
    if AGENTS.iter().any(|agent| (agent.owns)(folder)) && has_notes(folder) {
        return true;
    }
    let files: Vec<String> =
        names_in(folder).filter(|name| !name.starts_with('.') && paths::extension(name).is_some()).collect();
    let notes = || files.iter().filter(|name| paths::is_markdown(name));
    (has_index(folder) || notes().any(|name| claude::is_note_name(name))) && notes().count() * 4 >= files.len() * 3
}

/// Whether a path in a project belongs to some store, report or archive, whichever is being audited.
pub fn looks_like_memory(path: &str) -> bool {
    let folders = ["memory", "memories", "memory-bank", "agent-memory", "agent-memory-local", "memory-graduated"];
    paths::folder(path).split('/').any(|part| folders.contains(&part)) || paths::name(path).contains("memory-hygiene")
}
