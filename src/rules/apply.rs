//! Runs the rules, and puts their findings in order.

use foldhash::HashMap;
use rayon::prelude::*;

use super::finding::{Action, Finding, Severity};
use super::rule::{Check, Input};
use super::table::RULES;
use super::{advice, conflict_copy, injection, invalid, keeps, orphan_note, secret};
use crate::agents::Layout;
use crate::claims::Records;
use crate::clock::Clock;
use crate::settings::Settings;
use crate::settings::levels::Level;
use crate::store::{Page, Store};
use crate::text;

/// Every finding, in the order in which they are shown.
pub fn apply(store: &Store, pages: &[&Page], evidence: &Records, clock: &Clock) -> Vec<Finding> {
    let (mut findings, pages) = conflict_copy::sort_out(store, pages);
    // Instruction files repeat each other on purpose: each is for another agent.
    let says_something = |page: &&Page| {
        page.loading.is_none() && !store.is_listing(page) && !page.body().trim().is_empty() && page.undecoded.is_empty()
    };
    let notes = Vec::from_iter(pages.iter().copied().filter(says_something));
    let input = Input { store, pages: &pages, notes: &notes, evidence, clock };
    let levels = &store.place.settings.selection.rules;
    let is_on = |name: &str| !store.place.policy.rules_off.contains(&name) && levels.of(name) != Some(Level::Off);
    let rules = RULES.par_iter().filter(|rule| is_on(rule.name));
    findings.par_extend(rules.flat_map(|rule| rule.checks).flat_map(|check| match check {
        Check::Page(check) => pages.par_iter().flat_map_iter(|page| check(page, &store.place.settings)).collect(),
        Check::All(check) => check(&input),
    }));

    findings.extend(store.silenced_pages().flat_map(|page| validate(page, &store.place.settings)));

    let by_path =
        HashMap::from_iter(pages.iter().copied().chain(store.silenced_pages()).map(|page| (&*page.path, page)));
    let page_of = |path: &str| by_path.get(path).copied().or_else(|| store.page(path));
    findings
        .retain_mut(|finding| is_on(finding.rule) && page_of(&finding.note).is_none_or(|page| is_heard(page, finding)));
    findings.iter_mut().for_each(|finding| set_level(finding, levels.of(finding.rule)));
    let mut findings = in_order(findings, page_of);
    findings.sort_by_key(|finding| !orphan_note::is_missing_index(finding));
    // An ignored note is private: it is no ground for a decision on another note.
    let is_private = |note: &String| store.tracking.private.contains(note);
    findings.retain(|finding| is_private(&finding.note) || !finding.other.iter().any(is_private));
    for finding in &mut findings {
        keep_possible_actions(store, finding);
    }
    findings
}

/// False where a comment or `exclude` silences the finding. They cannot silence all, and the message then says so.
fn is_heard(page: &Page, finding: &mut Finding) -> bool {
    if page.silenced().is_empty() {
        return true;
    }
    let offset = finding
        .span
        .as_ref()
        .map_or_else(|| text::start_of_line(&page.text, finding.line.max(1) - 1), |span| span.start);
    let is_about_whole_page = finding.span.is_none() && finding.subject == finding.note;
    if !page.is_all_silenced() && (is_about_whole_page || !page.is_silenced_at(offset)) {
        return true;
    }
    if finding.is_guarded() {
        finding.message += " (neither a comment nor `exclude` hides this)";
    }
    finding.is_guarded()
}

/// The table `[rules]` says how loud a finding is. It never makes `fix` do more, and a hint is not repaired.
fn set_level(finding: &mut Finding, level: Option<Level>) {
    let severity = match level {
        Some(Level::Hint) => Severity::Hint,
        Some(Level::Warning) => Severity::Warning,
        Some(Level::Off) | None => return,
    };
    if std::mem::replace(&mut finding.severity, severity) != severity {
        finding.actions.retain(|action| !matches!(action, Action::Archive | Action::Fix));
    }
}

fn keep_possible_actions(store: &Store, finding: &mut Finding) {
    let layout = store.place.agent.layout;
    if layout != Layout::Notes || store.is_index(&finding.note) {
        finding.actions.retain(|action| !matches!(action, Action::Archive | Action::Quarantine));
    }
    let has_silenced_part = || store.page(&finding.note).is_some_and(|page| !page.silenced().is_empty());
    let is_imported = || matches!(store.importer_of(&finding.note), Ok(Some(_)));
    if finding.asks_for(Action::Archive) && (has_silenced_part() || is_imported()) {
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
        in_order(checks.iter().flat_map(|check| check(note, settings)).collect(), |_| Some(note))
    }
}

/// The errors in a note, but for those that are kept. `keeps` says whether the store has a keep of some name.
pub fn errors(note: &Page, settings: &Settings, keeps: impl Fn(&str) -> bool) -> Vec<Finding> {
    if note.is_immutable() {
        return Vec::new();
    }
    let errors = [invalid::check, secret::check].into_iter().flat_map(|check| check(note, settings));
    let mut errors = in_order(errors.collect(), |_| Some(note));
    errors.retain(|error| !error.is_kept(Some(note), settings, &keeps));
    errors.sort_by_key(|error| error.is(&secret::RULE));
    errors
}

/// A thing that a note says twice is one finding, which is about both statements.
fn in_order<'a>(mut findings: Vec<Finding>, page_of: impl Fn(&str) -> Option<&'a Page>) -> Vec<Finding> {
    findings.par_sort_by_cached_key(|finding| {
        let weight = (finding.weight != (0, 0), std::cmp::Reverse(finding.weight));
        (finding.severity, weight, finding.note.clone(), finding.line, RULES.iter().position(|rule| finding.is(rule)))
    });
    let mut distinct: Vec<Finding> = Vec::new();
    let mut places = HashMap::default();
    for finding in findings {
        let basis = match page_of(&finding.note) {
            Some(page) if finding.basis.is_empty() => keeps::basis_of(page, &finding),
            _ => finding.basis.clone(),
        };
        let key = (finding.rule, finding.note.clone(), finding.subject.clone());
        let place = *places.entry(key).or_insert(distinct.len());
        match distinct.get_mut(place) {
            Some(first) => first.basis += &basis,
            None => distinct.push(Finding { basis, ..finding }),
        }
    }
    distinct
}
