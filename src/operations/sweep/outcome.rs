//! What a sweep makes of one note, and how far its stamp vouches for it.

use crate::claims::receipts::Standing;
use crate::claims::{Checked, Drift, Record, Setting, Verdict, kinds};
use crate::decision::mend::Mending;
use crate::operations::report::sweep::Score;
use crate::rules::{Action, Finding, Severity};
use crate::store::Page;

/// A note that says more than this of which nothing was checked is not vouched for.
const MOST_UNCHECKED_SENTENCES: usize = 2;

pub struct Outcome<'a> {
    pub score: Score,
    /// `None` where the note gets no stamp.
    pub confidence: Option<String>,
    /// What a sweep does not settle.
    pub waiting: Vec<&'a Finding>,
}

impl<'a> Outcome<'a> {
    /// For a note that is not proposed for the archive.
    pub fn of(note: &Page, record: &Record, findings: &[&'a Finding], mending: Option<&Mending>) -> Self {
        let is_damaged = findings.iter().any(|finding| finding.severity == Severity::Error);
        let is_corrected =
            |text: &str| mending.is_some_and(|mending| mending.steps.iter().any(|step| step.old == text));
        let mut waiting = findings.to_vec();
        waiting.retain(|finding| finding.severity != Severity::Hint && !is_corrected(&finding.subject));
        waiting.retain(|finding| !finding.asks_for(Action::Fix) || finding.proves_false());
        // Links between notes and examples say nothing of the world.
        let is_of_world = |checked: &&Checked| {
            checked.claim.setting != Setting::Fence
                && (!checked.claim.is(&kinds::link::KIND) || checked.ruling.proof.path.is_some())
        };
        let claims: Vec<&Checked> = record.claims.iter().filter(is_of_world).collect();
        let holds = |checked: &&Checked| {
            is_corrected(&checked.text) || (checked.verdict() == Verdict::Holds && checked.ruling.drift == Drift::None)
        };
        let is_harmless = |checked: &&Checked| checked.verdict() == Verdict::Historical && !checked.ruling.is_marked;
        let is_unchecked = |sentence: &&std::ops::Range<usize>| {
            sentence.start >= note.body_start
                && !note.text[(*sentence).clone()].trim_start().starts_with('#')
                && !claims.iter().any(|checked| holds(checked) && sentence.contains(&checked.claim.range.start))
        };
        let is_proven = claims.iter().any(holds)
            && claims.iter().all(|checked| holds(checked) || is_harmless(checked))
            && note.sentences().iter().filter(is_unchecked).count() <= MOST_UNCHECKED_SENTENCES;
        let is_faulted = claims
            .iter()
            .any(|checked| checked.verdict().is_false() || checked.has_changed() || checked.ruling.is_marked);
        let (score, confidence) =
            match (mending, is_proven || (record.vouchers.iter().any(Standing::vouches_for_all) && !is_faulted)) {
                _ if waiting.iter().any(|finding| finding.proves_false()) => (Score::Drifted, "low"),
                (Some(_), is_sure) => (Score::Drifted, if is_sure { "high" } else { "medium" }),
                (None, true) => (Score::Verified, "high"),
                // A `low` that no claim explains is someone's own doubt.
                (None, false)
                    if !claims.iter().any(|checked| checked.ruling.proof.path.is_some())
                        && note.front.get("confidence") == Some("low") =>
                {
                    (Score::Unverifiable, "low")
                }
                (None, false) => (Score::Unverifiable, "medium"),
            };
        Self { score, confidence: (!is_damaged).then(|| confidence.to_string()), waiting }
    }
}
