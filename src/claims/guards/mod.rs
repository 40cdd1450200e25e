//! A fact may be true of the code and still mislead no one. Each guard knows one such reason, and caps what follows.
//!
//! A guard sees only facts, never what another guard said. So each can be added, tested or deleted by itself.

mod case;
mod correction;
mod history;
mod instructions;
mod meaning;
mod sample;
mod section;
mod table;
#[cfg(test)]
mod tests;
mod words;

use foldhash::{HashMap, HashSet};

use super::checked::{Checked, Objection};
use super::claim::{About, Setting};
use super::fact::Verdict;
use crate::project::{Authorship, Project};
use crate::store::Page;
pub use case::World;
use case::{Case, Sheet};
use table::{GUARDS, Reach};

impl<'a> World<'a> {
    /// `all` are the claims of all pages.
    pub fn of<'c>(
        project: Option<&'a Project>,
        authorship: Option<&'a Authorship>,
        all: impl Iterator<Item = &'c Checked>,
    ) -> Self {
        let ask = |project: &Project| {
            project.quoted_in_source(all.filter_map(|checked| meaning::name_in_code(project, checked)).collect())
        };
        Self { project, authorship, still_quoted: project.map(ask).unwrap_or_default() }
    }
}

/// Gives each claim of a page the objections that the guards have to its fact.
pub fn apply(world: &World, page: &Page, claims: &mut [Checked]) {
    let objections = objections_to(world, page, claims);
    for (checked, objections) in claims.iter_mut().zip(objections) {
        checked.objections = objections;
        if !checked.objections.is_empty() {
            let guards = checked.guards().join(", ");
            log::debug!(
                "{}:{} {} ({}) is capped by {guards}",
                page.path,
                checked.line,
                checked.text,
                checked.fact.verdict.name()
            );
        }
    }
}

fn objections_to(world: &World, page: &Page, claims: &[Checked]) -> Vec<Vec<Objection>> {
    let sheet = Sheet::of(page);
    // The guards that speak to each claim, and to each thing, by their row in the table.
    let mut rows_by_claim = vec![Vec::new(); claims.len()];
    let mut rows_by_thing: HashMap<&str, HashSet<usize>> = HashMap::default();
    for (checked, rows) in claims.iter().zip(&mut rows_by_claim).filter(|(checked, _)| may_give_finding(checked)) {
        let case = Case::of(world, &sheet, page, claims, checked);
        for (row, guard) in GUARDS.iter().enumerate().filter(|(_, guard)| (guard.applies)(&case)) {
            rows.push(row);
            // What a fence shows says nothing of the prose around it.
            if guard.reach == Reach::Thing && checked.claim.setting != Setting::Fence {
                rows_by_thing.entry(thing_of(checked)).or_default().insert(row);
            }
        }
    }
    let objections = |(checked, mut rows): (&Checked, Vec<usize>)| {
        if may_give_finding(checked) {
            rows.extend(rows_by_thing.get(thing_of(checked)).into_iter().flatten());
        }
        rows.sort_unstable();
        rows.dedup();
        rows.into_iter().map(|row| GUARDS[row].objection()).collect()
    };
    claims.iter().zip(rows_by_claim).map(objections).collect()
}

/// A broken link, a lapsed receipt and an outdated mark are faults of the page itself, whatever it says.
fn may_give_finding(checked: &Checked) -> bool {
    let fact = &checked.fact;
    (fact.is_false() || fact.is_doubtful || fact.drift.is_some())
        && !checked.is_broken_link()
        && !matches!(checked.claim.about, About::Receipt | About::Mark)
}

/// What a claim is about, however the page spells it. What is said of a thing is a matter of its own.
fn thing_of(checked: &Checked) -> &str {
    match &checked.claim.about {
        _ if checked.fact.verdict == Verdict::Contradicted || checked.fact.drift.is_some() => &checked.text,
        About::Deadline(_) | About::Home(_) => &checked.text,
        About::Path(path) => checked.fact.path().unwrap_or(path),
        about => about.thing(),
    }
}
