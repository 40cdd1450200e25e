//! Gemini CLI: many entries in one `GEMINI.md`, and a private folder for each project.

use std::path::{Path, PathBuf};

use super::{Agent, Host, hooks, JudgeCommand, Layout, Loading, Search};
use crate::disk::read_text;
use crate::folders;

fn config_dir() -> PathBuf {
    folders::from_env("GEMINI_CLI_HOME").unwrap_or_else(folders::home).join(".gemini")
}

/// A private folder names its project in `.project_root`.
fn project_stores(search: &Search) -> Vec<PathBuf> {
    let is_ours = |folder: &PathBuf| {
        read_text(&folder.join(".project_root")).is_some_and(|root| Path::new(root.trim()) == search.checkout)
    };
    let private = folders::subfolders(&config_dir().join("tmp")).into_iter().filter(is_ours);
    search.upwards(".gemini").into_iter().chain(private.map(|folder| folder.join("memory"))).collect()
}

pub static AGENT: Agent = Agent {
    name: "Gemini CLI",
    project_stores,
    user_stores: || vec![config_dir()],
    owns: |root| {
        let is_private =
            root.ends_with("memory") && root.ancestors().nth(2).is_some_and(|tmp| tmp.ends_with(".gemini/tmp"));
        root.ends_with(".gemini") || is_private
    },
    is_memory: |path| ["GEMINI.md", "MEMORY.md"].contains(&path),
    layout: Layout::FixedFiles,
    instructions: &[Loading::with_imports("GEMINI.md")],
    settings: &[".gemini"],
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
