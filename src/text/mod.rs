//! Text as people save and write it. Nothing here knows of stores or git.

pub mod alike;
pub mod dates;
pub mod diff;
pub mod document;
pub mod encoding;
pub mod file_kind;
pub mod forge;
mod lexicon;
pub mod line_ends;
pub mod links;
pub mod markdown;
pub mod paths;
pub mod personal;
pub mod safe;
pub mod secrets;
pub mod signs;
pub mod splice;
pub mod words;

use sha1::Digest;

pub use diff::differing_lines;
pub use document::Document;
pub use file_kind::{FileKind, Role};
pub use lexicon::Cue;
pub use splice::Edit;

/// A regular expression that is compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| $crate::text::compile($source));
        // Never run: it has clippy check the pattern, so that a bad one cannot reach a user.
        const _: fn() -> bool = || regex::Regex::new($source).is_ok();
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Compiles a pattern of our own. `\b` is the ASCII boundary: the Unicode one leaves the fast
/// engine on any non-ASCII text, and finds no boundary between a Latin word and a Chinese one.
#[expect(clippy::expect_used, reason = "patterns are literals in this crate, never input")]
pub fn compile(source: &str) -> regex::Regex {
    regex::Regex::new(&source.replace(r"\b", r"(?-u:\b)")).expect("a valid pattern")
}

/// The 1-based line of a byte offset.
pub fn line_of(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

/// The offset after the first `lines` lines.
pub fn start_of_line(text: &str, lines: usize) -> usize {
    let end_of = |last: usize| memchr::memchr_iter(b'\n', text.as_bytes()).nth(last).map_or(text.len(), |end| end + 1);
    lines.checked_sub(1).map_or(0, end_of)
}

/// Finds the lines of many offsets in one text.
#[derive(Clone, Default)]
pub struct LineStarts(Vec<usize>);

impl LineStarts {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1).collect())
    }

    pub fn start(&self, line: usize) -> Option<usize> {
        if line == 1 { Some(0) } else { self.0.get(line.checked_sub(2)?).copied() }
    }

    pub fn line(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&start| start <= offset)
    }
}

/// The line around a byte offset, without its line end.
pub fn line_around(text: &str, offset: usize) -> std::ops::Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
    start..before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len())
}

/// A short hash that is the same in every release: it is stored in commits.
pub fn digest(parts: &[&str], length: usize) -> String {
    let mut hash = sha1::Sha1::default();
    for part in parts {
        hash.update(part.as_bytes());
        hash.update([0]);
    }
    let digits = hash.finalize().into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).take(length).collect()
}

/// For comparing texts, spacing and line breaks aside.
pub fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Whether a text has some words, and not only a longer number that starts or ends alike: `= 8` is not in `= 80`.
pub fn has_whole(text: &str, words: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    text.match_indices(words).any(|(at, _)| {
        let after = &text[at + words.len()..];
        let goes_on = after.starts_with(is_digit) || (!words.contains('.') && pattern!(r"^\.[0-9]").is_match(after));
        let is_cut =
            (words.starts_with(is_digit) && text[..at].ends_with(is_digit)) || (words.ends_with(is_digit) && goes_on);
        !is_cut
    })
}

/// "1 note", "2 notes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn first_characters(text: &str, most: usize) -> &str {
    text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end])
}

/// One line of at most `most` characters.
pub fn shorten(text: &str, most: usize) -> String {
    let spaced = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let line: String = spaced.skip(1).take(most.saturating_add(1)).collect();
    match line.char_indices().nth(most.saturating_sub(1)) {
        Some((end, _)) if line.chars().count() > most => format!("{}…", line[..end].trim_end()),
        _ => line,
    }
}
