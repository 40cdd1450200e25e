//! Codex rewrites its store by itself, so we only look.

use std::path::PathBuf;

use super::{Agent, Layout, Loading};
use crate::folders;

fn store() -> PathBuf {
    folders::from_env("CODEX_HOME").unwrap_or_else(|| folders::home().join(".codex")).join("memories")
}

pub static AGENT: Agent = Agent {
    name: "Codex",
    user_stores: || vec![store()],
    owns: |root| root.ends_with(".codex/memories") || root == folders::real(&store()),
    layout: Layout::LookOnly,
    instructions: &[
        Loading { limit: Some(("Codex", 32 << 10)), ..Loading::with_imports("{AGENTS,AGENTS.override}.md") },
        Loading::procedure(".agents/skills/*/SKILL.md"),
    ],
    ..Agent::PLAIN
};
