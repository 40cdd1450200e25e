//! Cline and Roo: a memory bank in the project, whose files the agent opens by name.

use super::{Agent, Layout, Loading};

const STORE: &str = "memory-bank";

pub static AGENT: Agent = Agent {
    name: "Cline or Roo",
    project_stores: |search| search.upwards(STORE),
    owns: |root| root.ends_with(STORE),
    layout: Layout::FixedFiles,
    instructions: &[Loading::of(".clinerules"), Loading::scoped_by("paths", "{.clinerules,.cline/rules}/**/*.md")],
    settings: &[".cline", ".roo", ".clinerules"],
    ..Agent::PLAIN
};
