//! Finds the store and its project.

use std::path::{Path, PathBuf};

use super::files::Files;
use super::instructions::Instructions;
use super::place::Place;
use super::{git_dir, policy};
use crate::agents::{self, AGENTS, Agent, Search, claude, has_index, names_in, shared};
use crate::error::{AtPath, Error, Result};
use crate::settings::Settings;
use crate::text::paths;
use crate::{folders, git};

/// The store and the project, from what the user named and else from the current folder.
pub fn find(store: Option<&Path>, project: Option<&Path>) -> Result<Place> {
    let search = search_from(project)?;
    let (root, implied) = match store {
        Some(store) => (named_store(store)?, None),
        None => search_store(&search)?,
    };
    let project = project.map(folders::real).or_else(|| match implied {
        Some(project) => (!claude::serves_several(&root)).then_some(project),
        None => project_of(&root, &search),
    });
    place_at(&root, project)
}

/// The instruction files of the project that the user named or stands in, if it has any.
pub fn instructions(project: Option<&Path>) -> Result<Option<Place>> {
    let root = search_from(project)?.checkout;
    // Home is no project, and neither is a folder above it.
    if folders::real(&folders::home()).starts_with(&root) {
        return Ok(None);
    }
    let mut settings = Settings { strict: false, ..Settings::load(&root, false)? };
    let found = Instructions::of(&root, &mut settings)?;
    if found.files.is_empty() {
        return Ok(None);
    }
    Ok(Some(Place {
        project: Some(root.clone()),
        agent: &agents::instructions::AGENT,
        settings,
        policy: &policy::INSTRUCTIONS,
        instructions: Some(found.into()),
        root,
    }))
}

/// The instruction files, without those that a store in the project has as notes.
pub fn without_notes_of(store: &Place, mut files: Place) -> Option<Place> {
    let mut found = Instructions::clone(files.instructions.as_ref()?);
    if let Some(prefix) = folders::relative(&store.root, &files.root) {
        found.files.retain(|path, _| !paths::below(path, &prefix).is_some_and(|note| store.is_memory(note)));
    }
    // A store that is a repository of its own may have a `CLAUDE.md`, and is no project.
    let has_any = !found.files.is_empty() && store.root != files.root;
    files.instructions = Some(found.into());
    has_any.then_some(files)
}

fn search_from(project: Option<&Path>) -> Result<Search> {
    let here =
        project.map_or_else(std::env::current_dir, |project| Ok(project.into())).at(Path::new("the current folder"))?;
    let here = folders::real(&here);
    if !here.is_dir() {
        let cause = format!("the project {} is not a folder", here.display());
        return Err(Error::new(cause, "check the path after --project"));
    }
    Ok(Search::from(&here))
}

pub fn place_at(root: &Path, project: Option<PathBuf>) -> Result<Place> {
    let agent = agent_of(root);
    let mut settings = Settings::load(root, shared::is_shared(agent))?;
    settings.check_globs(|| Files::on_disk(root).list());
    Ok(Place { root: root.to_path_buf(), project, agent, settings, policy: &policy::NOTES, instructions: None })
}

fn agent_of(root: &Path) -> &'static Agent {
    AGENTS.iter().copied().find(|agent| (agent.owns)(root)).unwrap_or(&claude::AGENT)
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
        return Err(place_at(empty, None)?.emptiness().for_lack_of_store());
    }
    let expected = of_project.first().map(|root| folders::abbreviate(root)).unwrap_or_default();
    Err(Error::new(
        format!("found no agent memory for {} (looked for {expected}, and in the project)", search.main.display()),
        "run it in your project's folder, or name the store: git memtriage --store DIR",
    )
    .or("list the stores on this machine: git memtriage stores")
    .for_lack_of_store())
}

/// The project of a store that was not found through one.
pub fn project_of(root: &Path, search: &Search) -> Option<PathBuf> {
    if claude::serves_several(root) {
        return None;
    }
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
    if serves_all { None } else { around.or(here) }
}

fn was_wiped(root: &Path) -> bool {
    matches!(git_dir::find(root), git_dir::Kept::At(_))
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
