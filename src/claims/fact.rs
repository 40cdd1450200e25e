//! What the project proves of a claim. A fact never changes: a guard can only cap what follows from it.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::git::{self, Id};
use crate::text::paths;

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
    /// The commit that moved or removed the thing, by its whole id.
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

/// How the code under a claim that holds has changed since it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drift {
    Likely,
    /// A number or a quotation no longer fits.
    Plain,
    /// A judge's receipt no longer holds.
    Lapsed,
}

#[derive(Clone)]
pub struct Fact {
    /// Never `Historical`, which only a guard can say.
    pub verdict: Verdict,
    /// Unverifiable, but it looks like this project's and is not found.
    pub is_doubtful: bool,
    pub drift: Option<Drift>,
    /// What belongs in place of the claim's `part`.
    pub successor: Option<String>,
    /// What has taken its place, and cannot just be written for it: `pnpm` for `yarn`.
    pub rival: Option<String>,
    /// It is a folder that has moved, and some of whose files went elsewhere.
    pub is_split: bool,
    pub commit: Option<Id>,
    pub proof: Proof,
}

impl Fact {
    pub fn new(verdict: Verdict, proof: Proof) -> Self {
        Self {
            verdict,
            is_doubtful: false,
            drift: None,
            successor: None,
            rival: None,
            is_split: false,
            commit: None,
            proof,
        }
    }

    pub fn holds_at(path: &str) -> Self {
        Self::new(Verdict::Holds, Proof::at(path))
    }

    pub fn holds(why: impl Into<String>) -> Self {
        Self::new(Verdict::Holds, Proof::saying(why))
    }

    /// `why` completes a sentence that starts with the claim: "is not on PATH here".
    pub fn unverifiable(why: impl Into<String>) -> Self {
        Self::new(Verdict::Unverifiable, Proof::saying(why))
    }

    pub fn doubtful(why: impl Into<String>) -> Self {
        Self { is_doubtful: true, ..Self::unverifiable(why) }
    }

    pub fn proven_by(commit: Id, verdict: Verdict, proof: Proof) -> Self {
        Self { commit: Some(commit), ..Self::new(verdict, Proof { commit: Some(commit.to_string()), ..proof }) }
    }

    pub fn changed(commit: Id, drift: Drift, proof: Proof) -> Self {
        Self { drift: Some(drift), ..Self::proven_by(commit, Verdict::Holds, proof) }
    }

    pub fn moved(commit: Id, to: &str, proof: Proof) -> Self {
        Self::proven_by(commit, Verdict::Moved, Proof { moved_to: Some(to.trim_end_matches('/').to_string()), ..proof })
    }

    pub fn replaced_by(self, successor: Option<String>) -> Self {
        Self { successor, ..self }
    }

    /// The file that has, or had, the thing.
    pub fn path(&self) -> Option<&str> {
        self.proof.path.as_deref()
    }

    pub fn moved_to(&self) -> Option<&str> {
        self.proof.moved_to.as_deref()
    }

    /// Whether a file was split into a folder of its name.
    pub fn has_become_folder(&self) -> bool {
        self.path().zip(self.moved_to()).is_some_and(|(old, new)| {
            paths::extension(old).is_some() && paths::extension(new).is_none() && paths::stem(old) == paths::name(new)
        })
    }

    pub fn is_false(&self) -> bool {
        self.verdict.is_false()
    }
}
