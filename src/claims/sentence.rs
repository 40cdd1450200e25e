//! The words around a claim, in the plain form that the lexicon's cues are written for.

use std::ops::Range;

use super::mark_syntax;
use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{self, Cue, pattern};

/// How far from a claim its sentence is read, in bytes.
const REACH: usize = 400;

/// A claim's sentence, in plain words.
pub struct Around {
    pub before: String,
    pub after: String,
}

/// In lower case, with each code span or path as `§`, so that no word inside one is a cue.
pub(super) fn plain(text: &str) -> String {
    let text = &*mark_syntax::pattern().replace_all(text, "");
    let coded = pattern!(r"`[^`\n]*`|[A-Za-z0-9_.-]*[a-z0-9][_/.][A-Za-z_][A-Za-z0-9_./-]*[A-Za-z0-9/]").replace_all(
        text,
        |groups: &regex::Captures| {
            if ["e.g", "i.e"].contains(&&groups[0]) { groups[0].to_string() } else { "§".to_string() }
        },
    );
    let words = coded.to_lowercase().replace(['*', '`', '"'], "").replace('\n', " ").replace('’', "'");
    Cue::OnlySoundsPast.pattern().replace_all(&words, " is ").into_owned()
}

/// The sentence that an offset lies in, as it is written.
pub(super) fn at(page: &Page, offset: usize) -> &str {
    covering(page.sentences(), offset).map_or("", |sentence| &page.text[sentence.clone()])
}

/// In a fence, the line is the sentence.
pub(super) fn around(page: &Page, range: &Range<usize>) -> Around {
    let (text, outline) = (&page.text, page.outline());
    let sentence = match covering(page.sentences(), range.start) {
        Some(sentence) if covering(&outline.fences, range.start).is_none() => sentence.clone(),
        _ => text::line_around(text, range.start),
    };
    let first = covering(&outline.code, range.start).map_or(range.start, |code| code.start);
    let last = covering(&outline.code, range.end.saturating_sub(1)).map_or(range.end, |code| code.end);
    let start = (sentence.start.max(range.start.saturating_sub(REACH))..first).find(|&at| text.is_char_boundary(at));
    let end = (last..=sentence.end.min(range.end + REACH)).rfind(|&at| text.is_char_boundary(at));
    Around { before: plain(&text[start.unwrap_or(first)..first]), after: plain(&text[last..end.unwrap_or(last)]) }
}
