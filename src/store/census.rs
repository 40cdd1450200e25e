//! Every store on this machine.

use std::path::{Path, PathBuf};

use super::locate::{has_notes, place_at};
use super::place::Place;
use crate::agents::{AGENTS, Search, claude};
use crate::error::Result;
use crate::folders;

fn here() -> Option<PathBuf> {
    std::env::current_dir().ok().map(|folder| Search::from(&folders::real(&folder)).main)
}

fn managed_stores() -> impl Iterator<Item = PathBuf> {
    folders::subfolders(&claude::projects_dir()).into_iter().map(|folder| folder.join("memory"))
}

/// The projects that the agent has worked in, and the current one.
pub fn known_projects() -> Vec<PathBuf> {
    let worked_in = managed_stores().filter_map(|root| claude::project_of(&root));
    worked_in.chain(here()).filter(|project| project.is_dir()).collect()
}

pub fn all() -> Vec<Result<Place>> {
    let managed = managed_stores().map(|root| (claude::project_of(&root).filter(|project| project.is_dir()), root));
    let for_all = AGENTS.iter().flat_map(|agent| (agent.user_stores)()).map(|root| (None, root));
    let mut found: Vec<_> = managed.chain(for_all).collect();
    for project in known_projects() {
        let search = Search::from(&project);
        let roots = AGENTS.iter().flat_map(|agent| (agent.project_stores)(&search));
        found.extend(roots.filter(|root| !claude::is_managed(root)).map(|root| (Some(project.clone()), root)));
    }
    let mut seen = foldhash::HashSet::default();
    let mut places = Vec::new();
    for (project, root) in found {
        let root = folders::real(&root);
        if has_notes(&root) && seen.insert(root.clone()) {
            places.push(place_at(&root, if claude::serves_several(&root) { None } else { project }));
        }
    }
    places
}

/// Whether the project that the store was made for has moved or gone.
pub fn is_stranded(place: &Place) -> bool {
    claude::is_managed(&place.root) && place.project.is_none() && !claude::serves_several(&place.root)
}

/// A stranded store that was made for a folder of this project's name.
pub fn stranded_from(project: &Path) -> Option<PathBuf> {
    let name = format!("-{}", claude::slug(project.file_name()?.as_ref()));
    let mut alike =
        managed_stores().filter(|root| root.parent().is_some_and(|folder| folder.to_string_lossy().ends_with(&name)));
    alike.find(|root| has_notes(root) && !claude::project_of(root).is_some_and(|project| project.is_dir()))
}
