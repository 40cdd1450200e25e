//! What the current branch pulls from, and where it is pushed.

use crate::error::Result;
use crate::git::{Destination, RemoteBranch};
use crate::review::{StoreRepo, branch};

pub struct Route {
    pub upstream: Option<RemoteBranch>,
    pub destination: Destination,
}

impl Route {
    pub fn of(store: &StoreRepo) -> Result<Self> {
        Ok(Self { upstream: store.repo.upstream()?, destination: store.repo.destination(!store.is_hosted())? })
    }

    pub fn target(&self) -> Option<&RemoteBranch> {
        if let Destination::Branch(target) = &self.destination { Some(target) } else { None }
    }

    /// In a fork, the user's other machines push to where this one does.
    pub fn sources(&self) -> impl Iterator<Item = &RemoteBranch> {
        let fork = self.target().filter(|target| target.is_branch() && Some(*target) != self.upstream.as_ref());
        self.upstream.iter().chain(fork)
    }

    pub fn name(&self) -> Option<String> {
        self.target().or(self.upstream.as_ref()).map(ToString::to_string)
    }

    /// Two machines may call their one branch `main` and `master`. Where the remote has only the other, that is used
    /// from now on.
    pub fn follow_only_branch(&mut self, store: &StoreRepo) -> Result<()> {
        let repo = &store.repo;
        let Some(upstream) = self.target().filter(|target| Some(*target) == self.upstream.as_ref()) else {
            return Ok(());
        };
        let own = repo.refs_under("refs/heads/")?.into_iter().filter(|name| !branch::is_review(name)).count();
        let tracked = upstream.tracking_ref().map(|name| repo.target(&name)).transpose()?.flatten();
        if store.is_hosted() || own > 1 || tracked.is_some() {
            return Ok(());
        }
        // An unreachable remote is reported by the fetch.
        let mut theirs = repo.refs_at(&upstream.remote, upstream).unwrap_or_default();
        theirs.retain(|(name, _)| name.starts_with("refs/heads/") && !branch::is_review(name));
        if let [(name, _)] = &theirs[..]
            && *name != upstream.name
        {
            let only = RemoteBranch { remote: upstream.remote.clone(), name: name.clone() };
            repo.follow(&only)?;
            *self = Self { upstream: Some(only.clone()), destination: Destination::Branch(only) };
        }
        Ok(())
    }
}
