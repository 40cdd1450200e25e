//! Where the project of a stranded store may have gone.

use std::path::{Path, PathBuf};

use crate::agents::claude;
use crate::folders;
use crate::store::Store;
use crate::store::census::known_projects;
use crate::text::paths;

/// How many folders beside known projects are tried as a new home.
const MOST_CANDIDATES: usize = 500;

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
