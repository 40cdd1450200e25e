//! Replaces files under a live agent. Each is swapped in one step, and the old one is looked at afterwards,
//! so a write that came at the last moment is never lost.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{AtPath, Result};

const PREFIX: &str = ".memtriage-";
const SUFFIX: &str = ".tmp";

/// The file that was taken out of its place.
pub struct Displaced(PathBuf);

impl Displaced {
    pub fn read(&self) -> Result<Vec<u8>> {
        fs::read(&self.0).at(&self.0)
    }

    pub fn discard(self) -> Result<()> {
        fs::remove_file(&self.0).at(&self.0)
    }
}

/// What a killed run left in a folder.
pub fn leftovers(folder: &Path) -> Vec<Displaced> {
    let is_ours = |entry: &fs::DirEntry| {
        entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
            && entry.path().is_file()
    };
    folder.read_dir().into_iter().flatten().flatten().filter(is_ours).map(|entry| Displaced(entry.path())).collect()
}

fn draft(file: &Path, bytes: &[u8], is_executable: bool) -> Result<tempfile::TempPath> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).at(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_executable { 0o777 } else { 0o666 }));
    #[cfg(not(unix))]
    let _ = is_executable;
    let mut draft = builder.prefix(PREFIX).suffix(SUFFIX).tempfile_in(folder).at(folder)?;
    draft.write_all(bytes).at(file)?;
    if let Ok(about) = file.metadata() {
        draft.as_file().set_permissions(about.permissions()).at(file)?;
    }
    Ok(draft.into_temp_path())
}

/// Returns false if someone else has just created the file.
pub fn create(file: &Path, bytes: &[u8], is_executable: bool) -> Result<bool> {
    match draft(file, bytes, is_executable)?.persist_noclobber(file) {
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        done => done.map(|()| true).map_err(|failed| failed.error).at(file),
    }
}

pub fn append(file: &Path, bytes: &[u8]) -> Result<()> {
    fs::File::options().append(true).open(file).and_then(|mut open| open.write_all(bytes)).at(file)
}

/// Puts `bytes`, or nothing, in a file's place. `None` if someone else has just removed it.
pub fn replace(file: &Path, bytes: Option<&[u8]>) -> Result<Option<Displaced>> {
    let draft = draft(file, bytes.unwrap_or_default(), false)?;
    match if bytes.is_some() { exchange(&draft, file) } else { fs::rename(file, &draft) } {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause).at(file),
        Ok(()) => draft.keep().map(|kept| Some(Displaced(kept))).map_err(|failed| failed.error).at(file),
    }
}

fn exchange(draft: &Path, file: &Path) -> std::io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if rustix::fs::renameat_with(rustix::fs::CWD, draft, rustix::fs::CWD, file, rustix::fs::RenameFlags::EXCHANGE)
        .is_ok()
    {
        return Ok(());
    }
    // Where the file system cannot swap, a second name keeps hold of the old file.
    let aside = draft.with_extension(format!("old{SUFFIX}"));
    fs::hard_link(file, &aside).or_else(|_| fs::copy(file, &aside).map(drop))?;
    fs::rename(draft, file).inspect_err(|_| _ = fs::remove_file(&aside))?;
    fs::rename(&aside, draft)
}
