//! Reads and writes whole files.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use crate::error::{AtPath, Error, Result};

pub const MOST_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Missing,
    NotAFile,
    LeavesStore,
    LeadsNowhere,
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
            Self::LeadsNowhere => f.write_str("is a link to a file that is not there"),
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
    read_known(file, &fs::metadata(file)?)
}

/// As [`read_regular`], and follows no link.
pub fn read_unlinked(file: &Path) -> Result<Vec<u8>, Unreadable> {
    read_known(file, &fs::symlink_metadata(file)?)
}

/// As [`read_regular`], for a pass over thousands of files: it looks each path up once, and reads once.
pub fn read_in_passing(file: &Path) -> Result<Vec<u8>, Unreadable> {
    // With these flags, opening neither waits for a pipe nor follows a link to a device.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if let Ok(open) = {
        use rustix::fs::{Mode, OFlags};
        rustix::fs::open(file, OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()).map(fs::File::from)
    } {
        let length = length_of(&open.metadata()?)?;
        let mut bytes = Vec::with_capacity(length);
        open.take(length as u64).read_to_end(&mut bytes)?;
        return Ok(bytes);
    }
    read_regular(file)
}

/// `None` where there is no such file.
pub fn read_if_there(file: &Path) -> Result<Option<Vec<u8>>> {
    match read_regular(file) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(Unreadable::Missing) => Ok(None),
        Err(cause) => {
            Err(Error::new(format!("{} {cause}", file.display()), "repair the file, then run the command again"))
        }
    }
}

pub fn read_known(file: &Path, about: &fs::Metadata) -> Result<Vec<u8>, Unreadable> {
    // Unlike `fs::read`, this does not ask for the length again.
    let mut bytes = Vec::with_capacity(length_of(about)? + 1);
    fs::File::open(file)?.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn length_of(about: &fs::Metadata) -> Result<usize, Unreadable> {
    match about.len() {
        _ if !about.is_file() => Err(Unreadable::NotAFile),
        length @ ..=MOST_BYTES => Ok(length as usize),
        _ => Err(Unreadable::TooLarge),
    }
}

/// The plain text of a file outside the store, if it can be read.
pub fn read_text(file: &Path) -> Option<String> {
    read_regular(file).ok().map(|bytes| crate::text::encoding::plain(&bytes))
}

/// When a file last changed, in Unix seconds.
pub fn modified(file: &Path) -> Option<i64> {
    file.metadata().and_then(|about| about.modified()).ok().map(crate::clock::unix_seconds)
}

/// In one step, so that a crash or a full disk leaves the old one.
pub fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut draft = builder.suffix(".tmp").tempfile_in(folder).at(folder)?;
    draft.write_all(bytes).at(file)?;
    if let Ok(about) = file.metadata() {
        draft.as_file().set_permissions(about.permissions()).at(file)?;
    }
    draft.persist(file).map(drop).map_err(|failed| failed.error).at(file)
}

/// Makes a folder that no other user can read, if it is not there.
pub fn create_private_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

pub fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    return file
        .metadata()
        .is_ok_and(|about| std::os::unix::fs::PermissionsExt::mode(&about.permissions()) & 0o100 != 0);
    #[cfg(not(unix))]
    file.exists()
}
