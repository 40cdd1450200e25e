//! Every store on this machine, and where a stranded one's project may have gone.

use std::path::{Path, PathBuf};

use super::{AGENTS, Place, Search, claude, has_notes, place_at};
use crate::error::Result;
use crate::folders;
use crate::store::Store;
use crate::text::paths;

/// How many folders beside known projects are tried as a new home.
const MOST_CANDIDATES: usize = 500;

fn here() -> Option<PathBuf> {
    std::env::current_dir().ok().map(|folder| Search::from(&folders::real(&folder)).main)
}

/// The projects that the agent has worked in, and the current one.
fn known_projects() -> Vec<PathBuf> {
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

/// The checkout that has the files which the notes cite, or the old project's name.
pub fn likely_home(store: &Store) -> Option<PathBuf> {
    let (old, projects) = (claude::project_of(&store.place.root), known_projects());
    let slug = store.place.root.parent()?.file_name()?.to_string_lossy().into_owned();
    let parents = projects
        .iter()
        .chain(&old)
        .filter_map(|project| project.parent().map(Path::to_path_buf))
        .chain([folders::home()]);
    let beside = parents
        .flat_map(|parent| folders::subfolders(&parent))
        .filter(|folder| folder.join(".git").exists())
        .take(MOST_CANDIDATES);
    let claims = store
        .open_notes()
        .flat_map(crate::claims::of)
        .filter(|claim| claim.kind == crate::claims::Kind::Path && paths::stays_inside(&claim.key));
    let cited: std::collections::BTreeSet<String> =
        claims.map(|claim| claim.key).filter(|path| path.contains('/')).take(200).collect();
    let score = |folder: &PathBuf| {
        let has_name =
            folder.file_name().is_some_and(|name| slug.ends_with(&format!("-{}", claude::slug(name.as_ref()))));
        let found = cited.iter().filter(|path| folder.join(path).symlink_metadata().is_ok()).count();
        Some(found * 100 / cited.len().max(1) + if has_name { 60 } else { 0 }).filter(|score| *score >= 50)
    };
    beside
        .chain(projects.iter().cloned())
        .filter_map(|folder| Some((score(&folder)?, folder)))
        .max()
        .map(|(_, folder)| folder)
}
