use super::finding::{Action, Category, Finding, Severity};
use super::orphan_link;
use super::rule::{Check, Input, Rule};

pub static RULE: Rule = Rule {
    name: "broken-link",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "A Markdown link from a note to a note that is not there.",
    why: "The agent is sent for details that it cannot get.",
    example: "project_session_length.md is not in the store",
    checks: &[Check::All(check)],
};

fn check(input: &Input) -> Vec<Finding> {
    let broken = input
        .unmet_claims()
        .filter(|(note, checked)| checked.is_broken_link() && !orphan_link::applies(input.store, note, checked));
    broken.map(|(note, checked)| RULE.about_claim(note, checked, &[Action::Edit, Action::Keep])).collect()
}
