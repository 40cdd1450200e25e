//! Man pages, which git looks for when it is given `memtriage --help`.

use std::path::{Path, PathBuf};

use clap::CommandFactory;

use crate::cli::Cli;
use crate::error::{AtPath, Result};
use crate::folders;

/// `man` searches here for the programs of `~/.local/bin`, and beside any other folder of PATH.
pub fn default_folder() -> PathBuf {
    let beside_program = std::env::current_exe().ok().and_then(|program| {
        let folder =
            program.parent().filter(|folder| folder.ends_with("bin") && folder.starts_with(folders::home()))?;
        Some(folder.with_file_name("share"))
    });
    beside_program.unwrap_or_else(|| folders::home().join(".local/share")).join("man/man1")
}

pub fn install(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).at(folder)?;
    clap_mangen::generate_to(Cli::command(), folder).at(folder)
}
