//! Gemini CLI's private folder for one project: an index, and notes beside it.

use std::path::{Path, PathBuf};

use super::gemini::config_dir;
use super::{Agent, Search};
use crate::disk::read_text;
use crate::folders;

/// The folder above the store names its project in `.project_root`.
fn project_stores(search: &Search) -> Vec<PathBuf> {
    let is_ours = |folder: &PathBuf| {
        read_text(&folder.join(".project_root")).is_some_and(|root| Path::new(root.trim()) == search.checkout)
    };
    let private = folders::subfolders(&config_dir().join("tmp")).into_iter().filter(is_ours);
    private.map(|folder| folder.join("memory")).collect()
}

pub(super) fn is_private(root: &Path) -> bool {
    root.ends_with("memory") && root.ancestors().nth(2).is_some_and(|tmp| tmp.ends_with(".gemini/tmp"))
}

pub static AGENT: Agent = Agent {
    name: "Gemini CLI",
    project_stores,
    owns: is_private,
    // Its subfolders hold drafts of skills, and changes that wait for the user.
    is_memory: |path| !path.contains('/'),
    has_index: true,
    cuts_index: false,
    has_other_files: true,
    ..Agent::PLAIN
};
