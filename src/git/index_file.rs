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
pub(super) fn entries(file: &[u8]) -> Option<impl Iterator<Item = (&[u8], Entry)>> {
    let (count, mut rows) = file.strip_prefix(b"DIRC\0\0\0\x02")?.split_first_chunk()?;
    let (count, mut rest) = (u32::from_be_bytes(*count), rows);
    for _ in 0..count {
        take_row(&mut rest)?;
    }
    // An extension named in lower case changes what the entries mean, as that of a split index does.
    while rest.len() != HASH_BYTES {
        let (_, tail) = rest.split_first_chunk::<4>().filter(|(name, _)| name[0].is_ascii_uppercase())?;
        let (size, tail) = tail.split_first_chunk()?;
        rest = tail.get(u32::from_be_bytes(*size) as usize..)?;
    }
    Some((0..count).filter_map(move |_| {
        let (fields, path) = take_row(&mut rows)?;
        let mode = u32::from_be_bytes(*fields[MODE_AT..].first_chunk()?);
        Some((path, Entry { id: Id::from_bytes(&fields[ID_AT..FLAGS_AT]).ok()?, mode }))
    }))
}

/// The fields and the path of the next entry.
fn take_row<'a>(rows: &mut &'a [u8]) -> Option<(&'a [u8; PATH_AT], &'a [u8])> {
    let (fields, tail) = rows.split_first_chunk::<PATH_AT>().filter(|(fields, _)| fields[FLAGS_AT] & UNCOMMON == 0)?;
    let path = &tail[..memchr::memchr(0, tail)?];
    *rows = rows.get((PATH_AT + path.len() + 1).next_multiple_of(8)..)?;
    Some((fields, path))
}
