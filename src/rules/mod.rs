//! Rules are pure: notes and evidence in, findings out. One file to a rule, and one line in [`RULES`].

pub mod advice;
pub mod broken_link;
pub mod contradicted;
pub mod dead_reference;
pub mod duplicate;
mod finding;
pub mod injection;
pub mod invalid;
#[cfg(test)]
mod manual;
pub mod moved_reference;
pub mod orphan_link;
pub mod orphan_note;
pub mod over_budget;
pub mod past_dated;
pub mod redundant;
pub mod secret;
pub mod stale;
mod statement;
pub mod strict;
pub mod unproven_reference;

use rayon::prelude::*;

use crate::agents::Care;
use crate::claims::{Checked, Evidence, Records, Verdict};
use crate::clock::Clock;
use crate::settings::Settings;
use crate::store::{Page, Store};
pub use duplicate::Likeness;
pub use finding::{Action, Finding, Fix, Severity};
pub use statement::{Statement, further_sentences, part_ways};

pub static RULES: [&Rule; 16] = [
    &invalid::RULE,
    &secret::RULE,
    &dead_reference::RULE,
    &moved_reference::RULE,
    &contradicted::RULE,
    &past_dated::RULE,
    &duplicate::RULE,
    &orphan_note::RULE,
    &orphan_link::RULE,
    &broken_link::RULE,
    &over_budget::RULE,
    &injection::RULE,
    &stale::RULE,
    &redundant::RULE,
    &unproven_reference::RULE,
    &advice::RULE,
];

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub category: Category,
    pub finds: &'static str,
    pub why: &'static str,
    pub example: &'static str,
    check: fn(&Facts) -> Vec<Finding>,
}

/// The sections of a report, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Flagged,
    Stale,
    Duplicate,
    BrokenRef,
    All,
}

impl Category {
    pub const SECTIONS: [Self; 4] = [Self::Flagged, Self::Stale, Self::Duplicate, Self::BrokenRef];

    pub fn name(self) -> &'static str {
        ["flagged", "stale", "duplicate", "broken-ref", "all"][self as usize]
    }

    pub fn holds(self, finding: &Finding) -> bool {
        self == Self::All || self == finding.category
    }
}

/// What a rule may look at.
pub struct Facts<'a> {
    pub store: &'a Store,
    /// The notes and indexes to check.
    pub pages: &'a [&'a Page],
    pub evidence: &'a Records,
    pub clock: &'a Clock,
    /// Each claim that does not hold, with its page.
    unmet: Vec<(&'a Page, &'a Checked)>,
    likeness: &'a Likeness<'a>,
}

impl<'a> Facts<'a> {
    fn new(
        store: &'a Store,
        pages: &'a [&'a Page],
        evidence: &'a Records,
        likeness: &'a Likeness<'a>,
        clock: &'a Clock,
    ) -> Self {
        let unmet = pages.par_iter().flat_map_iter(|page| {
            let claims = evidence.of(page).claims.iter();
            claims.filter(|checked| checked.verdict() != Verdict::Holds).map(|checked| (*page, checked))
        });
        Self { store, pages, evidence, clock, unmet: unmet.collect(), likeness }
    }

    fn unmet_claims(&self) -> impl Iterator<Item = (&'a Page, &'a Checked)> {
        self.unmet.iter().copied()
    }

    fn on_each_page(&self, check: fn(&Page, &Settings) -> Vec<Finding>) -> Vec<Finding> {
        let settings = &self.store.place.settings;
        self.pages.par_iter().flat_map_iter(|page| check(page, settings)).collect()
    }
}

impl Rule {
    fn finding(&self, note: &Page, line: usize, subject: &str, message: String, actions: &[Action]) -> Finding {
        Finding::new(self, &note.path, line, subject, message, actions)
    }

    /// "`claim` was deleted (commit)".
    fn about_claim(&self, note: &Page, checked: &Checked, actions: &[Action]) -> Finding {
        let message = format!("{} {}", checked.text, checked.outcome());
        let finding = self.finding(note, checked.line, &checked.text, message, actions);
        Finding { evidence: (*checked.ruling.proof).clone(), span: Some(checked.claim.range.clone()), ..finding }
    }
}

/// Every finding, in the order in which they are shown.
pub fn apply(store: &Store, pages: &[&Page], evidence: &Evidence, likeness: &Likeness, clock: &Clock) -> Vec<Finding> {
    let facts = Facts::new(store, pages, &evidence.records, likeness, clock);
    let mut by_rule: Vec<Vec<Finding>> = RULES.par_iter().with_max_len(1).map(|rule| (rule.check)(&facts)).collect();
    // The others join the longest list, which then need not be copied.
    by_rule.sort_by_key(Vec::len);
    let mut findings = by_rule.pop().unwrap_or_default();
    findings.extend(by_rule.into_iter().flatten());
    let mut findings = in_order(findings);
    let first: Vec<Finding> = findings.extract_if(.., |finding| orphan_note::is_missing_index(finding)).collect();
    findings.splice(..0, first);
    // An ignored note is private: it gets no decision, and is no ground for one on another note.
    let is_private = |note: &String| store.tracking.private.contains(note);
    findings.retain(|finding| is_private(&finding.note) || !finding.other.iter().any(is_private));
    for finding in &mut findings {
        let stays = store.place.agent.care != Care::Notes || store.is_index(&finding.note);
        finding.actions.retain(|action| {
            store.place.agent.care != Care::LookOnly
                && !is_private(&finding.note)
                && !(stays && matches!(action, Action::Archive | Action::Quarantine))
        });
    }
    findings
}

/// What the validator says of one note, which needs no evidence.
pub fn validate(note: &Page, settings: &Settings) -> Vec<Finding> {
    if note.is_immutable() {
        return Vec::new();
    }
    in_order(
        [invalid::check, secret::check, injection::check, advice::on_form]
            .iter()
            .flat_map(|check| check(note, settings))
            .collect(),
    )
}

/// The first error in a note, if it has one.
pub fn first_error(note: &Page, settings: &Settings) -> Option<Finding> {
    let errors = [invalid::check, secret::check].into_iter().filter(|_| !note.is_immutable());
    errors.flat_map(|check| check(note, settings)).next()
}

/// A thing that a note says twice is one finding.
fn in_order(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.par_sort_by_cached_key(|finding| {
        let weight = (finding.weight != (0, 0), std::cmp::Reverse(finding.weight));
        (finding.severity, weight, finding.note.clone(), finding.line, RULES.iter().position(|rule| finding.is(rule)))
    });
    let mut seen = foldhash::HashSet::default();
    let are_new: Vec<bool> =
        findings.iter().map(|finding| seen.insert((finding.rule, &finding.note, &finding.subject))).collect();
    let mut are_new = are_new.into_iter();
    findings.retain(|_| are_new.next() == Some(true));
    findings
}
