use foldhash::HashSet;
use rayon::prelude::*;

use super::finding::{Action, Category, Finding, Fix, Severity};
use super::rule::{Check, Input, Rule};
use crate::claims::Wording;
use crate::store::{INDEX, Page, Store, Target, is_index};
use crate::text::{count, paths};

pub static RULE: Rule = Rule {
    name: "orphan-note",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "A note that neither the index nor any note that it leads to mentions, and that no skill \
        or instruction file names, unless it is a record. A missing index is one finding, given first.",
    why: "The agent does not know that the note exists.",
    example: "is not in MEMORY.md, so the agent never learns of it",
    checks: &[Check::All(check)],
};

const ACTIONS: [Action; 3] = [Action::Fix, Action::Archive, Action::Keep];

pub fn is_missing_index(finding: &Finding) -> bool {
    finding.is(&RULE) && is_index(&finding.note)
}

fn check(input: &Input) -> Vec<Finding> {
    let store = input.store;
    if !store.place.agent.has_index {
        return Vec::new();
    }
    let reached = reached(store);
    // A link that does not decode may mean any name that is not ASCII.
    let has_garbled_link = store.pages().flat_map(|page| &page.links).any(|link| link.target.contains('\u{fffd}'));
    let is_orphan = |page: &&Page| {
        let is_excused = store.tracking.private.contains(&page.path)
            || input.evidence.of(page).is_history
            || input.evidence.opened_by_name.contains(&page.path)
            || (has_garbled_link && !page.path.is_ascii());
        !reached.contains(page.path.as_str()) && page.fault.is_none() && store.page(&page.path).is_some() && !is_excused
    };
    let orphans: Vec<&Page> = input.pages.iter().copied().filter(is_orphan).collect();
    let finding = |page: &Page, notes: &[&Page], message: String| Finding {
        fix: Some(Fix::List(notes.iter().map(|note| note.path.clone()).collect())),
        ..RULE.finding(page, 1, &page.path, message, &ACTIONS)
    };
    let mut findings = Vec::new();
    for scope in &store.scopes {
        let is_here = |note: &&Page| store.scope_of(&note.path) == scope && !is_index(&note.path);
        let (here, path): (Vec<&Page>, _) =
            (orphans.iter().copied().filter(is_here).collect(), paths::join(scope, INDEX));
        match store.index_in(scope) {
            // An index that calls itself retired is not meant to list anything.
            Some(index) if index.fault.is_some() || (!here.is_empty() && Wording::of(index).has_banner()) => {}
            Some(index) => {
                let message = format!("is not in {}, so the agent never learns of it", index.path);
                findings.extend(here.iter().map(|note| finding(note, &[note], message.clone())));
            }
            None if here.is_empty() || store.tracking.may_have(&path) => {}
            None => {
                let message = format!("there is no index, so the agent never learns of {}", count(here.len(), "note"));
                findings.push(finding(&Page::from_bytes(&path, b""), &here, message));
            }
        }
    }
    findings
}

/// Every page that the agent can find from an index: by a link, or by its name in the text.
pub fn reached(store: &Store) -> HashSet<&str> {
    let mut waiting: Vec<&Page> = store.scopes.iter().filter_map(|scope| store.index_in(scope)).collect();
    waiting.extend(store.notes.iter().filter(|note| is_overflow(note)));
    let mut reached: HashSet<&str> = waiting.iter().map(|index| index.path.as_str()).collect();
    while !waiting.is_empty() && reached.len() < store.notes.len() + store.indexes.len() {
        let mentioned: Vec<&str> = waiting.par_iter().flat_map_iter(|page| mentioned_in(store, page)).collect();
        let pages = mentioned.into_iter().filter_map(|file| store.page(file));
        waiting = pages.filter(|page| reached.insert(&page.path)).collect();
    }
    reached
}

/// Lines that someone took out of the index by hand, as in `MEMORY-archive.md`.
fn is_overflow(note: &Page) -> bool {
    let rest = note.stem().strip_prefix("MEMORY").and_then(|rest| rest.strip_prefix(['-', '_', '.']));
    rest.is_some_and(|rest| !rest.contains("conflict")) && note.front.get("type").is_none()
}

fn mentioned_in<'a>(store: &'a Store, page: &'a Page) -> impl Iterator<Item = &'a str> {
    let linked = page.links.iter().flat_map(|link| match store.follow(&page.path, link) {
        Target::File(file) => vec![file],
        Target::Folder(folder) if !folder.is_empty() => store.files_under(&folder).collect(),
        _ => Vec::new(),
    });
    linked.chain(store.named_in(page)).chain(alluded_to(store, page))
}

/// Notes that a page names in backticks by their stem, by a pattern (`phase-*`) or by a range (`p6-*`…`p16-*`),
/// and that an index names by their folder.
fn alluded_to<'a>(store: &'a Store, page: &'a Page) -> Vec<&'a str> {
    let (parts, folder): (Vec<&str>, _) = (page.text.split('`').collect(), paths::folder(&page.path));
    let beside = || store.files_under(folder).filter(|file| paths::folder(file) == folder);
    let mut found = Vec::new();
    for (number, name) in parts.iter().enumerate().skip(1).step_by(2) {
        if let Some(inner) = name.strip_suffix('/').filter(|inner| !inner.is_empty() && is_index(&page.path)) {
            found.extend(store.files_under(&paths::join(folder, inner)));
        }
        if name.contains([' ', '/']) || name.ends_with("()") {
            continue;
        }
        found.extend(store.file(&paths::join(folder, &format!("{name}.md"))));
        if let Some((start, end)) = name.split_once('*').filter(|(start, _)| start.len() >= 2) {
            found.extend(
                beside().filter(|file| paths::name(file).starts_with(start) && paths::name(file).contains(end)),
            );
        }
        if let [_, between, end, ..] = parts[number..]
            && ["…", "...", "..", "–", "to", "through"].contains(&between.trim())
            && let Some(((series, first), (_, last))) = numbered(name).zip(numbered(end))
        {
            let is_in_range = |(own, place): (&str, u32)| own == series && (first..=last).contains(&place);
            found.extend(beside().filter(|file| numbered(paths::name(file)).is_some_and(is_in_range)));
        }
    }
    found
}

/// "p16-gates" is number 16 of the series "p".
fn numbered(name: &str) -> Option<(&str, u32)> {
    let (series, rest) = name.split_at(name.find(|character: char| character.is_ascii_digit())?);
    Some((series, rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()?))
}
