//! A repository that keeps its refs in a reftable. Git2 cannot open one, so it gets the objects alone, and the `git`
//! program does the rest.

use std::path::Path;

use git2::ObjectFormat;

use super::{Id, Repo, batch, parse_id, program};
use crate::error::Result;

pub(super) fn is_in(shared_dir: &Path) -> bool {
    shared_dir.join("reftable").is_dir()
}

pub(super) fn open_objects(git_dir: &Path, shared_dir: &Path, root: &Path) -> Result<git2::Repository> {
    let mut command = program::clean();
    // Git refuses another user's repository only where it has found that itself.
    match root.join(".git").exists() {
        true => command.current_dir(root),
        false => command.arg("--git-dir").arg(git_dir),
    };
    let format = program::text(command.args(["rev-parse", "--show-object-format"]), &[])?;
    batch::in_memory(shared_dir, if format == "sha256" { ObjectFormat::Sha256 } else { ObjectFormat::Sha1 })
}

pub(super) fn is_clone(git_dir: &Path) -> bool {
    let arguments = ["log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "HEAD", "--"];
    let log = program::text(program::clean().arg("--git-dir").arg(git_dir).args(arguments), &[]).unwrap_or_default();
    log.lines().next_back().is_some_and(|first| first.starts_with("clone: "))
}

impl Repo {
    /// `None` where git answers "no", with the exit code 1.
    pub(super) fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        let done = program::attempt(self.git().args(arguments), &[])?;
        if done.status.code() == Some(1) {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&program::succeeded(done)?).trim().to_string()))
    }

    pub(super) fn ask_for_id(&self, revision: &str) -> Result<Option<Id>> {
        self.ask(&["rev-parse", "--quiet", "--verify", "--end-of-options", revision])?
            .map(|id| parse_id(&id))
            .transpose()
    }

    /// Git2 has written the object to memory only.
    pub(super) fn put_on_disk(&self, id: Id) -> Result<()> {
        let objects = self.inner.odb()?;
        let object = objects.read(id)?;
        let arguments = ["hash-object", "-w", "--literally", "--stdin", "-t", object.kind().str()];
        program::output(self.git().args(arguments), object.data()).map(drop)
    }

    /// Whether a shallow clone lacks the commit's parents, which git2 knows only of a repository that it has opened.
    pub(super) fn is_cut_off(&self, commit: Id) -> bool {
        crate::disk::read_text(&self.shared.join("shallow")).is_some_and(|list| list.contains(&commit.to_string()))
    }
}
