//! Runs the rules, and puts their findings in order.

use rayon::prelude::*;

use super::finding::{Action, Finding};
use super::rule::{Check, Input};
use super::table::RULES;
use super::{advice, conflict_copy, injection, invalid, orphan_note, secret};
use crate::agents::Layout;
use crate::claims::Records;
use crate::clock::Clock;
use crate::settings::Settings;
use crate::store::{Page, Store};

/// Every finding, in the order in which they are shown.
pub fn apply(store: &Store, pages: &[&Page], evidence: &Records, clock: &Clock) -> Vec<Finding> {
    let (mut findings, pages) = conflict_copy::sort_out(store, pages);
    // Instruction files repeat each other on purpose: each is for another agent.
    let says_something = |page: &&Page| {
        page.loading.is_none() && !store.is_listing(page) && !page.body().trim().is_empty() && page.undecoded.is_empty()
    };
    let notes = Vec::from_iter(pages.iter().copied().filter(says_something));
    let input = Input { store, pages: &pages, notes: &notes, evidence, clock };
    let rules = RULES.par_iter().filter(|rule| !store.place.policy.rules_off.contains(&rule.name));
    findings.par_extend(rules.flat_map(|rule| rule.checks).flat_map(|check| match check {
        Check::Page(check) => pages.par_iter().flat_map_iter(|page| check(page, &store.place.settings)).collect(),
        Check::All(check) => check(&input),
    }));

    let mut findings = in_order(findings);
    findings.sort_by_key(|finding| !orphan_note::is_missing_index(finding));
    // An ignored note is private: it is no ground for a decision on another note.
    let is_private = |note: &String| store.tracking.private.contains(note);
    findings.retain(|finding| is_private(&finding.note) || !finding.other.iter().any(is_private));
    for finding in &mut findings {
        keep_possible_actions(store, finding);
    }
    findings
}

fn keep_possible_actions(store: &Store, finding: &mut Finding) {
    let layout = store.place.agent.layout;
    if layout != Layout::Notes || store.is_index(&finding.note) {
        finding.actions.retain(|action| !matches!(action, Action::Archive | Action::Quarantine));
    }
    if finding.asks_for(Action::Archive) && matches!(store.importer_of(&finding.note), Ok(Some(_))) {
        finding.actions.remove(0);
    }
    if layout == Layout::LookOnly || store.tracking.private.contains(&finding.note) {
        finding.actions.clear();
    }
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
