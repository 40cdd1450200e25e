//! The files that every store needs. No decision creates them, or reverting it would take them from all the others.

use std::collections::BTreeSet;

use super::StoreRepo;
use crate::error::Result;
use crate::git::{Change, Id};
use crate::text::document::Document;
use crate::text::paths;

pub const MERGE_DRIVER: &str = "memtriage";

/// `tree` with whatever of them it lacks.
pub fn complete(store: &StoreRepo, tree: Id) -> Result<Id> {
    let (repo, settings) = (&store.repo, &store.place.settings);
    let mut homes = BTreeSet::from([String::new()]);
    if store.place.holds_subagents() {
        homes = store
            .changes(None, Some(tree))?
            .iter()
            .filter_map(|change| Some(store.shown(&change.path).split_once('/')?.0.to_string()))
            .filter(|home| !home.starts_with('.'))
            .collect();
    }
    let put_away = homes
        .iter()
        .flat_map(|home| [&settings.archive_dir, &settings.quarantine_dir].map(|folder| paths::join(home, folder)));
    let attribute = format!("*.[mM][dD] merge={MERGE_DRIVER}");
    let wanted = put_away
        .map(|folder| (format!("{folder}/.ignore"), "*"))
        .chain([(".gitattributes".to_string(), attribute.as_str())]);
    let mut changes = Vec::new();
    for (path, line) in wanted.map(|(path, line)| (store.in_repo(&path), line)) {
        let old = repo.entry(Some(tree), &path)?;
        let mut file = Document::open(&repo.read_entry(&path, old)?);
        let is_there =
            file.lines().any(|known| known.trim() == line || known.contains(&format!("merge={MERGE_DRIVER}")));
        let is_behind_link = repo.root.join(paths::folder(&path)).is_symlink() || repo.root.join(&path).is_symlink();
        if !is_there && !is_behind_link && (old.is_some() || !repo.ignores(&path)) {
            file.push(line);
            changes.push(Change { new: Some(repo.write(&path, &file.bytes(), old)?), path, old });
        }
    }
    repo.tree_with(Some(tree), &changes)
}
