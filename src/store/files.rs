//! The one interface that notes are read through: a folder, with a commit's or the staging area's versions laid over
//! it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::clock;
use crate::disk::{Unreadable, read_known};
use crate::error::Error;
use crate::text::paths;

#[derive(Clone)]
pub struct Files {
    pub root: PathBuf,
    /// `None` hides the file on disk.
    overlay: BTreeMap<String, Option<Vec<u8>>>,
}

impl Files {
    pub fn on_disk(root: &Path) -> Self {
        Self { root: root.to_path_buf(), overlay: BTreeMap::new() }
    }

    pub fn lay_over(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        self.overlay.insert(path.to_string(), bytes);
    }

    /// Every file, sorted. Links to folders and nested repositories are not entered.
    pub fn list(&self) -> Vec<String> {
        self.list_at_most(usize::MAX).0
    }

    /// The files, and the folders that were not or could not be entered.
    pub fn list_at_most(&self, most: usize) -> (Vec<String>, Vec<String>) {
        let (mut found, mut closed) = (Vec::new(), Vec::new());
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop().filter(|_| found.len() < most) {
            let entries = self.root.join(&folder).read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
            for entry in entries.inspect_err(|_| closed.push(folder.clone())).unwrap_or_default() {
                let name = entry.file_name();
                let path = paths::join(&folder, &name.to_string_lossy());
                match entry.file_type() {
                    _ if name == ".git" || name == "node_modules" => {}
                    Ok(kind) if kind.is_dir() && entry.path().join(".git").exists() => closed.push(path),
                    Ok(kind) if kind.is_dir() => folders.push(path),
                    _ if self.overlay.contains_key(&path) => {}
                    _ => found.push(path),
                }
            }
        }
        found.extend(self.overlay.iter().filter(|(_, bytes)| bytes.is_some()).map(|(path, _)| path.clone()));
        found.sort_unstable();
        (found, closed)
    }

    /// Those of the paths that are there, and what was laid over the folder, sorted.
    pub fn list_among<'a>(&'a self, paths: impl Iterator<Item = &'a String>) -> Vec<String> {
        let found: BTreeSet<&String> = paths.chain(self.overlay.keys()).filter(|path| self.exists(path)).collect();
        found.into_iter().cloned().collect()
    }

    pub fn exists(&self, path: &str) -> bool {
        match self.overlay.get(path) {
            Some(bytes) => bytes.is_some(),
            None => self.root.join(path).symlink_metadata().is_ok(),
        }
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, Unreadable> {
        self.read_dated(path).map(|(bytes, _)| bytes)
    }

    /// Only a file that is not there reads as empty.
    pub fn read_or_empty(&self, path: &str) -> crate::error::Result<Vec<u8>> {
        match self.read(path) {
            Err(Unreadable::Missing) => Ok(Vec::new()),
            read => read
                .map_err(|cause| Error::new(format!("{path} {cause}"), "repair the file, then run the command again")),
        }
    }

    /// The bytes, and when the file on disk last changed.
    pub fn read_dated(&self, path: &str) -> Result<(Vec<u8>, Option<i64>), Unreadable> {
        if let Some(bytes) = self.overlay.get(path) {
            return Ok((bytes.clone().ok_or(Unreadable::Missing)?, None));
        }
        let file = self.root.join(path);
        let mut about = file.symlink_metadata().map_err(|cause| match path.contains('\u{fffd}') {
            true => Unreadable::NameNotUtf8,
            false => cause.into(),
        })?;
        if about.is_symlink() {
            let target = dunce::canonicalize(&file).map_err(|cause| match cause.into() {
                Unreadable::Missing => Unreadable::LeadsNowhere,
                other => other,
            })?;
            if !target.starts_with(&self.root) {
                return Err(Unreadable::LeavesStore);
            }
            about = target.metadata()?;
        }
        Ok((read_known(&file, &about)?, about.modified().ok().map(clock::unix_seconds)))
    }
}
