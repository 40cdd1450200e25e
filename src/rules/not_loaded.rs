//! Hints on instruction files whose words do not reach an agent.

use foldhash::HashSet;

use super::finding::{Action, Finding};
use super::rule::{Input, Rule};
use crate::store::{Page, Store};
use crate::text::{count, paths};

const ACTIONS: [Action; 2] = [Action::Edit, Action::Keep];

pub(super) fn check(input: &Input, rule: &Rule) -> Vec<Finding> {
    let on_page = |page: &Page| {
        left_behind(input, page, rule)
            .or_else(|| only_a_name(input.store, page, rule))
            .or_else(|| hidden(input.store, page, rule))
    };
    input.pages.iter().filter(|page| page.loading.is_some()).filter_map(|page| on_page(page)).collect()
}

fn left_behind(input: &Input, page: &Page, rule: &Rule) -> Option<Finding> {
    let proof = &input.evidence.left_behind.get(&page.path)?.proof;
    let copy = proof.path.as_ref()?;
    let message = format!("was a copy of {copy}, which has changed since{}", proof.citation());
    Some(Finding { evidence: proof.clone(), ..rule.finding(page, 1, "copy", message, &ACTIONS) })
}

/// A link that was checked out or copied as plain text looks so too.
fn only_a_name(store: &Store, page: &Page, rule: &Rule) -> Option<Finding> {
    let name = page.text.trim();
    store.note(&paths::normalize(&paths::join(paths::folder(&page.path), name))?)?;
    let message = format!("holds only the name {name}, which loads nothing; write @{name}, or make it a link");
    Some(rule.finding(page, 1, "name", message, &ACTIONS))
}

/// Claude Code reads an `AGENTS.md` only where there is no `CLAUDE.md`.
fn hidden(store: &Store, page: &Page, rule: &Rule) -> Option<Finding> {
    let beside = |name: &str| store.note(&paths::join(paths::folder(&page.path), name));
    let own = beside("CLAUDE.md").or_else(|| beside(".claude/CLAUDE.md"))?;
    if paths::name(&page.path) != "AGENTS.md" || own.text.contains("AGENTS.md") || page.text.contains("CLAUDE.md") {
        return None;
    }
    let known = HashSet::from_iter(own.text.lines().map(str::trim));
    let is_new =
        |line: &&str| line.split_whitespace().count() >= 5 && !known.contains(line) && !line.contains("This file ");
    let unseen = page.body().lines().map(str::trim).filter(is_new).count();
    let message = format!(
        "Claude Code loads {} in its place, which lacks {}; add @AGENTS.md there",
        own.path,
        count(unseen, "line")
    );
    (unseen > 0).then(|| rule.finding(page, 1, "hidden", message, &ACTIONS))
}
