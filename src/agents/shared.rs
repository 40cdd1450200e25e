//! The shared-store layout: one repository for all projects, with trust fields and a generated index.

use super::Agent;
use crate::folders;
use crate::text::paths;

pub const NOTES: &str = "memories";

pub static AGENT: Agent = Agent {
    name: "shared store",
    user_stores: || {
        vec![super::claude::config_dir().join("memory-shared"), folders::home().join(".claude/memory-shared")]
    },
    owns: |root| {
        let has_siblings = ["quarantine", "audit", "MEMORY.md"].iter().any(|name| root.join(name).exists());
        let has_notes_folder = root.join(NOTES).is_dir();
        // Git keeps no empty folder, so one whose notes are all in quarantine has none.
        (root.ends_with("memory-shared") && (has_notes_folder || root.join("quarantine").is_dir()))
            || (has_notes_folder
                && has_siblings
                && !super::names_in(root).any(|name| super::claude::is_note_name(&name)))
    },
    is_memory: |path| paths::below(path, NOTES).is_some() || (super::is_index(path) && !path.contains('/')),
    has_index: true,
    ..Agent::PLAIN
};

pub fn is_shared(agent: &Agent) -> bool {
    std::ptr::eq(agent, &raw const AGENT)
}
