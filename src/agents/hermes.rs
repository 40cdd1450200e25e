//! Hermes: many entries in `MEMORY.md` and `USER.md`.

use std::path::PathBuf;

use super::{Agent, Layout};
use crate::folders;

fn store() -> PathBuf {
    folders::from_env("HERMES_HOME").unwrap_or_else(|| folders::home().join(".hermes")).join("memories")
}

pub static AGENT: Agent = Agent {
    name: "Hermes",
    user_stores: || vec![store()],
    owns: |root| root.ends_with(".hermes/memories") || root == folders::real(&store()),
    layout: Layout::FixedFiles,
    ..Agent::PLAIN
};
