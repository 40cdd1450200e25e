//! A bulk of objects, written as packs. Each decision has its own version of the index, and loose they fill a disk.

use std::path::Path;

use git2::{ObjectFormat, ObjectType};

use super::{Id, Repo};
use crate::error::Result;

const WORTH_A_PACK: usize = 40;

/// How much is held in memory before it is written.
const MOST_BYTES: usize = 32 << 20;

pub(super) struct Batch {
    /// Writes to libgit2's in-memory pack, and reads the repository's objects too.
    memory: git2::Repository,
    /// Each object with its path, by which the packer finds its other versions.
    written: Vec<(Id, String)>,
    bytes: usize,
}

/// Reads a repository's objects, and writes to memory.
pub(super) fn in_memory(shared_dir: &Path, format: ObjectFormat) -> Result<git2::Repository> {
    let objects = git2::Odb::new_ext(format)?;
    objects.add_new_mempack_backend(1000)?;
    objects.add_disk_alternate(&shared_dir.join("objects").to_string_lossy())?;
    Ok(git2::Repository::from_odb(objects)?)
}

impl Repo {
    fn new_batch(&self) -> Result<Batch> {
        Ok(Batch { memory: in_memory(&self.shared, self.inner.object_format())?, written: Vec::new(), bytes: 0 })
    }

    /// Gives `work` all objects, also those that are not on disk yet.
    pub(super) fn with_objects<Answer>(
        &self,
        work: impl FnOnce(&git2::Repository) -> Result<Answer>,
    ) -> Result<Answer> {
        match &*self.batch.borrow() {
            Some(batch) => work(&batch.memory),
            None => work(&self.inner),
        }
    }

    /// Collects what `work` writes in packs, if it is `expected` to write enough for that to pay.
    pub fn in_one_pack<Answer>(&self, expected: usize, work: impl FnOnce() -> Result<Answer>) -> Result<Answer> {
        // The `git` program, which signs, sees only what is on disk.
        if expected < WORTH_A_PACK || self.batch.borrow().is_some() || self.config()?.is_on("commit.gpgsign") {
            return work();
        }
        self.batch.replace(Some(self.new_batch()?));
        let answer = work();
        let flushed = self.flush();
        self.batch.take();
        flushed.and(answer)
    }

    pub(super) fn write_object(&self, kind: ObjectType, bytes: &[u8], path: &str) -> Result<Id> {
        let id = self.with_objects(|objects| Ok(objects.odb()?.write(kind, bytes)?))?;
        self.count_in_batch(id, path, bytes.len())?;
        Ok(id)
    }

    /// Puts an object that was just written on the list for the next pack.
    pub(super) fn count_in_batch(&self, id: Id, path: &str, bytes: usize) -> Result<()> {
        let is_full = match &mut *self.batch.borrow_mut() {
            Some(batch) => {
                batch.written.push((id, path.to_string()));
                batch.bytes += bytes;
                batch.bytes > MOST_BYTES
            }
            None if self.has_reftable => return self.put_on_disk(id),
            None => false,
        };
        if is_full { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush_if_batched(&self, id: Id) -> Result<()> {
        let is_in = |batch: &Batch| batch.written.iter().any(|(written, _)| *written == id);
        if self.batch.borrow().as_ref().is_some_and(is_in) { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&self) -> Result<()> {
        let mut slot = self.batch.borrow_mut();
        let Some(batch) = slot.as_mut().filter(|batch| !batch.written.is_empty()) else { return Ok(()) };
        let mut pack = batch.memory.packbuilder()?;
        pack.set_threads(0);
        for (id, path) in &batch.written {
            pack.insert_object(*id, Some(path))?;
        }
        pack.write(&self.shared_dir().join("objects/pack"), 0)?;
        drop(pack);
        *batch = self.new_batch()?;
        Ok(())
    }
}
