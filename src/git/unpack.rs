//! Reads packed objects for long passes over history. libgit2 is several times slower there: its cache of delta bases
//! is small, and every thread locks it.
//!
//! Whatever is not found here, or is large or damaged, is left to libgit2.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use gix_pack::Bundle;
use gix_pack::data::Entry;
use gix_pack::data::entry::Header;

use super::{Id, delta};

const MOST_OBJECT_BYTES: usize = 4 << 20;

/// Git makes no longer chain of deltas; a damaged pack may hold a loop.
const LONGEST_CHAIN: usize = 4096;

/// The packs of a repository and of those that it borrows from.
#[derive(Clone)]
pub(super) struct Packs(Arc<[Bundle]>);

impl Packs {
    pub(super) fn open(objects: &Path) -> Self {
        let lenders = std::fs::read_to_string(objects.join("info/alternates")).unwrap_or_default();
        let folders = lenders.lines().map(|lender| objects.join(lender)).chain([objects.to_path_buf()]);
        let files = folders.flat_map(|folder| folder.join("pack").read_dir()).flatten().flatten();
        let indexes = files.map(|file| file.path()).filter(|file| file.extension().is_some_and(|end| end == "idx"));
        let mut packs: Vec<Bundle> = indexes.filter_map(|index| Bundle::at(index, gix_hash::Kind::Sha1).ok()).collect();
        packs.sort_by_key(|pack| std::cmp::Reverse(pack.index.num_objects()));
        Self(packs.into())
    }

    fn find(&self, id: &[u8]) -> Option<Place> {
        let id = gix_hash::oid::try_from_bytes(id).ok()?;
        let mut indexes = self.0.iter().map(|pack| &pack.index).enumerate();
        indexes.find_map(|(pack, index)| Some(Place { pack, offset: index.pack_offset_at_index(index.lookup(id)?) }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    pack: usize,
    offset: u64,
}

/// Keeps the objects that were used lately: when the new half is full, the old half goes.
#[derive(Default)]
struct Recent {
    new: HashMap<Place, Arc<Vec<u8>>>,
    old: HashMap<Place, Arc<Vec<u8>>>,
    new_bytes: usize,
}

impl Recent {
    const HALF_BYTES: usize = 4 << 20;
    const BOOKKEEPING_BYTES: usize = 128;

    fn get(&mut self, place: Place) -> Option<Arc<Vec<u8>>> {
        self.new.get(&place).cloned().or_else(|| self.old.remove(&place).map(|object| self.keep(place, object)))
    }

    fn keep(&mut self, place: Place, object: Arc<Vec<u8>>) -> Arc<Vec<u8>> {
        if self.new_bytes > Self::HALF_BYTES {
            std::mem::swap(&mut self.old, &mut self.new);
            self.new.clear();
            self.new_bytes = 0;
        }
        self.new_bytes += object.len() + Self::BOOKKEEPING_BYTES;
        self.new.insert(place, object.clone());
        object
    }
}

/// One thread's reader. The versions of a path are deltas of each other, and cheap to read in a row.
pub(super) struct Unpacker {
    packs: Packs,
    inflate: gix_zlib::Inflate,
    recent: Recent,
}

impl Unpacker {
    pub(super) fn new(packs: Packs) -> Self {
        Self { packs, inflate: Default::default(), recent: Recent::default() }
    }

    pub(super) fn read(&mut self, id: Id) -> Option<Arc<Vec<u8>>> {
        let (mut place, mut deltas) = (self.packs.find(id.as_bytes())?, Vec::new());
        let mut object = loop {
            if let Some(known) = self.recent.get(place) {
                break known;
            }
            let entry = self.packs.0[place.pack].pack.entry(place.offset).ok()?;
            let base = match entry.header {
                _ if deltas.len() == LONGEST_CHAIN => return None,
                Header::OfsDelta { base_distance } => {
                    Place { offset: entry.checked_base_pack_offset(base_distance)?, ..place }
                }
                Header::RefDelta { base_id } => self.packs.find(base_id.as_bytes())?,
                _ => {
                    let whole = self.inflated(place, &entry)?;
                    break self.recent.keep(place, whole.into());
                }
            };
            deltas.push((std::mem::replace(&mut place, base), entry));
        };
        for (place, entry) in deltas.into_iter().rev() {
            let next = delta::apply(&object, &self.inflated(place, &entry)?, MOST_OBJECT_BYTES)?;
            object = self.recent.keep(place, next.into());
        }
        Some(object)
    }

    fn inflated(&mut self, place: Place, entry: &Entry) -> Option<Vec<u8>> {
        let length = usize::try_from(entry.decompressed_size).ok().filter(|length| *length <= MOST_OBJECT_BYTES)?;
        let mut bytes = vec![0; length];
        self.packs.0[place.pack].pack.decompress_entry(entry, &mut self.inflate, &mut bytes).ok()?;
        Some(bytes)
    }
}
