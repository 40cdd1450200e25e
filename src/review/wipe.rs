//! The deletion of much of a store, which is more often an accident than a wish.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::StoreRepo;
use super::snapshot::{self, Tally};
use crate::error::Result;
use crate::git::{self, Change, Commit, Id};
use crate::store::{Page, QUARANTINED, Trailers, Verb, is_index, trailers};
use crate::text::{count, paths};

/// How many snapshots back a wipe is still spoken of.
const REMEMBERED: usize = 20;

/// The notes that some changes delete, and neither move nor put away.
pub fn lost_notes<'a>(store: &StoreRepo, changes: &'a [Change]) -> Vec<&'a str> {
    let added = Vec::from_iter(changes.iter().filter(|change| change.old.is_none()));
    let blobs: HashSet<Id> = added.iter().filter_map(|change| Some(change.new?.id)).collect();
    let stem = |change: &'a Change| paths::stem(change.path.trim_end_matches(QUARANTINED));
    let stems: HashSet<&str> = added.iter().map(|change| stem(change)).collect();
    let archived = Vec::from_iter(added.iter().filter(|change| store.place.is_put_away(store.shown(&change.path))));
    // A rename changes `name:` too. What cannot be read counts as lost.
    let body_of = |path: &str, entry| {
        let page = Page::from_bytes(path, &store.repo.read_entry(path, entry).ok()?);
        Some(page.body().trim().to_string()).filter(|body| !body.is_empty())
    };
    let new_notes = || added.iter().filter(|change| store.is_memory(&change.path));
    let bodies: LazyCell<HashSet<String>, _> =
        LazyCell::new(|| new_notes().filter_map(|change| body_of(&change.path, change.new)).collect());
    let lives_on = |deleted: &'a Change| {
        let ending = format!("-{}", stem(deleted));
        deleted.old.is_some_and(|old| blobs.contains(&old.id))
            || stems.contains(stem(deleted))
            || archived.iter().any(|change| stem(change).ends_with(&ending))
            || (!bodies.is_empty() && body_of(&deleted.path, deleted.old).is_some_and(|body| bodies.contains(&body)))
    };
    let deleted = changes.iter().filter(|change| change.new.is_none() && store.is_memory(&change.path));
    deleted.filter(|change| !lives_on(change)).map(|change| change.path.as_str()).collect()
}

/// Whether the changes to the tree `before` lose all of its notes, or a third and at least three, or twenty.
pub fn is_one(store: &StoreRepo, before: Option<Id>, changes: &[Change]) -> Result<bool> {
    let lost = lost_notes(store, changes).into_iter().filter(|path| !is_index(path)).count();
    if lost == 0 {
        return Ok(false);
    }
    let had = store.changes(None, before)?;
    let had = had.iter().filter(|file| store.is_memory(&file.path) && !is_index(&file.path)).count();
    Ok(lost >= had || lost >= 20 || (lost >= 3 && lost * 3 >= had))
}

/// Whether the files on disk have suffered one that no snapshot knows of yet.
pub fn is_unsaved(store: &StoreRepo) -> Result<bool> {
    if !store.place.policy.is_ours_to_keep {
        return Ok(false);
    }
    let (head, marked) = (store.head_tree()?, store.repo.marked(&store.prefix)?);
    let mut missing = store.changes(head, None)?;
    missing.retain(|file| !marked.contains_key(&file.path) && !store.repo.root.join(&file.path).exists());
    is_one(store, head, &missing)
}

/// The latest snapshot that was a wipe, if most of that is still missing, and how many notes it deleted.
pub fn latest(store: &StoreRepo) -> Result<Option<(Commit, usize)>> {
    let mut next = snapshot::tip(store)?;
    for _ in 0..REMEMBERED {
        let Some(commit) = next.map(|id| store.repo.commit(id)).transpose()? else { break };
        let ours = Trailers::of(&commit.message);
        if !ours.is(Verb::Snapshot) && !ours.is(Verb::Merge) && ours.get(trailers::BASE).is_none() {
            break;
        }
        if ours.get(trailers::DELETED).is_some() {
            let deleted = Tally::of(store, &store.repo.changes_of(&commit)?).deleted;
            let missing = deleted.iter().filter(|path| !store.place.root.join(path).exists()).count();
            return Ok((missing * 2 > deleted.len()).then_some((commit, deleted.len())));
        }
        next = commit.parents.first().copied();
    }
    Ok(None)
}

pub fn warn(store: &StoreRepo) -> Result<()> {
    if let Some((commit, deleted)) = latest(store)? {
        store.ui.notice(&format!(
            "a snapshot deleted {}, much of the store. To bring them back: {}",
            count(deleted, "note"),
            crate::advice::command(format!("undo {}", git::short(commit.id)))
        ));
    }
    Ok(())
}
