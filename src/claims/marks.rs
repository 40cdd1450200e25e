//! The words that `fix` puts beside a false claim that has no one successor. They are a stored format.
//!
//! A mark follows its claim: `(removed in b77d0e2, 2026-10-20)`. It starts with the claim's name where the code before it
//! has other names too. A banner is a line that lists claims.

use std::ops::Range;

use super::{Checked, Proof, Ruling, Verdict};
use crate::git;
use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{self, pattern};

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

/// ` in b77d0e2, 2026-10-20`. A commit's subject is someone else's words, and stays out of a note.
fn when(proof: &Proof) -> Option<String> {
    Some(format!(" in {}, {}", git::short(proof.commit.as_ref()?), proof.date?))
}

/// Of a header, only the description is words. A mark in a glob would change which files a rule is loaded for.
pub fn may_follow(page: &Page, checked: &Checked) -> bool {
    let at = checked.claim.range.start;
    at >= page.body_start || page.description_range().is_some_and(|description| description.contains(&at))
}

pub fn mark_for(page: &Page, checked: &Checked) -> String {
    let name = name_in_mark(page, checked).map(|name| format!("{name} ")).unwrap_or_default();
    match (checked.verdict(), when(&checked.ruling.proof)) {
        (Verdict::Gone, Some(when)) => format!(" ({name}removed{when})"),
        (Verdict::Moved, Some(when)) => format!(" ({name}moved{when})"),
        (_, Some(when)) => format!(" ({name}changed{when})"),
        _ if checked.claim.is(&super::kinds::deadline::KIND) => " (this date has passed)".into(),
        _ => format!(" ({name}no longer true)"),
    }
}

/// `None` where the claim is all that stands before its mark, apart from a line number or arguments.
pub fn name_in_mark<'a>(page: &Page, checked: &'a Checked) -> Option<&'a str> {
    let (range, end) = (&checked.claim.range, place_after(page, &checked.claim.range));
    let is_first = covering(&page.outline().code, range.start).map_or_else(
        || !page.text[..range.start].ends_with(['.', ':', '{', '<', '=']),
        |code| page.text[code.start..range.start].trim_start_matches('`').is_empty(),
    );
    let is_last =
        pattern!(r"^(?:[:#]L?[0-9][0-9L-]*|\([^()]*\))?`*$").is_match(&page.text[range.end..end.max(range.end)]);
    let is_alone = (is_first && is_last) || page.link_at(range.start).is_some();
    let name = checked.text.trim_end_matches("()");
    (!is_alone && pattern!("^[A-Za-z0-9_./@:*-]+$").is_match(name)).then_some(name)
}

/// For claims that one commit made false.
pub fn banner_for(claims: &[&Checked]) -> String {
    let all_are = |verdict| claims.iter().all(|checked| checked.verdict() == verdict);
    let word =
        [(Verdict::Gone, "Removed"), (Verdict::Moved, "Moved")].into_iter().find(|(verdict, _)| all_are(*verdict));
    let word = word.map_or("Out of date", |(_, word)| word);
    let when = claims.first().and_then(|first| when(&first.ruling.proof)).unwrap_or_default();
    let mut listed: Vec<String> = Vec::new();
    for name in claims.iter().map(|checked| format!("`{}`", checked.text)) {
        listed.extend((!listed.contains(&name)).then_some(name));
    }
    format!("> {word}{when}: {}.", listed.join(", "))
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

/// Each mark that follows some words, with the name that it gives.
pub fn marks_after<'a>(
    page: &'a Page,
    words: &Range<usize>,
) -> impl Iterator<Item = (Range<usize>, Option<&'a str>)> + use<'a> {
    let at = |start: usize| {
        let line = &page.text[..text::line_around(&page.text, start).end];
        let groups = line[start..].starts_with(" (").then(|| pattern().captures_at(line, start))??;
        (groups.get_match().start() == start)
            .then(|| (groups.get_match().range(), groups.get(1).map(|name| name.as_str())))
    };
    std::iter::successors(if words.is_empty() { None } else { at(place_after(page, words)) }, move |(last, _)| {
        at(last.end)
    })
}

/// A claim's own mark.
pub fn mark_of(page: &Page, checked: &Checked) -> Option<Range<usize>> {
    let mut marks = marks_after(page, &checked.claim.range);
    let cause = checked.ruling.proof.commit.as_ref().map(git::short);
    let is_of_whole =
        |mark: &Range<usize>| cause.as_ref().is_some_and(|cause| page.text[mark.clone()].contains(&**cause));
    marks
        .find(|(mark, name)| *name == name_in_mark(page, checked) || (name.is_none() && is_of_whole(mark)))
        .map(|(mark, _)| mark)
}

fn may_have_any(page: &Page) -> bool {
    pattern!(r"(?:moved|changed) in [0-9a-f]{7}|no longer true\)|\(this date has|> (?:Removed|Moved|Out of date)")
        .is_match(&page.text)
}

/// Each banner's line, and its list. We write one without a commit only after a fence; elsewhere a person did.
pub fn banners(page: &Page) -> Vec<(Range<usize>, Range<usize>)> {
    let may_be_ours = |groups: &regex::Captures| {
        let mut above = page.text[..groups.get_match().start()].lines().rev();
        let above = above.find(|line| !line.trim().is_empty() && !is_banner(line)).unwrap_or_default();
        cited_commit(&groups[0]).is_some() || pattern!(r"^\s*(?:```|~~~)").is_match(above)
    };
    let found = banner_pattern().captures_iter(&page.text).filter(may_be_ours);
    found.filter_map(|groups| Some((groups.get_match().range(), groups.get(1)?.range()))).collect()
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
    marks.chain(banners(page).into_iter().map(|(line, _)| line)).collect()
}

/// A marked claim misleads no one. One that holds again makes its mark false, if `is_ours` says of that
/// mark's text, and of the claim's file, that no person wrote it.
pub(super) fn apply(page: &Page, claims: &mut [Checked], is_ours: impl Fn(&str, &str) -> bool) {
    if !may_have_any(page) {
        return;
    }
    let lists: Vec<&str> = banners(page).into_iter().map(|(_, list)| &page.text[list]).collect();
    let is_listed = |checked: &Checked| lists.iter().any(|list| list.contains(&format!("`{}`", checked.text)));
    // Claims that share a place share its marks.
    let place_of = |checked: &Checked| match mark_of(page, checked) {
        Some(mark) => Some(mark.start.to_string()),
        None => is_listed(checked).then(|| format!("`{}`", checked.text)),
    };
    let places: Vec<Option<String>> = claims.iter().map(place_of).collect();
    let in_doubt = claims.iter().zip(&places).filter(|(checked, _)| checked.verdict() != Verdict::Holds);
    let in_doubt: foldhash::HashSet<String> = in_doubt.filter_map(|(_, place)| place.clone()).collect();
    for (checked, place) in claims.iter_mut().zip(places).filter_map(|(checked, place)| Some((checked, place?))) {
        let revised = if checked.verdict().is_false() {
            checked
                .ruling
                .revised(Verdict::Historical, format!("{}, and is marked so", checked.outcome_without_commit()))
        } else if !in_doubt.contains(&place)
            && let Some(path) = &checked.ruling.proof.path
            && stopgaps_of(page, checked).iter().all(|stopgap| is_ours(stopgap, path))
            && is_what_the_mark_means(page, checked)
        {
            checked.ruling.revised(Verdict::Contradicted, "is marked as out of date, but holds again".into())
        } else {
            continue;
        };
        checked.ruling = Ruling { is_marked: true, ..revised };
    }
}

/// The text of a claim's mark, and of each banner that lists it.
fn stopgaps_of<'a>(page: &'a Page, checked: &Checked) -> Vec<&'a str> {
    let listing =
        banners(page).into_iter().filter(|(_, list)| page.text[list.clone()].contains(&format!("`{}`", checked.text)));
    mark_of(page, checked).into_iter().chain(listing.map(|(line, _)| line)).map(|range| &page.text[range]).collect()
}

/// "Removed" or "moved" is about a path or a name; "changed" is about what is said of one.
fn is_what_the_mark_means(page: &Page, checked: &Checked) -> bool {
    let is_statement = !checked.claim.value.is_empty() && checked.claim.part != checked.claim.range;
    mark_of(page, checked).is_none_or(|mark| page.text[mark].contains("moved in") != is_statement)
}
