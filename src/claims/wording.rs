//! Whether a page's own words call a thing gone, old, forbidden, planned or an example.

use std::cell::OnceCell;
use std::ops::Range;

use super::excuse::Excuse;
use super::{logs, marks};
use crate::store::Page;
use crate::text::markdown::{self, covering};
use crate::text::{self, Cue, pattern};

/// How far from a claim its sentence is read, in bytes.
const REACH: usize = 400;

/// How far after a claim a word may still call it gone, in characters.
const REACH_OF_GONE: usize = 175;

/// How far above a claim the start of its list or table is looked for, in lines.
const LONGEST_BLOCK: usize = 200;

/// In bytes. More words without a full stop are a listing, and no quotation.
const LONGEST_SENTENCE: usize = 4000;

/// A page, read once for all of its claims.
pub struct Wording<'a> {
    page: &'a Page,
    is_english: OnceCell<bool>,
    has_banner: OnceCell<bool>,
}

/// In lower case, with each code span or path as `§`, so that no word inside one is a cue.
pub(super) fn plain(text: &str) -> String {
    let text = &*marks::pattern().replace_all(text, "");
    let coded = pattern!(r"`[^`\n]*`|[A-Za-z0-9_.-]*[a-z0-9][_/.][A-Za-z_][A-Za-z0-9_./-]*[A-Za-z0-9/]").replace_all(
        text,
        |groups: &regex::Captures| {
            if ["e.g", "i.e"].contains(&&groups[0]) { groups[0].to_string() } else { "§".to_string() }
        },
    );
    let words = coded.to_lowercase().replace(['*', '`', '"'], "").replace('\n', " ").replace('’', "'");
    Cue::OnlySoundsPast.pattern().replace_all(&words, " is ").into_owned()
}

/// The sentence before and after some words, in plain words. In a fence, the line is the sentence.
pub(super) fn halves(page: &Page, range: &Range<usize>) -> (String, String) {
    let (text, outline) = (&page.text, page.outline());
    let sentence = covering(page.sentences(), range.start).filter(|_| covering(&outline.fences, range.start).is_none());
    let sentence = sentence.cloned().unwrap_or_else(|| text::line_around(text, range.start));
    let first = covering(&outline.code, range.start).map_or(range.start, |code| code.start);
    let last = covering(&outline.code, range.end.saturating_sub(1)).map_or(range.end, |code| code.end);
    let start = (sentence.start.max(range.start.saturating_sub(REACH))..).find(|&at| text.is_char_boundary(at));
    let end = (0..=sentence.end.min(range.end + REACH)).rfind(|&at| text.is_char_boundary(at));
    (plain(&text[start.unwrap_or(first).min(first)..first]), plain(&text[last..end.unwrap_or(last).max(last)]))
}

/// "Replaced by X" and the steps of "A → B → C" speak of what is there now.
fn is_successor(before: &str, after: &str) -> bool {
    let is_step = pattern!(r"^ *(?:→|->) *§ *(?:→|->)").is_match(after)
        || (pattern!(r"(?:→|->) *$").is_match(before) && pattern!(r"^ *(?:→|->)").is_match(after));
    is_step || (Cue::SuccessorBefore.is_in(before) && !Cue::Loss.is_in(after))
}

/// `next` is the sentence that follows, such as "That script has since been deleted."
fn is_called_gone(before: &str, after: &str, next: &str) -> bool {
    // In "run X after the branch is merged", the second clause is about something else.
    let own_clause = Cue::Subordinate.pattern().split(after).next().unwrap_or(after);
    Cue::GoneBefore.is_in(before)
        || ends_it(own_clause)
        || [before, after].iter().any(|half| Cue::GoneAnywhere.is_in(half))
        || Cue::Pronoun.pattern().find(next).is_some_and(|subject| ends_it(&next[subject.end() - 1..]))
}

/// The reach is not left to the pattern, where counting makes it many times slower to compile and to run.
fn ends_it(after: &str) -> bool {
    Cue::GoneAfter.is_in(after) || Cue::GoneSoonAfter.is_in(text::first_characters(after, REACH_OF_GONE))
}

fn is_elsewhere(before: &str) -> bool {
    let named = Cue::NamedRepository.pattern().captures(before);
    named.is_some_and(|name| !Cue::OwnRepository.words().contains(&name[1])) || Cue::Elsewhere.is_in(before)
}

impl<'a> Wording<'a> {
    pub fn of(page: &'a Page) -> Self {
        Self { page, is_english: OnceCell::new(), has_banner: OnceCell::new() }
    }

    /// Compiles the patterns, which takes longer than reading most stores.
    pub(super) fn warm_up() {
        Wording::of(&Page::from_bytes("note.md", b"# A\n\nSee `a`.")).excuse(&(10..11));
    }

    pub fn is_struck(&self, range: &Range<usize>) -> bool {
        self.page.outline().struck.iter().any(|struck| struck.contains(&range.start))
    }

    /// Why the words at `range` make no claim about the present.
    pub fn excuse(&self, range: &Range<usize>) -> Option<Excuse> {
        let (text, sentences) = (&self.page.text, self.page.sentences());
        let sentence =
            covering(sentences, range.start).cloned().unwrap_or_else(|| text::line_around(text, range.start));
        let code = covering(&self.page.outline().code, range.start).unwrap_or(range);
        let (before, after) = halves(self.page, range);
        let next = covering(sentences, sentence.end + 1).map_or("", |next| &text[next.clone()]);
        let has_arrow = text[range.end.min(code.end)..code.end].trim_start().starts_with('→');
        let is_kind_of_file =
            !text[range.clone()].contains('/') && (Cue::KindBefore.is_in(&before) || Cue::KindAfter.is_in(&after));
        if self.is_struck(range) {
            Some(Excuse::Struck)
        } else if is_successor(&before, &after) {
            None
        } else if has_arrow || is_called_gone(&before, &after, &plain(next)) {
            Some(Excuse::CalledGone)
        } else if Cue::ForbiddenBefore.is_in(&before) || Cue::ForbiddenAfter.is_in(&after) {
            Some(Excuse::Forbidden)
        } else if is_elsewhere(&before) {
            Some(Excuse::Elsewhere)
        } else if is_kind_of_file
            || Cue::OneOfMany.is_in(format!("{before}§{after}").trim_start())
            || Cue::PlannedBefore.is_in(&before)
            || Cue::PlannedAfter.is_in(&after)
        {
            Some(Excuse::Example)
        } else if self.is_story(range.start, &before, &after) {
            Some(Excuse::Story)
        } else if self.is_in_past_section(range.start) {
            Some(Excuse::PastSection)
        } else if self.is_quoted(&sentence, code) || Cue::Reported.is_in(&before) {
            Some(Excuse::Quotation)
        } else {
            let is_log = logs::is_dated(self.page, range.start) || logs::is_report(self.page, range.start);
            (is_log && !logs::is_advice(self.page, range.start, &before)).then_some(Excuse::Log)
        }
    }

    /// Why a deadline, a status or a denial at `range` is not meant for today.
    pub fn dated(&self, range: &Range<usize>) -> Option<Excuse> {
        let is_past = logs::is_dated(self.page, range.start) || self.has_banner();
        self.is_struck(range).then_some(Excuse::Struck).or(is_past.then_some(Excuse::Log))
    }

    /// Whether it stands among other words between quotation marks.
    fn is_quoted(&self, sentence: &Range<usize>, code: &Range<usize>) -> bool {
        let text = &self.page.text;
        let marks = pattern!(r#"`[^`]*`|["“]([^"“”]*)["”]"#).captures_iter(&text[sentence.clone()]);
        let mut quoted = marks.filter_map(|groups| groups.get(1)).filter(|_| sentence.start >= self.page.body_start);
        sentence.len() <= LONGEST_SENTENCE
            && covering(&self.page.outline().fences, code.start).is_none()
            && quoted.any(|quote| {
                quote.range().contains(&code.start.wrapping_sub(sentence.start)) && quote.len() > code.len() + 2
            })
    }

    /// The lines of the body above an offset, nearest first.
    fn lines_above(&self, offset: usize) -> impl Iterator<Item = &str> {
        let end = text::line_around(&self.page.text, offset).start;
        self.page.text[self.page.body_start.min(end)..end].lines().rev().take(LONGEST_BLOCK)
    }

    /// Goes by the headings above it, the line that leads into its list, and the header of its table.
    fn is_in_past_section(&self, offset: usize) -> bool {
        let text = &self.page.text;
        let column = text[text::line_around(text, offset).start..offset].matches('|').count();
        let header = self.lines_above(offset).take_while(|row| row.starts_with('|')).last();
        let headings = self.page.outline().headings_over(offset).into_iter().map(|heading| &text[heading]);
        // "OldThing — removed" speaks of that thing, and its section of what took its place.
        let says_past = |title: &str| {
            let title = plain(&pattern!(r"[A-Z][a-z]+[A-Z*][A-Za-z]*").replace_all(title, "§"));
            let cue = Cue::PastHeading.pattern().find(&title);
            cue.is_some_and(|cue| !title[..cue.start()].contains('§')) || Cue::GoneAnywhere.is_in(&title)
        };
        let column_title = header.and_then(|header| header.split('|').nth(column));
        headings.chain(self.lead_in(offset)).chain(column_title).any(says_past) || self.has_banner()
    }

    /// Whether the line is English that tells of no change, so that its words can be taken as they stand.
    pub fn is_plainly_present(&self, offset: usize) -> bool {
        let text = &self.page.text;
        let line = plain(&text[text::line_around(text, offset)]);
        let common = || {
            [" the ", " and ", " for ", " with ", " in ", " a ", "If ", "Run ", "Before "]
                .iter()
                .filter(|word| text.contains(**word))
                .count()
        };
        *self.is_english.get_or_init(|| common() >= 2)
            && !Cue::Change.is_in(&line)
            && !line.contains(|character: char| character.is_alphabetic() && !character.is_ascii())
    }

    /// Whether the claim is what a list item is about, or what an order names.
    pub fn is_pointed_at(&self, offset: usize) -> bool {
        Cue::PointedAt.is_in(&plain(&self.page.text[text::line_around(&self.page.text, offset).start..offset]))
    }

    /// Whether the words tell of something that happened, to draw a lesson from it.
    fn is_story(&self, offset: usize, before: &str, after: &str) -> bool {
        let (text, line) = (&self.page.text, text::line_around(&self.page.text, offset));
        let paragraph = self.page.paragraph_start(line.start);
        let mut openings = [&text[line], &text[paragraph..offset], before].into_iter().chain(self.lead_in(offset));
        let sentence = format!("{before} § {after}");
        openings.any(|opening| Cue::Story.is_in(&plain(&text::shorten(opening, 120))))
            || (Cue::PastTense.is_in(&Cue::IfClause.pattern().replace(&sentence, ""))
                && !Cue::PresentTense.is_in(&sentence))
    }

    /// The line that ends in a colon and leads into the list around `offset`.
    fn lead_in(&self, offset: usize) -> Option<&str> {
        let is_listed = |line: &str| markdown::is_list_item(line) || line.starts_with([' ', '\t', '|']);
        let own = &self.page.text[text::line_around(&self.page.text, offset)];
        let indent = |line: &str| line.len() - line.trim_start().len();
        let is_parent = |above: &str| indent(above) < indent(own) && above.trim_end_matches(['*', ' ']).ends_with(':');
        let lead = self
            .lines_above(offset)
            .find(|above| !above.trim().is_empty() && (!is_listed(above) || is_parent(above)))?;
        (is_listed(own) && lead.trim_end_matches(['*', ' ']).ends_with([':', '：'])).then_some(lead)
    }

    fn opens_with(&self, cue: Cue) -> bool {
        let lines = self.page.body().lines().filter(|line| !line.trim().is_empty() && !marks::is_banner(line)).take(2);
        let fields = ["description", "status"].into_iter().filter_map(|key| self.page.front.get(key));
        lines.chain(fields).any(|line| cue.is_in(&plain(line)))
    }

    /// Whether the page opens by calling its matter settled.
    pub fn is_settled(&self) -> bool {
        self.opens_with(Cue::SettledBanner)
    }

    /// Whether the page opens by calling itself a record.
    pub fn has_banner(&self) -> bool {
        let is_named_so = || pattern!(r"(?i-u)(?:^|[_-])(?:history|changelog|archived?)$").is_match(self.page.stem());
        *self.has_banner.get_or_init(|| is_named_so() || self.opens_with(Cue::Banner))
    }
}

#[test]
fn each_sentence_gets_its_reading() {
    let rows = include_str!("../../tests/sentences.tsv").lines().filter_map(|row| row.split_once('\t'));
    let misread = rows.filter_map(|(wanted, sentence)| {
        let page = Page::from_bytes("project_a.md", sentence.replace("\\n", "\n").as_bytes());
        let claim = super::claims_in(&page).into_iter().find(|claim| ["src/x.rs", "2026-03-01"].contains(&&*claim.key));
        let reading = match claim.map(|claim| (claim.label, Wording::of(&page).excuse(&claim.range))) {
            Some(("date", _)) => "Deadline".to_string(),
            Some((_, Some(excuse))) => format!("{excuse:?}"),
            Some((_, None)) => "Claim".to_string(),
            None => "NoClaim".to_string(),
        };
        (reading != wanted).then(|| format!("{reading}, not {wanted}: {sentence}"))
    });
    assert_eq!(misread.collect::<Vec<_>>(), [""; 0]);
}
