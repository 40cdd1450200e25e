//! Finds and masks credentials.

mod labelled;
mod logins;
mod shapes;
#[cfg(test)]
mod tests;
mod value;

use std::borrow::Cow;
use std::ops::Range;

pub const MASK: &str = "[masked]";

pub struct Secret {
    pub kind: &'static str,
    pub range: Range<usize>,
    /// A placeholder or a documented example: only `--strict` minds it.
    pub is_example: bool,
}

/// A quick look. It gives the same answer for a text and for its JSON.
pub fn may_hold_one(text: &str) -> bool {
    shapes::SIGNS.may_match(text) || logins::SIGNS.may_match(text) || labelled::has_label(text)
}

/// Every secret and look-alike, in order and without overlap.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    shapes::find(text, &mut found);
    logins::find(text, &mut found);
    // A shape says better what a thing is, and whether it is a documented example.
    let mut labelled = labelled::find(text);
    labelled.retain(|value| found.iter().all(|known| known.range != value.range));
    found.extend(labelled);
    found.sort_by_key(|secret| (secret.range.start, secret.is_example));
    found.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
            earlier.is_example &= later.is_example;
        }
        overlaps
    });
    found
}

/// The secrets that are no examples.
pub fn real(text: &str) -> Vec<Secret> {
    find(text).into_iter().filter(|secret| !secret.is_example).collect()
}

/// The text with each real secret replaced. Lines keep their numbers.
pub fn mask(text: &str) -> Cow<'_, str> {
    mask_ranges(text, real(text).into_iter().map(|secret| secret.range))
}

/// `ranges` are in order; one that overlaps the last is passed over.
pub fn mask_ranges(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> Cow<'_, str> {
    let (mut masked, mut copied) = (String::new(), 0);
    for range in ranges {
        let Some(before) = text.get(copied..range.start) else { continue };
        masked.push_str(before);
        let parts = text[range.clone()].split('\n').map(|part| if part.trim().is_empty() { part } else { MASK });
        masked.push_str(&parts.collect::<Vec<_>>().join("\n"));
        copied = range.end;
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}
