//! The one screen for all that `sync` and `publish` push, as things stand at the push.
//!
//! A push sends history, so it is not enough to look at the last commit. The commits that no remote has yet are written
//! again without what must stay here. The files on disk keep it, and so does a private ref.

mod held;
pub mod ignored;
mod message;
mod rewrite;

use foldhash::HashSet;

use super::{Landing, screen};
use crate::error::{Error, Exit, Result};
use crate::git::{self, Change, Commit, Id};
use crate::review::{StoreRepo, originals};
use crate::store::{Trailers, Verb, trailers};
use held::Held;
use rewrite::Rewriter;

/// What the user has asked to push, beyond what is safe.
#[derive(Clone, Copy, Default)]
pub struct Allowed {
    /// Unpushed commits to the code.
    pub code: bool,
    /// Broken notes, and a wipe.
    pub harm: bool,
}

/// A commit that no remote has, and that changes only memory.
struct Unsent {
    commit: Commit,
    trailers: Trailers,
    /// Of a merge, only what differs from every parent.
    changes: Vec<Change>,
}

impl Unsent {
    /// Whether it was decided, and not merely saved. A revert counts.
    fn is_decision(&self) -> bool {
        match self.trailers.get(trailers::ACTION) {
            Some(_) => !self.trailers.is(Verb::Snapshot),
            None => trailers::reverted_by(&self.commit.message).next().is_some(),
        }
    }
}

pub struct Screened {
    /// What may be pushed.
    pub tip: Id,
    /// The notes that stay here because they would harm another machine.
    pub harmful: Vec<String>,
    /// The tip before the screen.
    whole: Id,
    /// Our own records about notes that were withdrawn.
    records: Vec<String>,
    /// The commits that lost something which the files on disk do not tell of. Oldest first.
    originals: Vec<Id>,
}

/// `on_remote` are the commits that the destination has.
pub fn screen(store: &StoreRepo, tip: Id, on_remote: &[Id], allowed: Allowed) -> Result<Screened> {
    let repo = &store.repo;
    let mut public = [on_remote, &store.last_seen_on_remotes()?].concat();
    let (mut unsent, mut code) = (Vec::new(), Vec::new());
    for commit in repo.commits_beyond(&[tip], &public)?.into_iter().rev() {
        if screen::is_unrelated(store, &commit)? {
            code.push(commit.id);
        } else {
            let (trailers, changes) = (Trailers::of(&commit.message), screen::own_changes(store, &commit)?);
            unsent.push(Unsent { commit, trailers, changes });
        }
    }
    public.extend(&code);
    let above_code: HashSet<Id> = repo.commits_beyond(&[tip], &public)?.iter().map(|commit| commit.id).collect();
    let held = Held::among(store, &unsent, repo.commit(tip)?.tree, allowed)?;
    let mut rewriter = Rewriter::new(store, &held);
    repo.in_one_pack(unsent.len(), || {
        for unsent in &unsent {
            store.ui.step("Checking what goes out");
            if above_code.contains(&unsent.commit.id) {
                rewriter.rewrite(unsent)?;
            } else if unsent.trailers.get(trailers::ACTION).is_some() && rewriter.would_change(unsent)? {
                return Err(lies_under_code(store, &unsent.commit));
            }
        }
        Ok(())
    })?;
    let sent = rewriter.in_place_of(tip);
    let harmful = held.report(store, &repo.changes(repo.tree_of(Some(sent))?, repo.tree_of(Some(tip))?)?);
    Ok(Screened { tip: sent, harmful, whole: tip, records: held.records(store), originals: rewriter.originals })
}

/// The user's commits to the code are never written again, and so neither is what they stand on.
fn lies_under_code(store: &StoreRepo, commit: &Commit) -> Error {
    let (id, git) = (git::short(commit.id), store.repo.as_typed());
    let cause = format!(
        "nothing was pushed: commit {id} has a note that is now ignored, encrypted, deleted or broken, and your commits \
        to the code stand on it"
    );
    Error::new(cause, format!("take the note out of that commit: {git} rebase -i {id}^"))
        .or("or send it as it is: git push")
        .exiting(Exit::Findings)
}

impl Screened {
    /// Moves the current branch, whose tip was screened, to what may be pushed. No note changes on disk.
    pub fn move_branch(&self, store: &StoreRepo) -> Result<()> {
        if self.tip == self.whole {
            return Ok(());
        }
        store.save_commit(self.whole, "Keep the branch as it was before the screen")?;
        originals::keep(store, &self.originals)?;
        let seen = store.repo.commit(self.whole)?.tree;
        let gone = Vec::from_iter(self.records.iter().map(|path| Change { path: path.clone(), old: None, new: None }));
        let wanted = store.repo.tree_with(Some(seen), &gone)?;
        Landing { seen, wanted, from: Some(self.whole), to: self.tip }.carry_out(store)
    }
}
