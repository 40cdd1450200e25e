use std::cell::LazyCell;

use foldhash::HashMap;

use super::finding::{Action, Category, Finding, Fix, Severity};
use super::rule::{Check, Input, Rule};
use crate::claims::{Checked, Proof, Verdict};
use crate::store::{Page, Store, Target, index};
use crate::text::paths::{self, loosely};
use crate::text::{self, links};

pub static RULE: Rule = Rule {
    name: "orphan-link",
    severity: Severity::Warning,
    category: Category::BrokenRef,
    finds: "An entry of an index or a sub-index whose note is not there.",
    why: "The agent trusts a line that nothing backs, and it uses up the index's budget.",
    example: "project_plan.md is listed, but is not in the store",
    checks: &[Check::All(check)],
};

pub fn applies(store: &Store, page: &Page, checked: &Checked) -> bool {
    let is_entry = || {
        let line = &page.text[text::line_around(&page.text, checked.claim.range.start)];
        links::local(line)
            .first()
            .is_some_and(|link| link.target == checked.claim.about.thing() && index::is_entry(line, link))
    };
    let is_missing = |link: &links::Link| link.is_wiki && store.follow(&page.path, link) != Target::Unread;
    let dangles = checked.link_in(page).is_some_and(is_missing) && checked.verdict() == Verdict::Unverifiable;
    (checked.is_broken_link() || (dangles && is_entry())) && store.is_listing(page)
}

fn check(input: &Input) -> Vec<Finding> {
    let unlisted = LazyCell::new(|| Unlisted::of(input.store));
    let orphans = input.unmet_claims().filter(|(page, checked)| applies(input.store, page, checked));
    let findings = orphans.map(|(index, checked)| {
        let target = checked.claim.about.thing().to_string();
        let finding =
            |message: String| RULE.finding(index, checked.line, &target, message, &[Action::Fix, Action::Keep]);
        match unlisted.meant_by(input, index, checked) {
            Some(note) => Finding {
                evidence: Proof { moved_to: Some(note.clone()), ..Proof::default() },
                fix: Some(Fix::Repoint(target.clone(), note.clone())),
                ..finding(format!("{target} is now {note}"))
            },
            None => Finding {
                fix: Some(Fix::Unlist(target.clone())),
                ..finding(format!("{target} is listed, but is not in the store"))
            },
        }
    });
    findings.collect()
}

/// The notes that no index lists, by what an entry may call them.
#[derive(Default)]
struct Unlisted<'a> {
    by_stem: HashMap<String, Vec<&'a Page>>,
    by_name: HashMap<String, Vec<&'a Page>>,
}

impl<'a> Unlisted<'a> {
    fn of(store: &'a Store) -> Self {
        let mut unlisted = Self::default();
        for note in store.unlisted().filter(|note| !store.tracking.private.contains(&note.path)) {
            unlisted.by_stem.entry(loosely(note.stem())).or_default().push(note);
            if let Some(name) = note.front.get("name") {
                unlisted.by_name.entry(loosely(name)).or_default().push(note);
            }
        }
        unlisted
    }

    /// The one that history, its file name or its title shows the entry to mean.
    fn meant_by(&self, input: &Input, index: &Page, checked: &Checked) -> Option<String> {
        let (store, link) = (input.store, checked.link_in(index)?);
        let Target::Missing(old) = store.follow(&index.path, link) else { return None };
        let (stem, label) = (loosely(paths::stem(&old)), loosely(&index.text[link.label.clone()]));
        let renamed = input.evidence.renamed_notes.get(&old).and_then(|path| store.note(path));
        let renamed = renamed.filter(|note| !note.is_immutable() && store.listings_of(&note.path).is_empty());
        let alike = [self.by_stem.get(&stem), self.by_name.get(&stem), self.by_name.get(&label)];
        let candidates = alike.into_iter().flatten().flatten().copied().chain(renamed).map(|note| &note.path);
        let mut candidates = candidates.filter(|path| store.scope_of(path) == store.scope_of(&index.path));
        candidates.next().filter(|first| candidates.all(|other| other == *first)).cloned()
    }
}
