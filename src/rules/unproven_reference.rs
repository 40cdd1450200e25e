use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Input, Rule};

pub static RULE: Rule = Rule {
    name: "unproven-reference",
    severity: Severity::Hint,
    category: Category::BrokenRef,
    finds: "A reference that looks like this project's and is not found, with no commit to prove it gone; also a \
        dead one in a code block.",
    why: "It may be a typing error, or it may be planned, ignored or on another branch.",
    example: "src/billing/coupon.ts is not in the project, and never was on this branch",
    checks: &[Check::All(check)],
};

fn check(input: &Input) -> Vec<Finding> {
    let doubtful = input.unmet_claims().filter(|(_, checked)| checked.is_doubtful());
    doubtful.map(|(note, checked)| RULE.about_claim(note, checked, &[Action::Edit, Action::Keep])).collect()
}
