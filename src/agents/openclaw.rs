//! OpenClaw: a workspace with `MEMORY.md` and a log for each day in `memory/`.

use super::{Agent, Layout};
use crate::folders;

pub static AGENT: Agent = Agent {
    name: "OpenClaw",
    user_stores: || vec![folders::home().join(".openclaw/workspace")],
    owns: |root| {
        root.ends_with(".openclaw/workspace") || (root.join("SOUL.md").is_file() && root.join("MEMORY.md").is_file())
    },
    is_memory: |path| path == "MEMORY.md" || path.starts_with("memory/"),
    layout: Layout::FixedFiles,
    ..Agent::PLAIN
};
