//! How the words that `fix` puts beside a false claim are spelled, and where they stand. They are a stored format.
//!
//! A mark follows its claim: `(removed in b77d0e2, 2026-10-20)`. It starts with the claim's name where the code before it
//! has other names too. A banner is a line that lists claims.

use std::ops::Range;

use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{self, pattern};

pub struct Mark<'a> {
    pub range: Range<usize>,
    pub name: Option<&'a str>,
}

pub struct Banner {
    pub line: Range<usize>,
    /// The claims that it lists, each in backticks.
    pub list: Range<usize>,
}

pub fn pattern() -> &'static regex::Regex {
    pattern!(concat!(
        r" \((?:([A-Za-z0-9_./@:*-]+) )?",
        r"(?:(?:removed|moved|changed) in [0-9a-f]{7,40}, [0-9]{4}-[0-9]{2}-[0-9]{2}|no longer true|this date has passed)\)",
    ))
}

fn banner_pattern() -> &'static regex::Regex {
    pattern!(
        r"(?m)^[ \t]*> (?:Removed|Moved|Out of date)(?: in [0-9a-f]{7,40}, [0-9]{4}-[0-9]{2}-[0-9]{2})?: (`.*`)\.$"
    )
}

pub(super) fn is_banner(line: &str) -> bool {
    banner_pattern().is_match(line)
}

/// Where a claim's mark goes: after its backticks, its link, or the bare code that it is part of.
pub fn place_after(page: &Page, claim: &Range<usize>) -> usize {
    let last = claim.end.saturating_sub(1);
    if let Some(enclosing) = page.link_at(last).map(|link| &link.range).or_else(|| covering(&page.outline().code, last))
    {
        return enclosing.end;
    }
    let (before, after) =
        (&page.text[text::line_around(&page.text, claim.start).start..claim.start], &page.text[claim.end..]);
    if claim.start < page.body_start && before.matches('`').count() % 2 == 1 {
        return claim.end + pattern!("^[^`\n]*`").find(after).map_or(0, |rest| rest.end());
    }
    let is_in_code = |character: char| character.is_ascii_graphic() && !"`|*\"'".contains(character);
    let (head, tail) = (
        before.rsplit(|character| !is_in_code(character)).next(),
        after.split(|character| !is_in_code(character)).next(),
    );
    let (head, mut tail) = (head.unwrap_or_default(), tail.unwrap_or_default());
    // A bracket that the code did not open belongs to the sentence.
    let opened = head.trim_start_matches(['(', '[']).matches(['(', '[']).count();
    loop {
        tail = tail.trim_end_matches(['.', ',', ';', ':', '!', '?']);
        match tail.strip_suffix([')', ']']) {
            Some(rest) if tail.matches([')', ']']).count() > opened + tail.matches(['(', '[']).count() => tail = rest,
            _ => return claim.end + tail.len(),
        }
    }
}

/// Each mark that follows some words.
pub fn marks_after<'a>(page: &'a Page, words: &Range<usize>) -> impl Iterator<Item = Mark<'a>> + use<'a> {
    let first = if words.is_empty() { None } else { mark_at(page, place_after(page, words)) };
    std::iter::successors(first, |last| mark_at(page, last.range.end))
}

fn mark_at(page: &Page, start: usize) -> Option<Mark<'_>> {
    let line = &page.text[..text::line_around(&page.text, start).end];
    if !line[start..].starts_with(" (") {
        return None;
    }
    let groups = pattern().captures_at(line, start).filter(|groups| groups.get_match().start() == start)?;
    Some(Mark { range: groups.get_match().range(), name: groups.get(1).map(|name| name.as_str()) })
}

pub(super) fn may_have_any(page: &Page) -> bool {
    pattern!(r"(?:moved|changed) in [0-9a-f]{7}|no longer true\)|\(this date has|> (?:Removed|Moved|Out of date)")
        .is_match(&page.text)
}

/// We write one without a commit only after a fence; elsewhere a person did.
pub fn banners(page: &Page) -> Vec<Banner> {
    let may_be_ours = |groups: &regex::Captures| {
        let mut above = page.text[..groups.get_match().start()].lines().rev();
        let above = above.find(|line| !line.trim().is_empty() && !is_banner(line)).unwrap_or_default();
        cited_commit(&groups[0]).is_some() || pattern!(r"^\s*(?:```|~~~)").is_match(above)
    };
    let found = banner_pattern().captures_iter(&page.text).filter(may_be_ours);
    found.filter_map(|groups| Some(Banner { line: groups.get_match().range(), list: groups.get(1)?.range() })).collect()
}

/// The start of the id that a mark or a banner gives.
pub(super) fn cited_commit(stopgap: &str) -> Option<&str> {
    Some(pattern!(r" in ([0-9a-f]{7,40}), [0-9]{4}-").captures(stopgap)?.get(1)?.as_str())
}

/// The marks and banners of a page. They make no claim of their own.
pub(super) fn all(page: &Page) -> Vec<Range<usize>> {
    if !may_have_any(page) {
        return Vec::new();
    }
    let marks = pattern().find_iter(&page.text).map(|mark| mark.range());
    marks.chain(banners(page).into_iter().map(|banner| banner.line)).collect()
}
