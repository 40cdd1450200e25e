//! A review that a forge has merged. After a rebase its commits are on the branch under other names; after a squash they
//! are not, and a private ref keeps them for `log` and `undo`.

use super::log::Episode;
use super::transplant::Transplant;
use super::{Private, StoreRepo};
use crate::error::Result;
use crate::git::{Change, Commit, Id};
use crate::store::{RECORDS, Trailers, Verb, is_index, trailers};
use crate::text::{paths, pattern};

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
        if has_all(Some(commit.tree))? || merges_in(store, commit, &changes)? {
            let text = format!("{} {} {}", commit.id, last.id, decisions.len());
            for owner in owners_of(store, decisions) {
                store.private_of(&owner, Private::Squashed).append(repo.tree_with(None, &[])?, Some(last.id), &text)?;
            }
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a commit makes these changes to files that others have changed elsewhere meanwhile.
fn merges_in(store: &StoreRepo, commit: &Commit, changes: &[Change]) -> Result<bool> {
    let repo = &store.repo;
    let [parent] = commit.parents[..] else { return Ok(false) };
    let before = repo.commit(parent)?.tree;
    let entries_in = |tree: Id| repo.entries(Some(tree), changes.iter().map(|change| change.path.as_str()));
    let after = entries_in(commit.tree)?;
    if entries_in(before)?.iter().zip(&after).any(|(before, after)| before == after) {
        return Ok(false);
    }
    let moved = Transplant::of(store, changes.to_vec(), before, true)?;
    Ok(moved.changes.iter().map(|change| change.new).eq(after))
}

/// The store's own name, and that of whoever shares the decisions' branch with it.
pub(super) fn owners_of(store: &StoreRepo, decisions: &[Commit]) -> Vec<String> {
    let mut owners = vec![store.name().to_string()];
    for decision in decisions {
        let other = Trailers::of(&decision.message).get(trailers::STORE).map(String::from);
        owners.extend(other.filter(|other| !owners.contains(other)));
    }
    owners
}

/// Each squash commit that is on record, and the decisions that it stands for, oldest first.
pub fn squashed(store: &StoreRepo) -> Result<Vec<(Id, Vec<Commit>)>> {
    let (mut all, mut next) = (Vec::new(), store.private(Private::Squashed).commit()?);
    while let Some(record) = next.take() {
        let [squash, last, number] = Vec::from_iter(record.subject().split(' '))[..] else { break };
        let mut decisions = store.repo.list(&["--first-parent", "-n", number, last, "--"])?;
        decisions.retain(|decision| Trailers::of(&decision.message).get(trailers::REVIEW).is_some());
        all.push((crate::git::parse_id(squash)?, decisions.into_iter().rev().collect()));
        next =
            record.parents.first().filter(|_| record.parents.len() > 1).map(|id| store.repo.commit(*id)).transpose()?;
    }
    Ok(all)
}

/// Puts on record each review that someone else published and a forge squashed, while its branch is still known here.
pub fn recognise_published(store: &StoreRepo) -> Result<()> {
    let repo = &store.repo;
    let Some(head) = repo.head()? else { return Ok(()) };
    let known = Vec::from_iter(squashed(store)?.into_iter().filter_map(|(_, decisions)| Some(decisions.last()?.id)));
    for name in repo.refs_under("refs/remotes/")?.into_iter().filter(|name| name.contains("/memory-review/")) {
        let mut decisions = repo.commits_beyond(repo.target(&name)?.as_slice(), &[head])?;
        decisions.retain(|commit| {
            let ours = Trailers::of(&commit.message);
            ours.get(trailers::REVIEW).is_some() && !ours.is(Verb::Snapshot)
        });
        if !decisions.iter().any(|decision| store.owns(&Trailers::of(&decision.message))) {
            continue;
        }
        decisions.reverse();
        if decisions.last().is_some_and(|last| !known.contains(&last.id)) {
            recognise(store, &decisions, head)?;
        }
    }
    Ok(())
}

/// The newest commit after a review that looks like the squash of another, is not on record, and was not reverted.
pub fn unrecorded_after(store: &StoreRepo, review: &Episode) -> Result<Option<Commit>> {
    let (repo, recorded) = (&store.repo, squashed(store)?);
    let is_of_review = |commit: &Commit| review.commits.iter().any(|own| own.id == commit.id);
    let mut landed = Vec::from_iter(review.commits.iter().map(|commit| commit.id));
    landed
        .extend(recorded.iter().filter(|(_, decisions)| decisions.iter().any(is_of_review)).map(|(squash, _)| *squash));
    let later = repo.commits_beyond(repo.head()?.as_slice(), &landed)?;
    let reverted = Vec::from_iter(later.iter().flat_map(|commit| trailers::reverted_by(&commit.message)));
    for commit in &later {
        let is_settled = reverted.contains(&commit.id) || recorded.iter().any(|(squash, _)| *squash == commit.id);
        if !is_settled && looks_squashed(store, commit)? {
            return Ok(Some(commit.clone()));
        }
    }
    Ok(None)
}

fn looks_squashed(store: &StoreRepo, commit: &Commit) -> Result<bool> {
    let is_revert = trailers::reverted_by(&commit.message).next().is_some();
    if commit.parents.len() != 1 || is_revert || Trailers::of(&commit.message).get(trailers::ACTION).is_some() {
        return Ok(false);
    }
    let changes = store.repo.changes_of(commit)?;
    let is_memory = |path: &str| store.in_store(path).is_some() || store.is_instruction_file(path);
    if changes.is_empty() || changes.iter().any(|change| !is_memory(&change.path)) {
        return Ok(false);
    }
    // Only a decision puts a note away, or writes a keep or a receipt.
    let is_decided = |change: &Change| {
        let path = store.shown(&change.path);
        change.old.is_none() && (store.place.is_put_away(path) || paths::below(path, RECORDS).is_some())
    };
    let is_from_forge =
        pattern!(r"\(#[0-9]+\)$|^Merged (?:PR|in) |(?i)review the agent's memory").is_match(commit.subject());
    let says_so =
        ["memory-review/", "See merge request", trailers::REVIEW].iter().any(|sign| commit.message.contains(sign));
    Ok(is_from_forge || says_so || changes.iter().any(is_decided))
}
