//! The staging area as a commit in a scratch repository, so that looking at it writes nothing to the real one.

use super::{Id, Repo};
use crate::error::{AtPath, Result};

pub struct Staged {
    /// Borrows the real repository's objects.
    pub repo: Repo,
    pub commit: Id,
    _folder: tempfile::TempDir,
}

impl Repo {
    /// `None` where nothing is staged.
    pub fn staged_as_commit(&self) -> Result<Option<Staged>> {
        let changes = self.staged("")?;
        if changes.is_empty() {
            return Ok(None);
        }
        let folder = super::scratch_folder()?;
        git2::Repository::init_opts(
            folder.path(),
            git2::RepositoryInitOptions::new().bare(true).object_format(self.inner.object_format()),
        )?;
        let alternates = folder.path().join("objects/info/alternates");
        std::fs::write(&alternates, format!("{}\n", self.shared_dir().join("objects").display())).at(&alternates)?;
        if self.is_shallow() {
            std::fs::copy(self.shared_dir().join("shallow"), folder.path().join("shallow")).at(folder.path())?;
        }
        let repo = Self::open(folder.path(), &self.root)?;
        let commit = repo.write_private_commit(
            repo.tree_with(self.tree_of(self.head()?)?, &changes)?,
            self.head()?.as_slice(),
            "What is staged\n",
        )?;
        Ok(Some(Staged { repo, commit, _folder: folder }))
    }
}
