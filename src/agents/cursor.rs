//! Cursor keeps no notes on disk.

use serde_json::json;

use super::{Agent, AgentsMd, Host, Loading, hooks};
use crate::folders;

pub static AGENT: Agent = Agent {
    name: "Cursor",
    instructions: &[
        Loading { always_if: Some(["alwaysApply", "true"]), ..Loading::scoped_by("globs", ".cursor/rules/**/*.mdc") },
        Loading::of(".cursorrules"),
        Loading::procedure(".cursor/commands/**/*.md"),
        Loading::procedure(".cursor/skills/*/SKILL.md"),
    ],
    agents_md: AgentsMd::Always,
    commands_in: &[".cursor/hooks.json", ".cursor/mcp.json"],
    settings: &[".cursor"],
    host: Some(Host {
        own_key: Some("conversation_id"),
        folder: || folders::home().join(".cursor"),
        file: "hooks.json",
        version: Some(1),
        events: ["sessionStart", "postToolUse", "stop"],
        entry: |command, _| json!({ "command": command, "timeout": hooks::PATIENCE }),
        tell: |_, text| json!({ "additional_context": text }),
        go_on: |text| json!({ "followup_message": text }),
        ..Host::USUAL
    }),
    ..Agent::PLAIN
};
