//! Fetch and push, through the `git` program and so with the user's own credentials.

use std::time::Duration;

use super::{Id, Repo, program};
use crate::error::{Error, Exit, Result};

pub struct Upstream {
    pub remote: String,
    /// The full name of the branch over there.
    branch: String,
}

pub enum Pushed {
    Done,
    /// Someone else pushed first.
    LostRace,
}

impl std::fmt::Display for Upstream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.remote, self.branch.trim_start_matches("refs/heads/"))
    }
}

impl Upstream {
    fn tracking_ref(&self) -> String {
        format!("refs/remotes/{self}")
    }
}

impl Repo {
    fn remotes(&self) -> Vec<String> {
        let names = self.inner.remotes().ok();
        names
            .iter()
            .flat_map(|names| names.iter_bytes())
            .map(|name| String::from_utf8_lossy(name).into_owned())
            .collect()
    }

    /// Where the current branch is exchanged: its upstream, else its own name on `origin` or the only remote.
    pub fn upstream(&self) -> Option<Upstream> {
        let branch = self.branch()?;
        let setting = |key: &str| self.config(&format!("branch.{}.{key}", branch.trim_start_matches("refs/heads/")));
        let remotes = self.remotes();
        if let (Some(remote), Some(merge)) = (setting("remote"), setting("merge")) {
            return remotes
                .iter()
                .any(|known| known == remote)
                .then(|| Upstream { remote: remote.into(), branch: merge.into() });
        }
        let remote = remotes.iter().find(|remote| *remote == "origin" || remotes.len() == 1)?;
        Some(Upstream { remote: remote.clone(), branch })
    }

    /// Two machines may call their one branch `main` and `master`. Where the remote has only the other, that is used from now on.
    pub fn follow_only_branch(&self, upstream: &Upstream) -> Result<Option<Upstream>> {
        let listing = program::output(self.porcelain().args(["ls-remote", "--heads", "--", &upstream.remote]), &[])?;
        let listing = String::from_utf8_lossy(&listing);
        let branches: Vec<&str> = listing
            .lines()
            .filter_map(|line| Some(line.split_once('\t')?.1))
            .filter(|name| !name.contains("/memory-review/"))
            .collect();
        let ([only], Some(own)) = (&branches[..], self.branch()) else { return Ok(None) };
        let key = |name: &str| format!("branch.{}.{name}", own.trim_start_matches("refs/heads/"));
        self.set_config(&key("remote"), &upstream.remote)?;
        self.set_config(&key("merge"), only)?;
        Ok(Some(Upstream { remote: upstream.remote.clone(), branch: only.to_string() }))
    }

    /// Whether plain `git push` would go there. A topic branch often tracks `main` only to pull from it.
    pub fn pushes_to(&self, upstream: &Upstream) -> bool {
        self.branch().as_ref() == Some(&upstream.branch)
            || matches!(self.config("push.default"), Some("upstream" | "tracking"))
    }

    /// The upstream's tip as last fetched.
    pub fn fetched(&self, upstream: &Upstream) -> Option<Id> {
        self.target(&upstream.tracking_ref())
    }

    /// `None` if the remote has no such branch yet.
    pub fn fetch(&self, upstream: &Upstream) -> Result<Option<Id>> {
        let refspec = format!("+{}:{}", upstream.branch, upstream.tracking_ref());
        let flags =
            ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head", "--"];
        let done = program::attempt(self.porcelain().args(flags).args([&upstream.remote, &refspec]), &[])?;
        let complaint = program::complaint(&done);
        match done.status.success() {
            true => Ok(self.fetched(upstream)),
            false if complaint.contains("couldn't find remote ref") => Ok(None),
            false => Err(unreachable_remote("fetch from", upstream, &complaint)),
        }
    }

    /// Pushes exactly this commit, never with force.
    pub fn push(&self, upstream: &Upstream, commit: Id) -> Result<Pushed> {
        let refspec = format!("{commit}:{}", upstream.branch);
        let flags = ["push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--"];
        let done = program::attempt(self.porcelain().args(flags).args([&upstream.remote, &refspec]), &[])?;
        let said = format!("{} {}", String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
        let signs_of_a_race =
            ["fetch first", "non-fast-forward", "but expected", "incorrect old value", "reference already exists"];
        match done.status.success() {
            true => Ok(Pushed::Done),
            false if signs_of_a_race.iter().any(|sign| said.contains(sign)) => Ok(Pushed::LostRace),
            false => Err(unreachable_remote("push to", upstream, &program::complaint(&done))),
        }
    }

    /// Whether one of the project's own remotes has a branch or tag of this name.
    pub fn some_remote_has(&self, name: &str, patience: Duration) -> bool {
        self.remotes().iter().any(|remote| {
            let mut command = self.porcelain();
            command.env("GIT_TERMINAL_PROMPT", "0").args(["ls-remote", "--exit-code", "--", remote, name]);
            program::finish_within(&mut command, patience) == Some(0)
        })
    }
}

fn unreachable_remote(verb: &str, upstream: &Upstream, complaint: &str) -> Error {
    let next = "your notes are safe on this machine; run `git memtriage sync` again when the remote takes them";
    Error::new(format!("cannot {verb} {upstream}: {complaint}"), next).exiting(Exit::PushFailed)
}
