//! Codex rewrites its store by itself, so we only look.

use std::path::PathBuf;

use super::{Agent, Host, JudgeCommand, Layout, Loading};
use crate::folders;

fn config_dir() -> PathBuf {
    folders::from_env("CODEX_HOME").unwrap_or_else(|| folders::home().join(".codex"))
}

fn store() -> PathBuf {
    config_dir().join("memories")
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
    settings: &[".codex", ".agents"],
    judge: Some(JudgeCommand {
        names: &["codex", "codex exec"],
        line: "codex exec --sandbox read-only --ephemeral --disable hooks --disable memories -c project_doc_max_bytes=0",
        policy: "",
    }),
    host: Some(Host {
        folder: config_dir,
        file: "hooks.json",
        remark: "Start `codex` once and trust them: until then it skips them without a word.",
        ..Host::USUAL
    }),
    ..Agent::PLAIN
};
