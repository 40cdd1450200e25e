//! The mark or the banner that a false claim gets, and the ones that it has.

use std::ops::Range;

use super::checked::Checked;
use super::fact::{Proof, Verdict};
pub use super::mark_syntax::{Banner, banners, marks_after, pattern, place_after};
use crate::git;
use crate::store::{Page, Statement};
use crate::text::markdown::covering;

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
    match (checked.verdict(), when(&checked.fact.proof)) {
        (Verdict::Gone, Some(when)) => format!(" ({name}removed{when})"),
        (Verdict::Moved, Some(when)) => format!(" ({name}moved{when})"),
        (_, Some(when)) => format!(" ({name}changed{when})"),
        _ if checked.claim.is_deadline() => " (this date has passed)".into(),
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
    let is_last = crate::text::pattern!(r"^(?:[:#]L?[0-9][0-9L-]*|\([^()]*\))?`*$")
        .is_match(&page.text[range.end..end.max(range.end)]);
    let is_alone = (is_first && is_last) || page.link_at(range.start).is_some();
    let name = checked.text.trim_end_matches("()");
    (!is_alone && crate::text::pattern!("^[A-Za-z0-9_./@:*-]+$").is_match(name)).then_some(name)
}

/// For claims that one commit made false.
pub fn banner_for(claims: &[&Checked]) -> String {
    let all_are = |verdict| claims.iter().all(|checked| checked.verdict() == verdict);
    let word =
        [(Verdict::Gone, "Removed"), (Verdict::Moved, "Moved")].into_iter().find(|(verdict, _)| all_are(*verdict));
    let word = word.map_or("Out of date", |(_, word)| word);
    let when = claims.first().and_then(|first| when(&first.fact.proof)).unwrap_or_default();
    let mut listed: Vec<String> = Vec::new();
    for name in claims.iter().map(|checked| format!("`{}`", checked.text)) {
        if !listed.contains(&name) {
            listed.push(name);
        }
    }
    format!("> {word}{when}: {}.", listed.join(", "))
}

/// A claim's own mark. One without a name is for all in its span that the same commit made false.
pub fn mark_of(page: &Page, checked: &Checked) -> Option<Range<usize>> {
    let has_its_commit = |mark: &Range<usize>| {
        checked.fact.commit.is_some_and(|commit| page.text[mark.clone()].contains(&git::short(commit)))
    };
    marks_after(page, &checked.claim.range)
        .find(|mark| mark.name == name_in_mark(page, checked) || (mark.name.is_none() && has_its_commit(&mark.range)))
        .map(|mark| mark.range)
}

/// The lines of those banners that list a claim.
pub(super) fn banners_listing(page: &Page, banners: &[Banner], checked: &Checked) -> Vec<Range<usize>> {
    let listed = format!("`{}`", checked.text);
    banners
        .iter()
        .filter(|banner| page.text[banner.list.clone()].contains(&listed))
        .map(|banner| banner.line.clone())
        .collect()
}

/// The statements of a page that are not silenced, and are not a banner of ours.
pub fn own_statements(page: &Page) -> Vec<Statement<'_>> {
    let banners = if super::mark_syntax::may_have_any(page) { banners(page) } else { Vec::new() };
    let is_own = |statement: &Statement| {
        let start = statement.span.start;
        !page.is_silenced_at(start) && banners.iter().all(|banner| !banner.line.contains(&start))
    };
    page.statements().filter(is_own).collect()
}
