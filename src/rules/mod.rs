//! Rules are pure: notes and evidence in, findings out. One file to a rule, and one line in [`RULES`].

mod conflict_copy;
mod finding;
#[cfg(test)]
mod manual;
mod reading;
mod reversal;
mod statement;
pub mod strict;

use rayon::prelude::*;

use crate::agents::Layout;
use crate::claims::{Checked, Records, Verdict, marks};
use crate::clock::Clock;
use crate::settings::Settings;
use crate::store::{Page, Store};
pub use finding::{Action, Finding, Fix, Severity};
pub use reading::Reading;
pub use statement::{Statement, further_sentences, part_ways};

table! {
    RULES: Rule = RULE of
    invalid,
    secret,
    dead_reference,
    moved_reference,
    contradicted,
    past_dated,
    duplicate,
    orphan_note,
    orphan_link,
    broken_link,
    over_budget,
    injection,
    changed,
    stale,
    redundant,
    unproven_reference,
    advice,
}

/// An instruction file is meant to give orders, and is never stamped.
static FOR_NOTES_ONLY: [&Rule; 4] = [&injection::RULE, &stale::RULE, &redundant::RULE, &past_dated::RULE];

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub category: Category,
    pub finds: &'static str,
    pub why: &'static str,
    pub example: &'static str,
    checks: &'static [Check],
}

enum Check {
    /// Needs nothing but the page.
    Page(fn(&Page, &Settings) -> Vec<Finding>),
    Facts(fn(&Facts) -> Vec<Finding>),
}

fn checks_for(store: &Store) -> impl Iterator<Item = &'static Check> {
    let applies = |rule: &&&Rule| {
        !store.place.holds_instructions() || !FOR_NOTES_ONLY.iter().any(|other| other.name == rule.name)
    };
    RULES.iter().filter(applies).flat_map(|rule| rule.checks)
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
    reading: &'a Reading<'a>,
}

impl<'a> Facts<'a> {
    fn claims(&self) -> impl Iterator<Item = (&'a Page, &'a Checked)> {
        self.pages.iter().flat_map(|page| self.evidence.of(page).claims.iter().map(|checked| (*page, checked)))
    }

    /// Each claim that does not hold, with its page.
    fn unmet_claims(&self) -> impl Iterator<Item = (&'a Page, &'a Checked)> {
        self.claims().filter(|(_, checked)| checked.verdict() != Verdict::Holds)
    }
}

/// The actions for a note that may be past saving: an archive comes first where the finding is about all of it.
fn archive_or_edit(is_about_all: bool) -> &'static [Action] {
    match is_about_all {
        true => &[Action::Archive, Action::Edit, Action::Keep],
        false => &[Action::Edit, Action::Archive, Action::Keep],
    }
}

impl Rule {
    fn finding(&self, note: &Page, line: usize, subject: &str, message: String, actions: &[Action]) -> Finding {
        Finding {
            id: crate::text::digest(&[self.name, &note.path, subject], 7),
            rule: self.name,
            severity: self.severity,
            note: note.path.clone(),
            line,
            subject: subject.to_string(),
            message,
            evidence: Default::default(),
            actions: actions.to_vec(),
            category: self.category,
            fix: None,
            span: None,
            other: None,
            cause: None,
            weight: (0, 0),
        }
    }

    /// "`claim` was deleted (commit)".
    fn about_claim(&self, note: &Page, checked: &Checked, actions: &[Action]) -> Finding {
        // A claim with a verb of its own would run into the outcome.
        let quote = if checked.text.contains(" is ") || checked.text.contains(" are ") { "\"" } else { "" };
        let message = format!("{quote}{}{quote} {}", checked.text, checked.outcome());
        let mut finding = self.finding(note, checked.line, &checked.text, message, actions);
        let is_false = checked.verdict().is_false() && !checked.is_broken_link();
        finding.fix =
            match (is_false || checked.has_changed()).then(|| (checked.claim.kind.repair)(note, checked)).flatten() {
                _ if checked.ruling.is_marked => Some(Fix::Correct(checked.text.clone())),
                Some(repair) => Some(Fix::Correct(repair.new)),
                None => (is_false && marks::may_follow(note, checked)).then_some(Fix::Mark),
            };
        // A correction is better than an edit, and a mark is a stopgap.
        match finding.fix {
            Some(Fix::Correct(_)) if !finding.asks_for(Action::Archive) => finding.actions.insert(0, Action::Fix),
            Some(_) => finding.actions.insert(1, Action::Fix),
            None => {}
        }
        Finding { evidence: (*checked.ruling.proof).clone(), span: Some(checked.claim.range.clone()), ..finding }
    }
}

/// Every finding, in the order in which they are shown.
pub fn apply(store: &Store, reading: Reading, evidence: &Records, clock: &Clock) -> Vec<Finding> {
    let facts = Facts { store, pages: &reading.pages, evidence, clock, reading: &reading };
    let checks = checks_for(store).filter_map(|check| if let Check::Facts(check) = check { Some(check) } else { None });
    let mut findings: Vec<Finding> = Vec::from_iter(checks).par_iter().flat_map_iter(|check| check(&facts)).collect();
    findings.extend(reading.findings);
    let mut findings = in_order(findings);
    let first: Vec<Finding> = findings.extract_if(.., |finding| orphan_note::is_missing_index(finding)).collect();
    findings.splice(..0, first);
    // An ignored note is private: it gets no decision, and is no ground for one on another note.
    let is_private = |note: &String| store.tracking.private.contains(note);
    findings.retain(|finding| is_private(&finding.note) || !finding.other.iter().any(is_private));
    for finding in &mut findings {
        let stays = store.place.agent.layout != Layout::Notes || store.is_index(&finding.note);
        finding.actions.retain(|action| !(stays && matches!(action, Action::Archive | Action::Quarantine)));
        if finding.asks_for(Action::Archive) && matches!(store.importer_of(&finding.note), Ok(Some(_))) {
            finding.actions.remove(0);
        }
        if store.place.agent.layout == Layout::LookOnly || is_private(&finding.note) {
            finding.actions.clear();
        }
    }
    findings
}

/// What the validator says of one note, which needs no evidence.
pub fn validate(note: &Page, settings: &Settings) -> Vec<Finding> {
    let all = [invalid::check, secret::check, injection::check, advice::on_form];
    let checks = if note.loading.is_some() { &all[..2] } else { &all[..] };
    if note.is_immutable() {
        Vec::new()
    } else {
        in_order(checks.iter().flat_map(|check| check(note, settings)).collect())
    }
}

/// The first error in a note, if it has one.
pub fn first_error(note: &Page, settings: &Settings) -> Option<Finding> {
    let mut errors = [invalid::check, secret::check].into_iter().flat_map(|check| check(note, settings));
    if note.is_immutable() { None } else { errors.next() }
}

/// A thing that a note says twice is one finding.
fn in_order(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.par_sort_by_cached_key(|finding| {
        let weight = (finding.weight != (0, 0), std::cmp::Reverse(finding.weight));
        (finding.severity, weight, finding.note.clone(), finding.line, RULES.iter().position(|rule| finding.is(rule)))
    });
    let mut seen = foldhash::HashSet::default();
    findings.retain(|finding| seen.insert((finding.rule, finding.note.clone(), finding.subject.clone())));
    findings
}
