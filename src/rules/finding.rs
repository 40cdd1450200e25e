//! One thing that is wrong with one note.

use std::ops::Range;

use serde::Serialize;

use crate::claims::Proof;

/// How much a finding matters. Hints never change an exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The note harms the agent, and the hook refuses it.
    Error,
    /// The note is proven to mislead.
    Warning,
    /// Worth a look, and not proven.
    Hint,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

/// The sections of a report, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Flagged,
    Stale,
    Duplicate,
    BrokenRef,
    All,
}

impl Category {
    pub const SECTIONS: [Self; 4] = [Self::Flagged, Self::Stale, Self::Duplicate, Self::BrokenRef];

    pub fn name(self) -> &'static str {
        ["flagged", "stale", "duplicate", "broken-ref", "all"][self as usize]
    }

    pub fn holds(self, finding: &Finding) -> bool {
        self == Self::All || self == finding.category
    }
}

/// What can be done about a finding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Fix,
    Archive,
    Verify,
    Quarantine,
    Edit,
    Compact,
    Keep,
}

impl Action {
    pub const ALL: [Self; 7] =
        [Self::Fix, Self::Archive, Self::Verify, Self::Quarantine, Self::Edit, Self::Compact, Self::Keep];

    pub fn name(self) -> &'static str {
        ["fix", "archive", "verify", "quarantine", "edit", "compact", "keep"][self as usize]
    }
}

/// What the `fix` action does.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// Gives the claim this spelling.
    Correct(String),
    /// Says beside the claim that it is false.
    Mark,
    /// Takes out the index's link with this target.
    Unlist(String),
    /// Points the index's link with this target at this note.
    Repoint(String, String),
    /// Gives each of these notes a line in its index.
    List(Vec<String>),
}

/// One thing that is wrong with one note. It serializes to the JSON that `audit` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Stays the same while the finding does.
    pub id: String,
    /// The rule's name, such as `dead-reference`.
    pub rule: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The note's path, relative to the store.
    pub note: String,
    /// Counted from 1.
    pub line: usize,
    /// The claim as the note spells it, the other note of a pair, or a link's target.
    pub subject: String,
    /// What is wrong, in words.
    pub message: String,
    /// What proves it.
    pub evidence: Proof,
    pub(crate) actions: Vec<Action>,
    #[serde(skip)]
    pub(crate) category: Category,
    #[serde(skip)]
    pub(crate) fix: Option<Fix>,
    /// Where it stands in the note's text.
    #[serde(skip)]
    pub(crate) span: Option<Range<usize>>,
    /// The other note of a pair.
    #[serde(skip)]
    pub(crate) other: Option<String>,
    /// It sums up what is gone of all that a record cites. That misleads no one.
    #[serde(skip)]
    pub(crate) is_about_record: bool,
    /// The file and line of the change to the code that made it so.
    #[serde(skip)]
    pub(crate) cause: Option<(String, usize)>,
    /// A digest of the statements that it is about.
    #[serde(skip)]
    pub(crate) basis: String,
    /// Orders findings of one rule, highest first.
    #[serde(skip)]
    pub(crate) weight: (usize, i64),
}

impl Finding {
    /// Whether this is the action that it recommends.
    pub(crate) fn asks_for(&self, action: Action) -> bool {
        self.actions.first() == Some(&action)
    }

    /// The message with its rule, for a commit.
    pub(crate) fn reason(&self) -> String {
        format!("{}: {}", self.rule, self.message)
    }

    /// Whether a change to the claim's own words settles it.
    pub(crate) fn is_repairable(&self) -> bool {
        matches!(self.fix, Some(Fix::Correct(_) | Fix::Mark)) && self.actions.contains(&Action::Fix)
    }
}
