use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Input, Rule};

pub static RULE: Rule = Rule {
    name: "changed",
    severity: Severity::Hint,
    category: Category::Stale,
    finds: "A sentence whose code has changed since it was written, in a way that bears on it: a definition, quoted \
        code, a line number, a file's length, or a judge's receipt. The worst come first.",
    why: "The names in it still exist, and what it says of them may be false.",
    example: "addSalesTax() has changed in src/tax.ts since this was written (4f2a91c, 2026-09-03, \"Tax by country\")",
    checks: &[Check::All(check)],
};

fn check(input: &Input) -> Vec<Finding> {
    let changed = input.claims().filter(|(_, checked)| checked.has_changed());
    let findings = changed.map(|(page, checked)| {
        let actions: &[Action] = match page.loading {
            Some(_) => &[Action::Edit, Action::Keep],
            None => &[Action::Edit, Action::Verify, Action::Keep],
        };
        // Above any `stale` hint, which says less.
        Finding {
            weight: (usize::MAX, checked.drift().map_or(0, |drift| drift as i64)),
            ..RULE.about_claim(page, checked, actions)
        }
    });
    findings.collect()
}
