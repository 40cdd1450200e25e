//! Files outside the store. A commit takes a decision's edit to one, and never what the user has not committed of it.

use std::path::Path;

use super::{Review, StoreRepo};
use crate::decision::Outside;
use crate::decision::projection::{self, Projection};
use crate::disk::read_if_there;
use crate::error::Result;
use crate::git::{self, Id};
use crate::text::{digest, paths};

/// The file that a commit on `tree` gets for an edit: the edited file where the repository has the lines, else a
/// record of the edit. `earlier` counts the decision's records so far.
pub fn file_for(store: &StoreRepo, tree: Id, edit: &Outside, earlier: &mut usize) -> Result<(String, Vec<u8>)> {
    let repo = &store.repo;
    if let Some(path) = store.path_of(&edit.file)? {
        let is_left_alone = !repo.marked(&path)?.is_empty() || !repo.outside_cone([path.as_str()])?.is_empty();
        let edited = match (&edit.before, repo.entry(Some(tree), &path)?) {
            _ if is_left_alone => None,
            (None, None) => Some(edit.after.clone()),
            (Some(before), Some(entry)) if repo.holds(&path, before, entry.id)? => Some(edit.after.clone()),
            (Some(before), Some(entry)) => git::merge_text(before, &repo.read(&path, entry.id)?, &edit.after)?,
            _ => None,
        };
        if let Some(edited) = edited {
            return Ok((path, edited));
        }
    }
    let (record, folder) = (Projection::of(edit).record()?, store.in_repo(projection::FOLDER));
    *earlier += 1;
    let number = repo.files(repo.subtree(Some(tree), &folder)?)?.len() + *earlier;
    let name = format!("{number:05}-{}.json", digest(&[&String::from_utf8_lossy(&record)], 10));
    Ok((paths::join(&folder, &name), record))
}

impl Review<'_> {
    /// A file as it will be when the open review has landed; `None` where there is none.
    pub fn read_outside(&self, file: &Path) -> Result<Option<Vec<u8>>> {
        let (store, repo, file) = (self.store, &self.store.repo, crate::folders::real(file));
        let mut bytes = read_if_there(&file)?;
        if let Some(path) = store.path_of(&file)? {
            let (old, new) = (repo.entry(Some(self.base_tree), &path)?, repo.entry(Some(self.committer.tree), &path)?);
            if old != new {
                let decided = repo.read_entry(&path, new)?;
                bytes = match (bytes, new) {
                    (Some(now), Some(_)) => Some(store.merge_on_disk(&path, old, &now, decided)?.unwrap_or(now)),
                    _ => new.map(|_| decided),
                };
            }
        }
        let folder = store.in_repo(projection::FOLDER);
        let [old, new] = [self.base_tree, self.committer.tree].map(|tree| repo.subtree(Some(tree), &folder));
        for change in repo.changes(old?, new?)? {
            let record = repo.read_entry(&paths::join(&folder, &change.path), change.new)?;
            let pending = Projection::read(&record).filter(|projection| projection.path() == file);
            bytes = pending.and_then(|projection| projection.apply(bytes.as_deref().unwrap_or_default())).or(bytes);
        }
        Ok(bytes)
    }
}
