//! The notes that an instruction file loads with `@path`. To move one would leave that import dangling.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::instructions::{Instructions, imports_in};
use super::page::Page;
use super::place::Place;
use crate::agents::claude;
use crate::disk::read_regular;
use crate::error::Result;
use crate::folders;

/// Each such note, with the file that imports it.
pub fn notes(place: &Place) -> Result<HashMap<String, PathBuf>> {
    let mut importers = vec![place.rules_file(), claude::config_dir().join("CLAUDE.md")];
    if let Some(project) = &place.project {
        let files = Instructions::of(project, &mut crate::settings::Settings::default())?
            .files
            .into_iter()
            .filter(|(_, loading)| loading.has_imports);
        importers.extend(files.map(|(path, _)| project.join(path)));
    }
    let (mut notes, mut seen) = (HashMap::default(), HashSet::default());
    while let Some(importer) = importers.pop() {
        for file in imported_by(&importer) {
            if let Some(note) = folders::relative(&file, &place.root) {
                notes.entry(note).or_insert_with(|| importer.clone());
            }
            if file.extension().is_some_and(|extension| extension == "md") && seen.insert(file.clone()) {
                importers.push(file);
            }
        }
    }
    Ok(notes)
}

/// A file that cannot be read loads nothing.
fn imported_by(file: &Path) -> Vec<PathBuf> {
    let (Ok(bytes), Some(folder)) = (read_regular(file), file.parent()) else { return Vec::new() };
    let page = Page::from_bytes("CLAUDE.md", &bytes);
    imports_in(&page).map(|range| folders::real(&folder.join(folders::expand_home(&page.text[range])))).collect()
}
