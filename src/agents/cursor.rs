//! Cursor keeps no notes on disk.

use serde_json::json;

use super::{Agent, Host, Loading, hooks};
use crate::folders;

pub static AGENT: Agent = Agent {
    name: "Cursor",
    instructions: &[Loading::scoped_by("globs", ".cursor/rules/**/*.mdc"), Loading::of(".cursorrules")],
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
