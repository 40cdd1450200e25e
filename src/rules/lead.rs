//! What a note is about.

use std::ops::Range;

use crate::claims::{About, Checked, Record};
use crate::store::page::BANNER;
use crate::store::{Page, Type};
use crate::text::pattern;
use crate::text::words;

/// A longer note knows more than the one thing that is gone.
const MOST_BYTES_OF_ONE_TOPIC: usize = 700;

/// A note, and its description or its first sentence.
#[derive(Clone, Copy)]
pub struct Lead<'a> {
    pub note: &'a Page,
    pub text: &'a str,
}

/// The line of a note's first sentence.
pub fn line_of(note: &Page) -> usize {
    let lead = lead(note);
    note.line_at(lead.end - note.text[lead].trim_start().len())
}

/// The first sentence of the body that is no heading, and no banner of ours.
pub fn lead(note: &Page) -> Range<usize> {
    let body = note.body();
    let head = &body[..(0..=body.len().min(2000)).rfind(|&end| body.is_char_boundary(end)).unwrap_or(0)];
    let first = words::each_sentence(head)
        .find(|sentence| !["#", BANNER].iter().any(|start| head[sentence.clone()].trim_start().starts_with(start)))
        .unwrap_or_default();
    note.body_start + first.start..note.body_start + first.end
}

/// Whether nothing is left of a note once this claim is false.
pub fn is_about(note: &Page, record: &Record, false_claim: &Checked) -> bool {
    let still_stands = record.claims.iter().any(Checked::is_anchor) || !note.undecoded.is_empty();
    let lead = lead(note);
    if still_stands || note.body().len() > MOST_BYTES_OF_ONE_TOPIC || false_claim.claim.range.start >= lead.end {
        return false;
    }
    let thing = words::all(crate::text::paths::stem(false_claim.claim.about.thing()));
    let heading =
        words::all(&format!("{} {} {}", note.stem(), note.title(), note.front.get("description").unwrap_or_default()));
    let is_named =
        thing.iter().any(|word| word.len() >= 3 && heading.iter().any(|other| other.starts_with(word.as_str())));
    let claim = &false_claim.claim.range;
    let [before, after] =
        [lead.start..claim.start, claim.end..lead.end].map(|part| note.text.get(part).unwrap_or_default());
    // "…, see X" and "…, with X or by hand" cite it for something else.
    let is_aside = pattern!(r"(?i)(?:[,，;(—]|详见|参见)[^,，;(—]{0,24}$|\bsee +`?$").is_match(before)
        || (matches!(false_claim.claim.about, About::Version(_)) && after.contains(','));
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

/// The description and the first sentence.
pub fn leads(note: &Page) -> impl Iterator<Item = &str> {
    note.front.get("description").into_iter().chain([&note.text[lead(note)]])
}
