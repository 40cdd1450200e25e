//! Two rules on one subject, of which one denies what the other asks for, in other words. There is doubt, so it is a hint.

use super::reading::Lead;
use super::{Action, Facts, Finding, Statement, advice, contradicted, duplicate, statement};
use crate::store::{Page, Store, Type};
use crate::text::alike::pairs_alike;
use crate::text::shorten;
use crate::text::words::Bag;

const LEAST_LIKENESS: f64 = 0.3;
const FEWEST_SHARED_WORDS: usize = 3;

/// The rules that have enough words in common to be on one subject.
pub fn pairs_in<'a>(store: &Store, notes: &[&'a Page]) -> Vec<[Lead<'a>; 2]> {
    let notes = notes.iter().filter(|note| note.kind() == Some(Type::Feedback));
    let rules: Vec<Lead> = notes.map(|note| (*note, note.text[statement::lead(note)].trim())).collect();
    let bags = Vec::from_iter(rules.iter().map(|(_, lead)| Bag::of(lead)));
    let is_pair = |&(one, other): &(usize, usize)| {
        bags[one].shared(&bags[other]) >= FEWEST_SHARED_WORDS
            && store.scope_of(&rules[one].0.path) == store.scope_of(&rules[other].0.path)
    };
    let pairs = pairs_alike(&Vec::from_iter(&bags), LEAST_LIKENESS).into_iter().filter(is_pair);
    pairs.map(|(one, other)| [rules[one], rules[other]]).collect()
}

pub fn check(facts: &Facts) -> Vec<Finding> {
    let reversed = |mut pair: [Lead; 2]| {
        pair.sort_by_key(|(note, _)| facts.evidence.of(note).changed);
        let [(older, said), (newer, says)] = pair;
        let is_reversed = Statement::of(said).may_oppose(&Statement::of(says))
            && !contradicted::disagree(pair[0], pair[1])
            && !duplicate::are_siblings(older, newer);
        let message = || format!("{} may reverse this rule: \"{}\"", newer.path, shorten(says, 80));
        let line = || older.line_at(statement::lead(older).end - older.text[statement::lead(older)].trim_start().len());
        let finding = is_reversed
            .then(|| advice::RULE.finding(older, line(), &newer.path, message(), &[Action::Edit, Action::Keep]))?;
        Some(Finding { other: Some(newer.path.clone()), ..finding })
    };
    facts.reading.related.iter().copied().filter_map(reversed).collect()
}
