use super::{Action, Category, Check, Facts, Finding, Rule, Severity, statement};
use crate::claims::Verdict;
use crate::claims::kinds::deadline;

pub static RULE: Rule = Rule {
    name: "dead-reference",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "A path, symbol, flag, variable, script, subcommand, tool or skill that the project once had and a \
        commit removed; with `--online`, a URL that answers 404 or 410.",
    why: "The agent looks for it, or builds on it.",
    example: "scripts/import.py was deleted (b77d0e2, 2026-09-10, \"Drop the CSV importer\")",
    checks: &[Check::Facts(check)],
};

fn check(facts: &Facts) -> Vec<Finding> {
    let dead = facts.unmet_claims().filter(|(_, checked)| {
        checked.verdict() == Verdict::Gone && !checked.is_broken_link() && !checked.claim.is(&deadline::KIND)
    });
    let findings = dead.map(|(note, checked)| match statement::is_about(note, facts.evidence.of(note), checked) {
        true => RULE.about_claim(note, checked, &[Action::Archive, Action::Edit, Action::Keep]),
        false => RULE.about_claim(note, checked, &[Action::Edit, Action::Keep]),
    });
    findings.collect()
}
