//! Writes many objects as one pack, each version as a delta of the last.
//!
//! Every decision of a large prune has its own version of the index and of the store's tree. As loose
//! objects each is compressed whole, and libgit2's own pack writer would hash them all again.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use foldhash::HashMap;
use git2::ObjectType;
use sha1::{Digest, Sha1};

use super::Id;

/// Reading an object takes up to this many deltas; it is git's own default.
const DEEPEST: usize = 50;

/// Below this size, storing is quicker than compressing and hardly larger.
const WORTH_COMPRESSING: usize = 512;

struct Packed {
    offset: usize,
    checksum: u32,
    depth: usize,
    /// Dropped once a later version has replaced it.
    bytes: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Pack {
    body: Vec<u8>,
    objects: HashMap<Id, Packed>,
}

const HEADER_BYTES: usize = 12;

impl Pack {
    pub fn has(&self, id: Id) -> bool {
        self.objects.contains_key(&id)
    }

    pub fn read(&self, id: Id) -> Option<&[u8]> {
        self.objects.get(&id)?.bytes.as_deref()
    }

    /// The index format that is written here addresses 2 GB.
    pub fn is_full(&self) -> bool {
        self.body.len() > 256 << 20
    }

    pub fn add(&mut self, kind: ObjectType, bytes: &[u8], like: Option<Id>) -> std::io::Result<Id> {
        let hash = Sha1::new().chain_update(format!("{} {}\0", kind.str(), bytes.len())).chain_update(bytes).finalize();
        let id = Id::from_bytes(&hash).map_err(std::io::Error::other)?;
        if let Some(known) = self.objects.get_mut(&id) {
            known.bytes.get_or_insert_with(|| bytes.to_vec());
            return Ok(id);
        }
        let offset = HEADER_BYTES + self.body.len();
        let base = like
            .and_then(|like| self.objects.get_mut(&like))
            .and_then(|base| Some((base.bytes.take()?, base.offset, base.depth)));
        let (mut entry, depth) = (Vec::new(), base.as_ref().map_or(0, |(_, _, depth)| (depth + 1) % DEEPEST));
        let delta =
            base.filter(|_| depth > 0).map(|(base, base_offset, _)| (delta(&base, bytes), offset - base_offset));
        let payload = delta.as_ref().map_or(bytes, |(delta, _)| delta);
        let code = if delta.is_some() { 6 } else { kind.raw() as usize };
        write_number(&mut entry, (payload.len() >> 4 << 7) | (code << 4) | (payload.len() & 15));
        entry.extend(delta.iter().flat_map(|(_, distance)| distance_bytes(*distance)));
        match payload.len() {
            length @ ..WORTH_COMPRESSING => entry.extend(stored(payload, length as u16)),
            _ => {
                let mut encoder = ZlibEncoder::new(&mut entry, Compression::fast());
                encoder.write_all(payload)?;
                encoder.finish()?;
            }
        }
        self.objects
            .insert(id, Packed { offset, checksum: crc32fast::hash(&entry), depth, bytes: Some(bytes.to_vec()) });
        self.body.extend(entry);
        Ok(id)
    }

    /// Git sees a pack only once its index is there, so a crash leaves nothing half done.
    pub fn save(self, folder: &Path) -> std::io::Result<()> {
        if self.objects.is_empty() {
            return Ok(());
        }
        let mut pack = [&b"PACK\0\0\0\x02"[..], &(self.objects.len() as u32).to_be_bytes(), &self.body].concat();
        let name = Sha1::digest(&pack);
        pack.extend(name);
        let mut sorted: Vec<_> = self.objects.iter().collect();
        sorted.sort_by_key(|(id, _)| **id);
        let mut index = b"\xfftOc\0\0\0\x02".to_vec();
        index.extend(
            (0..=255)
                .flat_map(|first| (sorted.partition_point(|(id, _)| id.as_bytes()[0] <= first) as u32).to_be_bytes()),
        );
        index.extend(sorted.iter().flat_map(|(id, _)| id.as_bytes()));
        index.extend(sorted.iter().flat_map(|(_, packed)| packed.checksum.to_be_bytes()));
        index.extend(sorted.iter().flat_map(|(_, packed)| (packed.offset as u32).to_be_bytes()));
        index.extend(name);
        index.extend(Sha1::digest(&index));
        let name: String = name.iter().map(|byte| format!("{byte:02x}")).collect();
        std::fs::create_dir_all(folder)?;
        for (extension, bytes) in [("pack", pack), ("idx", index)] {
            let mut draft = tempfile::Builder::new();
            #[cfg(unix)]
            draft.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o444));
            let mut draft = draft.prefix("tmp_pack_").tempfile_in(folder)?;
            draft.write_all(&bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(folder.join(format!("pack-{name}.{extension}")))?;
        }
        Ok(())
    }
}

/// A zlib stream of one block that is not compressed.
fn stored(bytes: &[u8], length: u16) -> Vec<u8> {
    [
        &[0x78, 1, 1][..],
        &length.to_le_bytes(),
        &(!length).to_le_bytes(),
        bytes,
        &adler2::adler32_slice(bytes).to_be_bytes(),
    ]
    .concat()
}

/// Seven bits to a byte, the lowest first.
fn write_number(into: &mut Vec<u8>, mut number: usize) {
    while number >= 128 {
        into.push(number as u8 | 128);
        number >>= 7;
    }
    into.push(number as u8);
}

fn distance_bytes(mut distance: usize) -> Vec<u8> {
    let mut bytes = vec![distance as u8 & 127];
    while distance >= 128 {
        distance = (distance >> 7) - 1;
        bytes.insert(0, distance as u8 | 128);
    }
    bytes
}

/// Copies what the two share at their start and end, and spells out what lies between.
fn delta(base: &[u8], new: &[u8]) -> Vec<u8> {
    const CHUNK: usize = 256;
    let whole =
        base.chunks_exact(CHUNK).zip(new.chunks_exact(CHUNK)).take_while(|(one, other)| one == other).count() * CHUNK;
    let head = whole + base[whole..].iter().zip(&new[whole..]).take_while(|(one, other)| one == other).count();
    let (old_rest, new_rest) = (&base[head..], &new[head..]);
    let whole = old_rest
        .rchunks_exact(CHUNK)
        .zip(new_rest.rchunks_exact(CHUNK))
        .take_while(|(one, other)| one == other)
        .count()
        * CHUNK;
    let tail = whole
        + old_rest
            .iter()
            .rev()
            .skip(whole)
            .zip(new_rest.iter().rev().skip(whole))
            .take_while(|(one, other)| one == other)
            .count();
    let (old_middle, mut middle) = (&old_rest[..old_rest.len() - tail], &new_rest[..new_rest.len() - tail]);
    let mut delta = Vec::new();
    write_number(&mut delta, base.len());
    write_number(&mut delta, new.len());
    copy(&mut delta, 0, head);
    // An archive changes a tree in two places far apart; what lies between them is shared too.
    let probe = middle.get(CHUNK..CHUNK * 2).and_then(|probe| memchr::memmem::find(old_middle, probe));
    if let Some(from) = probe {
        let run = old_middle[from..]
            .chunks_exact(CHUNK)
            .zip(middle[CHUNK..].chunks_exact(CHUNK))
            .take_while(|(one, other)| one == other)
            .count()
            * CHUNK;
        insert(&mut delta, &middle[..CHUNK]);
        copy(&mut delta, head + from, run);
        middle = &middle[CHUNK + run..];
    }
    insert(&mut delta, middle);
    copy(&mut delta, base.len() - tail, tail);
    delta
}

fn copy(delta: &mut Vec<u8>, from: usize, length: usize) {
    const MOST: usize = 0xff_ffff;
    for start in (0..length).step_by(MOST) {
        delta.push(0xff);
        delta.extend(((from + start) as u32).to_le_bytes());
        delta.extend(&((length - start).min(MOST) as u32).to_le_bytes()[..3]);
    }
}

fn insert(delta: &mut Vec<u8>, bytes: &[u8]) {
    for chunk in bytes.chunks(127) {
        delta.push(chunk.len() as u8);
        delta.extend(chunk);
    }
}
