//! Codex rewrites its store by itself, so we only look.

use std::path::{Path, PathBuf};

use super::instructions::Limit;
use super::{Agent, Host, JudgeCommand, Layout, Loading};
use crate::disk::read_text;
use crate::folders;

fn config_dir() -> PathBuf {
    folders::from_env("CODEX_HOME").unwrap_or_else(|| folders::home().join(".codex"))
}

fn store() -> PathBuf {
    config_dir().join("memories")
}

/// The project's setting comes before the user's.
fn most_bytes(project: &Path) -> usize {
    let set_in = |folder: PathBuf| {
        let settings: toml::Table = read_text(&folder.join("config.toml"))?.parse().ok()?;
        usize::try_from(settings.get("project_doc_max_bytes")?.as_integer()?).ok()
    };
    set_in(project.join(".codex")).or_else(|| set_in(config_dir())).unwrap_or(32 << 10)
}

pub static AGENT: Agent = Agent {
    name: "Codex",
    user_stores: || vec![store()],
    owns: |root| root.ends_with(".codex/memories") || root == folders::real(&store()),
    layout: Layout::LookOnly,
    instructions: &[
        Loading {
            limit: Some(Limit { agent: "Codex", bytes: most_bytes }),
            ..Loading::with_imports("{AGENTS,AGENTS.override}.md")
        },
        Loading::procedure("{.agents,.codex}/skills/*/SKILL.md"),
    ],
    settings: &[".codex", ".agents"],
    commands_in: &[".codex/hooks.json", ".codex/config.toml"],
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
