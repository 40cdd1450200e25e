//! A ref that is never pushed, for bytes that no branch holds: secrets, displaced edits, discarded reviews.

use super::StoreRepo;
use super::store_repo::PRIVATE_REFS;
use crate::error::Result;
use crate::git::{Change, Entry, Id};
use crate::text::safe;

pub fn name() -> String {
    format!("{PRIVATE_REFS}/saved")
}

/// Afterwards `git show refs/memtriage/saved:PATH` gives each file, and `git log` its earlier versions.
pub fn files(store: &StoreRepo, files: &[(String, Entry)], why: &str) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let tree = store.repo.tree_of(store.repo.target(&name()))?;
    let changes: Vec<Change> =
        files.iter().map(|(path, entry)| Change { path: path.clone(), old: None, new: Some(*entry) }).collect();
    let with_them = store.repo.tree_with(tree, &changes)?;
    if Some(with_them) == tree { Ok(()) } else { record(store, with_them, None, why) }
}

pub fn bytes(store: &StoreRepo, path: &str, bytes: &[u8], why: &str) -> Result<()> {
    files(store, &[(path.to_string(), Entry::file(store.repo.write_raw(bytes)?, None))], why)
}

pub fn commit(store: &StoreRepo, commit: Id, why: &str) -> Result<()> {
    let tree = store.repo.tree_with(store.repo.tree_of(store.repo.target(&name()))?, &[])?;
    record(store, tree, Some(commit), why)
}

fn record(store: &StoreRepo, tree: Id, also: Option<Id>, why: &str) -> Result<()> {
    let last = store.repo.target(&name());
    let parents: Vec<Id> = last.into_iter().chain(also).collect();
    let commit = store.repo.write_private_commit(tree, &parents, &format!("{}\n", safe::line(why)))?;
    store.repo.move_ref(&name(), last, commit, "save")
}
