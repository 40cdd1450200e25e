//! Serena: notes in the project, with no index and no frontmatter.

use super::Agent;

const STORE: &str = ".serena/memories";

pub static AGENT: Agent = Agent {
    name: "Serena",
    project_stores: |search| search.upwards(STORE),
    owns: |root| root.ends_with(STORE),
    ..Agent::PLAIN
};
