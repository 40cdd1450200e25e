//! Which edits outside the repository were approved on this machine, and which are written. A private ref holds both
//! lists.

use super::StoreRepo;
use crate::error::Result;
use crate::git::{Change, Entry, Id};
use crate::text::paths;

const APPROVED: &str = "approved";
const WRITTEN: &str = "written";

fn tree(store: &StoreRepo) -> Result<Option<Id>> {
    store.repo.tree_of(store.repo.target(&store.private_ref("projections")))
}

fn update(store: &StoreRepo, path: String, new: Option<Entry>) -> Result<()> {
    let (repo, name) = (&store.repo, store.private_ref("projections"));
    let last = repo.target(&name);
    let tree = repo.tree_with(tree(store)?, &[Change { path, old: None, new }])?;
    repo.move_ref(
        &name,
        last,
        repo.write_private_commit(tree, last.as_slice(), "Track edits outside the repository\n")?,
        "project",
    )
}

/// A record is approved by its content, so one that was tampered with on its way is not.
pub fn approve(store: &StoreRepo, records: &[Id]) -> Result<()> {
    records
        .iter()
        .try_for_each(|record| update(store, format!("{APPROVED}/{record}"), Some(Entry::file(*record, None))))
}

pub fn is_approved(store: &StoreRepo, record: Id) -> Result<bool> {
    Ok(store.repo.entry(tree(store)?, &format!("{APPROVED}/{record}"))?.is_some())
}

/// The folder of records whose edits stand in their files now.
pub fn written(store: &StoreRepo) -> Result<Option<Id>> {
    store.repo.subtree(tree(store)?, WRITTEN)
}

pub fn set_written(store: &StoreRepo, name: &str, record: Option<Entry>) -> Result<()> {
    update(store, paths::join(WRITTEN, name), record)
}
