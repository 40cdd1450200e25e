//! The message of an unsent commit, without the words of notes that have become private.

use super::Unsent;
use super::held::Held;
use crate::error::Result;
use crate::git::Change;
use crate::review::snapshot::{self, Tally};
use crate::review::{StoreRepo, leaks, privacy};
use crate::store::{Verb, trailers};
use crate::text::words::capitalized;

/// `sendable` are the commit's changes as they go. A message that the user wrote is theirs, and stays.
pub(super) fn for_sending(
    store: &StoreRepo,
    held: &Held,
    unsent: &Unsent,
    sendable: &[Change],
    keeps_original: bool,
) -> Result<String> {
    let commit = &unsent.commit;
    let Some(action) = unsent.trailers.get(trailers::ACTION) else { return Ok(commit.message.clone()) };
    let names_withdrawn = |text: &str| held.withdrawn.iter().any(|path| privacy::names(text, store.shown(path)));
    let mut ours = unsent.trailers.clone().keeping(|_, value| !names_withdrawn(value));
    if keeps_original {
        ours = ours.keeping(|key, _| key != trailers::ORIGINAL).with(trailers::ORIGINAL, [commit.id]);
    }
    let effective = Vec::from_iter(sendable.iter().filter(|change| change.old != change.new).cloned());
    if ours.is(Verb::Snapshot) && (effective.len() < sendable.len() || keeps_original) {
        let ours = ours.keeping(|key, _| key != trailers::DELETED || held.wiped.is_empty());
        return Ok(ours.message(&snapshot::subject(&Tally::of(store, &effective)), &[]));
    }
    let is_about_notes = !ours.is(Verb::Snapshot) && !ours.is(Verb::Stamp);
    let without_evidence = || ours.clone().keeping(|key, _| key != trailers::RECEIPT);
    if is_about_notes && names_withdrawn(&commit.message) {
        return Ok(without_evidence().message(&format!("{} a note", capitalized(action)), &[]));
    }
    if is_about_notes && let Some(note) = newly_filtered_in(store, held, unsent)? {
        let subject = format!("{} {note}", capitalized(action));
        return Ok(without_evidence().message(&subject, &[privacy::LEFT_OUT.to_string()]));
    }
    let has_secret = !leaks::secrets_in(commit.message.as_bytes()).is_empty();
    if keeps_original || has_secret || names_withdrawn(&commit.message) {
        return Ok(ours.replacing_those_of(&commit.message));
    }
    Ok(commit.message.clone())
}

/// A note that the message names, and that got its filter after the commit was made.
fn newly_filtered_in<'a>(store: &StoreRepo, held: &'a Held, unsent: &Unsent) -> Result<Option<&'a str>> {
    let before = store.repo.tree_of(unsent.commit.parents.first().copied())?;
    for path in held.newly_filtered.iter().filter(|path| privacy::names(&unsent.commit.message, store.shown(path))) {
        for tree in [before, Some(unsent.commit.tree)] {
            if store.is_unfiltered(path, store.repo.entry(tree, path)?)? {
                return Ok(Some(store.shown(path)));
            }
        }
    }
    Ok(None)
}
