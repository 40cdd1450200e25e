//! The one cache: what a pass over a repository's history found. Any fault in it means that the pass is made again.

use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::digest;
use crate::{disk, folders};

/// A value that is kept once for each checkout. Its type is its key.
pub trait Cached: Serialize + DeserializeOwned {
    /// Ends the name of its file.
    const NAME: &str;
}

pub fn read<Value: Cached>(root: &Path) -> Option<Value> {
    let file = file_of::<Value>(root);
    // Opening a pipe would wait.
    let bytes = if file.is_file() { std::fs::read(&file).ok()? } else { return None };
    let (content, sum) = bytes.split_last_chunk()?;
    if *sum != checksum(content)? {
        log::info!("{} is damaged, or from another build", file.display());
        return None;
    }
    postcard::from_bytes(content).inspect_err(|cause| log::info!("{}: {cause}", file.display())).ok()
}

pub fn write<Value: Cached>(root: &Path, value: &Value) {
    if let Err(cause) = try_write(root, value) {
        log::info!("the cache was not written: {cause}");
    }
}

fn try_write<Value: Cached>(root: &Path, value: &Value) -> Result<(), Box<dyn std::error::Error>> {
    let mut bytes = postcard::to_stdvec(value)?;
    bytes.extend(checksum(&bytes).ok_or("the program's own file cannot be read")?);
    disk::create_private_folder(&folders::cache())?;
    Ok(disk::write(&file_of::<Value>(root), &bytes)?)
}

/// Quick, and the same only within one build of the program.
pub fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

fn file_of<Value: Cached>(root: &Path) -> PathBuf {
    folders::cache().join(format!("{}.{}", digest(&[&root.to_string_lossy()], 16), Value::NAME))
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
