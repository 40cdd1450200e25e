//! What a rule is, what it may look at, and how it words a finding.

use super::finding::{Action, Category, Finding, Fix, Severity};
use crate::claims::{self, Checked, Records, Verdict, marks};
use crate::clock::Clock;
use crate::settings::Settings;
use crate::store::{Page, Store};

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub category: Category,
    pub finds: &'static str,
    pub why: &'static str,
    pub example: &'static str,
    pub(super) checks: &'static [Check],
}

pub(super) enum Check {
    /// Needs nothing but the page.
    Page(fn(&Page, &Settings) -> Vec<Finding>),
    All(fn(&Input) -> Vec<Finding>),
}

/// What a rule may look at.
pub(super) struct Input<'a> {
    pub store: &'a Store,
    /// The notes and indexes to check.
    pub pages: &'a [&'a Page],
    /// Those that say something of their own, and so can repeat or contradict another.
    pub notes: &'a [&'a Page],
    pub evidence: &'a Records,
    pub clock: &'a Clock,
}

impl<'a> Input<'a> {
    pub fn claims(&self) -> impl Iterator<Item = (&'a Page, &'a Checked)> {
        self.pages.iter().flat_map(|page| self.evidence.of(page).claims.iter().map(|checked| (*page, checked)))
    }

    /// Each claim that does not hold, with its page.
    pub fn unmet_claims(&self) -> impl Iterator<Item = (&'a Page, &'a Checked)> {
        self.claims().filter(|(_, checked)| checked.verdict() != Verdict::Holds)
    }
}

/// The actions for a note that may be past saving: an archive comes first where the finding is about all of it.
pub(super) fn archive_or_edit(is_about_all: bool) -> &'static [Action] {
    match is_about_all {
        true => &[Action::Archive, Action::Edit, Action::Keep],
        false => &[Action::Edit, Action::Archive, Action::Keep],
    }
}

impl Rule {
    pub(super) fn finding(
        &self,
        note: &Page,
        line: usize,
        subject: &str,
        message: String,
        actions: &[Action],
    ) -> Finding {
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
            is_about_record: false,
            cause: None,
            basis: String::new(),
            weight: (0, 0),
        }
    }

    /// For each hook, server or link whose path has this verdict. Its file is no page, and gets no repair.
    pub(super) fn about_wiring(&self, input: &Input, verdict: Verdict) -> Vec<Finding> {
        let broken = input.evidence.broken_wiring.iter().filter(|broken| broken.fact.verdict == verdict);
        let findings = broken.map(|broken| {
            let (path, proof) = (&broken.path, &broken.fact.proof);
            let fate = proof.moved_to.as_ref().map_or("was deleted".to_string(), |new| format!("is now {new}"));
            let message = format!("{path} {fate}{}, so {}", proof.citation(), broken.effect);
            let finding =
                self.finding(&Page::from_bytes(&broken.file, &[]), broken.line, path, message, &[Action::Keep]);
            Finding { evidence: proof.clone(), ..finding }
        });
        findings.collect()
    }

    /// "`claim` was deleted (commit)".
    pub(super) fn about_claim(&self, note: &Page, checked: &Checked, actions: &[Action]) -> Finding {
        // A claim with a verb of its own would run into the outcome.
        let quote = if checked.text.contains(" is ") || checked.text.contains(" are ") { "\"" } else { "" };
        let message = format!("{quote}{}{quote} {}", checked.text, checked.outcome());
        let mut finding = self.finding(note, checked.line, &checked.text, message, actions);
        finding.fix = fix_for(note, checked);
        // A correction is better than an edit, and a mark is a stopgap.
        match finding.fix {
            Some(Fix::Correct(_)) if !finding.asks_for(Action::Archive) => finding.actions.insert(0, Action::Fix),
            Some(_) => finding.actions.insert(1, Action::Fix),
            None => {}
        }
        Finding { evidence: checked.proof(), span: Some(checked.claim.range.clone()), ..finding }
    }
}

fn fix_for(note: &Page, checked: &Checked) -> Option<Fix> {
    if checked.is_outdated_mark() {
        return Some(Fix::Correct(checked.text.clone()));
    }
    if !checked.needs_repair() {
        return None;
    }
    match claims::correction(note, checked) {
        Some(correction) => Some(Fix::Correct(correction.new)),
        None => (checked.verdict().is_false() && marks::may_have_stopgap(note, checked)).then_some(Fix::Mark),
    }
}

impl Finding {
    pub(crate) fn is(&self, rule: &Rule) -> bool {
        self.rule == rule.name
    }
}
