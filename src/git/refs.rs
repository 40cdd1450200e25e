//! Branches and other refs.

use super::{Id, Repo, parse_id, program};
use crate::error::{Error, Result};
use crate::text::paths;

/// `None` for "not found" alone.
fn if_found<Found>(answer: Result<Found, git2::Error>) -> Result<Option<Found>> {
    match answer {
        Err(cause) if cause.code() == git2::ErrorCode::NotFound => Ok(None),
        answer => Ok(Some(answer?)),
    }
}

/// One entry of the log of HEAD.
pub struct Move {
    pub to: Id,
    /// In Unix seconds.
    pub time: i64,
    /// Git's words for it, such as "commit: Round up" or "pull: Fast-forward".
    pub why: String,
}

impl Repo {
    /// The latest moves of HEAD, newest first.
    pub fn moves_of_head(&self, most: usize) -> Result<Vec<Move>> {
        let flags = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
        let listing = program::text(self.git().args(flags).args(["-n", &most.to_string(), "HEAD", "--"]), &[])?;
        let read = |line: &str| {
            let (id, rest) = line.split_once(" HEAD@{")?;
            let (time, why) = rest.split_once('}')?;
            Some(Move { to: parse_id(id).ok()?, time: time.parse().ok()?, why: why.trim().to_string() })
        };
        Ok(listing.lines().filter_map(read).collect())
    }

    /// `None` on a branch with no commit yet.
    pub fn head(&self) -> Result<Option<Id>> {
        self.target("HEAD")
    }

    /// The full name of the current branch; `None` when HEAD is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        self.symbolic_target("HEAD")
    }

    pub(super) fn symbolic_target(&self, name: &str) -> Result<Option<String>> {
        if self.has_reftable {
            return self.ask(&["symbolic-ref", "--quiet", "--no-recurse", name]);
        }
        let Some(found) = if_found(self.inner.find_reference(name))? else { return Ok(None) };
        Ok(found.symbolic_target_bytes().map(|name| String::from_utf8_lossy(name).into_owned()))
    }

    pub fn target(&self, name: &str) -> Result<Option<Id>> {
        if self.has_reftable { self.ask_for_id(name) } else { if_found(self.inner.refname_to_id(name)) }
    }

    /// The commit that a revision names, as the user would spell it; `None` unless it surely names one.
    pub fn resolve(&self, revision: &str) -> Option<Id> {
        if self.has_reftable {
            return self.ask_for_id(&format!("{}^{{commit}}", self.ask_for_id(revision).ok()??)).ok()?;
        }
        Some(self.inner.revparse_single(revision).ok()?.peel_to_commit().ok()?.id())
    }

    /// The full names of the refs under a prefix, sorted.
    pub fn refs_under(&self, prefix: &str) -> Result<Vec<String>> {
        if self.has_reftable {
            let listing =
                program::text(self.git().args(["for-each-ref", "--format=%(refname)", paths::folder(prefix)]), &[])?;
            return Ok(listing.lines().filter(|name| name.starts_with(prefix)).map(String::from).collect());
        }
        let found = self.inner.references_glob(&format!("{prefix}*"))?;
        let names = found.map(|found| Ok(String::from_utf8_lossy(found?.name_bytes()).into_owned()));
        let mut names = names.collect::<Result<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    /// Every commit that a ref has been at, as far as its log goes.
    pub fn former_targets(&self, name: &str) -> Result<Vec<Id>> {
        if self.has_reftable {
            let Some(target) = self.target(name)? else { return Ok(Vec::new()) };
            let log = program::text(self.git().args(["rev-list", "--walk-reflogs", name, "--"]), &[])?;
            return log.lines().map(parse_id).chain([Ok(target)]).collect();
        }
        let log = self.inner.reflog(name)?;
        let ids = log.iter().flat_map(|entry| [entry.id_new(), entry.id_old()]);
        Ok(ids.filter(|id| !id.is_zero()).chain(self.target(name)?).collect())
    }

    /// Moves a ref only if it is still at `from`.
    pub fn move_ref(&self, name: &str, from: Option<Id>, to: Id, why: &str) -> Result<()> {
        self.flush()?;
        let why = format!("memtriage: {why}");
        if from.is_none() {
            self.require_free(name)?;
        }
        if self.has_reftable {
            let from = from.map(|from| from.to_string()).unwrap_or_default();
            return self.run(&["update-ref", "--no-deref", "-m", &why, name, &to.to_string(), &from]).map(drop);
        }
        match from {
            Some(from) => self.inner.reference_matching(name, to, true, from, &why)?,
            None => self.inner.reference(name, to, false, &why)?,
        };
        Ok(())
    }

    fn require_free(&self, name: &str) -> Result<()> {
        for folder in paths::ancestors(name) {
            if let Some(branch) = paths::below(folder, "refs/heads")
                && self.target(folder)?.is_some()
            {
                let cause = format!("git cannot make {name} while there is a branch {branch}");
                return Err(Error::new(cause, format!("rename it: {} branch -m {branch} <new name>", self.as_typed()))
                    .stopping_all(true));
            }
        }
        Ok(())
    }

    pub fn delete_ref(&self, name: &str) -> Result<()> {
        if self.has_reftable {
            return self.run(&["update-ref", "--no-deref", "-d", name]).map(drop);
        }
        if let Some(mut found) = if_found(self.inner.find_reference(name))? {
            found.delete()?;
        }
        Ok(())
    }

    /// Removes the lock files that a killed process left under a ref folder that only we write. One that stays is
    /// named by the write that meets it.
    pub fn clear_ref_locks(&self, folder: &str) {
        for file in self.shared_dir().join(folder).read_dir().into_iter().flatten().flatten() {
            if file.path().extension().is_some_and(|extension| extension == "lock") {
                std::fs::remove_file(file.path()).ok();
            }
        }
    }

    pub fn is_checked_out_elsewhere(&self, name: &str) -> Result<bool> {
        if self.other_worktrees()?.is_empty() {
            return Ok(false);
        }
        // Not `-z`, which needs git 2.36.
        let listing = program::text(self.git().args(["worktree", "list", "--porcelain"]), &[])?;
        Ok(listing.lines().any(|line| line.strip_prefix("branch ") == Some(name)))
    }
}
