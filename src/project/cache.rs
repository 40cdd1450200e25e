//! Keeps the passes over history, each with the commit that it was made for.

use std::path::Path;

use foldhash::HashMap;

use crate::cache;
use crate::git::{FileChange, Id, Listed, Renames};

pub fn read(root: &Path, topic: &str) -> Option<(Id, Vec<u8>)> {
    let mut bytes = cache::read(root, topic)?;
    let tip = bytes.split_off(bytes.len().checked_sub(20)?);
    Some((Id::from_bytes(&tip).ok()?, bytes))
}

pub fn write(root: &Path, topic: &str, tip: Id, mut bytes: Vec<u8>) {
    bytes.extend(tip.as_bytes());
    cache::write(root, topic, bytes);
}

pub fn write_history(root: &Path, topic: &str, commits: &[Listed], changes: &[FileChange]) {
    let mut bytes = Vec::from((commits.len() as u64).to_le_bytes());
    for commit in commits {
        for number in [commit.time, commit.committed, commit.is_ours.into(), commit.parents.len() as i64] {
            bytes.extend(number.to_le_bytes());
        }
        [&commit.id, &commit.tree].into_iter().chain(&commit.parents).for_each(|id| bytes.extend(id.as_bytes()));
        bytes.extend(commit.subject.bytes().chain([0]));
    }
    for change in changes {
        for id in [Some(change.commit), change.old, change.new] {
            bytes.extend(id.as_ref().map_or(&[0; 20][..], Id::as_bytes));
        }
        bytes.extend(change.path.bytes().chain([0]));
    }
    cache::write(root, topic, bytes);
}

pub fn read_history(root: &Path, topic: &str) -> Option<(Vec<Listed>, Vec<FileChange>)> {
    let bytes = cache::read(root, topic)?;
    let (mut commits, mut changes, mut rest) = (Vec::new(), Vec::new(), Unread(&bytes));
    for _ in 0..rest.number()? {
        let (time, committed, is_ours, parents) = (rest.number()?, rest.number()?, rest.number()? == 1, rest.number()?);
        let (id, tree, parents) = (rest.id()?, rest.id()?, (0..parents).map(|_| rest.id()).collect::<Option<_>>()?);
        commits.push(Listed { id, tree, parents, time, committed, subject: rest.text()?, is_ours });
    }
    while let Some(commit) = rest.id() {
        changes.push(FileChange { commit, old: rest.id(), new: rest.id(), path: rest.text()? });
    }
    Some((commits, changes))
}

struct Unread<'a>(&'a [u8]);

impl Unread<'_> {
    fn number(&mut self) -> Option<i64> {
        Some(i64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    /// `None` also for the zeros that stand for no id.
    fn id(&mut self) -> Option<Id> {
        Id::from_bytes(self.0.split_off(..20).filter(|bytes| *bytes != [0; 20])?).ok()
    }

    fn text(&mut self) -> Option<String> {
        let text = self.0.split_off(..=memchr::memchr(0, self.0)?)?;
        Some(std::str::from_utf8(&text[..text.len() - 1]).ok()?.to_string())
    }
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
