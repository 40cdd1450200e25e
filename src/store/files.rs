//! The one interface that notes are read through: a folder, with a commit's or the staging area's versions laid over
//! it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::clock;
use crate::error::Error;
use crate::text::paths;

pub const MOST_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Missing,
    NotAFile,
    LeavesStore,
    NameNotUtf8,
    TooLarge,
    Failed(String),
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing => f.write_str("is not there"),
            Self::NotAFile => f.write_str("is not a regular file"),
            Self::LeavesStore => f.write_str("is a link out of the store, and is not followed"),
            Self::NameNotUtf8 => f.write_str("has a name that is not UTF-8"),
            Self::TooLarge => write!(f, "is larger than the limit of {} MB", MOST_BYTES >> 20),
            Self::Failed(cause) => write!(f, "cannot be read: {cause}"),
        }
    }
}

impl From<std::io::Error> for Unreadable {
    fn from(cause: std::io::Error) -> Self {
        match cause.kind() {
            std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Failed(cause.to_string()),
        }
    }
}

/// Reads a regular file of a sane size; never opens a pipe or a device.
pub fn read_regular(file: &Path) -> Result<Vec<u8>, Unreadable> {
    read_known(&fs::metadata(file)?, || fs::File::open(file))
}

/// As [`read_regular`], and follows no link.
pub fn read_unlinked(file: &Path) -> Result<Vec<u8>, Unreadable> {
    read_known(&fs::symlink_metadata(file)?, || fs::File::open(file))
}

/// `None` where there is no such file.
pub fn read_if_there(file: &Path) -> crate::error::Result<Option<Vec<u8>>> {
    match read_regular(file) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(Unreadable::Missing) => Ok(None),
        Err(cause) => {
            Err(Error::new(format!("{} {cause}", file.display()), "repair the file, then run the command again"))
        }
    }
}

fn read_known(about: &fs::Metadata, open: impl FnOnce() -> std::io::Result<fs::File>) -> Result<Vec<u8>, Unreadable> {
    if !about.is_file() {
        return Err(Unreadable::NotAFile);
    }
    if about.len() > MOST_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let (mut bytes, mut file) = (vec![0; about.len() as usize + 1], open()?.take(MOST_BYTES + 1));
    let length = file.read(&mut bytes)?;
    bytes.truncate(length);
    // A file that is as long as was said needs no second call to find its end.
    if length as u64 != about.len() {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// For files that we wrote ourselves.
pub fn read_any_size(file: &Path) -> Option<Vec<u8>> {
    file.is_file().then(|| fs::read(file).ok()).flatten()
}

/// The plain text of a file outside the store, if it can be read.
pub fn read_text(file: &Path) -> Option<String> {
    read_regular(file).ok().map(|bytes| crate::text::encoding::plain(&bytes))
}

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
            let target = dunce::canonicalize(&file).map_err(|cause| Unreadable::Failed(cause.to_string()))?;
            if !target.starts_with(&self.root) {
                return Err(Unreadable::LeavesStore);
            }
            about = target.metadata()?;
        }
        Ok((read_known(&about, || fs::File::open(&file))?, about.modified().ok().map(clock::unix_seconds)))
    }

    /// As [`Self::read_dated`], for many files: the way to the store is walked once, not twice for each.
    pub fn reader(&self) -> impl Fn(&str) -> Result<(Vec<u8>, Option<i64>), Unreadable> {
        let folder = self.root.is_dir().then(|| fs::File::open(&self.root).ok()).flatten();
        move |path| {
            let quickly = || {
                let file = open_in(folder.as_ref().filter(|_| !self.overlay.contains_key(path))?, path)?;
                let about = file.metadata().ok()?;
                Some((read_known(&about, || Ok(file)).ok()?, about.modified().ok().map(clock::unix_seconds)))
            };
            quickly().map_or_else(|| self.read_dated(path), Ok)
        }
    }
}

/// Follows no link, and does not wait for a pipe.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn open_in(folder: &fs::File, path: &str) -> Option<fs::File> {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    rustix::fs::openat(folder, path, flags, Mode::empty()).ok().map(fs::File::from)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn open_in(_: &fs::File, _: &str) -> Option<fs::File> {
    None
}
