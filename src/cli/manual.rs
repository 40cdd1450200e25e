//! Man pages, which git looks for when it is given `memtriage --help`.

use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::Cli;
use crate::error::{AtPath, Result};
use crate::folders;

/// `man` searches beside each `bin` folder of PATH. The user's own come first.
pub fn default_folder() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    let is_searched = |folder: &PathBuf| {
        folder.ends_with("bin")
            && std::env::var_os("PATH").is_some_and(|all| std::env::split_paths(&all).any(|known| known == *folder))
    };
    let beside_program = program.parent().map(Path::to_path_buf).filter(is_searched);
    let local = folders::home().join(".local/bin");
    Some(local.clone()).filter(is_searched).or(beside_program).unwrap_or(local).with_file_name("share").join("man/man1")
}

pub fn install(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).at(folder)?;
    clap_mangen::generate_to(Cli::command(), folder).at(folder)
}
