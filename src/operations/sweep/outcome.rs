//! What a sweep makes of one note.

use crate::claims::{Checked, Kind, Setting, Verdict};
use crate::operations::report::sweep::Score;
use crate::rules::{Action, Finding, Fix, Severity};
use crate::store::Page;

pub struct Outcome<'a> {
    pub score: Score,
    /// `None` where the note gets no stamp.
    pub confidence: Option<String>,
    pub fixes: Vec<&'a Finding>,
    /// What only a person can settle.
    pub waiting: Vec<&'a Finding>,
}

impl<'a> Outcome<'a> {
    /// For a note that is not proposed for the archive.
    pub fn of(
        note: &Page,
        claims: &[Checked],
        findings: &[&'a Finding],
        is_refused: impl Fn(&Finding) -> bool,
    ) -> Self {
        let is_damaged = findings.iter().any(|finding| finding.severity == Severity::Error);
        let is_fix = |finding: &&Finding| {
            matches!(finding.fix, Some(Fix::Respell { .. })) && !is_damaged && !is_refused(finding)
        };
        let (fixes, mut waiting): (Vec<_>, Vec<_>) = findings.iter().copied().partition(is_fix);
        waiting.retain(|finding| !finding.asks_for(Action::Fix) || finding.proves_false());
        // Links between notes and examples say nothing of the world.
        let verdicts: Vec<Verdict> = claims
            .iter()
            .filter(|checked| checked.claim.setting != Setting::Fence)
            .filter(|checked| !matches!(checked.claim.kind, Kind::Link(_)) || checked.ruling.proof.path.is_some())
            .map(Checked::verdict)
            .collect();
        let is_proven = verdicts.iter().any(|verdict| matches!(verdict, Verdict::Holds | Verdict::Moved))
            && !verdicts.contains(&Verdict::Unverifiable);
        let is_kept_false =
            !findings.iter().any(|finding| finding.proves_false()) && verdicts.iter().any(|verdict| verdict.is_false());
        let before = note.front.get("confidence").unwrap_or_default().to_lowercase();
        let (score, confidence) = if waiting.iter().any(|finding| finding.proves_false()) {
            (Score::Drifted, "low")
        } else if !fixes.is_empty() {
            (Score::Drifted, if is_proven { "high" } else { "medium" })
        } else if is_proven && !is_kept_false {
            (Score::Verified, "high")
        } else {
            (Score::Unverifiable, if before == "high" || before == "low" { &before } else { "medium" })
        };
        Self { score, confidence: (!is_damaged).then(|| confidence.to_string()), fixes, waiting }
    }
}
