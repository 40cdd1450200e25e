use super::{Action, Category, Check, Facts, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unproven-reference",
    severity: Severity::Hint,
    category: Category::BrokenRef,
    finds: "A reference that looks like this project's and is not found, with no commit to prove it gone; also a \
        dead one in a code block.",
    why: "It may be a typing error, or it may be planned, ignored or on another branch.",
    example: "src/billing/coupon.ts is not in the project, and never was on this branch",
    checks: &[Check::Facts(check)],
};

fn check(facts: &Facts) -> Vec<Finding> {
    let doubtful = facts.unmet_claims().filter(|(_, checked)| checked.ruling.is_doubtful);
    doubtful.map(|(note, checked)| RULE.about_claim(note, checked, &[Action::Edit, Action::Keep])).collect()
}
