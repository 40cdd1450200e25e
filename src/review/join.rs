//! Lands a review of many decisions on a moved base as one merge.

use super::transplant::Transplant;
use super::{Scan, StoreRepo};
use crate::error::Result;
use crate::git::{Change, Commit, Id};
use crate::store::{Trailers, Verb};

/// Replaying writes each decision's index and folder again. Above this many bytes in all, a merge takes its place.
const MOST_REPLAYED_BYTES: usize = 256 << 20;

/// A merge of `base` and the decisions as they are, for a review that is too large to replay and all still holds.
pub fn join(store: &StoreRepo, scan: &Scan, decisions: &[Commit], base: Id) -> Result<Option<Id>> {
    let repo = &store.repo;
    let (Some(&start), Some(last)) = (decisions.first().and_then(|first| first.parents.first()), decisions.last())
    else {
        return Ok(None);
    };
    let (start, onto) = (repo.commit(start)?, repo.commit(base)?.tree);
    let folder = repo.subtree(Some(onto), &store.prefix)?;
    let index = repo.entry(folder, crate::store::INDEX)?.map(|index| index.id);
    let bytes = folder.into_iter().chain(index).map(|id| repo.size_of(id)).sum::<Result<usize>>()?;
    if start.id == base
        || decisions.len() * bytes <= MOST_REPLAYED_BYTES
        || repo.has_filters()? && has_cipher(store, &start, last)?
    {
        return Ok(None);
    }
    let since: foldhash::HashSet<String> =
        store.changes(Some(start.tree), Some(onto))?.into_iter().map(|change| change.path).collect();
    // The review's own snapshot would be published too, so it must hold nothing that the base lacks.
    let is_public = repo.contains(base, start.id)?
        || (start.parents.first().map_or(Ok(false), |parent| repo.contains(base, *parent))?
            && repo.changes_of(&start)?.iter().all(|change| !since.contains(&change.path)));
    let is_unmet = |decision: &Commit| {
        Trailers::of(&decision.message).assumptions().any(|(path, _)| since.contains(&store.in_repo(path)))
    };
    let changes = repo.changes(Some(start.tree), Some(last.tree))?;
    let is_unsettled = |change: &Change| {
        scan.obstacle(&change.path).is_some()
            || scan.withholds(&change.path).is_some()
            || (change.new.is_none() && since.contains(&change.path))
    };
    if !is_public || decisions.iter().any(is_unmet) || changes.iter().any(is_unsettled) {
        return Ok(None);
    }
    let moved = Transplant::of(store, changes, onto, false)?;
    if !moved.blocked.is_empty() || moved.changes.is_empty() {
        return Ok(None);
    }
    let message = store.trailers(Verb::Merge).message("Merge the review", &[]);
    repo.write_commit(repo.tree_with(Some(onto), &moved.changes)?, &[base, last.id], &message).map(Some)
}

fn has_cipher(store: &StoreRepo, start: &Commit, last: &Commit) -> Result<bool> {
    for change in store.repo.changes(Some(start.tree), Some(last.tree))? {
        if store.repo.cipher_of(&change.path)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
