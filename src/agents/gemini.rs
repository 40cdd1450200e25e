//! Gemini CLI: many entries in one `GEMINI.md`.

use super::{Agent, Layout};
use crate::folders;

pub static AGENT: Agent = Agent {
    name: "Gemini CLI",
    project_stores: |search| search.upwards(".gemini"),
    user_stores: || vec![folders::from_env("GEMINI_CLI_HOME").unwrap_or_else(folders::home).join(".gemini")],
    owns: |root| root.ends_with(".gemini"),
    is_memory: |path| path == "GEMINI.md",
    layout: Layout::FixedFiles,
    ..Agent::PLAIN
};
