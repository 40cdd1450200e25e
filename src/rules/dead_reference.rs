use super::finding::{Action, Category, Finding, Severity};
use super::lead;
use super::rule::{Check, Input, Rule};
use crate::claims::Verdict;

pub static RULE: Rule = Rule {
    name: "dead-reference",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "A path, symbol, flag, variable, script, subcommand, tool or skill that the project once had and a \
        commit removed; with `--online`, a URL that answers 404 or 410.",
    why: "The agent looks for it, or builds on it.",
    example: "scripts/import.py was deleted (b77d0e2, 2026-09-10, \"Drop the CSV importer\")",
    checks: &[Check::All(check)],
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
