//! Fetch and push, through the `git` program and so with the user's own credentials.

use std::time::Duration;

use super::{Id, Repo, complaint, parse_id, program};
use crate::advice;
use crate::error::{Error, Exit, Result};

const HEADS: &str = "refs/heads/";

#[derive(Clone, PartialEq)]
pub struct RemoteBranch {
    /// A remote's name, or a URL.
    pub remote: String,
    /// The full name of the ref over there.
    pub name: String,
}

/// One URL of a remote.
#[derive(Clone)]
pub struct Place {
    pub url: String,
    /// What to call it on a command line: the remote's name brings its settings.
    pub address: String,
    /// The remote fetches from here and pushes nowhere else, so its tracking refs speak of this place alone.
    pub is_only_one: bool,
}

/// Where `git push` would send the current branch.
pub enum Destination {
    Branch(RemoteBranch),
    /// Git would push nothing, for this reason.
    Refused(String),
    NoRemote,
}

pub enum Pushed {
    Done,
    /// Someone else pushed first.
    LostRace,
}

impl std::fmt::Display for RemoteBranch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.remote, self.name.trim_start_matches(HEADS))
    }
}

impl RemoteBranch {
    /// False for a ref that only takes pushes, such as Gerrit's `refs/for/main`.
    pub fn is_branch(&self) -> bool {
        self.name.starts_with(HEADS)
    }

    /// Where git usually tracks it; `None` for a URL.
    pub fn tracking_ref(&self) -> Option<String> {
        Some(format!("refs/remotes/{self}")).filter(|name| git2::Reference::is_valid_name(name))
    }

    fn failure(&self, verb: &str, complaint: &str) -> Error {
        let next = format!(
            "your notes are safe on this machine; run `{sync}` again when the remote takes them",
            sync = advice::command("sync")
        );
        Error::new(format!("cannot {verb} {self}: {complaint}"), next).exiting(Exit::PushFailed)
    }
}

impl Repo {
    fn remotes(&self) -> Result<Vec<&str>> {
        let mut names: Vec<&str> = self.config()?.each("remote", "url").map(|(name, _)| name).collect();
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    fn branch_setting(&self, branch: &str, key: &str) -> Result<Option<&str>> {
        Ok(self.config()?.get(&format!("branch.{}.{key}", branch.trim_start_matches(HEADS))))
    }

    /// The branch's own remote, else `origin` or the only one. `None` where it follows a local branch.
    fn remote_of(&self, branch: &str) -> Result<Option<&str>> {
        let remotes = self.remotes()?;
        let usual = remotes.iter().copied().find(|remote| *remote == "origin" || remotes.len() == 1);
        Ok(self.branch_setting(branch, "remote")?.or(usual).filter(|remote| *remote != "."))
    }

    /// The short name of the branch that `origin/HEAD` names.
    pub fn default_branch(&self) -> Result<Option<String>> {
        let named = self.symbolic_target("refs/remotes/origin/HEAD")?;
        Ok(named.and_then(|name| Some(name.strip_prefix("refs/remotes/origin/")?.to_string())))
    }

    /// Where a branch is, by its short name: here, and on its remote as last seen.
    pub fn tips_of(&self, name: &str) -> Result<Vec<Id>> {
        let remote = self.remote_of(name)?.map(|remote| format!("{remote}/"));
        let forms = [HEADS.to_string(), format!("refs/remotes/{}", remote.unwrap_or_default()), "refs/remotes/".into()];
        let mut tips = Vec::new();
        for full in forms.map(|form| form + name).iter().filter(|full| git2::Reference::is_valid_name(full)) {
            tips.extend(self.target(full)?.filter(|tip| !tips.contains(tip)));
        }
        Ok(tips)
    }

    /// What the current branch pulls from: its upstream, else its own name on its remote.
    pub fn upstream(&self) -> Result<Option<RemoteBranch>> {
        let Some(branch) = self.branch()? else { return Ok(None) };
        let name = match self.branch_setting(&branch, "merge")? {
            Some(name) if name.starts_with("refs/") => name.to_string(),
            Some(name) => format!("{HEADS}{name}"),
            None => branch.clone(),
        };
        Ok(self.remote_of(&branch)?.map(|remote| RemoteBranch { remote: remote.into(), name }))
    }

    /// With `follows_upstream`, an upstream of another name is no reason to refuse.
    pub fn destination(&self, follows_upstream: bool) -> Result<Destination> {
        let (config, upstream) = (self.config()?, self.upstream()?);
        let Some(branch) = self.branch()? else { return Ok(Destination::NoRemote) };
        let chosen = self.branch_setting(&branch, "pushremote")?.or(config.get("remote.pushdefault"));
        let Some(remote) = chosen.or(self.remote_of(&branch)?) else {
            return Ok(match self.remotes()?.is_empty() {
                true => Destination::NoRemote,
                false => {
                    Destination::Refused("this branch has no remote of its own: run `git push -u REMOTE` once".into())
                }
            });
        };
        let to = |name: String| Destination::Branch(RemoteBranch { remote: remote.into(), name });
        let key = format!("remote.{remote}.push");
        if config.get(&key).is_some() {
            let mapped = config.all(&key).find_map(|refspec| map_by(refspec, &branch));
            return Ok(mapped.map_or_else(|| Destination::Refused(format!("{key} does not name this branch")), to));
        }
        let mode = config.get("push.default").unwrap_or("simple");
        Ok(match (mode, upstream) {
            ("upstream" | "tracking", Some(upstream)) if upstream.remote != remote => {
                Destination::Refused(format!("push.default is {mode}, and {remote} is not this branch's upstream"))
            }
            ("upstream" | "tracking", Some(upstream)) => to(upstream.name),
            // A topic branch often tracks `main` only to pull from it.
            ("simple" | "nothing", Some(upstream)) if upstream.remote == remote && upstream.name != branch => {
                match follows_upstream {
                    true => to(upstream.name),
                    false => Destination::Refused(format!(
                        "this branch pulls from {upstream}, which has another name: push it with git"
                    )),
                }
            }
            _ => to(branch),
        })
    }

    /// Makes `upstream` what the current branch pulls from and pushes to, from the next command on.
    pub fn follow(&self, upstream: &RemoteBranch) -> Result<()> {
        let branch = self.branch()?.unwrap_or_default();
        let key = |name: &str| format!("branch.{}.{name}", branch.trim_start_matches(HEADS));
        self.set_config(&key("remote"), &upstream.remote)?;
        self.set_config(&key("merge"), &upstream.name)?;
        self.set_config("push.default", "upstream")
    }

    /// Each place that a push to this remote reaches.
    pub fn push_places(&self, remote: &str) -> Result<Vec<Place>> {
        let fetched_from = self.fetch_place(remote)?;
        let place = |url: String| match url == fetched_from.url {
            true => fetched_from.clone(),
            false => Place { address: url.clone(), url, is_only_one: false },
        };
        Ok(self.urls(remote, &["--push", "--all"])?.into_iter().map(place).collect())
    }

    pub fn fetch_place(&self, remote: &str) -> Result<Place> {
        let urls = self.urls(remote, &[])?;
        let is_only_one = urls == self.urls(remote, &["--push", "--all"])?;
        Ok(Place { address: remote.to_string(), url: urls.concat(), is_only_one })
    }

    fn urls(&self, remote: &str, flags: &[&str]) -> Result<Vec<String>> {
        if !self.remotes()?.contains(&remote) {
            return Ok(vec![remote.to_string()]);
        }
        let listing = program::text(self.git().args(["remote", "get-url"]).args(flags).args(["--", remote]), &[])?;
        Ok(listing.lines().map(String::from).collect())
    }

    /// The refs that `place` has now, asked on the way to `branch`.
    pub fn refs_at(&self, place: &str, branch: &RemoteBranch) -> Result<Vec<(String, Id)>> {
        let done = program::attempt(self.online().args(["ls-remote", "--refs", "--", place]), &[])?;
        if !done.status.success() {
            return Err(branch.failure("reach", &complaint::of(&done)));
        }
        let listing = String::from_utf8_lossy(&done.stdout);
        let rows = listing.lines().filter_map(|line| line.split_once('\t'));
        rows.map(|(id, name)| Ok((name.to_string(), parse_id(id)?))).collect()
    }

    /// Fetches a branch into the ref `into`; git updates its own tracking ref too. `None` if there is no such branch.
    pub fn fetch(&self, branch: &RemoteBranch, into: &str) -> Result<Option<Id>> {
        let flags = ["fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-auto-gc"];
        let refspec = format!("+{}:{into}", branch.name);
        let mut command = self.online();
        command.args(flags).args(["--no-write-fetch-head", "--", &branch.remote, &refspec]);
        let done = program::attempt(&mut command, &[])?;
        let complaint = complaint::of(&done);
        match done.status.success() {
            true => self.target(into),
            false if complaint.contains("couldn't find remote ref") => Ok(None),
            false => Err(branch.failure("fetch from", &complaint)),
        }
    }

    /// Pushes exactly this commit, never with force.
    pub fn push(&self, branch: &RemoteBranch, commit: Id) -> Result<Pushed> {
        let mut command = self.online();
        // A mirror would be sent every ref, the private ones too.
        if self.config()?.is_on(&format!("remote.{}.mirror", branch.remote)) {
            command.args(["-c", &format!("remote.{}.mirror=false", branch.remote)]);
        }
        command.args(["push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--", &branch.remote]);
        let done = program::attempt(command.arg(format!("{commit}:{}", branch.name)), &[])?;
        let said = format!("{} {}", String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
        let signs_of_a_race =
            ["fetch first", "non-fast-forward", "but expected", "incorrect old value", "reference already exists"];
        match done.status.success() {
            true => Ok(Pushed::Done),
            false if signs_of_a_race.iter().any(|sign| said.contains(sign)) => Ok(Pushed::LostRace),
            false => Err(branch.failure("push to", &complaint::of(&done))),
        }
    }

    /// Whether one of the project's own remotes has a branch or tag of this name.
    pub fn some_remote_has(&self, name: &str, patience: Duration) -> Result<bool> {
        Ok(self.remotes()?.iter().any(|remote| {
            let mut command = self.online();
            command.env("GIT_TERMINAL_PROMPT", "0").args(["ls-remote", "--exit-code", "--", remote, name]);
            program::finish_within(&mut command, patience) == Some(0)
        }))
    }
}

/// Where a push refspec sends a branch, if it names it.
fn map_by(refspec: &str, branch: &str) -> Option<String> {
    let refspec = refspec.trim_start_matches('+');
    let (source, target) = refspec.split_once(':').unwrap_or((refspec, ""));
    let target = match source.split_once('*') {
        Some((start, end)) => target.replace('*', branch.strip_prefix(start)?.strip_suffix(end)?),
        None if refspec == ":" || ["HEAD", "@", branch, branch.trim_start_matches(HEADS)].contains(&source) => {
            target.to_string()
        }
        None => return None,
    };
    Some(match target {
        _ if target.is_empty() => branch.to_string(),
        _ if target.starts_with("refs/") => target,
        _ => format!("{HEADS}{target}"),
    })
}
