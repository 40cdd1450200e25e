//! Every store on this machine.

use std::path::PathBuf;

use super::Place;
use super::locate::{has_notes, place_at};
use crate::agents::{AGENTS, Search, claude};
use crate::error::Result;
use crate::folders;

fn here() -> Option<PathBuf> {
    std::env::current_dir().ok().map(|folder| Search::from(&folders::real(&folder)).main)
}

/// The projects that the agent has worked in, and the current one.
pub fn known_projects() -> Vec<PathBuf> {
    let worked_in = folders::subfolders(&claude::projects_dir())
        .into_iter()
        .filter_map(|folder| claude::project_of(&folder.join("memory")));
    worked_in.chain(here()).filter(|project| project.is_dir()).collect()
}

pub fn all() -> Vec<Result<Place>> {
    let managed = folders::subfolders(&claude::projects_dir()).into_iter().map(|folder| folder.join("memory"));
    let managed = managed.map(|root| (claude::project_of(&root).filter(|project| project.is_dir()), root));
    let in_projects = known_projects().into_iter().flat_map(|project| {
        let search = Search::from(&project);
        AGENTS
            .iter()
            .flat_map(|agent| (agent.project_stores)(&search))
            .filter(|root| !claude::is_managed(root))
            .map(|root| (Some(project.clone()), root))
            .collect::<Vec<_>>()
    });
    let for_all = AGENTS.iter().flat_map(|agent| (agent.user_stores)()).map(|root| (None, root));
    let mut seen = foldhash::HashSet::default();
    let found = managed.chain(for_all).chain(in_projects).map(|(project, root)| (project, folders::real(&root)));
    found
        .filter(|(_, root)| has_notes(root) && seen.insert(root.clone()))
        .map(|(project, root)| place_at(&root, project))
        .collect()
}

/// Whether the project that the store was made for has moved or gone.
pub fn is_stranded(place: &Place) -> bool {
    claude::is_managed(&place.root) && place.project.is_none()
}
