//! OpenCode: `AGENTS.md`, its skills, and the files that its settings name.

use std::path::Path;

use super::{Agent, AgentsMd, Loading};
use crate::disk::read_text;

pub static AGENT: Agent = Agent {
    name: "OpenCode",
    instructions: &[Loading::procedure(".opencode/{skill,skills}/*/SKILL.md")],
    agents_md: AgentsMd::Always,
    settings: &[".opencode", "opencode.json"],
    commands_in: &["opencode.json"],
    ..Agent::PLAIN
};

/// A file that `opencode.json` names.
pub static NAMED: Loading = Loading::of("opencode.json");

/// The globs under `instructions` in a project's `opencode.json`.
pub fn named_in(root: &Path) -> Vec<globset::GlobMatcher> {
    let text = read_text(&root.join("opencode.json")).unwrap_or_default();
    let settings: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    let globs = settings["instructions"].as_array().into_iter().flatten().filter_map(|glob| glob.as_str());
    let built =
        globs.map(|glob| globset::GlobBuilder::new(glob.trim_start_matches("./")).literal_separator(true).build());
    built.flatten().map(|glob| glob.compile_matcher()).collect()
}
