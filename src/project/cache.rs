//! Keeps slow passes over history, keyed by commit. Any fault in a file here means only that the pass runs again.

use std::hash::BuildHasher;
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::git::{Id, Touch};
use crate::text::digest;
use crate::{clock, folders};

fn file(root: &Path, topic: &str) -> PathBuf {
    let key = digest(&[env!("CARGO_PKG_VERSION"), &root.to_string_lossy()], 16);
    folders::cache().join(format!("{key}.{topic}"))
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    foldhash::quality::FixedState::default().hash_one(bytes).to_le_bytes()
}

/// A number that changes when any of the files does. `None` if one is so new that a further change might not show.
pub fn state_of(root: &Path, files: &[&str]) -> Option<u64> {
    let now = clock::unix_now();
    let state = |path: &&str| {
        let about = root.join(path).metadata().ok().and_then(|about| Some((about.len(), about.modified().ok()?)));
        about
            .is_none_or(|(_, time)| (clock::unix_seconds(time) - now).abs() > 2)
            .then(|| foldhash::quality::FixedState::default().hash_one((path, about)))
    };
    files.par_iter().map(state).try_reduce(|| 0, |one, other| Some(one.wrapping_add(other)))
}

/// The commit that an entry was made for, and its bytes.
pub fn read(root: &Path, topic: &str) -> Option<(Id, Vec<u8>)> {
    let mut bytes = std::fs::read(Some(file(root, topic)).filter(|file| file.is_file())?).ok()?;
    let sum = bytes.split_off(bytes.len().checked_sub(8)?);
    (sum == checksum(&bytes)).then_some(())?;
    let tip = bytes.split_off(bytes.len().checked_sub(20)?);
    Some((Id::from_bytes(&tip).ok()?, bytes))
}

pub fn write(root: &Path, topic: &str, tip: Id, mut bytes: Vec<u8>) {
    bytes.extend(tip.as_bytes());
    bytes.extend(checksum(&bytes));
    let save = || {
        std::fs::create_dir_all(folders::cache())?;
        let mut draft = tempfile::NamedTempFile::new_in(folders::cache())?;
        draft.write_all(&bytes)?;
        draft.persist(file(root, topic)).map_err(|failed| failed.error)
    };
    save().ok();
}

pub fn write_touches(root: &Path, topic: &str, tip: Id, touches: &[Touch]) {
    let mut bytes = Vec::new();
    for touch in touches {
        for id in [Some(touch.commit), touch.old, touch.new] {
            bytes.extend(id.as_ref().map_or(&[0; 20][..], Id::as_bytes));
        }
        bytes.extend(touch.path.bytes().chain([0]));
    }
    write(root, topic, tip, bytes);
}

pub fn read_touches(root: &Path, topic: &str) -> Option<(Id, Vec<Touch>)> {
    let (tip, bytes) = read(root, topic)?;
    let (mut touches, mut rest) = (Vec::new(), bytes.as_slice());
    while let Some((ids, tail)) = rest.split_at_checked(60) {
        let id = |number: usize| Id::from_bytes(&ids[number * 20..][..20]).ok().filter(|id| !id.is_zero());
        let (path, tail) = tail.split_at(memchr::memchr(0, tail)?);
        touches.push(Touch {
            commit: id(0)?,
            old: id(1),
            new: id(2),
            path: String::from_utf8_lossy(path).into_owned(),
        });
        rest = &tail[1..];
    }
    Some((tip, touches))
}
