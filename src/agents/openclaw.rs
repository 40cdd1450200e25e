//! OpenClaw: a workspace with `MEMORY.md` and a log for each day in `memory/`.

use std::path::PathBuf;

use super::{Agent, Layout};
use crate::folders;

/// A profile's workspace has had two places.
fn workspaces() -> Vec<PathBuf> {
    let state = folders::from_env("OPENCLAW_STATE_DIR").unwrap_or_else(|| folders::home().join(".openclaw"));
    let mut found = Vec::from_iter(folders::from_env("OPENCLAW_WORKSPACE_DIR"));
    if let Ok(profile) = std::env::var("OPENCLAW_PROFILE") {
        found.push(folders::home().join(format!(".openclaw-{profile}/workspace")));
        found.push(state.join(format!("workspace-{profile}")));
    }
    found.push(state.join("workspace"));
    found
}

pub static AGENT: Agent = Agent {
    name: "OpenClaw",
    user_stores: workspaces,
    owns: |root| {
        let has_own_files = root.join("SOUL.md").is_file() && root.join("MEMORY.md").is_file();
        has_own_files
            || root.ends_with(".openclaw/workspace")
            || workspaces().iter().any(|store| folders::real(store) == root)
    },
    most_characters: Some(20_000),
    is_memory: |path| ["MEMORY.md", "USER.md"].contains(&path) || path.starts_with("memory/"),
    layout: Layout::FixedFiles,
    ..Agent::PLAIN
};
