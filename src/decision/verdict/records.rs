//! What a hearing leaves in `.memtriage/receipts/`: the receipts of each verdict, and the record of the reading.

use std::ops::Range;

use foldhash::HashSet;

use super::{Hearing, Verdict, Word};
use crate::claims::marks;
use crate::claims::receipts::{self, SavedVoucher, digest_as_read};
use crate::store::{RECEIPTS, Statement};
use crate::text::{digest, paths};

/// How much of a note a brief has. Its `version` ends in a word for that, which an answer repeats.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// The statements that were not read as they are, or that a change has borne on since.
    Due,
    /// The statements that one range of commits bears on.
    Range,
}

impl Extent {
    pub fn version(self, of_note: &str) -> String {
        format!("{of_note}{}", ["", "-due", "-range"][self as usize])
    }

    pub fn of(verdict: &Verdict) -> Self {
        let ends_so =
            |extent: &Self| verdict.version.as_ref().is_some_and(|version| version.ends_with(&extent.version("")));
        [Self::Due, Self::Range].into_iter().find(ends_so).unwrap_or(Self::Whole)
    }
}

/// The statements of the audited page that are in doubt.
pub struct Shown {
    /// Those that a brief has.
    pub asked: Vec<Range<usize>>,
    /// Those that did not fit.
    pub left_over: Vec<Range<usize>>,
}

impl Shown {
    pub(super) fn has(&self, offset: usize) -> bool {
        self.asked.iter().any(|span| span.contains(&offset))
    }
}

impl Hearing<'_> {
    /// The files to write, and those that give way to them.
    pub(super) fn records(&self, was_read: bool) -> Vec<(String, Option<Vec<u8>>)> {
        let (page, path) = (&self.page, &self.audited.path);
        let vouchers = Vec::from_iter(self.taken.iter().filter_map(|verdict| self.voucher(verdict)));
        let reading = if was_read { self.reading() } else { None };
        // Receipts give way to newer ones for the same sentence, and go with a sentence that is gone.
        let digests = HashSet::from_iter(page.sentences().iter().map(|sentence| receipts::digest_of(page, sentence)));
        let is_outdated = |old: &SavedVoucher| {
            let renews = |new: &SavedVoucher| {
                new.whole || old.whole || new.sentences.iter().any(|digest| old.sentences.contains(digest))
            };
            match old.read.is_empty() {
                true => vouchers.iter().any(renews) || old.sentences.iter().any(|digest| !digests.contains(digest)),
                false => reading.is_some(),
            }
        };
        let outdated = receipts::vouchers(self.drafter.store).filter(|(_, old)| old.note == *path && is_outdated(old));
        let mut edits = Vec::from_iter(outdated.map(|(file, _)| (file.clone(), None)));
        for text in vouchers.iter().chain(&reading).filter_map(|voucher| serde_json::to_string_pretty(voucher).ok()) {
            let file = paths::join(RECEIPTS, &format!("{}.json", digest(&[&text], 20)));
            edits.push((file, Some(format!("{text}\n").into_bytes())));
        }
        edits
    }

    /// `None` where a verdict that was not taken faults words that cannot be found, so that any statement may be meant.
    fn reading(&self) -> Option<SavedVoucher> {
        let (page, audited) = (&self.page, self.audited);
        let mut unread = HashSet::from_iter(
            self.shown.left_over.iter().map(|span| digest_as_read(&Statement::at(audited, span.clone()))),
        );
        for words in &self.unsettled {
            audited.places_of(words).first()?;
            for place in page.places_of(words) {
                let overlapping = page
                    .statements()
                    .filter(|statement| statement.span.start < place.end && place.start < statement.span.end);
                unread.extend(overlapping.map(|statement| digest_as_read(&statement)));
            }
        }
        let statements = marks::own_statements(page).into_iter().map(|statement| digest_as_read(&statement));
        let is_left_over = |offset: usize| self.shown.left_over.iter().any(|span| span.contains(&offset));
        let claims = self
            .audit
            .evidence
            .records
            .of(audited)
            .claims
            .iter()
            .filter(|checked| !is_left_over(checked.claim.range.start));
        let mut read = Vec::from_iter(
            statements
                .filter(|digest| !unread.contains(digest))
                .chain(claims.filter_map(|checked| checked.digest_of_fault())),
        );
        read.sort();
        read.dedup();
        (!read.is_empty()).then(|| SavedVoucher { read, ..self.blank_record() })
    }

    fn blank_record(&self) -> SavedVoucher {
        let (note, commit) = (self.page.path.clone(), self.judged_at.clone());
        SavedVoucher { note, sentences: Vec::new(), whole: false, commit, receipts: Vec::new(), read: Vec::new() }
    }

    /// `None` where the verdict only took words out.
    fn voucher(&self, verdict: &Verdict) -> Option<SavedVoucher> {
        let (page, whole) = (&self.page, verdict.vouches_for_all() && self.is_about_all(verdict));
        let places = match if verdict.verdict == Word::False { &verdict.new } else { &verdict.old } {
            Some(words) => {
                let near = self.audited.places_of(verdict.old.as_ref()?).first().map_or(0, |old| old.start);
                vec![page.places_of(words).into_iter().min_by_key(|place| place.start.abs_diff(near))?]
            }
            None if Extent::of(verdict) == Extent::Due => self.shown.asked.clone(),
            None => Vec::new(),
        };
        let is_meant = |sentence: &&Range<usize>| {
            whole || places.iter().any(|place| sentence.start < place.end && place.start < sentence.end)
        };
        let sentences = Vec::from_iter(
            page.sentences().iter().filter(is_meant).map(|sentence| receipts::digest_of(page, sentence)),
        );
        (!sentences.is_empty()).then(|| SavedVoucher {
            sentences,
            whole,
            receipts: verdict.receipts().to_vec(),
            ..self.blank_record()
        })
    }
}
