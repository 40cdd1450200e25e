use super::{Action, Category, Facts, Finding, Rule, Severity};
use crate::claims::Proof;
use crate::store::Budget;
use crate::text::count;

pub static RULE: Rule = Rule {
    name: "over-budget",
    severity: Severity::Warning,
    category: Category::Flagged,
    finds: "An index over 200 lines or 25,000 UTF-16 units, not counting its frontmatter and HTML comments.",
    why: "The agent silently drops the rest, which holds the newest entries.",
    example: "the agent never sees lines 201-214 (14 notes)",
    check,
};

fn check(facts: &Facts) -> Vec<Finding> {
    let loaded = facts.store.scopes.iter().filter_map(|scope| facts.store.index_in(scope));
    let findings = loaded.filter_map(|index| {
        let budget = Budget::of(index);
        let cut = budget.cut?;
        let (first, last) = (index.line_at(cut), index.text.trim_end().lines().count());
        let unseen = index.links.iter().filter(|link| link.range.start >= cut).count();
        let lines = if first == last { format!("line {first}") } else { format!("lines {first}-{last}") };
        let message = format!("the agent never sees {lines} ({})", count(unseen, "note"));
        let evidence = Proof::saying(format!("{} lines and {} UTF-16 units", budget.lines, budget.units));
        Some(Finding { evidence, ..RULE.finding(index, first, &index.path, message, &[Action::Compact]) })
    });
    findings.collect()
}
