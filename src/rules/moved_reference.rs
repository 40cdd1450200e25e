use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Input, Rule};
use crate::claims::Verdict;

pub static RULE: Rule = Rule {
    name: "moved-reference",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "A file or folder that history shows was renamed, or split into a folder of its name, and that is still \
        there; a symbol that has a new name or another file.",
    why: "The agent looks in the old place, and may create the file there again.",
    example: "src/auth.rs is now src/auth/session.rs (4f2a91c, 2026-09-03, \"Split the auth module\")",
    checks: &[Check::All(check), Check::All(|input| RULE.about_wiring(input, Verdict::Moved))],
};

fn check(input: &Input) -> Vec<Finding> {
    let moved = input.unmet_claims().filter(|(_, checked)| checked.verdict() == Verdict::Moved);
    moved.map(|(page, checked)| RULE.about_claim(page, checked, &[Action::Edit, Action::Keep])).collect()
}
