//! A review on the remote that is not merged yet. `publish` adds to it, so that one pull request stays up to date.

use super::Route;
use crate::error::Result;
use crate::git::{Change, Commit, Id, RemoteBranch};
use crate::project::Trunk;
use crate::review::transplant::Transplant;
use crate::review::{Branch, Private, StoreRepo, branch, merged, numbers};
use crate::store::{Trailers, Verb, trailers};

pub struct Pending {
    pub branch: RemoteBranch,
    pub tip: Id,
    pub id: String,
    /// All that it has beyond HEAD, oldest first. People may have added commits of their own.
    commits: Vec<Commit>,
    pub decisions: Vec<Commit>,
}

fn is_decision(commit: &Commit) -> bool {
    let ours = Trailers::of(&commit.message);
    ours.get(trailers::REVIEW).is_some() && !ours.is(Verb::Snapshot)
}

/// Whether some decisions settle all that one does, whichever clone made them.
fn is_among(decision: &Commit, others: &[Commit]) -> bool {
    let (own, theirs) =
        (Trailers::of(&decision.message), Vec::from_iter(others.iter().map(|other| Trailers::of(&other.message))));
    // A keep answers the same proposal as the decision that it replaces, and says the opposite.
    let alike = || theirs.iter().filter(|other| other.is(Verb::Keep) == own.is(Verb::Keep));
    let is_known = |id: &str| alike().any(|other| other.all(trailers::PROPOSAL).any(|known| known == id));
    match own.get(trailers::PROPOSAL) {
        Some(_) => own.all(trailers::PROPOSAL).all(is_known),
        None => others.iter().any(|other| other.id == decision.id),
    }
}

impl Pending {
    /// The newest one that `review` belongs with. One for another branch of the code is not.
    pub fn find(store: &StoreRepo, route: &Route, remote: &str, review: &Branch) -> Result<Option<Self>> {
        let repo = &store.repo;
        let Some(head) = repo.head()? else { return Ok(None) };
        if store.is_hosted()
            && Trunk::in_project(&store.place, repo.reopen()?)?.map_or(Ok(true), |trunk| trunk.is_left())?
        {
            return Ok(None);
        }
        let own = RemoteBranch { remote: remote.to_string(), name: review.name.clone() };
        let mut theirs = repo.refs_at(remote, route.target().unwrap_or(&own))?;
        theirs.retain(|(name, _)| branch::is_review(name));
        for (name, _) in theirs.into_iter().rev() {
            let branch = RemoteBranch { remote: remote.to_string(), name };
            let Some(tip) = repo.fetch(&branch, &store.private(Private::Fetched(remote, &branch.name)).name)? else {
                continue;
            };
            let commits = Vec::from_iter(repo.commits_beyond(&[tip], &[head])?.into_iter().rev());
            let decisions = Vec::from_iter(commits.iter().filter(|commit| is_decision(commit)).cloned());
            let Some(first) = commits.first().map(|first| Trailers::of(&first.message)) else { continue };
            let Some(id) = first.get(trailers::REVIEW).map(String::from) else { continue };
            let is_ours = |decision: &Commit| store.is_hosted() || store.owns(&Trailers::of(&decision.message));
            if !decisions.iter().any(is_ours) || merged::recognise(store, &decisions, head)? {
                continue;
            }
            // Our own review goes on as it is. One that has dropped a decision since needs a branch without it.
            let stands_alone = id == review.id
                && (repo.contains(review.tip, tip)? || !decisions.iter().all(|old| is_among(old, &review.decisions)));
            return Ok((!stands_alone).then_some(Self { branch, tip, id, commits, decisions }));
        }
        Ok(None)
    }

    /// Puts the decisions that it lacks on top of it. The local review stays as it is.
    pub fn add(&mut self, store: &StoreRepo, review: &Branch) -> Result<()> {
        let repo = &store.repo;
        let lacking = Vec::from_iter(review.decisions.iter().filter(|decision| !is_among(decision, &self.decisions)));
        if lacking.is_empty() {
            return Ok(());
        }
        for commit in review.snapshot.iter().chain(lacking) {
            let (tree, changes) = (repo.commit(self.tip)?.tree, repo.changes_of(commit)?);
            let mut moved = Transplant::of(store, changes.clone(), tree, true)?;
            for change in changes.into_iter().filter(|change| moved.blocked.contains(&change.path)).collect::<Vec<_>>()
            {
                if self.gives_way(store, commit, &change)? {
                    moved.blocked.retain(|path| *path != change.path);
                    moved.changes.push(change);
                }
            }
            if let Some(path) = moved.blocked.first().filter(|_| is_decision(commit)) {
                let (subject, path, branch) = (commit.subject(), store.shown(path), &self.branch);
                store
                    .ui
                    .notice(&format!("\"{subject}\" waits until {branch} is merged, which has other words in {path}"));
            } else if !moved.changes.is_empty() {
                let mut renumbered = commit.clone();
                renumbered.message = self.message_for(commit);
                let made = repo.rewrite_commit(&renumbered, repo.tree_with(Some(tree), &moved.changes)?, self.tip)?;
                self.tip = made.id;
                self.decisions.extend(is_decision(&made).then_some(made));
            }
        }
        Ok(())
    }

    /// Whether all that the branch did to a file is what a newer repair of the same text does too.
    fn gives_way(&self, store: &StoreRepo, newer: &Commit, change: &Change) -> Result<bool> {
        let mut olds = Vec::new();
        for commit in &self.commits {
            for earlier in store.repo.changes_of(commit)?.into_iter().filter(|earlier| earlier.path == change.path) {
                if !Trailers::of(&commit.message).is(Verb::Fix) || !is_among(commit, std::slice::from_ref(newer)) {
                    return Ok(false);
                }
                olds.push(earlier.old);
            }
        }
        Ok(olds.first() == Some(&change.old))
    }

    fn message_for(&self, commit: &Commit) -> String {
        let ours = Trailers::of(&commit.message);
        if ours.get(trailers::REVIEW).is_none() {
            return commit.message.clone();
        }
        let number = is_decision(commit).then(|| numbers::of(&self.decisions).into_iter().max().unwrap_or(0) + 1);
        let rest = ours.keeping(|key, _| ![trailers::REVIEW, trailers::NUMBER].contains(&key));
        rest.with(trailers::REVIEW, [&self.id]).with(trailers::NUMBER, number).replacing_those_of(&commit.message)
    }
}
