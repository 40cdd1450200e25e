//! What became of a claim, and the proof.

use std::sync::Arc;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::Claim;
use super::kinds::{alias, import, link, path, scope};
use crate::git;
use crate::store::Page;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Holds,
    Moved,
    Gone,
    Contradicted,
    Historical,
    Unverifiable,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["holds", "moved", "gone", "contradicted", "historical", "unverifiable"][self as usize]
    }

    pub fn is_false(self) -> bool {
        matches!(self, Self::Moved | Self::Gone | Self::Contradicted)
    }
}

/// The evidence for a finding. Each field is there only where it applies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proof {
    /// The commit that moved or removed the thing, as 40 hex digits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The day of that commit, or the date that a finding is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<NaiveDate>,
    /// The first line of that commit's message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit_subject: Option<String>,
    /// Where the thing is now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    /// The file that has, or had, the thing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Anything else, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl Proof {
    pub(crate) fn saying(detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..Self::default() }
    }

    pub(crate) fn at(path: &str) -> Self {
        Self { path: Some(path.to_string()), ..Self::default() }
    }

    pub(crate) fn and_saying(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    /// ` (4f2a91c, 2026-09-03, "Drop the importer")`, or nothing.
    pub(crate) fn citation(&self) -> String {
        match (&self.commit, self.date, &self.commit_subject) {
            (Some(commit), Some(date), Some(subject)) => {
                format!(" ({}, {date}, \"{}\")", git::short(commit), crate::text::shorten(subject, 50))
            }
            _ => String::new(),
        }
    }
}

/// How the code under a claim has changed since it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Drift {
    None,
    /// Not where the sentence speaks of it. That gets no hint.
    Slight,
    Likely,
    /// A number or a quotation no longer fits.
    Plain,
    /// A judge's receipt no longer holds.
    Lapsed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    /// Unverifiable, but it looks like this project's and is not found.
    pub is_doubtful: bool,
    pub drift: Drift,
    /// A mark in the note says that it is false.
    pub is_marked: bool,
    /// What belongs in place of the claim's `part`.
    pub successor: Option<Arc<str>>,
    /// Shared by all the claims that say the same.
    pub proof: Arc<Proof>,
}

impl Ruling {
    pub fn new(verdict: Verdict, proof: Proof) -> Self {
        Self {
            verdict,
            is_doubtful: false,
            drift: Drift::None,
            is_marked: false,
            successor: None,
            proof: Arc::new(proof),
        }
    }

    pub fn holds_at(path: &str) -> Self {
        Self::new(Verdict::Holds, Proof::at(path))
    }

    pub fn holds(why: impl Into<String>) -> Self {
        Self::new(Verdict::Holds, Proof::saying(why))
    }

    pub fn unverifiable(why: impl Into<String>) -> Self {
        Self::new(Verdict::Unverifiable, Proof::saying(why))
    }

    pub fn doubtful(why: impl Into<String>) -> Self {
        Self { is_doubtful: true, ..Self::unverifiable(why) }
    }

    /// The same proof, read another way.
    pub fn revised(&self, verdict: Verdict, detail: String) -> Self {
        Self::new(verdict, Proof::clone(&self.proof).and_saying(detail))
    }

    /// `verdict`, proven by a commit.
    pub fn by(verdict: Verdict, commit: impl ToString, proof: Proof) -> Self {
        Self::new(verdict, Proof { commit: Some(commit.to_string()), ..proof })
    }

    pub fn changed(drift: Drift, commit: git::Id, proof: Proof) -> Self {
        Self { drift, ..Self::by(Verdict::Holds, commit, proof) }
    }

    pub fn replaced_by(self, successor: Option<String>) -> Self {
        Self { successor: successor.map(Arc::from), ..self }
    }

    pub fn moved(commit: git::Id, to: &str, proof: Proof) -> Self {
        Self::by(Verdict::Moved, commit, Proof { moved_to: Some(to.trim_end_matches('/').to_string()), ..proof })
    }
}

#[derive(Clone)]
pub struct Checked {
    pub claim: Claim,
    /// As the note spells it.
    pub text: String,
    pub line: usize,
    pub ruling: Ruling,
}

impl Checked {
    pub(super) fn of(page: &Page, claim: Claim, ruling: Ruling) -> Self {
        let text = page.text[claim.range.clone()].replace(['`', '\n'], " ");
        let text = if text.contains("  ") { crate::text::shorten(&text, usize::MAX) } else { text };
        Self { text, line: page.line_at(claim.range.start), claim, ruling }
    }

    #[cfg(any(test, fuzzing))]
    pub fn gone(page: &Page, claim: Claim) -> Self {
        let proof = Proof { date: Some(NaiveDate::default()), ..Proof::default() };
        Self::of(page, claim, Ruling::by(Verdict::Gone, git::Id::ZERO_SHA1, proof))
    }

    /// The link whose target this claim is.
    pub fn link_in<'a>(&self, page: &'a Page) -> Option<&'a crate::text::links::Link> {
        if self.claim.is(&link::KIND) { page.link_at(self.claim.range.start) } else { None }
    }

    /// Whether the code under it has changed enough for a hint.
    pub fn has_changed(&self) -> bool {
        self.ruling.drift > Drift::Slight
    }

    /// Whether the thing is still there, under this name or another.
    pub fn stands(&self) -> bool {
        matches!(self.verdict(), Verdict::Holds | Verdict::Moved)
    }

    pub fn verdict(&self) -> Verdict {
        self.ruling.verdict
    }

    /// What became of the claim, to follow its text: "is now src/b.rs (…)".
    pub fn outcome(&self) -> String {
        self.outcome_without_commit() + &self.ruling.proof.citation()
    }

    /// A link to a note that is not there. No commit of the project speaks of it.
    pub fn is_broken_link(&self) -> bool {
        self.claim.is(&link::KIND) && self.verdict() == Verdict::Gone && self.ruling.proof.commit.is_none()
    }

    pub(super) fn outcome_without_commit(&self) -> String {
        let proof = &self.ruling.proof;
        match (self.verdict(), &proof.detail, &proof.moved_to, &proof.path) {
            (_, Some(detail), ..) => detail.clone(),
            (_, _, Some(moved_to), _) => format!("is now {moved_to}"),
            (Verdict::Holds, _, _, Some(path)) if *path != self.text => format!("is in the project: {path}"),
            (Verdict::Holds, ..) => "is in the project".to_string(),
            (_, _, _, Some(path))
                if self.claim.label != path::KIND.name
                    && ![&alias::KIND, &import::KIND, &link::KIND, &scope::KIND]
                        .iter()
                        .any(|kind| self.claim.is(kind)) =>
            {
                format!("was removed from {path}")
            }
            _ => "was deleted".to_string(),
        }
    }
}
