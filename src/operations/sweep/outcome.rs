//! What a sweep makes of one note, and how far its stamp vouches for it.

use std::ops::Range;

use crate::claims::receipts::Standing;
use crate::claims::{Checked, Drift, Record, Setting, Verdict, kinds};
use crate::decision::mend::Mending;
use crate::operations::report::sweep::Score;
use crate::rules::{Action, Finding, Severity};
use crate::store::Page;
use crate::text::pattern;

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
        let held = Vec::from_iter(claims.iter().copied().filter(holds).map(|checked| &checked.claim.range));
        let is_proven =
            claims.iter().all(|checked| holds(checked) || is_harmless(checked)) && says_little_else(note, &held);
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

/// Whether the claims that `held` cover each number and code span of a note, and nearly each sentence.
fn says_little_else(note: &Page, held: &[&Range<usize>]) -> bool {
    let is_unchecked = |part: &Range<usize>| {
        part.start >= note.body_start && !held.iter().any(|claim| claim.start < part.end && part.start < claim.end)
    };
    let numbers = pattern!(r"(?m)^ *[0-9]+[.)] |\b([0-9]+)").captures_iter(&note.text);
    let mut facts =
        numbers.filter_map(|groups| Some(groups.get(1)?.range())).chain(note.outline().code.iter().cloned());
    let is_heading = |sentence: &Range<usize>| note.text[sentence.clone()].trim_start().starts_with('#');
    let sentences = note.sentences().iter().filter(|sentence| is_unchecked(sentence) && !is_heading(sentence));
    !held.is_empty() && !facts.any(|fact| is_unchecked(&fact)) && sentences.count() <= MOST_UNCHECKED_SENTENCES
}
