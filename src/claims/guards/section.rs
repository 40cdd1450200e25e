//! Guards that read the part of the page that a claim stands in: its headings, its list and its paragraph.

use super::case::Case;
use super::words::{excusing_words, is_dated_statement};
use crate::claims::logs;
use crate::claims::sentence::{Around, plain};
use crate::text::{self, Cue, markdown, pattern};

/// How far above a claim the start of its list or table is looked for, in lines.
const LONGEST_BLOCK: usize = 200;

/// How much of a line or a paragraph says what it tells of, in characters.
const OPENING: usize = 120;

/// The words tell of something that happened, to draw a lesson from it.
pub(super) fn is_story(case: &Case) -> bool {
    let Some(Around { before, after }) = excusing_words(case) else { return false };
    let page = case.page;
    let paragraph = page.paragraph_start(text::line_around(&page.text, case.start()).start);
    let mut openings = [case.line(), &page.text[paragraph..case.start()], before].into_iter().chain(lead_in(case));
    let sentence = format!("{before} § {after}");
    openings.any(|opening| Cue::Story.is_in(&plain(&text::shorten(opening, OPENING))))
        || (Cue::PastTense.is_in(&Cue::IfClause.pattern().replace(&sentence, ""))
            && !Cue::PresentTense.is_in(&sentence))
}

/// Goes by the headings above it, the line that leads into its list, the header of its table, and the page's banner.
pub(super) fn is_about_past(case: &Case) -> bool {
    if excusing_words(case).is_none() {
        return false;
    }
    let page = case.page;
    let header = lines_above(case).take_while(|row| row.starts_with('|')).last();
    let column_title = header.and_then(|header| header.split('|').nth(case.lead().matches('|').count()));
    let headings = page.outline().headings_over(case.start()).into_iter().map(|heading| &page.text[heading]);
    headings.chain(lead_in(case)).chain(column_title).any(says_past) || case.sheet.wording.has_banner()
}

/// "OldThing — removed" speaks of that thing, and its section of what took its place.
fn says_past(title: &str) -> bool {
    let title = plain(&pattern!(r"[A-Z][a-z]+[A-Z*][A-Za-z]*").replace_all(title, "§"));
    let cue = Cue::PastHeading.pattern().find(&title);
    cue.is_some_and(|cue| !title[..cue.start()].contains('§')) || Cue::GoneAnywhere.is_in(&title)
}

pub(super) fn is_in_log(case: &Case) -> bool {
    let (page, start) = (case.page, case.start());
    if is_dated_statement(case) {
        return logs::is_dated(page, start) || case.sheet.wording.has_banner();
    }
    let Some(Around { before, .. }) = excusing_words(case) else { return false };
    (logs::is_dated(page, start) || logs::is_report(page, start)) && !logs::is_advice(page, start, before)
}

/// The lines of the body above the claim, nearest first.
fn lines_above<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a str> {
    let end = text::line_around(&case.page.text, case.start()).start;
    case.page.text[case.page.body_start.min(end)..end].lines().rev().take(LONGEST_BLOCK)
}

/// The line that ends in a colon and leads into the claim's list.
fn lead_in<'a>(case: &Case<'a>) -> Option<&'a str> {
    let is_listed = |line: &str| markdown::is_list_item(line) || line.starts_with([' ', '\t', '|']);
    let own = Some(case.line()).filter(|line| is_listed(line))?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_parent = |above: &str| indent(above) < indent(own) && above.trim_end_matches(['*', ' ']).ends_with(':');
    let lead = lines_above(case).find(|above| !above.trim().is_empty() && (!is_listed(above) || is_parent(above)))?;
    lead.trim_end_matches(['*', ' ']).ends_with([':', '：']).then_some(lead)
}
