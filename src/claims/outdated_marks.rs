//! A mark says that its claim is false. When the claim holds again, the mark is what is false.

use std::ops::Range;

use foldhash::HashSet;

use super::checked::Checked;
use super::checker::Checker;
use super::claim::{About, Claim};
use super::fact::{Fact, Verdict};
use super::{mark_syntax, marks};
use crate::store::Page;
use crate::store::page::BANNER;
use crate::text::paths;

/// What calls a claim false. Claims that share a place share its mark, and claims that are spelled alike a banner.
#[derive(PartialEq, Eq, Hash)]
enum Stopgap<'a> {
    Mark(Range<usize>),
    Banner(&'a str),
}

/// A claim of its own for each such mark or entry of a banner.
pub(super) fn find(checker: &Checker, page: &Page, claims: &[Checked]) -> Vec<Checked> {
    if !mark_syntax::may_have_any(page) {
        return Vec::new();
    }
    let banners = mark_syntax::banners(page);
    let mut marked = Vec::new();
    for checked in claims {
        match marks::mark_of(page, checked) {
            Some(mark) => marked.push((checked, Stopgap::Mark(mark))),
            None if marks::banners_listing(&banners, checked).is_empty() => {}
            None => marked.push((checked, Stopgap::Banner(&checked.text))),
        }
    }
    let still_needed: HashSet<&Stopgap> = marked
        .iter()
        .filter(|(checked, _)| checked.fact.verdict != Verdict::Holds)
        .map(|(_, stopgap)| stopgap)
        .collect();
    let mut outdated = Vec::new();
    for (checked, _) in marked.iter().filter(|(_, stopgap)| !still_needed.contains(stopgap)) {
        let Some(file) = checked.fact.path() else { continue };
        let mut stopgaps = marks::mark_of(page, checked).into_iter().chain(marks::banners_listing(&banners, checked));
        if is_what_the_mark_means(page, checked)
            && stopgaps.all(|range| is_ours(checker, page, &page.text[range], file))
        {
            let proof = checked.fact.proof.clone().and_saying("is marked as out of date, but holds again");
            let fact = Fact { commit: checked.fact.commit, ..Fact::new(Verdict::Contradicted, proof) };
            outdated.push(Checked::of(page, Claim { about: About::Mark, ..checked.claim.clone() }, fact));
        }
    }
    outdated
}

/// "Removed" or "moved" is about a path or a name; "changed" is about what is said of one.
fn is_what_the_mark_means(page: &Page, checked: &Checked) -> bool {
    let is_statement = matches!(
        checked.claim.about,
        About::Line { .. } | About::Home(_) | About::Value(_) | About::Unfinished(_) | About::Version(_)
    );
    marks::mark_of(page, checked).is_none_or(|mark| page.text[mark].contains("moved ") != is_statement)
}

/// The page's history knows who wrote a stopgap. Where it does not, ours is one whose commit did change that file.
fn is_ours(checker: &Checker, page: &Page, stopgap: &str, file: &str) -> bool {
    if stopgap.starts_with(BANNER) {
        return true;
    }
    // A banner loses names from its list as they come back.
    let lasting = stopgap.split(": `").next().unwrap_or(stopgap);
    if let Some(by_fix) = checker.authorship.and_then(|authorship| authorship.was_written_by_fix(&page.path, lasting)) {
        return by_fix;
    }
    let (Some(project), Some(cited)) = (checker.project, mark_syntax::cited_commit(stopgap)) else { return false };
    let mut changes =
        project.history.changes.iter().filter(|change| paths::is_within(&change.path, file.trim_end_matches('/')));
    changes.any(|change| change.commit.to_string().starts_with(cited))
}
