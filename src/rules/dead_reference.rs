use super::finding::{Action, Category, Finding, Severity};
use super::lead;
use super::rule::{Check, Input, Rule};
use crate::claims::{Checked, Verdict};
use crate::store::Page;
use crate::text::count;

pub static RULE: Rule = Rule {
    name: "dead-reference",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "A path, symbol, flag, variable, task, package, feature, CI job, anchor, subcommand, tool or skill that \
        the project once had and a commit removed, also in the command of a hook or behind a link to a skill; with `--online`, a URL that answers 404 or 410. In a record, all that is gone is one hint.",
    why: "The agent looks for it, or builds on it.",
    example: "scripts/import.py was deleted (b77d0e2, 2026-09-10, \"Drop the CSV importer\")",
    checks: &[Check::All(check), Check::All(in_records), Check::All(|input| RULE.about_wiring(input, Verdict::Gone))],
};

fn check(input: &Input) -> Vec<Finding> {
    let dead = input.unmet_claims().filter(|(_, checked)| {
        checked.verdict() == Verdict::Gone && !checked.is_broken_link() && !checked.claim.is_deadline()
    });
    let findings = dead.map(|(note, checked)| match lead::is_about(note, input.evidence.of(note), checked) {
        true => RULE.about_claim(note, checked, &[Action::Archive, Action::Edit, Action::Keep]),
        false => RULE.about_claim(note, checked, &[Action::Edit, Action::Keep]),
    });
    findings.collect()
}

fn in_records(input: &Input) -> Vec<Finding> {
    let sum_up = |note: &Page| {
        let record = Some(input.evidence.of(note)).filter(|record| record.is_history)?;
        let is_dead = |checked: &&Checked| {
            checked.fact.is_false() && checked.fact.commit.is_some() && checked.verdict() == Verdict::Historical
        };
        let dead = Vec::from_iter(
            record.claims.iter().filter(is_dead).filter(|checked| !note.is_silenced_at(checked.claim.range.start)),
        );
        let first = dead.first()?;
        let of_files =
            || record.claims.iter().filter(|checked| checked.claim.path_or_entry().and(checked.fact.path()).is_some());
        let is_all_gone =
            of_files().next().is_some() && of_files().all(|checked| checked.fact.verdict == Verdict::Gone);
        let things = count(foldhash::HashSet::from_iter(dead.iter().map(|checked| &checked.text)).len(), "thing");
        let (message, actions) = match is_all_gone {
            true => (
                "is a record, and none of the files that it cites is left".to_string(),
                [Action::Archive, Action::Keep],
            ),
            false => (
                format!("is a record, and cites {things} that the project no longer has, such as {}", first.text),
                [Action::Keep, Action::Archive],
            ),
        };
        let finding = RULE.finding(note, first.line, &note.path, message, &actions);
        Some(Finding { severity: Severity::Hint, is_about_record: true, evidence: first.fact.proof.clone(), ..finding })
    };
    input.notes.iter().filter_map(|note| sum_up(note)).collect()
}
