//! Paths that only show how a tree, a command or a report might look.

use std::ops::Range;

use crate::claims::kinds::{entry, path};
use crate::claims::wording::plain;
use crate::claims::{Checked, Setting, Word, tree};
use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{self, Cue, pattern};

pub(super) fn is_one(page: &Page, all: &[Checked], checked: &Checked) -> bool {
    let (claim, text) = (&checked.claim, &page.text);
    let line = text::line_around(text, claim.range.start);
    let above = |offset: usize| text[..offset].trim_end().lines().next_back().unwrap_or_default();
    let is_example = |heading: &Range<usize>| Cue::SampleHeading.is_in(&plain(&text[heading.clone()]));
    if page.loading.is_some_and(|loading| loading.is_procedure)
        && page.outline().headings_over(claim.range.start).first().is_some_and(is_example)
    {
        return true;
    }
    match covering(&page.outline().fences, claim.range.start) {
        Some(fence) if claim.is(&entry::KIND) => {
            let drawn = tree::entries_of(Word::at(page, fence.clone(), Setting::Code)).len();
            let known =
                all.iter().filter(|other| other.claim.is(&entry::KIND) && fence.contains(&other.claim.range.start));
            let root = text[fence.clone()].lines().nth(1).unwrap_or_default().split(' ').next().unwrap_or_default();
            Cue::Sample.is_in(&plain(above(fence.start))) || root.contains(['<', '{']) || known.count() * 2 < drawn
        }
        _ if !claim.is(&path::KIND) => false,
        Some(_) => {
            let before = &text[line.start..claim.range.start];
            let comments =
                [above(line.start), &text[line.clone()]].map(|line| line.split_once('#').unwrap_or_default().1);
            let is_argument = !before.trim().is_empty();
            pattern!(r"(?:\b(?:touch|mkdir(?: -p)?|vim?|nano)|>) +$").is_match(before)
                || (is_argument && comments.iter().any(|comment| Cue::AnyOne.is_in(&plain(comment))))
        }
        // A procedure has no reason to cite a line, except to show what its report looks like.
        None if claim.setting == Setting::Prose && page.loading.is_some_and(|loading| loading.is_procedure) => {
            pattern!(r"^:[0-9]").is_match(&text[claim.range.end..])
        }
        None => {
            let span =
                covering(&page.outline().code, claim.range.start).filter(|span| span.start + 1 < claim.range.start);
            span.is_some_and(|span| Cue::AnyOne.is_in(&plain(&text[line.start.min(span.start)..span.start])))
        }
    }
}
