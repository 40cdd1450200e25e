//! Files outside the store, as they will be when the open review has landed.

use std::path::Path;

use super::Review;
use crate::decision::projection::{self, Projection};
use crate::error::{Error, Result};
use crate::store::files::{Unreadable, read_regular};

impl Review<'_> {
    /// `None` where there is no such file.
    pub fn read_outside(&self, file: &Path) -> Result<Option<Vec<u8>>> {
        let (store, file) = (self.store, crate::folders::real(file));
        if let Some(path) =
            store.path_of(&file).filter(|path| self.named.contains(path) || store.in_store(path).is_some())
        {
            return store
                .repo
                .entry(Some(self.committer.tree), &path)?
                .map(|entry| store.repo.read_entry(&path, Some(entry)))
                .transpose();
        }
        let mut bytes = match read_regular(&file) {
            Err(Unreadable::Missing) => None,
            read => Some(read.map_err(|cause| {
                Error::new(format!("{} {cause}", file.display()), "repair the file, then run the command again")
            })?),
        };
        let folder = store.in_repo(projection::FOLDER);
        for change in store.repo.changes(
            store.repo.subtree(Some(self.base_tree), &folder)?,
            store.repo.subtree(Some(self.committer.tree), &folder)?,
        )? {
            let pending = Projection::read(&store.repo.read_entry(&change.path, change.new)?)
                .filter(|projection| projection.path() == file);
            bytes = pending.and_then(|projection| projection.apply(bytes.as_deref().unwrap_or_default())).or(bytes);
        }
        Ok(bytes)
    }
}
