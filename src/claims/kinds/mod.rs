//! The kinds of claim. Each file says how its kind is found, checked and repaired.

use super::{Checked, Checker, Claim, Ruling, Word};
use crate::store::Page;
use crate::text::Edit;

// A word goes to the first kind that takes it, and the kinds are checked in this order too.
table! {
    KINDS: Kind = KIND of
    url,
    git_ref,
    skill,
    ticket,
    command,
    link,
    path,
    line,
    import,
    scope,
    name,
    version,
    deadline,
}

pub struct Kind {
    pub name: &'static str,
    pub finders: &'static [Finder],
    /// A ruling that depends on the page that makes the claim. `None` leaves the claim to `check`.
    pub check_in_page: fn(&Checker, &Page, &Claim) -> Option<Ruling>,
    pub check: Check,
    /// How to make a claim true again whose thing has moved.
    pub repair: fn(&Page, &Checked) -> Option<Repair>,
    /// Whether a note that has lost everything else is still worth keeping for this claim.
    pub is_anchor: fn(&Checked) -> bool,
}

pub enum Finder {
    /// Gets each word that is not plain lower case, and each in backticks. Returns whether it has taken the word.
    Word(fn(Word, &mut Vec<Claim>) -> bool),
    /// The same for a word that no `Word` finder took, cut at each `=`.
    Part(fn(Word, &mut Vec<Claim>) -> bool),
    /// Gets the whole text of each pair of backticks.
    Code(fn(Word) -> Vec<Claim>),
    Page(fn(&Page) -> Vec<Claim>),
}

/// Claims that say the same are checked once.
pub enum Check {
    Each(fn(&Checker, &Claim) -> Ruling),
    /// For what is cheaper in bulk: a ruling for each claim, in order.
    All(fn(&Checker, &[&Claim]) -> Vec<Ruling>),
}

#[derive(Clone, Debug)]
pub struct Repair {
    /// The claim's new spelling.
    pub new: String,
    pub edits: Vec<Edit>,
}

impl Kind {
    /// The defaults that each kind's file departs from.
    const PLAIN: Self = Self {
        name: "",
        finders: &[],
        check_in_page: |_, _, _| None,
        check: Check::Each(|_, _| Ruling::unverifiable("cannot be checked cheaply")),
        repair: |_, _| None,
        is_anchor: Checked::stands,
    };
}

/// For a `Word` or `Part` finder that finds one claim at most.
fn take(claim: Option<Claim>, claims: &mut Vec<Claim>) -> bool {
    claim.map(|claim| claims.push(claim)).is_some()
}
