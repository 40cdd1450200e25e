use std::collections::BTreeMap;

use super::{Action, Category, Facts, Finding, Fix, Rule, Severity};
use crate::claims::Verdict;

pub static RULE: Rule = Rule {
    name: "moved-reference",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "A file or folder that history shows was renamed, or split into a folder of its name, and that is still \
        there.",
    why: "The agent looks in the old place, and may create the file there again.",
    example: "src/auth.rs is now src/auth/session.rs (4f2a91c, 2026-09-03, \"Split the auth module\")",
    check,
};

/// One finding carries the edits for each place where a page has the same words.
fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings: BTreeMap<(&str, &str), Finding> = BTreeMap::new();
    for (page, checked) in facts.unmet_claims().filter(|(_, checked)| checked.verdict() == Verdict::Moved) {
        let repair = (checked.claim.kind.repair)(page, checked);
        match findings.get_mut(&(&*page.path, &*checked.text)) {
            Some(Finding { fix: Some(Fix::Correct(first)), .. }) => {
                first.edits.extend(repair.into_iter().flat_map(|more| more.edits))
            }
            Some(_) => {}
            None => {
                let actions = [if repair.is_some() { Action::Fix } else { Action::Edit }, Action::Keep];
                let finding = Finding { fix: repair.map(Fix::Correct), ..RULE.about_claim(page, checked, &actions) };
                findings.insert((&page.path, &checked.text), finding);
            }
        }
    }
    let mut findings: Vec<Finding> = findings.into_values().collect();
    findings.sort_by_key(|finding| finding.span.as_ref().map(|span| span.start));
    findings
}
