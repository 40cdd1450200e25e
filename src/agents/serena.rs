//! Serena: notes in the project, with no index and no frontmatter.

use std::path::{Path, PathBuf};

use super::{Agent, Search};
use crate::disk::read_text;
use crate::folders;

const STORE: &str = ".serena/memories";

fn config_dir() -> PathBuf {
    folders::from_env("SERENA_HOME").unwrap_or_else(|| folders::home().join(".serena"))
}

/// Where the setting `project_serena_folder_location` puts a project's folder.
fn moved_store(project: &Path) -> Option<PathBuf> {
    let settings: serde_yaml::Value =
        serde_yaml::from_str(&read_text(&config_dir().join("serena_config.yml"))?).ok()?;
    let place = settings.get("project_serena_folder_location")?.as_str()?;
    let place = place.replace("$projectFolderName", &project.file_name()?.to_string_lossy());
    Some(folders::expand_home(&place.replace("$projectDir", &project.to_string_lossy())).join("memories"))
}

fn project_stores(search: &Search) -> Vec<PathBuf> {
    moved_store(&search.checkout).into_iter().chain(search.upwards(STORE)).collect()
}

fn owns(root: &Path) -> bool {
    let has_settings = || ["project.yml", "serena_config.yml"].iter().any(|name| root.with_file_name(name).is_file());
    root.ends_with(STORE) || (root.ends_with("memories") && has_settings())
}

pub static AGENT: Agent = Agent {
    name: "Serena",
    project_stores,
    user_stores: || vec![config_dir().join("memories")],
    owns,
    archive_suffix: ".archived",
    settings: &[".serena"],
    ..Agent::PLAIN
};
