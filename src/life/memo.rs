//! Keeps usage after the transcripts have expired. It quotes the user, so its ref is never pushed.

use super::usage::{self, Usage};
use crate::clock::Clock;
use crate::error::Result;
use crate::git::Entry;
use crate::locate::{Place, claude};
use crate::review::{Private, StoreRepo};
use crate::store::Store;
use crate::store::files::Files;

const FILE: &str = "usage.json";

/// A transcript may have grown while the last record was being made.
const OVERLAP_SECONDS: i64 = 600;

/// A record that is not ours to read is made anew.
fn usage_of(store: &StoreRepo) -> Result<Usage> {
    let record = store.private(Private::Usage).read(FILE)?;
    Ok(record.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
}

pub fn read(place: &Place) -> Result<Usage> {
    // A repository that cannot be opened was never written to by us.
    StoreRepo::find(place).ok().flatten().map_or_else(|| Ok(Usage::default()), |store| usage_of(&store))
}

pub fn update(store: &StoreRepo, clock: &Clock) -> Result<()> {
    let record = store.private(Private::Usage);
    let since = record.commit()?.map_or(0, |commit| commit.time - OVERLAP_SECONDS);
    if claude::transcripts(&store.place, since).is_empty() {
        return Ok(());
    }
    let (files, mut usage) = (Files::on_disk(&store.place.root), usage_of(store)?);
    let notes = Store::load(&store.place, &files)?;
    usage.read_transcripts(&notes, &usage::lessons(&notes, &files), clock, since);
    let blob = store.repo.write_raw(&serde_json::to_vec_pretty(&usage)?)?;
    record.put([(FILE.to_string(), Some(Entry::file(blob, None)))], "Record when notes were used")
}
