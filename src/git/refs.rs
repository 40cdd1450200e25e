//! Branches and other refs.

use super::{Id, Repo, program};
use crate::error::Result;

impl Repo {
    /// `None` on a branch with no commit yet.
    pub fn head(&self) -> Option<Id> {
        self.target("HEAD")
    }

    /// The full name of the current branch; `None` when HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        let head = self.inner.find_reference("HEAD").ok()?;
        head.symbolic_target_bytes().map(|name| String::from_utf8_lossy(name).into_owned())
    }

    pub fn target(&self, name: &str) -> Option<Id> {
        self.inner.refname_to_id(name).ok()
    }

    /// The commit that a revision names, as the user would spell it.
    pub fn resolve(&self, revision: &str) -> Option<Id> {
        Some(self.inner.revparse_single(revision).ok()?.peel_to_commit().ok()?.id())
    }

    /// The full names of the refs under a prefix, sorted.
    pub fn refs_under(&self, prefix: &str) -> Vec<String> {
        let found = self.inner.references_glob(&format!("{prefix}*")).into_iter().flatten().flatten();
        let mut names: Vec<_> = found.map(|found| String::from_utf8_lossy(found.name_bytes()).into_owned()).collect();
        names.sort();
        names
    }

    /// Moves a ref only if it is still at `from`.
    pub fn move_ref(&self, name: &str, from: Option<Id>, to: Id, why: &str) -> Result<()> {
        self.flush()?;
        let why = format!("memtriage: {why}");
        match from {
            Some(from) => self.inner.reference_matching(name, to, true, from, &why)?,
            None => self.inner.reference(name, to, false, &why)?,
        };
        Ok(())
    }

    pub fn delete_ref(&self, name: &str) -> Result<()> {
        if let Ok(mut found) = self.inner.find_reference(name) {
            found.delete()?;
        }
        Ok(())
    }

    /// Removes the lock files that a killed process left under a ref folder that only we write.
    pub fn clear_ref_locks(&self, folder: &str) {
        for file in self.shared_dir().join(folder).read_dir().into_iter().flatten().flatten() {
            if file.path().extension().is_some_and(|extension| extension == "lock") {
                std::fs::remove_file(file.path()).ok();
            }
        }
    }

    pub fn is_checked_out_elsewhere(&self, name: &str) -> bool {
        let has_worktrees = self.shared_dir().join("worktrees").exists();
        has_worktrees
            && self
                .run(&["worktree", "list", "--porcelain", "-z"])
                .is_ok_and(|listing| program::fields(&listing).any(|field| field.strip_prefix("branch ") == Some(name)))
    }

    pub fn merge_base(&self, one: Id, other: Id) -> Option<Id> {
        self.inner.merge_base(one, other).ok()
    }

    /// Whether `ancestor` is `commit` or in its history.
    pub fn contains(&self, commit: Id, ancestor: Id) -> bool {
        self.merge_base(commit, ancestor) == Some(ancestor)
    }
}
