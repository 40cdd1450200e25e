//! Writes one change to its file, and keeps whatever the agent writes there meanwhile.

use std::path::Path;
use std::time::Duration;

use super::form;
use super::swap::{self, Displaced};
use crate::disk::{Unreadable, read_unlinked};
use crate::error::Result;
use crate::git::{Change, Entry};
use crate::review::{SAVED, StoreRepo};
use crate::store::index_merge;

/// How long a writer that had a file open gets to finish its write.
const GRACE: Duration = Duration::from_millis(25);

const MOST_ROUNDS: usize = 50;

pub struct Swapped {
    path: String,
    /// What the file held when it was last read.
    expected: Vec<u8>,
    displaced: Displaced,
}

fn read(store: &StoreRepo, path: &str) -> Result<Option<Vec<u8>>, Unreadable> {
    match read_unlinked(&store.repo.root.join(path)) {
        Err(Unreadable::Missing) => Ok(None),
        bytes => bytes.map(Some),
    }
}

pub fn put_in_place(store: &StoreRepo, change: &Change, predecessor: Option<&Path>) -> Result<Option<Swapped>> {
    let (repo, path) = (&store.repo, change.path.as_str());
    let leave = |why: &str| {
        store.ui.notice(&format!("{} {why}, and stays as it is; git has the other version", store.shown(path)));
        Ok(None)
    };
    if [change.old, change.new].iter().flatten().any(|entry| !entry.is_file()) {
        return leave("is a link or a submodule in git");
    }
    for _ in 0..MOST_ROUNDS {
        let now = match read(store, path) {
            Ok(now) => now,
            Err(cause) => return leave(&cause.to_string()),
        };
        let is = |entry: Option<Entry>| {
            now.as_ref()
                .zip(entry)
                .map_or(Ok(now.is_none() && entry.is_none()), |(now, entry)| repo.holds(path, now, entry.id))
        };
        let model = now.clone().or_else(|| predecessor.and_then(|file| read_unlinked(file).ok()));
        let new = change.new.map(|entry| form::on_disk(store, path, entry, model.as_deref())).transpose()?;
        let wanted = match (&now, new) {
            (_, new) if now == new => return Ok(None),
            (_, new) if is(change.old)? => new,
            (Some(now), Some(new)) => {
                store.save_bytes(path, now, "Save a file before a landing is merged into it")?;
                match store.merge_on_disk(path, change.old, now, new)? {
                    None => return leave("has changed meanwhile"),
                    merged => merged,
                }
            }
            _ => return leave("has changed meanwhile"),
        };
        match write(store, path, now, wanted.as_deref(), change.new.is_some_and(Entry::is_executable))? {
            Written::Raced => {}
            Written::Done(swapped) => return Ok(swapped),
        }
    }
    leave("keeps changing")
}

enum Written {
    Done(Option<Swapped>),
    Raced,
}

fn write(
    store: &StoreRepo,
    path: &str,
    now: Option<Vec<u8>>,
    wanted: Option<&[u8]>,
    is_executable: bool,
) -> Result<Written> {
    let file = store.repo.root.join(path);
    Ok(match (now, wanted) {
        (Some(expected), _) => swap::replace(&file, wanted)?.map_or(Written::Raced, |displaced| {
            Written::Done(Some(Swapped { path: path.to_string(), expected, displaced }))
        }),
        (None, Some(bytes)) if !swap::create(&file, bytes, is_executable)? => Written::Raced,
        (None, _) => Written::Done(None),
    })
}

/// Brings back whatever was written to a file between our last read of it and the swap.
pub fn settle(store: &StoreRepo, mut swapped: Vec<Swapped>) -> Result<()> {
    for round in 1.. {
        if swapped.is_empty() {
            break;
        }
        std::thread::sleep(GRACE);
        for Swapped { path, expected, displaced } in std::mem::take(&mut swapped) {
            let late = displaced.read()?;
            if late != expected {
                store.save_bytes(&path, &late, "Save what was written during a landing")?;
                match round {
                    ..MOST_ROUNDS => swapped.extend(bring_back(store, &path, &expected, &late)?),
                    _ => store.ui.notice(&format!(
                        "{} keeps changing; its last change is on {}",
                        store.shown(&path),
                        SAVED
                    )),
                }
            }
            displaced.discard()?;
        }
    }
    Ok(())
}

fn bring_back(store: &StoreRepo, path: &str, expected: &[u8], late: &[u8]) -> Result<Option<Swapped>> {
    // The late text is saved, so a file that can no longer be read is left alone.
    let Ok(now) = read(store, path) else { return Ok(None) };
    let list = if store.merges_by_line(path, late) { now.as_ref() } else { None };
    // Another swap would race with a writer that keeps appending; appending too does not.
    if let Some(added) = late
        .strip_prefix(expected)
        .filter(|_| expected.ends_with(b"\n") && list.is_some_and(|list| list.ends_with(b"\n")))
    {
        return swap::append(&store.repo.root.join(path), added).map(|()| None);
    }
    let wanted = list.map_or_else(|| late.to_vec(), |list| index_merge::merge(expected, list, late));
    Ok(match write(store, path, now, Some(&wanted), false)? {
        Written::Done(again) => again,
        Written::Raced => None,
    })
}
