//! Serena: notes in the project, with no index and no frontmatter.

use super::Agent;
use crate::folders;

const STORE: &str = ".serena/memories";

pub static AGENT: Agent = Agent {
    name: "Serena",
    project_stores: |search| search.upwards(STORE),
    user_stores: || vec![folders::home().join(STORE)],
    owns: |root| root.ends_with(STORE),
    archive_suffix: ".archived",
    settings: &[".serena"],
    ..Agent::PLAIN
};
