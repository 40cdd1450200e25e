//! Reads git's index file in its common form. On a large store, asking git or libgit2 takes half of the hook's time.

use super::{Entry, Id};

const HASH_BYTES: usize = 20;

/// Where an entry has its fields; the times and numbers of the file on disk come first.
const MODE_AT: usize = 24;
const ID_AT: usize = 40;
const FLAGS_AT: usize = 60;
const PATH_AT: usize = 62;

/// The flags of an entry that is in conflict, only meant to be added, or outside a sparse checkout.
const UNCOMMON: u8 = 0x70;

/// Each path with its entry, sorted. `None` for any form that git must read itself.
pub(super) fn entries(file: &[u8]) -> Option<Vec<(&[u8], Entry)>> {
    let (count, mut rest) = file.strip_prefix(b"DIRC\0\0\0\x02")?.split_first_chunk()?;
    let mut entries = Vec::with_capacity(rest.len() / (PATH_AT + 2));
    for _ in 0..u32::from_be_bytes(*count) {
        let (fields, tail) =
            rest.split_first_chunk::<PATH_AT>().filter(|(fields, _)| fields[FLAGS_AT] & UNCOMMON == 0)?;
        let path = &tail[..memchr::memchr(0, tail)?];
        let mode = u32::from_be_bytes(*fields[MODE_AT..].first_chunk()?);
        entries.push((path, Entry { id: Id::from_bytes(&fields[ID_AT..FLAGS_AT]).ok()?, mode }));
        rest = rest.get((PATH_AT + path.len() + 1).next_multiple_of(8)..)?;
    }
    // An extension named in lower case changes what the entries mean, as that of a split index does.
    while rest.len() != HASH_BYTES {
        let (_, tail) = rest.split_first_chunk::<4>().filter(|(name, _)| name[0].is_ascii_uppercase())?;
        let (size, tail) = tail.split_first_chunk()?;
        rest = tail.get(u32::from_be_bytes(*size) as usize..)?;
    }
    Some(entries)
}
