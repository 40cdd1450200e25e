//! A bulk of objects, written as packs. Each decision has its own version of the index, and loose they fill a disk.

use git2::ObjectType;

use super::{Id, Repo};
use crate::error::Result;

const WORTH_A_PACK: usize = 40;

/// How much is held in memory before it is written.
const MOST_BYTES: usize = 32 << 20;

pub(super) struct Batch {
    /// Has nothing but libgit2's in-memory pack.
    memory: git2::Repository,
    /// Each object with its path, by which the packer finds its other versions.
    written: Vec<(Id, String)>,
    bytes: usize,
}

impl Batch {
    fn new() -> Result<Self> {
        let objects = git2::Odb::new()?;
        objects.add_new_mempack_backend(1)?;
        Ok(Self { memory: git2::Repository::from_odb(objects)?, written: Vec::new(), bytes: 0 })
    }

    pub fn read(&self, id: Id) -> Result<Option<Vec<u8>>> {
        let objects = self.memory.odb()?;
        Ok(objects.exists(id).then(|| objects.read(id).map(|object| object.data().to_vec())).transpose()?)
    }
}

impl Repo {
    /// Collects what `work` writes in packs, if it is `expected` to write enough for that to pay.
    pub fn in_one_pack<Answer>(&self, expected: usize, work: impl FnOnce() -> Result<Answer>) -> Result<Answer> {
        // The `git` program, which signs, sees only what is on disk.
        if expected < WORTH_A_PACK || self.batch.borrow().is_some() || self.config()?.is_on("commit.gpgsign") {
            return work();
        }
        self.batch.replace(Some(Batch::new()?));
        let answer = work();
        let flushed = self.flush();
        self.batch.take();
        flushed.and(answer)
    }

    pub(super) fn write_object(&self, kind: ObjectType, bytes: &[u8], path: &str) -> Result<Id> {
        if self.batch.borrow().as_ref().is_some_and(|batch| batch.bytes > MOST_BYTES) {
            self.flush()?;
        }
        let Some(batch) = &mut *self.batch.borrow_mut() else { return Ok(self.inner.odb()?.write(kind, bytes)?) };
        let id = batch.memory.odb()?.write(kind, bytes)?;
        batch.written.push((id, path.to_string()));
        batch.bytes += bytes.len();
        Ok(id)
    }

    pub(super) fn flush_if_batched(&self, id: Id) -> Result<()> {
        let is_batched = match &*self.batch.borrow() {
            Some(batch) => batch.memory.odb()?.exists(id),
            None => false,
        };
        if is_batched { self.flush() } else { Ok(()) }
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
        *batch = Batch::new()?;
        Ok(())
    }
}
