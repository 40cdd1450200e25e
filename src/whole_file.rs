//! Writes a file that is not a note: a report, a hook or a settings file.

use std::io::Write;
use std::path::Path;

use crate::error::{AtPath, Result};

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

pub fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    return file
        .metadata()
        .is_ok_and(|about| std::os::unix::fs::PermissionsExt::mode(&about.permissions()) & 0o100 != 0);
    #[cfg(not(unix))]
    file.exists()
}
