//! Gemini CLI: many entries in one `GEMINI.md`.

use std::path::PathBuf;

use super::gemini_private::is_private;
use super::{Agent, Host, JudgeCommand, Layout, Loading, has_index, hooks};
use crate::folders;

pub(super) fn config_dir() -> PathBuf {
    folders::from_env("GEMINI_CLI_HOME").unwrap_or_else(folders::home).join(".gemini")
}

pub static AGENT: Agent = Agent {
    name: "Gemini CLI",
    project_stores: |search| search.upwards(".gemini"),
    user_stores: || vec![config_dir()],
    // A private folder without an index has all of its entries in that one file too.
    owns: |root| root.ends_with(".gemini") || (is_private(root) && root.join("GEMINI.md").exists() && !has_index(root)),
    is_memory: |path| ["GEMINI.md", "MEMORY.md"].contains(&path),
    layout: Layout::FixedFiles,
    instructions: &[
        Loading { most_hops: 5, ..Loading::with_imports("GEMINI.md") },
        Loading::procedure(".gemini/skills/*/SKILL.md"),
    ],
    settings: &[".gemini"],
    commands_in: &[".gemini/settings.json"],
    follows_imports: true,
    judge: Some(JudgeCommand {
        names: &["gemini"],
        line: "gemini --skip-trust --approval-mode default --policy \"$1\"",
        policy: READ_ONLY,
    }),
    host: Some(Host {
        folder: config_dir,
        events: ["SessionStart", "AfterTool", "AfterAgent"],
        tools: "read_file|write_file|replace|run_shell_command",
        // Its timeouts are in milliseconds.
        entry: |command, tools| hooks::group(command, tools, hooks::PATIENCE * 1000),
        ..Host::USUAL
    }),
    ..Agent::PLAIN
};

const READ_ONLY: &str = r#"
[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ["read_file", "grep_search", "glob", "list_directory"]
decision = "allow"
priority = 950
"#;
