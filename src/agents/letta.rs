//! Letta keeps a git repository of its own for each agent, so we only look.

use super::{Agent, Layout};
use crate::folders;

/// Where the agents lie: for the service, and for the local back end.
const HOMES: [&str; 2] = [".letta/agents", ".letta/lc-local-backend/memfs"];

pub static AGENT: Agent = Agent {
    name: "Letta",
    user_stores: || {
        let agents = HOMES.iter().flat_map(|home| folders::subfolders(&folders::home().join(home)));
        agents.map(|agent| agent.join("memory")).collect()
    },
    owns: |root| {
        let is_home = |agents: &std::path::Path| HOMES.iter().any(|home| agents.ends_with(home));
        root.ends_with("memory") && root.ancestors().nth(2).is_some_and(is_home)
    },
    layout: Layout::LookOnly,
    ..Agent::PLAIN
};
