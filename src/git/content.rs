//! File contents, through the user's clean and smudge filters.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use git2::{AttrCheckFlags, AttrValue, ObjectType};

use super::pack::Pack;
use super::{Entry, Id, Repo, program};
use crate::error::{AtPath, Result};

const WORTH_A_PACK: usize = 40;

pub fn blob_id(bytes: &[u8]) -> Option<Id> {
    Id::hash_object(ObjectType::Blob, bytes).ok()
}

/// A three-way merge of lines; `None` on a conflict.
pub fn merge_text(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let [base, ours, theirs] = [base, ours, theirs].map(|bytes| {
        let mut input = git2::MergeFileInput::new();
        input.content(bytes);
        input
    });
    let merged = git2::merge_file(&base, &ours, &theirs, None).ok()?;
    merged.is_automergeable().then(|| merged.content().to_vec())
}

impl Repo {
    pub fn read_raw(&self, id: Id) -> Result<Vec<u8>> {
        self.with_raw(id, <[u8]>::to_vec)
    }

    fn unpacked(&self, id: Id) -> Option<Arc<Vec<u8>>> {
        self.unpacker.as_ref()?.borrow_mut().read(id)
    }

    /// An object's bytes, without a copy where they are at hand.
    pub(super) fn read_shared(&self, id: Id) -> Result<Arc<Vec<u8>>> {
        self.unpacked(id).map_or_else(|| self.read_raw(id).map(Arc::new), Ok)
    }

    /// Lends an object's bytes. `look` must not use the repository.
    pub(super) fn with_raw<Answer>(&self, id: Id, look: impl FnOnce(&[u8]) -> Answer) -> Result<Answer> {
        if let Some(bytes) = self.pending.borrow().as_ref().and_then(|pack| pack.read(id)) {
            return Ok(look(bytes));
        }
        self.flush_if_pending(id)?;
        Ok(look(self.inner.odb()?.read(id)?.data()))
    }

    /// Collects what `work` writes in one pack, if it is `expected` to write enough for that to pay.
    pub fn in_one_pack<Answer>(&self, expected: usize, work: impl FnOnce() -> Result<Answer>) -> Result<Answer> {
        // The `git` program, which signs and filters, sees only what is on disk.
        if expected < WORTH_A_PACK || self.pending.borrow().is_some() || self.config_is_on("commit.gpgsign") {
            return work();
        }
        self.pending.replace(Some(Pack::default()));
        let answer = work();
        let flushed = self.flush();
        self.pending.replace(None);
        flushed.and(answer)
    }

    pub(super) fn flush_if_pending(&self, id: Id) -> Result<()> {
        let is_pending = self.pending.borrow().as_ref().is_some_and(|pack| pack.has(id));
        if is_pending { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&self) -> Result<()> {
        let folder = self.shared_dir().join("objects/pack");
        let pack = self.pending.borrow_mut().as_mut().map(std::mem::take);
        pack.map_or(Ok(()), |pack| pack.save(&folder).at(&folder))
    }

    /// A blob that is there and no larger than `most` bytes.
    pub fn read_small(&self, id: Id, most: usize) -> Option<Vec<u8>> {
        if let Some(bytes) = self.unpacked(id) {
            return (bytes.len() <= most).then(|| bytes.to_vec());
        }
        let objects = self.inner.odb().ok()?;
        objects.read_header(id).ok().filter(|(size, _)| *size <= most)?;
        Some(objects.read(id).ok()?.data().to_vec())
    }

    pub fn write_raw(&self, bytes: &[u8]) -> Result<Id> {
        self.write_object(ObjectType::Blob, bytes, None)
    }

    pub(super) fn write_object(&self, kind: ObjectType, bytes: &[u8], like: Option<Id>) -> Result<Id> {
        if self.pending.borrow().as_ref().is_some_and(Pack::is_full) {
            self.flush()?;
        }
        match self.pending.borrow_mut().as_mut() {
            Some(pack) => pack.add(kind, bytes, like).at(self.inner.path()),
            None => Ok(self.inner.odb()?.write(kind, bytes)?),
        }
    }

    fn attribute(&self, path: &str, name: &str) -> AttrValue<'_> {
        AttrValue::from_bytes(
            self.inner.get_attr_bytes(Path::new(path), name, AttrCheckFlags::FILE_THEN_INDEX).ok().flatten(),
        )
    }

    /// Whether only the `git` program can convert this path: libgit2 runs no external filter.
    fn is_filtered(&self, path: &str) -> bool {
        ["filter", "working-tree-encoding"]
            .iter()
            .any(|name| matches!(self.attribute(path, name), AttrValue::String(_)))
    }

    fn checks_out_crlf(&self, path: &str) -> bool {
        let native = cfg!(windows) || self.config("core.eol") == Some("crlf");
        native || self.config_is_on("core.autocrlf") || self.attribute(path, "eol") == AttrValue::String("crlf")
    }

    /// A blob as it would be checked out at `path`.
    pub fn read(&self, path: &str, id: Id) -> Result<Vec<u8>> {
        if self.is_filtered(path) || self.checks_out_crlf(path) {
            self.flush_if_pending(id)?;
            return self.run(&["cat-file", "--filters", &format!("--path={path}"), &id.to_string()]);
        }
        self.read_raw(id)
    }

    /// A blob's text, with any line ends. Asking for a path's filter reads the whole staging area, so it comes last.
    pub fn read_for_checking(&self, path: &str, id: Id) -> Result<Vec<u8>> {
        let has_filters = self.inner.config()?.entries(Some(r"^filter\."))?.next().is_some()
            || std::env::var_os("GIT_CONFIG_COUNT").is_some();
        let (raw, file) = (self.read_raw(id)?, self.root.join(path));
        let is_as_on_disk = || {
            file.metadata().is_ok_and(|about| about.is_file() && about.len() == raw.len() as u64)
                && std::fs::read(&file).is_ok_and(|bytes| bytes == raw)
        };
        if has_filters && !is_as_on_disk() { self.read(path, id) } else { Ok(raw) }
    }

    /// A regular file's bytes; anything else reads as empty.
    pub fn read_entry(&self, path: &str, entry: Option<Entry>) -> Result<Vec<u8>> {
        entry.filter(|entry| entry.is_file()).map_or(Ok(Vec::new()), |entry| self.read(path, entry.id))
    }

    /// Stores bytes as `git add` would store them for `path`.
    pub fn write(&self, path: &str, bytes: &[u8], replaces: Option<Entry>) -> Result<Entry> {
        let id = if self.is_filtered(path) {
            let answer =
                program::output(self.git().args(["hash-object", "-w", "--stdin", &format!("--path={path}")]), bytes)?;
            String::from_utf8_lossy(&answer).trim().parse()?
        } else if memchr::memchr(b'\r', bytes).is_some() {
            let mut writer = self.inner.blob_writer(Some(Path::new(path)))?;
            writer.write_all(bytes).at(Path::new(path))?;
            writer.commit()?
        } else {
            self.write_object(ObjectType::Blob, bytes, replaces.map(|old| old.id))?
        };
        Ok(Entry::file(id, replaces))
    }

    /// Whether a working file holds this blob. A filter may give other bytes on each run, so both ways are tried.
    pub fn holds(&self, path: &str, bytes: &[u8], id: Id) -> Result<bool> {
        if blob_id(bytes) == Some(id) {
            return Ok(true);
        }
        let without_cr = |bytes: &[u8]| bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>();
        let stored = self.read(path, id)?;
        Ok(stored == bytes || (without_cr(&stored) == without_cr(bytes) && self.write(path, bytes, None)?.id == id))
    }
}
