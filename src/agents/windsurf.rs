//! Windsurf's instruction file.

use super::{Agent, Loading};

pub static AGENT: Agent = Agent {
    name: "Windsurf",
    instructions: &[Loading::of(".windsurfrules")],
    settings: &[".windsurf", ".devin"],
    ..Agent::PLAIN
};
