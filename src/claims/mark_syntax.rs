//! How the words that `fix` puts beside a false claim are spelled, and where they stand. They are a stored format.
//!
//! A mark follows its claim: `(removed in b77d0e2, 2026-10-20)`. It starts with the claim's name where the code before it
//! has other names too. A banner is a line that lists claims, each with what became of it.

use std::ops::Range;

use crate::store::Page;
use crate::store::page::BANNER;
use crate::text::markdown::covering;
use crate::text::{self, pattern};

pub struct Mark<'a> {
    pub range: Range<usize>,
    pub name: Option<&'a str>,
}

pub struct Banner {
    /// Without its indent.
    pub line: Range<usize>,
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    pub names: Vec<String>,
    /// It follows "was" or "were": "removed (b77d0e2, 2026-10-20)".
    pub fate: String,
}

pub fn pattern() -> &'static regex::Regex {
    pattern!(concat!(
        r" \((?:([A-Za-z0-9_./@:*-]+) )?",
        r"(?:(?:removed|moved|changed|merged|committed|split, and mostly moved|replaced|ended)(?: (?:to|by) `[^`\n]+`)? (?:in [0-9a-f]{7,40},|on) ",
        r"[0-9]{4}-[0-9]{2}-[0-9]{2}|no longer true|this date has passed)\)",
    ))
}

/// Format 2 wrote one line for each commit.
fn format_2_banner() -> &'static regex::Regex {
    pattern!(r"^> (Removed|Moved|Out of date)(?: in ([0-9a-f]{7,40}, [0-9]{4}-[0-9]{2}-[0-9]{2}))?: `(.*)`\.$")
}

pub(super) fn is_banner(line: &str) -> bool {
    line.trim_start().starts_with(BANNER) || format_2_banner().is_match(line.trim_start())
}

/// The line for some entries. Those with the same fate become one.
pub fn banner_of(entries: &[Entry]) -> String {
    let mut joined: Vec<Entry> = Vec::new();
    for entry in entries {
        let is_new = |name: &&String| joined.iter().all(|known| !known.names.contains(name));
        let names = Vec::from_iter(entry.names.iter().filter(is_new).cloned());
        match joined.iter_mut().find(|known| known.fate == entry.fate) {
            Some(known) => known.names.extend(names),
            None if names.is_empty() => {}
            None => joined.push(Entry { names, fate: entry.fate.clone() }),
        }
    }
    let spelled = |Entry { names, fate }: &Entry| {
        format!("`{}` {} {fate}", names.join("`, `"), if names.len() == 1 { "was" } else { "were" })
    };
    format!("{BANNER}{}.", Vec::from_iter(joined.iter().map(spelled)).join("; "))
}

/// `[guide](mdc:docs/guide.md)`, which is how Cursor's rules link to a file.
pub(super) fn cursor_link_at(page: &Page, offset: usize) -> Option<Range<usize>> {
    let line = text::line_around(&page.text, offset);
    let links = pattern!(r"\[[^\[\]]*\]\(mdc:[^()]*\)").find_iter(&page.text[line.clone()]);
    links.map(|link| line.start + link.start()..line.start + link.end()).find(|link| link.contains(&offset))
}

/// Where a claim's mark goes: after its backticks, its link, or the bare code that it is part of.
pub fn place_after(page: &Page, claim: &Range<usize>) -> usize {
    let last = claim.end.saturating_sub(1);
    if let Some(link) = cursor_link_at(page, last) {
        return link.end;
    }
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
    pattern!(concat!(
        r"(?:moved|changed|merged|committed|`) (?:in [0-9a-f]{7}|on [0-9]{4}-)|no longer true\)|\(this date has",
        r"|> (?:Removed|Moved|Out of date)",
    ))
    .is_match(&page.text)
}

pub fn banners(page: &Page) -> Vec<Banner> {
    let lines = pattern!(r"(?m)^[ \t]*(> (?:Removed|Moved|Out of date).*)$").captures_iter(&page.text);
    let read = |line: regex::Match| {
        let entries = entries_in(line.as_str()).or_else(|| entries_in_format_2(page, &line))?;
        covering(&page.outline().fences, line.start()).is_none().then_some(Banner { line: line.range(), entries })
    };
    lines.filter_map(|groups| read(groups.get(1)?)).collect()
}

fn names_in(list: &str) -> Vec<String> {
    list.split("`, `").map(String::from).collect()
}

/// `None` where a person has written into the line, which makes it theirs.
fn entries_in(line: &str) -> Option<Vec<Entry>> {
    let entry =
        pattern!(r"`([^`]*(?:`, `[^`]*)*)` (?:was|were) ([a-z, ]+?(?: `[^`]*`)?(?: \([0-9a-f, -]+\))?)(?:; |\.$)");
    let read = |groups: regex::Captures| Entry { names: names_in(&groups[1]), fate: groups[2].to_string() };
    let entries = Vec::from_iter(entry.captures_iter(line.strip_prefix(BANNER)?).map(read));
    (banner_of(&entries) == line).then_some(entries)
}

/// We wrote one without a commit only after a fence; elsewhere a person did.
fn entries_in_format_2(page: &Page, line: &regex::Match) -> Option<Vec<Entry>> {
    let groups = format_2_banner().captures(line.as_str())?;
    let above = page.text[..line.start()].lines().rev().find(|line| !line.trim().is_empty() && !is_banner(line));
    let verb = if &groups[1] == "Out of date" { "changed".to_string() } else { groups[1].to_lowercase() };
    let fate = match groups.get(2) {
        Some(when) => format!("{verb} ({})", when.as_str()),
        None => pattern!(r"^\s*(?:```|~~~)").is_match(above?).then_some(verb)?,
    };
    Some(vec![Entry { names: names_in(&groups[3]), fate }])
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
