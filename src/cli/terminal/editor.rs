//! Git's editor, on a temporary copy.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use crate::error::{AtPath, Error, Result};
use crate::text::paths;
use crate::{git, shell};

const FULL_SCREEN: [&str; 8] = ["editor", "vi", "vim", "nvim", "nano", "pico", "micro", "hx"];

/// A copy that outlives the command unless it is discarded, so that a crash loses no text.
pub struct Draft {
    folder: PathBuf,
    pub file: PathBuf,
    /// Where an editor that is known to take a line opens.
    line: usize,
}

impl Draft {
    pub fn new(name: &str, bytes: &[u8], line: usize) -> Result<Self> {
        let mut folder = tempfile::Builder::new();
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = folder.prefix("memtriage-edit-").tempdir().at(&std::env::temp_dir())?.keep();
        let file = folder.join(name);
        std::fs::write(&file, bytes).at(&file)?;
        Ok(Self { folder, file, line })
    }

    /// Opens the editor that git would use in `repository`.
    pub fn edit(&self, repository: &Path) -> Result<()> {
        let next = "name your editor: git config --global core.editor nano";
        let editor =
            git::user_program("GIT_EDITOR", repository).ok_or_else(|| Error::new("git knows of no editor", next))?;
        let program = paths::name(editor.split(' ').next().unwrap_or_default());
        if !std::io::stdin().is_terminal() && FULL_SCREEN.contains(&program) {
            let next = "choose another action, or set GIT_EDITOR to a command that edits the file";
            return Err(Error::new(format!("the editor `{editor}` needs a terminal"), next));
        }
        super::finish()?;
        let at_line = format!("{}:{}", self.file.display(), self.line);
        let mut command = shell::command(&editor);
        match program {
            _ if self.line <= 1 => command.arg(&self.file),
            "hx" | "subl" | "zed" => command.arg(at_line),
            "code" | "codium" | "cursor" => command.args(["--goto", &at_line]),
            _ if FULL_SCREEN.contains(&program) => command.arg(format!("+{}", self.line)).arg(&self.file),
            _ => command.arg(&self.file),
        };
        match command.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) if !shell::was_not_found(status) => {
                Err(Error::new(format!("the editor `{editor}` ended with {status}"), "try again"))
            }
            _ => Err(Error::new(format!("the editor `{editor}` was not found"), next)),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.file).at(&self.file)
    }

    pub fn discard(self) {
        std::fs::remove_dir_all(&self.folder).ok();
    }
}
