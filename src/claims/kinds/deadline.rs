//! A date that a `project` note, or a section of an index, depends on. "Decided on 2026-03-01" is a record, and no deadline.

use std::ops::Range;

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::store::Page;
use crate::store::{Type, is_index};
use crate::text::{Cue, markdown};
use crate::text::{dates, line_around, links};

pub fn find(page: &Page) -> Vec<Claim> {
    let mut claims = Vec::new();
    if page.kind() != Some(Type::Project) && !is_index(&page.path) {
        return claims;
    }
    for part in page.description_range().into_iter().chain(std::iter::once(page.body_start..page.text.len())) {
        for dates::Written { range, latest } in dates::find(&page.text[part.clone()]) {
            let date = part.start + range.start..part.start + range.end;
            // An entry of an index only repeats its note, which speaks for itself.
            let is_entry =
                || is_index(&page.path) && !links::local(&page.text[line_around(&page.text, date.start)]).is_empty();
            let sentence = markdown::covering(page.sentences(), date.start);
            if sentence.is_some_and(|sentence| is_deadline(&page.text, sentence, &date))
                && markdown::covering(&page.outline().fences, date.start).is_none()
                && !is_entry()
            {
                claims.push(Word::at(page, date, Setting::Prose).claim(About::Deadline(latest)));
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

pub fn check(checker: &Checker, day: chrono::NaiveDate) -> Fact {
    match day < checker.clock.today {
        true => Fact::new(Verdict::Gone, Proof { date: Some(day), ..Proof::saying("has passed") }),
        false => Fact::holds("is still ahead"),
    }
}
