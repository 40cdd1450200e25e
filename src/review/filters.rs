//! Versions of a file that were stored before its filter was set, and so are in the clear.

use std::cell::{OnceCell, RefCell};

use foldhash::{HashMap, HashSet};

use super::StoreRepo;
use crate::error::Result;
use crate::git::{Entry, Id};
use crate::store::Files;
use crate::text::{encoding, words};

/// Each question runs the filter, so the answers are kept.
#[derive(Default)]
pub(super) struct Known {
    unfiltered: RefCell<HashMap<(String, Id), bool>>,
    words_on_disk: OnceCell<HashSet<String>>,
}

impl StoreRepo {
    /// Whether a version was stored past the filter that its path has now.
    pub fn is_unfiltered(&self, path: &str, version: Option<Entry>) -> Result<bool> {
        let Some(version) = version.filter(|entry| entry.is_file()) else { return Ok(false) };
        if self.repo.cipher_of(path)?.is_none() {
            return Ok(false);
        }
        let question = (path.to_string(), version.id);
        if let Some(answer) = self.filters.unfiltered.borrow().get(&question) {
            return Ok(*answer);
        }
        let answer = self.repo.is_foreign_to_filter(path, version.id)?
            || (self.repo.decrypts_anything(path)? && self.reads_better_as_stored(path, version.id)?);
        self.filters.unfiltered.borrow_mut().insert(question, answer);
        Ok(answer)
    }

    /// The version as the filter of its path stores it.
    pub fn filtered(&self, path: &str, version: Option<Entry>) -> Result<Option<Entry>> {
        match version {
            Some(plain) if self.is_unfiltered(path, version)? => {
                self.repo.write(path, &self.repo.read_raw(plain.id)?, version).map(Some)
            }
            _ => Ok(version),
        }
    }

    /// A cipher without a header cannot tell what it wrote. The side that has the words of the store is the plain one.
    fn reads_better_as_stored(&self, path: &str, blob: Id) -> Result<bool> {
        let on_disk = self.filters.words_on_disk.get_or_init(|| self.words_on_disk());
        let known_letters = |bytes: Vec<u8>| -> usize {
            let words = words::all(&encoding::plain(&bytes));
            words.iter().filter(|word| word.len() > 2 && on_disk.contains(*word)).map(String::len).sum()
        };
        Ok(known_letters(self.repo.read_raw(blob)?) > known_letters(self.repo.read(path, blob)?))
    }

    fn words_on_disk(&self) -> HashSet<String> {
        let files = Files::on_disk(&self.place.root);
        let paths = match &self.place.instructions {
            Some(found) => found.files.keys().cloned().collect(),
            None => files.list(),
        };
        let mut found = HashSet::default();
        for path in paths {
            found.extend(words::all(&path));
            // A file that cannot be read only makes the sample smaller.
            found.extend(words::all(&encoding::plain(&files.read(&path).unwrap_or_default())));
        }
        found
    }
}
