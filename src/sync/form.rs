//! What git does not keep of a file, and a landing must: its line ends where git converts them, and who may read it.

use std::path::{Path, PathBuf};

use crate::disk::read_unlinked;
use crate::error::Result;
use crate::git::{Change, Entry};
use crate::review::{Private, StoreRepo};
use crate::store::QUARANTINED;
use crate::text::{line_ends, paths};

/// The files that a landing removes. They go last, so each is still there when its successor is made.
pub struct Leaving<'a>(Vec<(&'a str, PathBuf)>);

impl<'a> Leaving<'a> {
    pub fn among(root: &Path, changes: &'a [Change]) -> Self {
        let leaving = changes.iter().filter(|change| change.new.is_none());
        Self(leaving.map(|change| (topic(&change.path), root.join(&change.path))).collect())
    }

    /// The file that a new one is moved from. A put-away note's name ends in its old one.
    pub fn predecessor(&self, new: &str) -> Option<&Path> {
        let new = topic(new);
        let alike = self.0.iter().filter(|(old, _)| old.ends_with(new) || new.ends_with(old));
        alike.max_by_key(|(old, _)| old.len().min(new.len())).map(|(_, file)| file.as_path())
    }
}

fn topic(path: &str) -> &str {
    paths::stem(path.trim_end_matches(QUARANTINED))
}

/// Passes on permissions that let only the owner read.
#[cfg(unix)]
pub fn keep_private(old: &Path, new: &Path) -> Result<()> {
    use crate::error::AtPath;
    if let Ok(about) = old.metadata()
        && std::os::unix::fs::PermissionsExt::mode(&about.permissions()) & 0o077 == 0
        && new.is_file()
    {
        std::fs::set_permissions(new, about.permissions()).at(new)?;
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn keep_private(_: &Path, _: &Path) -> Result<()> {
    Ok(())
}

/// Records the files that are about to change as they are on disk, so that an undo gives back every line end.
pub fn remember(store: &StoreRepo, changes: &[Change]) -> Result<()> {
    let (repo, mut forms) = (&store.repo, Vec::new());
    for (path, old) in changes.iter().filter_map(|change| Some((&change.path, change.old?))) {
        if old.is_file()
            && repo.converts_line_ends(path)?
            && let Ok(bytes) = read_unlinked(&repo.root.join(path))
            && repo.holds(path, &bytes, old.id)?
        {
            forms.push((old.id.to_string(), Some(Entry::file(repo.write_raw(&bytes)?, None))));
        }
    }
    store.private(Private::LineEnds).put(forms, "Keep files as they were on disk")
}

/// The bytes to write for a blob. `model` is the text of the file that it replaces, or is moved from.
pub fn on_disk(store: &StoreRepo, path: &str, entry: Entry, model: Option<&[u8]>) -> Result<Vec<u8>> {
    let repo = &store.repo;
    if !repo.converts_line_ends(path)? {
        return repo.read(path, entry.id);
    }
    match (store.private(Private::LineEnds).read(&entry.id.to_string())?, model) {
        (Some(remembered), _) => Ok(remembered),
        (None, Some(model)) => Ok(line_ends::like(model, repo.read(path, entry.id)?)),
        (None, None) => repo.read_as_checked_out(path, entry.id),
    }
}
