//! Files that only save time. Any fault in one means that the work is done again.

mod memo;

use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::text::digest;
use crate::{disk, folders};
pub use memo::Memo;

/// Quick, and the same only within one build of the program.
pub fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

fn file(root: &Path, topic: &str) -> PathBuf {
    folders::cache().join(format!("{}.{topic}", digest(&[&root.to_string_lossy()], 16)))
}

/// It covers the program too, so what another build wrote is not read.
fn checksum(bytes: &[u8]) -> Option<[u8; 8]> {
    static PROGRAM: LazyLock<Option<u64>> = LazyLock::new(|| {
        let program = std::env::current_exe().ok()?;
        let about = program.metadata().ok()?;
        Some(hash((env!("CARGO_PKG_VERSION"), program, about.len(), about.modified().ok()?)))
    });
    Some(hash(((*PROGRAM)?, bytes)).to_le_bytes())
}

/// What was kept on a topic for the project or store at `root`.
pub fn read(root: &Path, topic: &str) -> Option<Vec<u8>> {
    let mut bytes = std::fs::read(Some(file(root, topic)).filter(|file| file.is_file())?).ok()?;
    let sum = bytes.split_off(bytes.len().checked_sub(8)?);
    (sum == checksum(&bytes)?).then_some(bytes)
}

pub fn write(root: &Path, topic: &str, mut bytes: Vec<u8>) {
    if let Some(sum) = checksum(&bytes)
        && disk::create_private_folder(&folders::cache()).is_ok()
    {
        bytes.extend(sum);
        disk::write(&file(root, topic), &bytes).ok();
    }
}
