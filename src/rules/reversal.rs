//! Two rules on one subject, of which one denies what the other asks for, in other words. There is doubt, so it is a hint.

use super::finding::{Action, Finding};
use super::lead::{self, Lead};
use super::rule::{Input, Rule};
use super::stance::Stance;
use super::{contradicted, duplicate};
use crate::store::{Page, Store, Type};
use crate::text::alike::pairs_alike;
use crate::text::shorten;
use crate::text::words::Bag;

const LEAST_LIKENESS: f64 = 0.3;
const FEWEST_SHARED_WORDS: usize = 3;

pub(super) fn check(input: &Input, rule: &Rule) -> Vec<Finding> {
    let mut findings = Vec::new();
    for mut pair in pairs_in(input.store, input.notes) {
        pair.sort_by_key(|lead| input.evidence.of(lead.note).changed);
        let [older, newer] = pair;
        if Stance::of(older.text).may_oppose(&Stance::of(newer.text))
            && !contradicted::disagree(older, newer)
            && !duplicate::are_siblings(older.note, newer.note)
        {
            let other = &newer.note.path;
            let message = format!("{other} may reverse this rule: \"{}\"", shorten(newer.text, 80));
            let finding =
                rule.finding(older.note, lead::line_of(older.note), other, message, &[Action::Edit, Action::Keep]);
            findings.push(Finding { other: Some(other.clone()), ..finding });
        }
    }
    findings
}

/// The rules that have enough words in common to be on one subject.
fn pairs_in<'a>(store: &Store, notes: &[&'a Page]) -> Vec<[Lead<'a>; 2]> {
    let notes = notes.iter().filter(|note| note.kind() == Some(Type::Feedback));
    let rules = Vec::from_iter(notes.map(|note| Lead { note, text: note.text[lead::lead(note)].trim() }));
    let bags = Vec::from_iter(rules.iter().map(|lead| Bag::of(lead.text)));
    let is_pair = |&(one, other): &(usize, usize)| {
        bags[one].shared(&bags[other]) >= FEWEST_SHARED_WORDS
            && store.scope_of(&rules[one].note.path) == store.scope_of(&rules[other].note.path)
    };
    let pairs = pairs_alike(&Vec::from_iter(&bags), LEAST_LIKENESS).into_iter().filter(is_pair);
    pairs.map(|(one, other)| [rules[one], rules[other]]).collect()
}
