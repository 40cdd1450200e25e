//! What a sweep makes of one note.

use crate::claims::{Checked, Kind, Setting, Verdict};
use crate::cli::report::sweep::Score;
use crate::rules::{Action, Finding, Fix, Severity};
use crate::store::Page;

pub struct Outcome<'a> {
    pub score: Score,
    /// `None` where the note gets no stamp.
    pub confidence: Option<String>,
    pub fixes: Vec<&'a Finding>,
    pub archive: Option<&'a Finding>,
    /// What only a person can settle.
    pub waiting: Vec<&'a Finding>,
}

impl<'a> Outcome<'a> {
    pub fn of(
        note: &Page,
        claims: &[Checked],
        findings: &[&'a Finding],
        archive: Option<&'a Finding>,
        is_refused: impl Fn(&Finding) -> bool,
    ) -> Self {
        let mut outcome =
            Self { score: Score::ProposeArchive, confidence: None, fixes: Vec::new(), archive, waiting: Vec::new() };
        if archive.is_some() {
            return outcome;
        }
        let is_damaged = findings.iter().any(|finding| finding.severity == Severity::Error);
        let is_fix = |finding: &&Finding| {
            matches!(finding.fix, Some(Fix::Respell { .. })) && !is_damaged && !is_refused(finding)
        };
        (outcome.fixes, outcome.waiting) = findings.iter().copied().partition(is_fix);
        outcome.waiting.retain(|finding| !finding.asks_for(Action::Fix) || finding.proves_false());
        // Links between notes and examples say nothing of the world.
        let verdicts: Vec<Verdict> = claims
            .iter()
            .filter(|checked| {
                checked.claim.setting != Setting::Fence
                    && (!matches!(checked.claim.kind, Kind::Link(_)) || checked.ruling.proof.path.is_some())
            })
            .map(Checked::verdict)
            .collect();
        let is_proven = verdicts.iter().any(|verdict| matches!(verdict, Verdict::Holds | Verdict::Moved))
            && !verdicts.contains(&Verdict::Unverifiable);
        let is_unmended = outcome.waiting.iter().any(|finding| finding.proves_false());
        let is_kept_false =
            !findings.iter().any(|finding| finding.proves_false()) && verdicts.iter().any(|verdict| verdict.is_false());
        let before = note
            .front
            .get("confidence")
            .map(str::to_lowercase)
            .filter(|level| ["high", "medium", "low"].contains(&level.as_str()));
        let (score, confidence) = match () {
            () if is_unmended => (Score::Drifted, "low".into()),
            () if !outcome.fixes.is_empty() => (Score::Drifted, if is_proven { "high" } else { "medium" }.into()),
            () if is_proven && !is_kept_false => (Score::Verified, "high".into()),
            () => (Score::Unverifiable, before.unwrap_or("medium".into())),
        };
        Self { score, confidence: (!is_damaged).then_some(confidence), ..outcome }
    }
}
