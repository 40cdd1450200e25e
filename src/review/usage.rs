//! Keeps usage after the transcripts have expired. It quotes the user, so its ref is never pushed.

use super::{Private, StoreRepo};
use crate::clock::Clock;
use crate::error::Result;
use crate::git::Entry;
use crate::hygiene::transcript;
use crate::hygiene::usage::{self, Usage};
use crate::store::{Files, Store};
use crate::ui::Ui;

const FILE: &str = "usage.json";

/// A transcript may have grown while the last record was being made.
const OVERLAP_SECONDS: i64 = 600;

/// A record that is not ours to read is made anew.
fn usage_of(store: &StoreRepo) -> Result<Usage> {
    let record = store.private(Private::Usage).read(FILE)?;
    Ok(record.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
}

pub fn gather(notes: &Store, files: &Files, clock: &Clock, ui: &'static dyn Ui) -> Result<Usage> {
    ui.step("Reading the transcripts");
    // A repository that cannot be opened was never written to by us.
    let remembered = StoreRepo::find(&notes.place, ui).ok().flatten().map(|store| usage_of(&store)).transpose()?;
    Ok(remembered.unwrap_or_default().updated(notes, files, clock))
}

pub fn update(store: &StoreRepo, clock: &Clock) -> Result<()> {
    let record = store.private(Private::Usage);
    let since = record.commit()?.map_or(0, |commit| commit.time - OVERLAP_SECONDS);
    if transcript::find(&store.place, since).is_empty() {
        return Ok(());
    }
    let (files, mut usage) = (Files::on_disk(&store.place.root), usage_of(store)?);
    let notes = Store::load(&store.place, &files)?;
    usage.read_transcripts(&notes, &usage::lessons(&notes, &files), clock, since);
    let blob = store.repo.write_raw(&serde_json::to_vec_pretty(&usage)?)?;
    record.put([(FILE.to_string(), Some(Entry::file(blob, None)))], "Record when notes were used")
}
