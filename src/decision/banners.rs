//! Where a banner stands, and how it changes: under the heading of its claims' section, or after their fence.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::claims::Checked;
use crate::claims::marks::{self, Banner, Entry, MayCite};
use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{self, Edit, splice};

/// The edits that list some claims, each with those that it speaks for. A thing is listed once, where it first stands.
pub fn listing<'a>(page: &Page, claims: &[&'a Checked], may_cite: MayCite) -> Vec<(Edit, Vec<&'a Checked>)> {
    let (mut by_place, mut seen) = (BTreeMap::<Option<usize>, Vec<&Checked>>::new(), HashSet::default());
    for checked in claims.iter().filter(|checked| seen.insert(&checked.text)) {
        by_place.entry(end_of_block_above(page, checked.claim.range.start)).or_default().push(checked);
    }
    let known = marks::banners(page);
    let edit = |(place, listed): (Option<usize>, Vec<&'a Checked>)| {
        let new = listed.iter().map(|checked| marks::entry_for(checked, may_cite));
        let from = place.unwrap_or(page.body_start);
        let is_there = |banner: &&Banner| {
            page.text[banner.line.clone()].starts_with(crate::store::page::BANNER)
                && page.text.get(from..banner.line.start).is_some_and(|gap| gap.trim().is_empty())
        };
        let edit = match known.iter().find(is_there) {
            Some(Banner { line, entries }) => {
                page.edit(line.clone(), &marks::banner_of(&Vec::from_iter(entries.iter().cloned().chain(new))))
            }
            None => insertion(page, place, &marks::banner_of(&Vec::from_iter(new))),
        };
        Some((edit?, listed))
    };
    by_place.into_iter().filter_map(edit).collect()
}

/// The end of the last line of the fence around an offset, or else of the heading over it. `None` is the top of the body.
fn end_of_block_above(page: &Page, offset: usize) -> Option<usize> {
    let (text, outline) = (&page.text, page.outline());
    let last_line =
        |block: &std::ops::Range<usize>| text::line_around(text, block.start + text[block.clone()].trim_end().len());
    // A fence that is never closed would take the banner in.
    let closing = covering(&outline.fences, offset).map(|fence| (fence.start, last_line(fence)));
    let closing =
        closing.filter(|(start, last)| last.start > *start && text[last.clone()].trim_start().starts_with(['`', '~']));
    let heading =
        || outline.headings_over(offset.max(text.len() - page.body().trim_start().len())).first().map(last_line);
    Some(closing.map(|(_, last)| last).or_else(heading)?.end)
}

/// A block of its own, with a blank line on each side.
fn insertion(page: &Page, after: Option<usize>, banner: &str) -> Option<Edit> {
    let text = &page.text;
    let Some(end) = after else {
        let start = text::line_around(text, text.len() - page.body().trim_start().len()).start.max(page.body_start);
        return page.edit(start..start, &format!("{banner}\n\n"));
    };
    let above = &text[text::line_around(text, end)];
    let indent = &above[..above.len() - above.trim_start().len()];
    let gap = if text[end..].lines().nth(1).is_some_and(|next| !next.trim().is_empty()) { "\n" } else { "" };
    page.edit(end..end, &format!("\n\n{indent}{banner}{gap}"))
}

/// The page without these names in its banners. A banner that lists nothing goes.
pub fn without(page: &Page, goes: impl Fn(&str) -> bool) -> Option<Page> {
    let edit = |Banner { line, mut entries }| {
        if !entries.iter().flat_map(|entry: &Entry| &entry.names).any(|name| goes(name)) {
            return None;
        }
        entries.iter_mut().for_each(|entry| entry.names.retain(|name| !goes(name)));
        if entries.iter().any(|entry| !entry.names.is_empty()) {
            return page.edit(line, &marks::banner_of(&entries));
        }
        let start = text::line_around(&page.text, line.start).start;
        match page.text[line.end..].bytes().take(2).take_while(|byte| *byte == b'\n').count() {
            2 => page.edit(start..line.end + 2, ""),
            // It ends the page, so the blank line above it goes.
            _ => page.edit(page.text[..start].trim_end_matches('\n').len()..line.end, ""),
        }
    };
    let edits: Vec<Edit> = marks::banners(page).into_iter().filter_map(edit).collect();
    let bytes = if edits.is_empty() { None } else { splice::apply(&page.bytes, &page.bytes, &edits) }?;
    Some(page.with_bytes(&bytes))
}
