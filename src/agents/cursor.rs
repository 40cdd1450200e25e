//! Cursor keeps no notes on disk.

use super::{Agent, Loading};

pub static AGENT: Agent = Agent {
    name: "Cursor",
    instructions: &[Loading::scoped_by("globs", ".cursor/rules/**/*.mdc"), Loading::of(".cursorrules")],
    settings: &[".cursor"],
    ..Agent::PLAIN
};
