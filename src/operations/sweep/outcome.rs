//! What a sweep makes of one note, and how far its stamp vouches for it.

use crate::claims::receipts::Voucher;
use crate::claims::{Checked, Record, Setting, Verdict};
use crate::decision::mend::Mending;
use crate::operations::report::sweep::Score;
use crate::rules::{Action, Finding, Severity};
use crate::store::Page;

pub struct Outcome<'a> {
    pub score: Score,
    /// `None` where the note gets no stamp.
    pub confidence: Option<String>,
    /// What a sweep does not settle.
    pub waiting: Vec<&'a Finding>,
}

impl<'a> Outcome<'a> {
    /// For a note that is not proposed for the archive.
    pub fn of(
        note: &Page,
        record: &Record,
        findings: &[&'a Finding],
        mending: Option<&Mending>,
        has_lapsed: bool,
    ) -> Self {
        let is_damaged = findings.iter().any(|finding| finding.severity == Severity::Error);
        let is_corrected =
            |text: &str| mending.is_some_and(|mending| mending.steps.iter().any(|step| step.old == text));
        let mut waiting = findings.to_vec();
        waiting.retain(|finding| finding.severity != Severity::Hint && !is_corrected(&finding.subject));
        waiting.retain(|finding| !finding.asks_for(Action::Fix) || finding.proves_false());
        // Links between notes and examples say nothing of the world.
        let is_of_world = |checked: &&Checked| {
            checked.claim.setting != Setting::Fence && (!checked.claim.is_link() || checked.fact.proof.path.is_some())
        };
        let claims: Vec<&Checked> = record.claims.iter().filter(is_of_world).collect();
        let holds = |checked: &&Checked| {
            is_corrected(&checked.text) || (checked.verdict() == Verdict::Holds && !checked.has_changed())
        };
        let is_harmless = |checked: &&Checked| checked.verdict() == Verdict::Historical && !checked.is_marked();
        let all_hold = claims.iter().any(holds) && claims.iter().all(|checked| holds(checked) || is_harmless(checked));
        let is_faulted =
            claims.iter().any(|checked| checked.verdict().is_false() || checked.has_changed() || checked.is_marked());
        // That a note's paths exist does not make it true. Only a reader can say so.
        let was_read = record.vouchers.iter().any(Voucher::vouches_for_all) && !is_faulted && !has_lapsed;
        // A `low` that no claim explains is someone's own doubt.
        let is_doubted = note.front.get("confidence") == Some("low")
            && claims.iter().all(|checked| checked.fact.proof.path.is_none());
        let (score, confidence) = if waiting.iter().any(|finding| finding.proves_false()) {
            (Score::Drifted, "low")
        } else if mending.is_some() {
            (Score::Drifted, "medium")
        } else if was_read {
            (Score::Verified, "high")
        } else if is_doubted {
            (Score::Unverifiable, "low")
        } else if all_hold {
            (Score::Verified, "medium")
        } else {
            (Score::Unverifiable, "medium")
        };
        Self { score, confidence: (!is_damaged).then(|| confidence.to_string()), waiting }
    }
}
