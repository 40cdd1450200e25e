//! The mark or the banner that a false claim gets, and the ones that it has.

use std::ops::Range;

use super::checked::Checked;
use super::claim::{About, Work};
use super::fact::Verdict;
pub use super::mark_syntax::{Banner, Entry, banner_of, banners, marks_after, pattern, place_after};
use crate::git::{self, Id};
use crate::store::{Page, Statement};
use crate::text::markdown::covering;

/// Says whether a stopgap may give a commit's id. A squash merge destroys those that the trunk does not have.
pub type MayCite<'a> = &'a dyn Fn(Id) -> bool;

/// "moved to `src/cart/`". A commit's subject is someone else's words, and stays out of a note.
fn what_became_of(checked: &Checked) -> String {
    let fact = &checked.fact;
    let verb = match (&checked.claim.about, fact.verdict) {
        (About::Unfinished(Work::File(_)), _) => return "committed".into(),
        (About::Unfinished(_), _) => return "merged".into(),
        (About::Lack(_), _) => return with_name("ended by", fact.path()).unwrap_or("changed".into()),
        (_, Verdict::Gone) => return with_name("replaced by", fact.rival.as_deref()).unwrap_or("removed".into()),
        (_, Verdict::Moved) if fact.is_split => "split, and mostly moved",
        (_, Verdict::Moved) => "moved",
        _ => "changed",
    };
    let slash = if fact.has_become_folder() || checked.text.ends_with('/') { "/" } else { "" };
    // Of several old files that a name fits, we do not know which one the page means.
    let is_ambiguous = fact.verdict == Verdict::Moved && fact.path().is_none();
    let new = fact.successor.clone().or(fact.moved_to().map(|path| format!("{path}{slash}")));
    with_name(&format!("{verb} to"), new.as_deref().filter(|_| !is_ambiguous)).unwrap_or(verb.to_string())
}

/// `None` where the name could break the Markdown.
fn with_name(words: &str, name: Option<&str>) -> Option<String> {
    let is_unsafe = |character: char| "`|".contains(character) || crate::text::safe::is_harmful(character);
    name.filter(|name| !name.is_empty() && !name.contains(is_unsafe)).map(|name| format!("{words} `{name}`"))
}

fn id_to_cite(checked: &Checked, may_cite: MayCite) -> Option<String> {
    checked.fact.commit.filter(|commit| may_cite(*commit)).map(git::short)
}

/// Of a header, only the description is words. A glob says which files a rule is loaded for, and needs a person.
pub fn may_have_stopgap(page: &Page, checked: &Checked) -> bool {
    let at = checked.claim.range.start;
    at >= page.body_start || page.description_range().is_some_and(|description| description.contains(&at))
}

pub fn mark_for(page: &Page, checked: &Checked, may_cite: MayCite) -> String {
    let name = name_in_mark(page, checked).map(|name| format!("{name} ")).unwrap_or_default();
    match (checked.fact.commit.and(checked.fact.proof.date), id_to_cite(checked, may_cite)) {
        (Some(day), Some(id)) => format!(" ({name}{} in {id}, {day})", what_became_of(checked)),
        (Some(day), None) => format!(" ({name}{} on {day})", what_became_of(checked)),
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
    let is_alone = (is_first && is_last)
        || page.link_at(range.start).is_some()
        || super::mark_syntax::cursor_link_at(page, range.start).is_some();
    let name = checked.text.trim_end_matches("()");
    (!is_alone && crate::text::pattern!("^[A-Za-z0-9_./@:*-]+$").is_match(name)).then_some(name)
}

pub fn entry_for(checked: &Checked, may_cite: MayCite) -> Entry {
    let fate = match (checked.fact.commit.and(checked.fact.proof.date), id_to_cite(checked, may_cite)) {
        (Some(day), Some(id)) => format!("{} ({id}, {day})", what_became_of(checked)),
        (Some(day), None) => format!("{} ({day})", what_became_of(checked)),
        _ if checked.claim.is_deadline() => "a date that has passed".into(),
        _ => what_became_of(checked),
    };
    Entry { names: vec![name_in_banner(checked)], fate }
}

/// Of "PR #141 is open", it is the pull request that was merged.
pub fn name_in_banner(checked: &Checked) -> String {
    match &checked.claim.about {
        About::Unfinished(Work::PullRequest(number)) => format!("PR #{number}"),
        About::Unfinished(Work::Branch(name) | Work::File(name)) => name.clone(),
        _ => checked.text.clone(),
    }
}

/// A claim's own mark. One without a name is for all in its span that the same commit made false.
pub fn mark_of(page: &Page, checked: &Checked) -> Option<Range<usize>> {
    let has_its_commit = |mark: &Range<usize>| {
        let words = &page.text[mark.clone()];
        checked.fact.commit.is_some_and(|commit| words.contains(&git::short(commit)))
            || checked.fact.proof.date.is_some_and(|day| words.contains(&format!(" on {day}")))
    };
    marks_after(page, &checked.claim.range)
        .find(|mark| mark.name == name_in_mark(page, checked) || (mark.name.is_none() && has_its_commit(&mark.range)))
        .map(|mark| mark.range)
}

/// The lines of those banners that list a claim.
pub(super) fn banners_listing(banners: &[Banner], checked: &Checked) -> Vec<Range<usize>> {
    let own = name_in_banner(checked);
    let is_status = matches!(checked.claim.about, About::Unfinished(_));
    // That a file was committed says nothing of its path, which may go later.
    let lists_it = |Entry { names, fate }: &Entry| match fate.starts_with("merged") || fate.starts_with("committed") {
        true => is_status && names.contains(&own),
        false => names.contains(&checked.text),
    };
    banners.iter().filter(|banner| banner.entries.iter().any(lists_it)).map(|banner| banner.line.clone()).collect()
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
