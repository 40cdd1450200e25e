//! A review that a forge has merged. After a rebase its commits are on the branch under other names; after a squash they
//! are not, and a private ref keeps them for `log` and `undo`.

use super::{Private, StoreRepo};
use crate::error::Result;
use crate::git::{Commit, Id};
use crate::store::{Trailers, Verb, is_index, trailers};

/// Whether the history of `tip` has the decisions, in any of a forge's three ways.
pub fn recognise(store: &StoreRepo, decisions: &[Commit], tip: Id) -> Result<bool> {
    let (repo, Some(first), Some(last)) = (&store.repo, decisions.first(), decisions.last()) else { return Ok(false) };
    let since = repo.commits_beyond(&[tip], &first.parents)?;
    if decisions.iter().all(|decision| since.iter().any(|commit| commit.message == decision.message)) {
        return Ok(true);
    }
    let mut changes = repo.changes(repo.tree_of(first.parents.first().copied())?, Some(last.tree))?;
    // Another branch may have added to the index meanwhile.
    if changes.iter().any(|change| !is_index(&change.path)) {
        changes.retain(|change| !is_index(&change.path));
    }
    let has_all = |tree: Option<Id>| {
        let entries = repo.entries(tree, changes.iter().map(|change| change.path.as_str()));
        entries.map(|entries| changes.iter().map(|change| change.new).eq(entries))
    };
    // A snapshot is the agent's own work, however like the review it is.
    for commit in
        since.iter().rev().filter(|commit| !changes.is_empty() && !Trailers::of(&commit.message).is(Verb::Snapshot))
    {
        if has_all(Some(commit.tree))? {
            let record = store.private(Private::Squashed);
            let text = format!("{} {} {}", commit.id, last.id, decisions.len());
            return record.append(repo.tree_with(None, &[])?, Some(last.id), &text).map(|()| true);
        }
    }
    Ok(false)
}

/// Each squash commit that is on record, and the decisions that it stands for, oldest first.
pub fn squashed(store: &StoreRepo) -> Result<Vec<(Id, Vec<Commit>)>> {
    let (mut all, mut next) = (Vec::new(), store.private(Private::Squashed).commit()?);
    while let Some(record) = next.take() {
        let [squash, last, number] = Vec::from_iter(record.subject().split(' '))[..] else { break };
        let mut decisions = store.repo.list(&["--first-parent", "-n", number, last, "--"])?;
        decisions.retain(|decision| Trailers::of(&decision.message).get(trailers::REVIEW).is_some());
        all.push((squash.parse()?, decisions.into_iter().rev().collect()));
        next =
            record.parents.first().filter(|_| record.parents.len() > 1).map(|id| store.repo.commit(*id)).transpose()?;
    }
    Ok(all)
}
