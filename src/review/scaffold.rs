//! The files that every store needs. No decision creates them, or reverting it would take them from all the others.

use std::collections::BTreeSet;

use super::StoreRepo;
use crate::error::Result;
use crate::git::{Change, Id};
use crate::store::{QUARANTINED, RECEIPTS};
use crate::text::{Document, paths};

pub const MERGE_DRIVER: &str = "memtriage";
pub const ATTRIBUTES: &str = ".gitattributes";

/// The archive, quarantine or folder of receipts that a path of the store lies in, if any.
pub fn folder_of(store: &StoreRepo, path: &str) -> Option<String> {
    if paths::folder(path) == RECEIPTS {
        return Some(RECEIPTS.to_string());
    }
    let outermost =
        paths::ancestors(path).filter(|folder| store.place.is_put_away(&paths::join(folder, "note.md"))).last();
    outermost.map(String::from)
}

/// `tree` with whatever of them it lacks. A code repository gets only those of the folders that are `in_use`.
pub fn complete(store: &StoreRepo, tree: Id, in_use: &BTreeSet<String>) -> Result<Id> {
    if !store.place.policy.is_ours_to_keep {
        return Ok(tree);
    }
    let (repo, settings) = (&store.repo, &store.place.settings);
    let needs_files = store.place.holds_subagents() || repo.has_filters()?;
    let files = if needs_files { store.changes(None, Some(tree))? } else { Vec::new() };
    let mut homes = BTreeSet::from([""]);
    if store.place.holds_subagents() {
        let folders = files.iter().filter_map(|file| Some(store.shown(&file.path).split_once('/')?.0));
        homes = folders.filter(|home| !home.starts_with('.')).collect();
    }
    let has_work = !store.is_hosted() || !in_use.is_empty() || store.head_tree()? != Some(tree);
    let mut wanted =
        Vec::from_iter(has_work.then(|| (store.in_repo(ATTRIBUTES), format!("*.[mM][dD] merge={MERGE_DRIVER}"))));
    // Each folder that gets words of an encrypted note: the patterns of its files, and the note's attributes.
    let mut sealed = Vec::new();
    for home in homes.iter().map(|home| store.in_repo(home)) {
        let cipher = cipher_under(store, &files, &home)?;
        for folder in [&settings.archive_dir, &settings.quarantine_dir].map(|folder| paths::join(&home, folder)) {
            if store.is_hosted() && !in_use.contains(store.shown(&folder)) {
                continue;
            }
            wanted.push((paths::join(&folder, ".ignore"), "*".into()));
            let patterns = vec!["*.md".to_string(), format!("*.md{QUARANTINED}")];
            sealed.extend(cipher.clone().map(|attributes| (folder, patterns, attributes)));
        }
    }
    let receipts = store.in_repo(RECEIPTS);
    if in_use.contains(RECEIPTS) || files.iter().any(|file| paths::folder(&file.path) == receipts) {
        let cipher = cipher_under(store, &files, &store.prefix)?;
        sealed.extend(cipher.map(|attributes| (receipts, vec!["*.json".to_string()], attributes)));
    }
    let mut to_encrypt = Vec::new();
    for (folder, patterns, attributes) in sealed {
        for pattern in patterns {
            if !repo.is_filtered_on_disk(&paths::join(&folder, &pattern))? {
                wanted.push((paths::join(&folder, ATTRIBUTES), format!("{pattern} {attributes}")));
            }
        }
        for file in files.iter().filter(|file| paths::below(&file.path, &folder).is_some()) {
            if let Some(entry) = file.new.filter(|entry| entry.is_file())
                && !repo.is_filtered_on_disk(&file.path)?
            {
                to_encrypt.push((file, repo.read_raw(entry.id)?));
            }
        }
    }
    let mut tree = tree;
    for (path, line) in wanted {
        tree = with_line(store, tree, path, &line)?;
    }
    repo.expect_attributes(Some(tree))?;
    // What was put away earlier comes under the filter too, or git would call it modified.
    let mut changes = Vec::new();
    for (file, bytes) in to_encrypt {
        changes.push(Change { new: Some(repo.write(&file.path, &bytes, file.new)?), ..file.clone() });
    }
    repo.tree_with(Some(tree), &changes)
}

/// The attributes of the first note under `home` that a filter encrypts.
fn cipher_under(store: &StoreRepo, files: &[Change], home: &str) -> Result<Option<String>> {
    for file in files.iter().filter(|file| paths::below(&file.path, home).is_some() && store.is_memory(&file.path)) {
        if let Some(filter) = store.repo.cipher_of(&file.path)? {
            let diff = store.repo.attributes(&file.path)?.diff.as_ref().map(|diff| format!(" diff={diff}"));
            return Ok(Some(format!("filter={filter}{}", diff.unwrap_or_default())));
        }
    }
    Ok(None)
}

fn with_line(store: &StoreRepo, tree: Id, path: String, line: &str) -> Result<Id> {
    let repo = &store.repo;
    let old = repo.entry(Some(tree), &path)?;
    let mut file = Document::open(&repo.read_entry(&path, old)?);
    let names_driver = |line: &str| line.contains(&format!("merge={MERGE_DRIVER}"));
    let is_there = file.lines().any(|known| known.trim() == line || (names_driver(known) && names_driver(line)));
    let is_behind_link = repo.root.join(paths::folder(&path)).is_symlink() || repo.root.join(&path).is_symlink();
    if is_there || is_behind_link || store.is_ignored(Some(tree), &path)? {
        return Ok(tree);
    }
    file.push(line);
    repo.tree_with(Some(tree), &[Change { new: Some(repo.write(&path, &file.bytes(), old)?), path, old }])
}
