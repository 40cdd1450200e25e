//! Kiro's steering files. `#[[file:path]]` in one loads a file, from the project's root.

use super::{Agent, Loading};

pub static AGENT: Agent = Agent {
    name: "Kiro",
    instructions: &[Loading::scoped_by("fileMatchPattern", ".kiro/steering/**/*.md")],
    settings: &[".kiro"],
    ..Agent::PLAIN
};
