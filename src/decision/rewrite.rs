//! A whole new text for a note, which its writer may have made from an older version, or on another system.

use crate::store::Page;
use crate::text::{Document, Edit, splice};

/// The given text as the note's file would hold it: with its encoding, its BOM and its line ends.
pub fn in_form_of(note: &Page, given: &[u8]) -> Vec<u8> {
    if note.fault.is_some() || note.bytes.is_empty() {
        return given.to_vec();
    }
    let (original, given) = (Document::open(&note.bytes), Document::open(given));
    // `show` masks a secret, and gives U+FFFD for a byte that is not UTF-8. Such a line stands for the file's own.
    let as_shown = foldhash::HashMap::from_iter(note.text.lines().zip(original.lines()));
    let lines = Vec::from_iter(given.lines().map(|line| as_shown.get(line).copied().unwrap_or(line)));
    let mut file = original.clone();
    file.become_lines(&lines);
    file.bytes()
}

pub struct Rewritten {
    pub bytes: Vec<u8>,
    /// The text lacked a change of the open review, which was made in it too.
    pub was_merged: bool,
    /// The text has other words where the open review had changed some.
    pub overrides: bool,
}

/// `given` with the changes that the open review has made to the note `on_disk`, which give `decided`.
pub fn with_open_changes(on_disk: &[u8], decided: &[u8], given: Vec<u8>) -> Rewritten {
    let (mut lacking, mut overrides) = (Vec::new(), false);
    for (change, reverse) in splice::between(on_disk, decided).into_iter().zip(reverses(on_disk, decided)) {
        let is_there =
            !reverse.span.is_empty() && splice::apply(decided, &given, std::slice::from_ref(&reverse)).is_some();
        if is_there {
            continue;
        }
        if splice::apply(on_disk, &given, std::slice::from_ref(&change)).is_some() {
            lacking.push(change);
        } else {
            overrides |= !reverse.span.is_empty();
        }
    }
    match splice::apply(on_disk, &given, &lacking) {
        Some(bytes) => Rewritten { bytes, was_merged: !lacking.is_empty(), overrides },
        None => Rewritten { bytes: given, was_merged: false, overrides: true },
    }
}

/// For each edit that turns `then` into `now`, the edit of `now` that takes it back.
fn reverses(then: &[u8], now: &[u8]) -> Vec<Edit> {
    let (mut reverses, mut old_end, mut new_end) = (Vec::new(), 0, 0);
    for Edit { span, bytes } in splice::between(then, now) {
        let start = new_end + span.start - old_end;
        (old_end, new_end) = (span.end, start + bytes.len());
        reverses.push(Edit { span: start..new_end, bytes: then[span].to_vec() });
    }
    reverses
}
