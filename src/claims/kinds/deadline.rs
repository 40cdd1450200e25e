//! A date that a `project` note, or a section of an index, depends on. "Decided on 2026-03-01" is a record, and no deadline.

use std::ops::Range;

use super::{Check, Finder, Kind};
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::store::{Page, Type, is_index};
use crate::text::{Cue, dates, line_around, links, markdown, words};

pub static KIND: Kind = Kind { name: "date", finders: &[Finder::Page(find)], check: Check::Each(check), ..Kind::PLAIN };

/// The key is the last day that the date can mean.
fn find(page: &Page) -> Vec<Claim> {
    let mut claims = Vec::new();
    let parts = page.description_range().into_iter().chain(std::iter::once(page.body_start..page.text.len()));
    for part in parts.filter(|_| page.kind() == Some(Type::Project) || is_index(&page.path)) {
        let text = &page.text[part.clone()];
        let sentences = std::cell::LazyCell::new(|| words::sentences(text));
        for dates::Written { range, latest } in dates::find(text) {
            let at = part.start + range.start;
            // An entry of an index only repeats its note, which speaks for itself.
            let is_entry = || is_index(&page.path) && !links::local(&text[line_around(text, range.start)]).is_empty();
            if markdown::covering(&sentences, range.start).is_some_and(|sentence| is_deadline(text, sentence, &range))
                && markdown::covering(&page.outline().fences, at).is_none()
                && !is_entry()
            {
                let word = Word::at(page, part.start + range.start..part.start + range.end, Setting::Prose);
                claims.push(word.claim(&KIND, &latest.to_string()));
            }
        }
    }
    claims
}

fn is_deadline(text: &str, sentence: &Range<usize>, date: &Range<usize>) -> bool {
    let plain = |range: Range<usize>| text.get(range).unwrap_or_default().to_lowercase().replace(['*', '`', '\n'], " ");
    let (before, after) = (plain(sentence.start..date.start), plain(date.end..sentence.end));
    let binds = Cue::DeadlineBefore.is_in(&before)
        || Cue::DeadlineAfter.is_in(&after)
        || (Cue::Until.is_in(&before) && Cue::Binding.is_in(&plain(sentence.clone())));
    // What was so until a date is history. The reason for a deadline may lie in the past; its own clause may not.
    let is_over = || {
        let clause = Cue::Reason.pattern().split(&after).next().unwrap_or_default();
        Cue::Record.is_in(&before) || Cue::Record.is_in(clause) || Cue::RecordAfter.is_in(clause)
    };
    // "Orders created until then" stay what they are.
    binds && !is_over() && !Cue::Recurring.is_in(&after) && !Cue::Sorting.is_in(&before)
}

fn check(checker: &Checker, claim: &Claim) -> Ruling {
    match claim.key.parse().ok().filter(|day| *day < checker.clock.today) {
        Some(day) => Ruling::new(Verdict::Gone, Proof { date: Some(day), ..Proof::saying("has passed") }),
        None => Ruling::holds("is still ahead"),
    }
}
