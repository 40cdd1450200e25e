//! Which instruction files an agent loads when it starts in the project's root.

use super::instructions::imports_in;
use super::page::Page;
use super::pages::Store;
use crate::agents::instructions::owner_of;
use crate::agents::{AGENTS, Agent, AgentsMd, Loading, opencode};
use crate::text::paths;

pub const OVERRIDE: &str = "AGENTS.override.md";

pub struct Load<'a> {
    pub agent: &'static str,
    pub files: Vec<&'a Page>,
}

/// For each agent that the project has a file for.
pub fn at_start(store: &Store) -> Vec<Load<'_>> {
    let loads = AGENTS.iter().map(|agent| Load { agent: agent.name, files: files_of(agent, store) });
    loads.filter(|load| !load.files.is_empty()).collect()
}

/// Codex reads an override in place of the `AGENTS.md` beside it.
pub fn is_overridden(store: &Store, page: &Page) -> bool {
    paths::name(&page.path) == "AGENTS.md" && store.note(&paths::join(paths::folder(&page.path), OVERRIDE)).is_some()
}

fn files_of<'a>(agent: &'static Agent, store: &'a Store) -> Vec<&'a Page> {
    let is_own = |loading: &Loading| {
        agent.instructions.iter().any(|own| own.glob == loading.glob)
            || (agent.name == opencode::AGENT.name && loading.glob == opencode::NAMED.glob)
    };
    // A file that is a link stands in the store under the name of its target.
    let found = store.place.instructions.iter().flat_map(|found| &found.by_own_name);
    let own = Vec::from_iter(found.filter(|named| is_own(named.loading) && owner_of(&named.path).is_empty()));
    let mut files = Vec::new();
    for named in &own {
        let page = store.note(&named.target).filter(|page| is_always_loaded(page, named.loading));
        files.extend(page.filter(|page| named.loading.limit.is_none() || !is_overridden(store, page)));
    }
    let reads_agents_md = match agent.agents_md {
        AgentsMd::Always => !own.is_empty() || agent.settings.iter().any(|name| store.place.root.join(name).exists()),
        AgentsMd::WithoutOwnFile => own.iter().all(|named| !named.loading.has_imports),
        AgentsMd::No => false,
    };
    files.extend(store.note("AGENTS.md").filter(|_| reads_agents_md));
    let mut number = 0;
    while let Some(page) = files.get(number).copied().filter(|_| agent.follows_imports) {
        for range in imports_in(page) {
            let path = paths::normalize(&paths::join(paths::folder(&page.path), &page.text[range]));
            let imported = path.and_then(|path| store.note(&path));
            files.extend(imported.filter(|new| files.iter().all(|known| known.path != new.path)));
        }
        number += 1;
    }
    files.sort_by_key(|page| &page.path);
    files.dedup_by_key(|page| &page.path);
    files
}

fn is_always_loaded(page: &Page, loading: &Loading) -> bool {
    let field = |key: &str| page.front.get(&key.to_lowercase());
    match (loading.always_if, loading.scope_key) {
        (Some([key, value]), _) => field(key) == Some(value),
        (None, Some(key)) => {
            page.front.all(&key.to_lowercase()).next().is_none() && field("inclusion") != Some("manual")
        }
        (None, None) => !loading.is_procedure,
    }
}
