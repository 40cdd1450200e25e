//! Keeps usage after the transcripts have expired. It quotes the user, so its ref is never pushed.

use super::usage::{self, Usage};
use crate::clock::Clock;
use crate::error::Result;
use crate::git::{Change, Commit, Entry};
use crate::locate::{Place, claude};
use crate::review::StoreRepo;
use crate::store::Store;
use crate::store::files::Files;

const FILE: &str = "usage.json";

/// A transcript may have grown while the last record was being made.
const OVERLAP_SECONDS: i64 = 600;

fn last(store: &StoreRepo) -> Option<(Commit, Usage)> {
    let commit = store.repo.commit(store.repo.target(&store.private_ref("usage"))?).ok()?;
    let bytes = store.repo.read_raw(store.repo.entry(Some(commit.tree), FILE).ok()??.id).ok()?;
    Some((commit, serde_json::from_slice(&bytes).ok()?))
}

pub fn read(place: &Place) -> Usage {
    StoreRepo::find(place).ok().flatten().and_then(|store| last(&store)).map(|(_, usage)| usage).unwrap_or_default()
}

pub fn update(store: &StoreRepo, clock: &Clock) -> Result<()> {
    let (commit, usage) = last(store).unzip();
    let since = commit.as_ref().map_or(0, |commit| commit.time - OVERLAP_SECONDS);
    if claude::transcripts(&store.place, since).is_empty() {
        return Ok(());
    }
    let (files, mut usage, repo) = (Files::on_disk(&store.place.root), usage.unwrap_or_default(), &store.repo);
    let notes = Store::load(&store.place, &files);
    usage.read_transcripts(&notes, &usage::lessons(&notes, &files), clock, since);
    let blob = repo.write_raw(&serde_json::to_vec_pretty(&usage).unwrap_or_default())?;
    let tree = repo.tree_with(None, &[Change { path: FILE.into(), old: None, new: Some(Entry::file(blob, None)) }])?;
    if commit.is_some_and(|commit| commit.tree == tree) {
        return Ok(());
    }
    let (name, parent) = (store.private_ref("usage"), repo.target(&store.private_ref("usage")));
    repo.move_ref(
        &name,
        parent,
        repo.write_private_commit(tree, parent.as_slice(), "Record when notes were used\n")?,
        "usage",
    )
}
