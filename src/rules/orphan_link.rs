use super::{Action, Category, Facts, Finding, Fix, Rule, Severity};
use crate::claims::Kind;
use crate::evidence::{Checked, Proof, Verdict};
use crate::store::note::Note;
use crate::store::{Store, Target, index};
use crate::text::{self, links, paths};

pub static RULE: Rule = Rule {
    name: "orphan-link",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "An entry of an index or a sub-index whose note is not there.",
    why: "The agent trusts a line that nothing backs, and it uses up the index's budget.",
    example: "project_plan.md is listed, but is not in the store",
    check,
};

pub fn applies(store: &Store, page: &Note, checked: &Checked) -> bool {
    let is_entry = || {
        let line = &page.text[text::line_around(&page.text, checked.claim.range.start)];
        links::local(line).first().is_some_and(|link| link.target == checked.claim.key && index::is_entry(line, link))
    };
    let dangles = matches!(checked.claim.kind, Kind::Link(number) if page.links[number].is_wiki)
        && checked.verdict() == Verdict::Unverifiable;
    (checked.is_broken_link() || (dangles && is_entry())) && store.is_listing(page)
}

fn check(facts: &Facts) -> Vec<Finding> {
    let orphans = facts.unmet_claims().filter(|(page, checked)| applies(facts.store, page, checked));
    let findings = orphans.map(|(index, checked)| {
        let target = checked.claim.key.clone();
        let finding =
            |message: String| RULE.finding(index, checked.line, &target, message, &[Action::Fix, Action::Keep]);
        match renamed(facts, index, checked) {
            Some(note) => Finding {
                evidence: Proof { moved_to: Some(note.clone()), ..Proof::default() },
                fix: Some(Fix::Repoint { target: target.clone(), note: note.clone() }),
                ..finding(format!("{target} is now {note}"))
            },
            None => Finding {
                fix: Some(Fix::Unlist { target: target.clone() }),
                ..finding(format!("{target} is listed, but is not in the store"))
            },
        }
    });
    findings.collect()
}

/// The unlisted note that history, its file name or its title shows the entry to mean.
fn renamed(facts: &Facts, index: &Note, checked: &Checked) -> Option<String> {
    let Kind::Link(number) = checked.claim.kind else { return None };
    let (store, link) = (facts.store, &index.links[number]);
    let Target::Missing(old) = store.follow(&index.path, link) else { return None };
    let loosely = |name: &str| paths::fold(name).replace(['_', ' '], "-");
    let (stem, label) = (loosely(paths::stem(&old)), loosely(&index.text[link.label.clone()]));
    let is_meant = |note: &&Note| {
        let name = note.front.get("name").map(loosely);
        facts.evidence.renamed_notes.get(&old) == Some(&note.path)
            || loosely(note.stem()) == stem
            || name.is_some_and(|name| name == stem || name == label)
    };
    let mut candidates = store
        .unlisted()
        .filter(|note| store.scope_of(&note.path) == store.scope_of(&index.path))
        .take(1000)
        .filter(is_meant);
    candidates.next().filter(|_| candidates.next().is_none()).map(|note| note.path.clone())
}
