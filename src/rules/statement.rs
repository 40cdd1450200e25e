//! What a note is about, and which side it takes.

use std::ops::Range;

use crate::claims::kinds::version;
use crate::claims::{Checked, Record};
use crate::store::{Page, Type};
use crate::text::pattern;
use crate::text::words;

/// A longer note knows more than the one thing that is gone.
const MOST_BYTES_OF_ONE_TOPIC: usize = 700;

/// The first sentence of the body that is no heading.
pub fn lead(note: &Page) -> Range<usize> {
    let body = note.body();
    let head = &body[..(0..=body.len().min(2000)).rfind(|&end| body.is_char_boundary(end)).unwrap_or(0)];
    let first = words::each_sentence(head)
        .find(|sentence| !head[sentence.clone()].trim_start().starts_with('#'))
        .unwrap_or_default();
    note.body_start + first.start..note.body_start + first.end
}

/// Whether nothing is left of a note once this claim is false.
pub fn is_about(note: &Page, record: &Record, false_claim: &Checked) -> bool {
    let still_stands =
        record.claims.iter().any(|checked| (checked.claim.kind.is_anchor)(checked)) || !note.undecoded.is_empty();
    let lead = lead(note);
    if still_stands || note.body().len() > MOST_BYTES_OF_ONE_TOPIC || false_claim.claim.range.start >= lead.end {
        return false;
    }
    let thing = words::all(crate::text::paths::stem(&false_claim.claim.key));
    let heading =
        words::all(&format!("{} {} {}", note.stem(), note.title(), note.front.get("description").unwrap_or_default()));
    let is_named =
        thing.iter().any(|word| word.len() >= 3 && heading.iter().any(|other| other.starts_with(word.as_str())));
    let claim = &false_claim.claim.range;
    let [before, after] =
        [lead.start..claim.start, claim.end..lead.end].map(|part| note.text.get(part).unwrap_or_default());
    // "…, see X" and "…, with X or by hand" cite it for something else.
    let is_aside = pattern!(r"(?i)(?:[,，;(—]|详见|参见)[^,，;(—]{0,24}$|\bsee +`?$").is_match(before)
        || (false_claim.claim.is(&version::KIND) && after.contains(','));
    let further = further(note);
    let is_all = !is_aside && further.iter().all(|sentence| refers_back(sentence, &thing));
    let has_one_clause = !note.text[lead.clone()].contains([';', '—', '(']) && words::all(&note.text[lead]).len() <= 24;
    match note.kind() {
        Some(Type::Feedback | Type::User) => {
            let is_its_object = pattern!(r"(?i)\b(?:edit|change|touch|modify)(?:ing)? +`?$").is_match(before);
            (is_named || is_its_object) && !is_aside && has_one_clause && further.is_empty() && !reaches_further(note)
        }
        _ => is_all && if is_named { further.len() <= 2 } else { has_one_clause && further.is_empty() },
    }
}

/// Whether a sentence goes on about the same thing, and states no fact of its own.
fn refers_back(sentence: &str, thing: &[String]) -> bool {
    let words = words::all(sentence);
    words.iter().any(|word| thing.contains(word) || ["it", "this", "there", "script", "file"].contains(&word.as_str()))
}

pub fn further_sentences(note: &Page) -> usize {
    further(note).len()
}

/// The reasons for a statement fall with it; any other sentence may be a fact of its own.
fn further(note: &Page) -> Vec<&str> {
    let is_reason = |part: &&str| pattern!(r"(?i)^[*\n ]*(?:why|how to apply)").is_match(part);
    let rest = note.text[lead(note).end..].split("\n\n").filter(|part| !is_reason(part));
    rest.flat_map(|part| words::sentences(part).into_iter().map(|range| &part[range])).collect()
}

/// "Before `x` or any other import" is a rule about more than `x`.
fn reaches_further(note: &Page) -> bool {
    words::all(note.body()).windows(2).any(|pair| {
        ["or", "and", "apply"].contains(&pair[0].as_str())
            && ["any", "other", "similar", "all", "every"].contains(&pair[1].as_str())
    })
}

/// A sentence, reduced to what makes it agree or disagree with another.
pub struct Statement {
    /// The meaningful words in order, without numbers.
    pub roots: Vec<String>,
    /// The word that each negation bears on.
    pub denied: Vec<String>,
    pub numbers: Vec<String>,
}

impl Statement {
    pub fn of(text: &str) -> Self {
        let mut statement = Self { roots: Vec::new(), denied: Vec::new(), numbers: Vec::new() };
        let mut is_denied = false;
        words::each(text, |word| match words::root(word) {
            _ if words::is_negation(word) || ["instead", "rather"].contains(&word) => is_denied = true,
            Some(number) if number.starts_with(|first: char| first.is_ascii_digit()) => {
                statement.numbers.push(number.to_string())
            }
            Some("use" | "using" | "than") | None => {}
            Some(root) => {
                statement.denied.extend(std::mem::take(&mut is_denied).then(|| root.to_string()));
                statement.roots.push(root.to_string());
            }
        });
        statement.denied.extend(is_denied.then(String::new));
        statement
    }

    /// "Always squash" and "never squash"; "tabs, not spaces" and "spaces, not tabs".
    pub fn opposes(&self, other: &Self) -> bool {
        let is_swap = |one: &String, two: &String| {
            let swapped = self.roots.iter().map(|root| {
                [(one, two), (two, one)].iter().find(|(from, _)| *from == root).map_or(root, |(_, to)| *to)
            });
            one != two && swapped.eq(&other.roots)
        };
        match (&self.denied[..], &other.denied[..]) {
            ([_], []) | ([], [_]) => self.roots == other.roots,
            ([one], [two]) => is_swap(one, two),
            _ => false,
        }
    }

    /// Whether one denies a word that the other states, so that they cannot be the same rule.
    pub fn may_oppose(&self, other: &Self) -> bool {
        let affirms = |one: &Self, two: &Self| {
            one.denied.iter().any(|word| two.roots.contains(word) && !two.denied.contains(word))
        };
        self.opposes(other)
            || (affirms(self, other) && affirms(other, self))
            || (self.denied.is_empty() != other.denied.is_empty() && (affirms(self, other) || affirms(other, self)))
    }
}

/// The description and the first sentence.
pub fn leads(note: &Page) -> impl Iterator<Item = &str> {
    note.front.get("description").into_iter().chain([&note.text[lead(note)]])
}

const OPPOSITES: &str = "before/after enabled/disabled enable/disable on/off true/false allowed/forbidden above/below \
    include/exclude first/last required/optional";

/// Whether two sentences of much the same words part ways: by a denial, a number, an opposite or one other choice.
pub fn part_ways(one: &str, other: &str) -> bool {
    let (ours, theirs, our_words, their_words) =
        (Statement::of(one), Statement::of(other), words::all(one), words::all(other));
    let has_only = |words: &[String], this: &str, that: &str| {
        words.iter().any(|word| word == this) && words.iter().all(|word| word != that)
    };
    let pairs = OPPOSITES.split(' ').filter_map(|pair| pair.split_once('/'));
    let mut pairs = pairs.flat_map(|(this, that)| [(this, that), (that, this)]);
    let is_opposite = pairs.any(|(this, that)| has_only(&our_words, this, that) && has_only(&their_words, that, this));
    let is_reordered =
        ours.numbers != theirs.numbers && ours.numbers.len() == theirs.numbers.len() && ours.roots == theirs.roots;
    let steps = crate::text::diff::steps(&ours.roots, &theirs.roots);
    let mut swaps = steps.iter().map(|step| step.as_tag_tuple()).filter(|(tag, ..)| *tag == similar::DiffTag::Replace);
    let is_new_to = |known: &[String], word: &String| {
        known.iter().all(|other| !other.starts_with(word.as_str()) && !word.starts_with(other.as_str()))
    };
    let is_choice = swaps.next().filter(|_| swaps.next().is_none()).is_some_and(|(_, old, new)| {
        let is_short = old.len().min(new.len()) == 1 && ours.roots.len().min(theirs.roots.len()) >= 3;
        is_short && is_new_to(&theirs.roots, &ours.roots[old.start]) && is_new_to(&ours.roots, &theirs.roots[new.start])
    });
    ours.may_oppose(&theirs) || is_opposite || is_reordered || is_choice
}
