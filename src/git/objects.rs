//! Objects as they are stored, with no filter.

use git2::{ObjectFormat, ObjectType};

use super::{Id, Repo, program};
use crate::error::Result;

fn format_of(digits: usize) -> ObjectFormat {
    if digits == 64 { ObjectFormat::Sha256 } else { ObjectFormat::Sha1 }
}

/// A whole id, of either hash.
pub fn parse_id(text: &str) -> Result<Id> {
    Ok(Id::from_str_ext(text, format_of(text.len()))?)
}

/// Whether a blob has just these bytes.
pub fn is_id_of(id: Id, bytes: &[u8]) -> Result<bool> {
    Ok(Id::hash_object_ext(ObjectType::Blob, bytes, format_of(2 * id.as_bytes().len()))? == id)
}

impl Repo {
    pub fn read_raw(&self, id: Id) -> Result<Vec<u8>> {
        self.fetch_if_missing(id)?;
        self.with_objects(|objects| Ok(objects.odb()?.read(id)?.data().to_vec()))
    }

    /// A partial clone gets the object from its remote, if the command may use the network.
    pub(super) fn fetch_if_missing(&self, id: Id) -> Result<()> {
        if self.may_fetch.get() && !self.with_objects(|objects| Ok(objects.odb()?.exists(id)))? {
            program::output(self.online().args(["cat-file", "-e", &id.to_string()]), &[])?;
        }
        Ok(())
    }

    /// False for what a partial or a damaged clone lacks.
    pub fn has_object(&self, id: Id) -> Result<bool> {
        self.flush_if_batched(id)?;
        Ok(self.inner.odb()?.exists(id))
    }

    pub fn size_of(&self, id: Id) -> Result<usize> {
        Ok(self.inner.odb()?.read_header(id)?.0)
    }

    /// `None` for a blob of more than `most` bytes.
    pub fn read_small(&self, id: Id, most: usize) -> Result<Option<Vec<u8>>> {
        (self.size_of(id)? <= most).then(|| self.read_raw(id)).transpose()
    }

    pub fn write_raw(&self, bytes: &[u8]) -> Result<Id> {
        self.write_object(ObjectType::Blob, bytes, "")
    }
}
