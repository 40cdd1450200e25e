//! Which edits outside the repository were approved on this machine, and which are written.

use super::{Private, StoreRepo};
use crate::error::Result;
use crate::git::{Entry, Id};
use crate::text::paths;

const APPROVED: &str = "approved";
const WRITTEN: &str = "written";
const WHY: &str = "Track edits outside the repository";

/// A record is approved by its content, so one that was tampered with on its way is not.
pub fn approve(store: &StoreRepo, records: &[Id]) -> Result<()> {
    let files = records.iter().map(|record| (format!("{APPROVED}/{record}"), Some(Entry::file(*record, None))));
    store.private(Private::Projections).put(files, WHY)
}

pub fn is_approved(store: &StoreRepo, record: Id) -> Result<bool> {
    Ok(store.private(Private::Projections).entry(&format!("{APPROVED}/{record}"))?.is_some())
}

/// The folder of records whose edits stand in their files now.
pub fn written(store: &StoreRepo) -> Result<Option<Id>> {
    store.repo.subtree(store.private(Private::Projections).tree()?, WRITTEN)
}

pub fn set_written(store: &StoreRepo, name: &str, record: Option<Entry>) -> Result<()> {
    store.private(Private::Projections).put([(paths::join(WRITTEN, name), record)], WHY)
}
