//! Windsurf's instruction files.

use super::{Agent, AgentsMd, Loading};

pub static AGENT: Agent = Agent {
    name: "Windsurf",
    instructions: &[
        Loading::of(".windsurfrules"),
        Loading {
            always_if: Some(["trigger", "always_on"]),
            ..Loading::scoped_by("globs", "{.windsurf,.devin}/rules/**/*.md")
        },
    ],
    agents_md: AgentsMd::Always,
    settings: &[".windsurf", ".devin"],
    ..Agent::PLAIN
};
