//! Letta keeps a git repository of its own for each agent, so we only look.

use super::{Agent, Layout};
use crate::folders;

pub static AGENT: Agent = Agent {
    name: "Letta",
    user_stores: || {
        let agents = folders::subfolders(&folders::home().join(".letta/agents"));
        agents.into_iter().map(|agent| agent.join("memory")).collect()
    },
    owns: |root| {
        root.ends_with("memory") && root.ancestors().nth(2).is_some_and(|agents| agents.ends_with(".letta/agents"))
    },
    layout: Layout::LookOnly,
    ..Agent::PLAIN
};
