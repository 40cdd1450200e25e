use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::finding::{Category, Finding, Severity};
use super::lead;
use super::rule::{Check, Input, Rule, archive_or_edit};
use super::stance::Stance;
use super::stance::part_ways;
use crate::claims::Proof;
use crate::store::{Page, Store};
use crate::text::alike::pairs_alike;
use crate::text::words::{self, Bag};
use crate::text::{Cue, dates, pattern};

pub static RULE: Rule = Rule {
    name: "duplicate",
    severity: Severity::Warning,
    category: Category::Duplicate,
    finds: "Two notes on one subject, in any script. The more specific is kept, else the newer. Siblings from one \
        template are no duplicates. Also a file-sync tool's conflict copy.",
    why: "Both cost context, and one of them will miss the next correction.",
    example: "repeats feedback_real_database.md (91% of their words are shared)",
    checks: &[Check::All(check)],
};

const MOST_SENTENCES: usize = 50;
const LEAST_LIKENESS: f64 = 0.45;

/// Below this likeness a pair needs enough words to rule out chance, and gets no proposal to archive.
const SURE_LIKENESS: f64 = 0.55;
const ENOUGH_WORDS: usize = 8;

/// The share of a note's words that the other must have before it can stand in for it.
const LEAST_COVER_TO_ARCHIVE: f64 = 0.7;

/// The places of the notes that say the same.
fn pairs_in(store: &Store, notes: &[&Page], bags: &[&Bag]) -> Vec<(usize, usize)> {
    let is_pair = |&(one, other): &(usize, usize)| {
        (is_sure(bags[one], bags[other]) || bags[one].shared(bags[other]) >= ENOUGH_WORDS)
            && store.scope_of(&notes[one].path) == store.scope_of(&notes[other].path)
            && say_the_same(notes[one], notes[other])
    };
    pairs_alike(bags, LEAST_LIKENESS).into_par_iter().filter(is_pair).collect()
}

fn is_sure(one: &Bag, other: &Bag) -> bool {
    one.likeness(other) >= SURE_LIKENESS
}

fn check(input: &Input) -> Vec<Finding> {
    let notes = input.notes;
    let bags: Vec<&Bag> = notes.par_iter().map(|note| note.bag()).collect();
    // One order for all pairs, so that the best note of a group is never the one to go.
    let rank = |number: usize| {
        let (size, changed) = (bags[number].len(), input.evidence.of(notes[number]).changed);
        (size.max(1).ilog2() * 4 + fraction(size), changed, size, std::cmp::Reverse(number))
    };
    let mut kept_for: HashMap<usize, usize> = HashMap::default();
    for (one, other) in pairs_in(input.store, notes, &bags) {
        let (spare, kept) = if rank(one) < rank(other) { (one, other) } else { (other, one) };
        let best = kept_for.entry(spare).or_insert(kept);
        *best = std::cmp::max_by_key(*best, kept, |number| rank(*number));
    }
    let findings = kept_for.into_iter().map(|(spare, kept)| {
        let (note, other) = (notes[spare], notes[kept]);
        let shared = format!("{:.0}% of their words are shared", bags[spare].likeness(bags[kept]) * 100.0);
        let adds_nothing = (is_sure(bags[spare], bags[kept]) || bags[spare].covered_by(bags[kept]) == 1.0)
            && bags[spare].covered_by(bags[kept]) >= LEAST_COVER_TO_ARCHIVE
            && specifics(note).is_subset(&specifics(other))
            && !has_own_sentence(note, bags[kept]);
        let (line, message) = (note.line_of_field("description"), format!("repeats {} ({shared})", other.path));
        Finding {
            evidence: Proof::at(&other.path).and_saying(shared),
            other: Some(other.path.clone()),
            ..RULE.finding(note, line, &other.path, message, archive_or_edit(adds_nothing))
        }
    });
    findings.collect()
}

/// Whether a sentence allows, forbids or excepts something in words that the other note lacks.
fn has_own_sentence(note: &Page, other: &Bag) -> bool {
    let mut clauses = note.sentences().iter().flat_map(|range| note.text[range.clone()].split([',', ';', '(']));
    clauses.any(|clause| Cue::Exception.is_in(&clause.to_lowercase()) && Bag::of(clause).covered_by(other) < 1.0)
}

/// The two bits after the highest: with `ilog2`, sizes within about a fifth rank as equal.
fn fraction(size: usize) -> u32 {
    ((size.max(4) >> (size.max(4).ilog2() - 2)) & 3) as u32
}

fn say_the_same(one: &Page, other: &Page) -> bool {
    let opposed = lead::leads(one)
        .any(|first| lead::leads(other).any(|second| Stance::of(first).may_oppose(&Stance::of(second))));
    let (ours, theirs) = (specifics(one), specifics(other));
    !opposed
        && (ours.is_subset(&theirs) || theirs.is_subset(&ours))
        && !are_siblings(one, other)
        && !part_ways_somewhere(one, other)
}

/// Numbers, paths, addresses and code. Notes that each have their own are about different things.
fn specifics(note: &Page) -> HashSet<String> {
    let mut text = format!("{}\n{}", note.front.get("description").unwrap_or_default(), note.body());
    // Dates tell when a rule was learned, unless the note is named for one.
    if dates::read(note.stem()).is_none() {
        dates::find(&text.clone()).into_iter().rev().for_each(|date| text.replace_range(date.range, " "));
    }
    let found = pattern!(r"[A-Za-z0-9_]+(?:[./_@:][A-Za-z0-9_-]{2,})+|[A-Za-z]*[0-9][A-Za-z0-9]*").find_iter(&text);
    found.map(|specific| specific.as_str().to_lowercase()).collect()
}

/// Two notes of one shape, each named for a word that the other never uses: staging and production.
pub fn are_siblings(one: &Page, other: &Page) -> bool {
    // Descriptions of the same thing may differ freely; those from one template differ in a word or two.
    let [ours, theirs] = [one, other].map(|note| words::all(note.front.get("description").unwrap_or_default()));
    let are_parallel = ours.len() == theirs.len()
        && ours.iter().zip(&theirs).filter(|(one, other)| one != other).count() * 2 <= ours.len();
    let has_own_name = |note: &Page, other: &Page| {
        let own = if are_parallel { note.bag().clone() } else { Bag::of(note.body()) };
        let theirs = Bag::of_all(&[other.stem(), &other.text]);
        words::all(&format!("{} {}", note.stem(), note.title())).iter().any(|word| own.has(word) && !theirs.has(word))
    };
    let [first, second] = [one, other].map(|note| Vec::from_iter(words::all(note.body()).into_iter().take(400)));
    let in_step = || crate::text::diff::steps(&first, &second);
    has_own_name(one, other)
        && has_own_name(other, one)
        && similar::diff_ratio(&in_step(), first.len(), second.len()) >= 0.5
}

/// Whether a sentence of one note has a twin in the other that says something else.
fn part_ways_somewhere(one: &Page, other: &Page) -> bool {
    let sentences = |note: &Page| -> Vec<(String, Bag)> {
        let own =
            words::sentences(note.body()).into_iter().take(MOST_SENTENCES).map(|range| note.body()[range].to_string());
        own.map(|sentence| (sentence.clone(), Bag::of(&sentence))).collect()
    };
    let theirs = sentences(other);
    sentences(one).iter().any(|(sentence, bag)| {
        let twin = theirs.iter().max_by(|first, second| bag.likeness(&first.1).total_cmp(&bag.likeness(&second.1)));
        twin.is_some_and(|(twin, its)| bag.likeness(its) >= 0.5 && part_ways(sentence, twin))
    })
}
