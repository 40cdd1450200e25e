//! Keeps the passes over history, each with the commit that it was made for.

use std::path::Path;

use foldhash::HashMap;

use crate::cache;
use crate::git::{FileChange, Id, Renames};

pub fn read(root: &Path, topic: &str) -> Option<(Id, Vec<u8>)> {
    let mut bytes = cache::read(root, topic)?;
    let tip = bytes.split_off(bytes.len().checked_sub(20)?);
    Some((Id::from_bytes(&tip).ok()?, bytes))
}

pub fn write(root: &Path, topic: &str, tip: Id, mut bytes: Vec<u8>) {
    bytes.extend(tip.as_bytes());
    cache::write(root, topic, bytes);
}

pub fn write_changes(root: &Path, topic: &str, tip: Id, changes: &[FileChange]) {
    let mut bytes = Vec::new();
    for change in changes {
        for id in [Some(change.commit), change.old, change.new] {
            bytes.extend(id.as_ref().map_or(&[0; 20][..], Id::as_bytes));
        }
        bytes.extend(change.path.bytes().chain([0]));
    }
    write(root, topic, tip, bytes);
}

pub fn read_changes(root: &Path, topic: &str) -> Option<(Id, Vec<FileChange>)> {
    let (tip, bytes) = read(root, topic)?;
    let (mut changes, mut rest) = (Vec::new(), bytes.as_slice());
    while let Some((ids, tail)) = rest.split_at_checked(60) {
        let id = |number: usize| Id::from_bytes(&ids[number * 20..][..20]).ok().filter(|id| !id.is_zero());
        let (path, tail) = tail.split_at(memchr::memchr(0, tail)?);
        changes.push(FileChange {
            commit: id(0)?,
            old: id(1),
            new: id(2),
            path: String::from_utf8_lossy(path).into_owned(),
        });
        rest = &tail[1..];
    }
    Some((tip, changes))
}

/// What git's rename detection said of some commits. It holds whatever the tip is.
pub fn read_renames(root: &Path, topic: &str) -> HashMap<Id, Renames> {
    let (_, bytes) = read(root, topic).unwrap_or((Id::ZERO_SHA1, Vec::new()));
    let entries: Vec<(String, Renames)> = serde_json::from_slice(&bytes).unwrap_or_default();
    entries.into_iter().filter_map(|(commit, renames)| Some((commit.parse().ok()?, renames))).collect()
}

pub fn add_renames(root: &Path, topic: &str, more: &HashMap<Id, Renames>) {
    let known = read_renames(root, topic);
    let entries = Vec::from_iter(known.iter().chain(more).map(|(commit, renames)| (commit.to_string(), renames)));
    write(root, topic, Id::ZERO_SHA1, serde_json::to_vec(&entries).unwrap_or_default());
}
