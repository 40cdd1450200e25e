//! A reader's verdicts on one note, as one decision. Only those whose receipts hold are taken.

mod examine;
mod records;
mod users_rule;

use std::ops::Range;

use serde::Deserialize;

use super::{Decision, Drafter, Stamp, banners, stamped, unvouched};
use crate::audit::Audit;
use crate::claims::marks;
use crate::project::receipt::Receipt;
use crate::rules::{self, injection};
use crate::store::{Page, Verb};
use crate::text::words::Bag;
use crate::text::{self, count, digest, safe, splice};
pub use examine::Witnesses;
pub use records::{Extent, Shown};

const LONGEST_NEW_TEXT: usize = 4000;

/// A brief has no more of a note than this.
pub const MOST_BYTES_READ: usize = 56 << 10;

/// The share of a note's words that another must have to be on the same subject.
const LEAST_SHARED_WITH_SUCCESSOR: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Word {
    False,
    True,
    Obsolete,
    Duplicate,
    Unknown,
}

#[derive(Clone, Deserialize)]
pub struct Verdict {
    pub note: String,
    /// That of the brief which it answers.
    pub version: Option<String>,
    pub verdict: Word,
    pub old: Option<String>,
    pub new: Option<String>,
    pub successor: Option<String>,
    pub reason: Option<String>,
    pub remark: Option<String>,
    pub receipts: Option<Vec<Receipt>>,
}

impl Verdict {
    pub fn receipts(&self) -> &[Receipt] {
        self.receipts.as_deref().unwrap_or_default()
    }

    fn is_archive(&self) -> bool {
        matches!(self.verdict, Word::Obsolete | Word::Duplicate)
    }

    fn vouches_for_all(&self) -> bool {
        self.verdict == Word::True && self.old.is_none()
    }

    /// To say that one statement is true, or to answer on a range, is not to have read the note.
    fn shows_a_reading(&self) -> bool {
        Extent::of(self) != Extent::Range && (self.verdict != Word::True || self.version.is_some())
    }

    /// Its lines in the commit's body.
    fn reasons(&self) -> impl Iterator<Item = String> {
        let quoted =
            |words: &Option<String>| format!("\"{}\"", text::shorten(words.as_deref().unwrap_or_default(), 100));
        let what = match self.verdict {
            Word::False => format!("{} is now {}", quoted(&self.old), quoted(&self.new)),
            Word::True if self.old.is_some() => format!("{} is true", quoted(&self.old)),
            Word::True if Extent::of(self) != Extent::Whole => "The statements in doubt are true".into(),
            Word::True | Word::Unknown => "The note is true".into(),
            Word::Obsolete | Word::Duplicate => self
                .successor
                .as_ref()
                .map_or("The note is obsolete".into(), |other| format!("{other} takes its place")),
        };
        let receipts = self.receipts().iter().map(|receipt| format!("Receipt: {receipt}"));
        [format!("{what}. {}", self.reason.as_deref().unwrap_or_default())].into_iter().chain(receipts)
    }
}

/// One note while its verdicts are taken.
pub struct Hearing<'a> {
    drafter: Drafter<'a>,
    audit: &'a Audit,
    audited: &'a Page,
    page: Page,
    shown: Shown,
    /// The project's commit that the receipts were checked at.
    judged_at: Option<String>,
    /// Each with only the receipts that show something.
    taken: Vec<Verdict>,
    /// The words that a verdict faulted, and that were not corrected.
    unsettled: Vec<String>,
    /// Why each of the others was not.
    pub rejected: Vec<String>,
    /// What the judge would change, and only the user may.
    pub remarks: Vec<String>,
}

impl<'a> Hearing<'a> {
    /// `page` is the note as the review has it now.
    pub fn of(drafter: Drafter<'a>, audit: &'a Audit, audited: &'a Page, page: Page, shown: Shown) -> Self {
        Self {
            drafter,
            audit,
            audited,
            page,
            shown,
            unsettled: Vec::new(),
            judged_at: None,
            taken: Vec::new(),
            rejected: Vec::new(),
            remarks: Vec::new(),
        }
    }

    pub fn decide(&mut self, verdicts: &[&Verdict], witnesses: &Witnesses) -> Option<Decision> {
        self.judged_at = witnesses.commit.map(|commit| commit.to_string());
        if self.page.is_all_silenced() {
            self.rejected.push("a comment or a setting says to leave it alone".into());
            return None;
        }
        let (mut sound, mut has_no_answer) = (Vec::new(), Vec::new());
        for verdict in verdicts {
            if verdict
                .version
                .as_ref()
                .is_some_and(|version| *version != Extent::of(verdict).version(&version_of(&self.page)))
            {
                self.rejected.push("the note has changed since its brief".into());
                continue;
            }
            if verdict.verdict == Word::Unknown {
                has_no_answer.push(*verdict);
                continue;
            }
            match witnesses.examine(verdict, &self.page) {
                Ok(receipts) => match users_rule::objection(&self.page, verdict) {
                    Some(remark) => {
                        self.remarks.push(remark);
                        has_no_answer.push(*verdict);
                    }
                    None => sound.push(Verdict { receipts: Some(receipts), ..(*verdict).clone() }),
                },
                Err(why) => self.reject(verdict, why),
            }
        }
        for verdict in sound.iter().filter(|verdict| verdict.is_archive()) {
            match self.archive(verdict) {
                Ok(decision) => return Some(decision),
                Err(why) => self.rejected.push(why),
            }
        }
        let is_faulted = verdicts.iter().any(|verdict| !matches!(verdict.verdict, Word::True | Word::Unknown));
        for verdict in sound {
            let outcome = match (verdict.verdict, &verdict.old) {
                (Word::False, _) => self.correct(&verdict),
                (Word::True, Some(old)) => self.only_place_of(old).map(drop),
                (Word::True, None) if is_faulted => Err("another verdict faults the note".into()),
                (Word::True, None) => self.require_read_and_unfaulted(&verdict),
                _ => continue,
            };
            match outcome {
                Ok(()) => self.taken.push(verdict),
                Err(why) => self.reject(&verdict, why),
            }
        }
        let was_read = self.taken.iter().chain(has_no_answer).any(Verdict::shows_a_reading);
        (was_read || !self.taken.is_empty()).then(|| self.decision(was_read))
    }

    fn reject(&mut self, verdict: &Verdict, why: String) {
        self.rejected.push(why);
        self.unsettled.extend(verdict.old.clone().filter(|_| verdict.verdict == Word::False));
    }

    fn archive(&self, verdict: &Verdict) -> Result<Decision, String> {
        let (store, path) = (self.drafter.store, &self.audited.path);
        if verdict.old.is_some() {
            return Err("an archive is of the whole note; to take words out, use `false` with an empty `new`".into());
        }
        if Extent::of(verdict) != Extent::Whole {
            return Err("an archive is of the whole note, and the brief had only a part".into());
        }
        if !self.page.silenced().is_empty() {
            return Err("a comment says to leave a part of it alone".into());
        }
        let successor = verdict
            .successor
            .as_ref()
            .map(|name| store.note_named(name).map_err(|_| format!("its successor {name} is no note")));
        let successor = successor.transpose()?.map(|note| &note.path);
        if successor.is_some_and(|other| {
            other == path || !self.drafter.files.exists(other) || store.tracking.private.contains(other)
        }) {
            return Err("its successor must be another note that stays".into());
        }
        let is_on_its_subject =
            |other: &Page| Bag::of(self.page.body()).covered_by(other.bag()) >= LEAST_SHARED_WITH_SUCCESSOR;
        if verdict.verdict == Word::Duplicate
            && !successor.and_then(|other| store.note(other)).is_some_and(is_on_its_subject)
        {
            return Err("its successor is on another subject".into());
        }
        // The archive gets our words only, since `restore` and `grep` bring them to an agent.
        let why = successor.map_or("a judge found it obsolete".to_string(), |other| {
            format!("a judge found that {other} takes its place")
        });
        let mut decision = self.drafter.archive(path, &why).map_err(|cause| cause.to_string())?;
        decision.reasons = verdict.reasons().collect();
        decision.receipts = as_json(verdict.receipts());
        decision.proof = self.judged_at.clone().filter(|_| !decision.receipts.is_empty());
        decision.assumes.extend(successor.map(|other| (other.clone(), true)));
        decision.proposals.push(Audit::fingerprint_of_note(self.audited));
        Ok(decision)
    }

    fn only_place_of(&self, old: &str) -> Result<Range<usize>, String> {
        match &self.page.places_of(old)[..] {
            [only] => Ok(only.clone()),
            places => Err(format!(
                "\"{}\" stands {} in the note, and must stand once",
                text::shorten(old, 60),
                count(places.len(), "time")
            )),
        }
    }

    fn correct(&mut self, verdict: &Verdict) -> Result<(), String> {
        let (old, new) = verdict.old.as_ref().zip(verdict.new.as_ref()).ok_or("`false` needs `old` and `new`")?;
        let (page, place, settings) = (&self.page, self.only_place_of(old)?, &self.drafter.store.place.settings);
        if page.silenced().iter().any(|silenced| silenced.start < place.end && place.start < silenced.end) {
            return Err("a comment or a setting says to leave those words alone".into());
        }
        if new.len() > LONGEST_NEW_TEXT
            || new.contains(|character| character != '\n' && character != '\t' && safe::is_harmful(character))
        {
            return Err(format!("`new` has hidden characters, or more than {LONGEST_NEW_TEXT} bytes"));
        }
        // The mark of a claim goes with the claim's words.
        let is_corrected = |name: Option<&str>| name.is_none_or(|name| old.contains(name));
        let marks =
            marks::marks_after(page, &place).filter(|mark| mark.range.start >= place.end && is_corrected(mark.name));
        // The place starts after the indent of `old`, which `new` most often repeats.
        let indent = &old[..old.len() - old.trim_start().len()];
        let new = new.strip_prefix(indent).unwrap_or(new);
        let line = text::line_around(&page.text, place.start);
        let is_whole_line = new.trim().is_empty() && page.text[line.clone()].trim() == &page.text[place.clone()];
        let replaced = if is_whole_line { line.start..page.text.len().min(line.end + 1) } else { place.clone() };
        let edits = [page.edit(replaced, new.trim_matches('\n'))]
            .into_iter()
            .chain(marks.map(|mark| page.edit(mark.range, "")));
        let bytes = edits.collect::<Option<Vec<_>>>().and_then(|edits| splice::apply(&page.bytes, &page.bytes, &edits));
        let edited = page.with_bytes(&bytes.ok_or("`old` cannot be told from a secret beside it")?);
        let faults = |page: &Page| {
            rules::errors(page, settings, |_| false)
                .into_iter()
                .chain(injection::check(page, settings))
                .collect::<Vec<_>>()
        };
        let known = faults(page);
        let alone = faults(&Page::from_bytes("MEMORY.md", new.as_bytes()))
            .into_iter()
            .filter(|fault| !fault.is(&rules::invalid::RULE));
        if let Some(fault) = faults(&edited).into_iter().skip(known.len()).chain(alone).next() {
            return Err(format!("`new` is refused: {}", fault.reason()));
        }
        if edited.silenced().len() != page.silenced().len() {
            return Err("`new` would silence a part of the note".into());
        }
        if !page.front.settings().eq(edited.front.settings()) || edited.body().trim().is_empty() {
            return Err("it would change the note's header, or leave the note empty".into());
        }
        // A banner lists a claim until each place that has it is rewritten.
        let is_settled = |name: &str| {
            let own_places = |page: &Page| {
                page.own_lines()
                    .filter(|line| !line.trim_start().starts_with("> "))
                    .map(|line| line.matches(name).count())
                    .sum::<usize>()
            };
            own_places(page) > 0 && (own_places(&edited) == 0 || (own_places(page) == 1 && old.contains(name)))
        };
        self.page = banners::without(&edited, is_settled).unwrap_or(edited);
        Ok(())
    }

    /// A `true` for the statements in doubt renews one that was given for all of the same words.
    fn is_about_all(&self, verdict: &Verdict) -> bool {
        let was_vouched_for =
            || self.audit.evidence.records.of(self.audited).vouchers.iter().any(|voucher| voucher.is_whole);
        match Extent::of(verdict) {
            Extent::Whole => true,
            Extent::Due => was_vouched_for(),
            Extent::Range => false,
        }
    }

    /// Whether a `true` without `old` can stand.
    fn require_read_and_unfaulted(&self, verdict: &Verdict) -> Result<(), String> {
        if verdict.version.is_none() {
            return Err("`true` for a whole note needs the `version` that its brief gives".into());
        }
        let is_about_all = self.is_about_all(verdict);
        if is_about_all && (self.page.text.len() > MOST_BYTES_READ || !self.page.secrets.is_empty()) {
            return Err("a brief does not have all of this note; give `true` with `old` for what was read".into());
        }
        let claims = &self.audit.evidence.records.of(self.audited).claims;
        match claims
            .iter()
            .find(|checked| checked.is_faulted() && (is_about_all || self.shown.has(checked.claim.range.start)))
        {
            Some(checked) => Err(format!("history faults the note: {} {}", checked.text, checked.outcome())),
            None => Ok(()),
        }
    }

    fn decision(&self, was_read: bool) -> Decision {
        let (page, path, store) = (&self.page, &self.audited.path, self.drafter.store);
        let takes_stamp = page.loading.is_none()
            && !store.is_listing(page)
            && (store.place.agent.has_index || page.front.body_line() > 0);
        let stamp = (takes_stamp
            && self.taken.iter().any(|verdict| verdict.vouches_for_all() && self.is_about_all(verdict)))
        .then(|| Stamp { day: self.drafter.clock.today, confidence: "high".into() });
        let corrections = self.taken.iter().filter(|verdict| verdict.verdict == Word::False).count();
        let subject = match corrections {
            0 if self.taken.is_empty() => format!("Record that {path} was read"),
            0 => format!("Vouch for {path}"),
            _ => format!("Correct {} in {path}", count(corrections, "statement")),
        };
        let mut decision = Decision { subject, ..Decision::on(Verb::Judge, path, "") }
            .writing(path, stamped(&unvouched(self.audited, page.bytes.clone()), stamp.as_ref()));
        decision.reasons = self.taken.iter().flat_map(|verdict| verdict.reasons()).collect();
        if self.taken.is_empty() {
            let outcome =
                if self.remarks.is_empty() { "found nothing false that it could show" } else { "left only remarks" };
            decision.reasons.push(format!("A judge {outcome}."));
        }
        decision.proposals.push(Audit::fingerprint_of_note(self.audited));
        decision.receipts = self.taken.iter().flat_map(|verdict| as_json(verdict.receipts())).collect();
        decision.proof = self.judged_at.clone();
        decision.edits.extend(self.records(was_read));
        decision
    }
}

/// Tells one text of a note from another. A brief gives it, and a verdict repeats it.
pub fn version_of(note: &Page) -> String {
    digest(&[&note.path, &note.text], 10)
}

fn as_json(receipts: &[Receipt]) -> Vec<String> {
    receipts.iter().map(|receipt| serde_json::json!(receipt).to_string()).collect()
}
