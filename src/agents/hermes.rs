//! Hermes: many entries in `MEMORY.md` and `USER.md`.

use std::path::PathBuf;

use super::{Agent, Layout};
use crate::folders;

/// The store in use, then each profile's.
fn stores() -> Vec<PathBuf> {
    let usual = folders::home().join(".hermes");
    let profiles = folders::subfolders(&usual.join("profiles"));
    let homes = [folders::from_env("HERMES_HOME").unwrap_or(usual)].into_iter().chain(profiles);
    homes.map(|home| home.join("memories")).collect()
}

pub static AGENT: Agent = Agent {
    name: "Hermes",
    user_stores: stores,
    owns: |root| root.ends_with(".hermes/memories") || stores().iter().any(|store| root == folders::real(store)),
    layout: Layout::FixedFiles,
    ..Agent::PLAIN
};
