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
use super::delta::{self, write_number};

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
        let delta = base
            .filter(|_| depth > 0)
            .map(|(base, base_offset, _)| (delta::between(&base, bytes), offset - base_offset));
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

fn distance_bytes(mut distance: usize) -> Vec<u8> {
    let mut bytes = vec![distance as u8 & 127];
    while distance >= 128 {
        distance = (distance >> 7) - 1;
        bytes.insert(0, distance as u8 | 128);
    }
    bytes
}
