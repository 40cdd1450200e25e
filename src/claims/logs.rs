//! Journals, timelines, the log of a finished plan and the write-up of a fixed bug tell of their day.

use super::sentence::plain;
use crate::store::{Page, Type, is_index};
use crate::text::{self, Cue, dates, markdown, pattern, words};

/// How much of an entry's start says what kind of entry it is, in characters.
const OPENING: usize = 60;

/// No more of it is read, since each claim of a very long line would read it all.
const LONGEST_OPENING: usize = 500;

/// Whether the words at `offset` tell of their day, and give no advice for today.
pub fn is_record(page: &Page, offset: usize) -> bool {
    (is_dated(page, offset) || is_report(page, offset)) && !is_advice(page, offset, "")
}

/// Whether all of a note tells of its day, by its name or its title: a completion report, an update log, a hand-off.
pub fn is_named_as_record(page: &Page) -> bool {
    let starts_with_date =
        || dates::find(&page.stem().replace('_', "-")).first().is_some_and(|date| date.range.start == 0);
    is_named(page, Cue::RecordName) || (may_be_record(page) && (Cue::LogName.is_in(page.stem()) || starts_with_date()))
}

pub fn is_named(page: &Page, cue: Cue) -> bool {
    let heading = page.body().trim_start().lines().next().and_then(crate::text::markdown::heading);
    let names = [page.stem(), page.title(), heading.map_or("", |(_, title)| title)];
    may_be_record(page) && names.iter().any(|name| cue.is_in(&words::all(name).join(" ")))
}

/// A person's rule, a pointer, an index and an instruction file are meant for today, whatever they are called.
fn may_be_record(page: &Page) -> bool {
    page.loading.is_none() && matches!(page.kind(), None | Some(Type::Project)) && !is_index(&page.path)
}

/// Whether the words at `offset` stand in an entry that has a date.
pub fn is_dated(page: &Page, offset: usize) -> bool {
    let has_date = |title: &str| !dates::find(title).is_empty() && !Cue::UpToDate.is_in(&title.to_lowercase());
    let is_journal = matches!(page.kind(), None | Some(Type::Project)) && has_date(&page.stem().replace('_', "-"));
    let starts_with_date = |opening: &str| {
        dates::find(opening).first().is_some_and(|date| !opening[..date.range.start].contains(char::is_alphanumeric))
    };
    let is_ticked_off = |opening: &str| {
        opening.starts_with("[x]") && page.loading.is_some() && has_date(&text::shorten(opening, OPENING))
    };
    let leads = openings(page, offset).filter(|opening| !dates::find(opening).is_empty()).filter_map(lead);
    let mut titles = headings(page, offset).chain(leads);
    openings(page, offset).any(|opening| starts_with_date(opening) || is_ticked_off(opening))
        || (page.loading.is_none() && (is_journal || titles.any(has_date)))
}

/// Whether they stand in an account of work that is done.
pub fn is_report(page: &Page, offset: usize) -> bool {
    let says_done = |opening: &str| {
        Cue::DoneEntry.is_in(&plain(&text::shorten(opening, OPENING)))
            || Cue::DoneInBold.is_in(&text::shorten(opening, 2 * OPENING))
    };
    let is_all_log = matches!(page.kind(), None | Some(Type::Project))
        && (is_named_as_record(page)
            || page.front.get("description").is_some_and(|description| Cue::DoneNote.is_in(description)));
    page.loading.is_none()
        && (is_all_log
            || Cue::DoneOn.is_in(&page.text[text::line_around(&page.text, offset)])
            || headings(page, offset).any(|heading| Cue::LogHeading.is_in(&plain(heading)))
            || openings(page, offset).any(says_done))
}

/// What a log gives as advice is meant for today.
pub fn is_advice(page: &Page, offset: usize, before: &str) -> bool {
    Cue::AdviceBefore.is_in(before)
        || openings(page, offset).any(|opening| Cue::AdviceEntry.is_in(&plain(&text::shorten(opening, OPENING))))
}

/// The title of "**Findings (2026-07-07):** …", or a line such as "Checked after the merge (2026-07-07):".
fn lead(opening: &str) -> Option<&str> {
    Some(
        pattern!(r"^\*\*[^*]{0,60}[(（][^*]{0,30}[)）]:?\*\*|^.{0,120}\([^()]{0,80}\)[^()]{0,60}:$")
            .find(opening)?
            .as_str(),
    )
}

fn headings(page: &Page, offset: usize) -> impl Iterator<Item = &str> {
    page.outline().headings_over(offset).into_iter().map(|heading| &page.text[heading])
}

/// The first line of the list item around an offset, of each item above it in depth, and of its paragraph.
fn openings(page: &Page, offset: usize) -> impl Iterator<Item = &str> {
    let line = text::line_around(&page.text, offset);
    let block = if offset < page.body_start { "" } else { &page.text[page.paragraph_start(line.start)..line.end] };
    let block = block.trim_start_matches('\n');
    let mut depth = usize::MAX;
    let items = block.lines().rev().take(200).filter_map(move |line| {
        let indent = line.len() - line.trim_start().len();
        let item = markdown::item_text(line).filter(|_| indent < depth)?;
        depth = indent;
        Some(item)
    });
    let first = block.lines().find(|line| !line.starts_with('#')).filter(|first| !markdown::is_list_item(first));
    items.chain(first).map(|line| text::first_characters(line, LONGEST_OPENING))
}
