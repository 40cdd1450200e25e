//! What a page says about the world, and whether it is so.

mod changed;
mod checker;
mod churn;
mod doubt;
mod evidence;
mod excuse;
mod find;
mod glob;
mod in_command;
pub mod kinds;
mod logs;
pub mod marks;
pub mod receipts;
mod saved;
mod tree;
mod verdict;
mod web;
mod word;
mod wording;

use std::ops::Range;

use checker::Checker;
pub use evidence::{Evidence, Record, Records};
pub use find::{MOST_CLAIMS, claims_in, warm_up};
pub use kinds::Kind;
use verdict::Ruling;
pub use verdict::{Checked, Drift, Proof, Verdict};
use word::Word;
pub use wording::Wording;

/// Where a claim stands.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Setting {
    Prose,
    Code,
    /// The target of a Markdown link.
    Link,
    /// Fences hold examples, so they give hints at most.
    Fence,
}

#[derive(Clone)]
pub struct Claim {
    pub kind: &'static Kind,
    /// What `show` calls it: the kind's name, or a finer one.
    pub label: &'static str,
    /// What to look for: the spelling without its decoration.
    pub key: String,
    /// What the page says of it, such as a line number or a version.
    pub value: String,
    /// Where the page's text spells it.
    pub range: Range<usize>,
    /// The words that a correction replaces.
    pub part: Range<usize>,
    pub setting: Setting,
    /// It may be an ordinary word, and counts only if the project knows it.
    pub is_guess: bool,
}

impl Claim {
    pub fn is(&self, kind: &Kind) -> bool {
        std::ptr::eq(self.kind, kind)
    }

    fn guessed(self, is_guess: bool) -> Self {
        Self { is_guess, ..self }
    }

    fn labelled(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    fn correcting(self, part: Range<usize>) -> Self {
        Self { part, ..self }
    }

    fn saying(self, value: impl ToString) -> Self {
        Self { value: value.to_string(), ..self }
    }
}
