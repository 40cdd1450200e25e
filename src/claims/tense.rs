//! Whether the note itself says that a thing is gone, old, forbidden, planned or an example.

use std::cell::OnceCell;
use std::ops::Range;

use super::cues::{self, plain};
use crate::store::Page;
use crate::text::markdown::{self, Outline, covering};
use crate::text::{self, pattern, words};

pub const SAYS_SO: &str = "the note says that it is gone or old";

pub const AS_EXAMPLE: &str = "the note gives it as a plan or an example";

/// How far from a claim its sentence is read, in bytes.
const REACH: usize = 400;

/// A note, read once for all of its claims.
pub struct Tense<'a> {
    note: &'a Page,
    outline: Outline,
    sentences: Vec<Range<usize>>,
    /// Where each paragraph after a blank line starts.
    paragraphs: Vec<usize>,
    is_english: OnceCell<bool>,
    has_banner: OnceCell<bool>,
}

/// Compiles the patterns, which takes as long as a small audit, for a core that would be idle.
pub fn warm_up() {
    let note = Page::from_bytes("note.md", b"# Title\n\nSee this. It is all.\n");
    Tense::of(&note).excuse(&(13..17));
}

impl<'a> Tense<'a> {
    pub fn of(note: &'a Page) -> Self {
        let body = words::sentences(note.body())
            .into_iter()
            .map(|range| range.start + note.body_start..range.end + note.body_start);
        Self {
            note,
            outline: note.outline(),
            sentences: note.description_range().into_iter().chain(body).collect(),
            paragraphs: memchr::memmem::find_iter(note.text.as_bytes(), b"\n\n").map(|blank| blank + 2).collect(),
            is_english: OnceCell::new(),
            has_banner: OnceCell::new(),
        }
    }

    pub fn is_struck(&self, range: &Range<usize>) -> bool {
        self.outline.struck.iter().any(|struck| struck.contains(&range.start))
    }

    /// Why the words at `range` make no claim about the present.
    pub fn excuse(&self, range: &Range<usize>) -> Option<&'static str> {
        let text = &self.note.text;
        if self.is_struck(range) {
            return Some("it is struck through");
        }
        let sentence =
            covering(&self.sentences, range.start).cloned().unwrap_or_else(|| text::line_around(text, range.start));
        let start = (sentence.start.max(range.start.saturating_sub(REACH))..=range.start)
            .find(|&at| text.is_char_boundary(at))?;
        let end =
            (range.end..=sentence.end.min(range.end + REACH).max(range.end)).rfind(|&at| text.is_char_boundary(at))?;
        let (start_of_span, end_of_span) =
            covering(&self.outline.code, range.start).map_or((range.start, range.end), |span| (span.start, span.end));
        let (before, after) =
            (plain(&text[start.min(start_of_span)..start_of_span]), plain(&text[end_of_span..end.max(end_of_span)]));
        let next = covering(&self.sentences, sentence.end + 1).map_or("", |next| &text[next.clone()]);
        let in_span = &text[range.end.min(end_of_span)..end_of_span];
        if cues::is_successor(&before, &after) {
            None
        } else if cues::is_called_past(&before, &after)
            || cues::is_past_in_other_words(&before)
            || cues::is_past_in_other_words(&after)
            || in_span.trim_start().starts_with('→')
            || cues::is_sequel_of_loss(&plain(next))
        {
            Some(SAYS_SO)
        } else if cues::is_forbidden(&before, &after) {
            Some("the note forbids it")
        } else if cues::is_elsewhere(&before) {
            Some("the note speaks of another repository or branch")
        } else if cues::is_not_yet(&before, &after) {
            Some(AS_EXAMPLE)
        } else if self.is_anecdote(range.start, &before, &after) {
            Some("the note tells of something that happened, or might")
        } else {
            self.is_under_past_heading(range.start).then_some("it stands in a part about the past")
        }
    }

    /// The headings above it, the line that leads into its list, and the header of its table.
    fn is_under_past_heading(&self, offset: usize) -> bool {
        let text = &self.note.text;
        let line = text::line_around(text, offset);
        let above = text[self.note.body_start.min(line.start)..line.start].lines().rev().take(200);
        let header = above
            .take_while(|row| row.starts_with('|'))
            .last()
            .and_then(|header| header.split('|').nth(text[line.start..offset].matches('|').count()));
        let headings = self.outline.headings_over(offset).into_iter().map(|heading| &text[heading]);
        let past = pattern!(concat!(
            r"\b(?:removed|deleted|retired|deprecated|superseded|eliminated|obsolete|legacy|historical",
            r"|former|formerly|renames|renamed|no longer|gone|changelog|abandoned|reverted)\b",
            r"|^[# ]*(?:(?:(?:change|version|revision|session|project) )?history|(?:old|previous|original",
            r"|archived?)\b|(?:before|was|from|previously)(?: *$| *[:(/]| the (?:[a-z]+ )?(?:refactor",
            r"|migration|rewrite|move)))",
        ));
        // "OldThing — removed" speaks of that thing, and its section of what took its place.
        let says_past = |title: &str| {
            let title = plain(&pattern!(r"[A-Z][a-z]+[A-Z*][A-Za-z]*").replace_all(title, "§"));
            past.find(&title).is_some_and(|cue| !title[..cue.start()].contains('§'))
                || cues::is_past_in_other_words(&title)
        };
        headings.chain(self.lead_in(offset)).chain(header).any(says_past) || self.has_banner()
    }

    /// Whether the line is English that tells of no change, so that its words can be taken as they stand.
    pub fn is_plainly_present(&self, offset: usize) -> bool {
        let line = plain(&self.note.text[text::line_around(&self.note.text, offset)]);
        let is_used = |word: &&str| self.note.text.contains(word);
        *self
            .is_english
            .get_or_init(|| [" the ", " and ", " for ", " with ", " in "].into_iter().filter(is_used).count() >= 2)
            && !cues::tells_of_change(&line)
            && !line.contains(|character: char| character.is_alphabetic() && !character.is_ascii())
    }

    /// Whether the claim is what a list item is about, or what an order names.
    pub fn is_pointed_at(&self, offset: usize) -> bool {
        let before = plain(&self.note.text[text::line_around(&self.note.text, offset).start..offset]);
        pattern!(r"^ *(?:[-+]|[0-9]+\.|file:|location:) *$|(?:^|[:.] +)(?:run|use|see|edit|read) +$").is_match(&before)
    }

    /// Whether the words tell of something that happened, to draw a lesson from it.
    fn is_anecdote(&self, offset: usize, before: &str, after: &str) -> bool {
        let text = &self.note.text;
        let opens_story = pattern!(concat!(
            r"^[-+> ]*(?:(?:first |last )?(?:discovered|observed|seen|found|caught|hit|learned|happened",
            r"|occurred) (?:during|in|on|when|while|with)\b",
            r"|(?:real |concrete |past )?(?:examples?|instances?|incidents?|occurrences?|cases)\b[^.:]{0,40}:)",
        ));
        let line = text::line_around(text, offset);
        let paragraph = self.paragraphs[..self.paragraphs.partition_point(|start| *start <= line.start)].last();
        let paragraph = paragraph.copied().unwrap_or(self.note.body_start.min(line.start));
        let is_in_story = [&text[line], &text[paragraph..offset], before]
            .into_iter()
            .chain(self.lead_in(offset))
            .any(|part| opens_story.is_match(&plain(&text::shorten(part, 120))));
        let sentence = format!("{before} § {after}");
        let is_past = pattern!(concat!(
            r"\b(?:was|were|had|did|didn't|wasn't|broke|failed|caused|crashed|forgot|missed|assumed|tried",
            r"|wrote|took|got|would)\b",
        ))
        .is_match(&sentence);
        is_in_story
            || (is_past
                && !pattern!(r"\b(?:is|are|has|have|now|still|must|always|never|uses?|see|lives?|does)\b")
                    .is_match(&sentence))
    }

    /// The line that ends in a colon and leads into the list around `offset`.
    fn lead_in(&self, offset: usize) -> Option<&str> {
        let (text, line) = (&self.note.text, text::line_around(&self.note.text, offset));
        let is_listed = |line: &str| markdown::is_list_item(line) || line.starts_with([' ', '\t', '|']);
        let mut above = text[self.note.body_start.min(line.start)..line.start].lines().rev().take(200);
        above
            .find(|above| !above.trim().is_empty() && !is_listed(above))
            .filter(|lead| lead.trim_end_matches(['*', ' ']).ends_with([':', '：']) && is_listed(&text[line]))
    }

    /// Whether the note opens by calling its matter settled.
    pub fn is_resolved(&self) -> bool {
        self.opening().any(|line| pattern!(r"^[>#\[( ✅]*(?:status *: *)?(?:resolved|已解决)").is_match(&line))
    }

    fn opening(&self) -> impl Iterator<Item = String> {
        let lines = self.note.body().lines().filter(|line| !line.trim().is_empty()).take(2);
        lines.chain(self.note.front.get("description")).chain(self.note.front.get("status")).map(plain)
    }

    /// Whether the note opens by calling itself a record.
    pub fn has_banner(&self) -> bool {
        let banner = pattern!(concat!(
            r"^[>#\[( ⚠️✅❌]*(?:status *: *)?(?:superseded|obsolete|deprecated|historical|retired",
            r"|archived|outdated|abandoned|已废弃|已过时|历史|폐기)(?:[^a-z ]| +[^a-z ]| (?:by|on|as of",
            r"|record|note)\b| *$)",
        ));
        let is_named_so = pattern!(r"(?i-u)(?:^|[_-])(?:history|changelog|archived?)$").is_match(self.note.stem());
        *self.has_banner.get_or_init(|| is_named_so || self.opening().any(|line| banner.is_match(&line)))
    }
}
