//! GitHub Copilot's instruction files.

use super::{Agent, Loading};

pub static AGENT: Agent = Agent {
    name: "Copilot",
    instructions: &[
        Loading::of(".github/copilot-instructions.md"),
        Loading::scoped_by("applyTo", ".github/instructions/**/*.instructions.md"),
    ],
    settings: &[".copilot"],
    ..Agent::PLAIN
};
