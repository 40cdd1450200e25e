//! GitHub Copilot: its instruction files, and the hooks of its CLI.

use serde_json::json;

use super::{Agent, AgentsMd, Host, Loading, hooks};
use crate::folders;

pub static AGENT: Agent = Agent {
    name: "Copilot",
    instructions: &[
        Loading::of(".github/copilot-instructions.md"),
        Loading {
            always_if: Some(["applyTo", "**"]),
            ..Loading::scoped_by("applyTo", ".github/instructions/**/*.instructions.md")
        },
        Loading::procedure(".github/{agents,prompts}/**/*.md"),
        Loading::procedure(".github/skills/*/SKILL.md"),
    ],
    agents_md: AgentsMd::Always,
    commands_in: &[".vscode/mcp.json"],
    settings: &[".copilot"],
    // With Claude Code's names for the events, it gives Claude Code's input.
    host: Some(Host {
        flag: Some("copilot"),
        folder: || folders::from_env("COPILOT_HOME").unwrap_or_else(|| folders::home().join(".copilot")),
        file: "hooks/memtriage.json",
        version: Some(1),
        entry: |command, _| json!({ "type": "command", "bash": command, "timeoutSec": hooks::PATIENCE }),
        tell: |_, text| json!({ "additionalContext": text }),
        ..Host::USUAL
    }),
    ..Agent::PLAIN
};
