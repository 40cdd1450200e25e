//! The kinds of claim. Each file says how its kind is found, checked and repaired.

use super::{Checked, Checker, Claim, Ruling, Word};
use crate::project::source::NameKind;
use crate::store::Page;
use crate::text::Edit;

// A word goes to the first kind that takes it.
table! {
    KINDS: Kind = KIND of
    url,
    git_ref,
    skill,
    ticket,
    command,
    subcommand,
    link,
    alias,
    path,
    entry,
    line,
    size,
    import,
    scope,
    name,
    home,
    value,
    quote,
    absence,
    status,
    version,
    tool,
    deadline,
    receipt,
}

pub struct Kind {
    pub name: &'static str,
    /// The finer names that its claims may have.
    pub labels: &'static [&'static str],
    pub finders: &'static [Finder],
    /// Says that a claim's key is a name to look for in the code, for `Checker::mentions`.
    pub names: fn(&Claim) -> Option<NameKind>,
    /// A ruling that depends on the page that makes the claim. `None` leaves the claim to `check`.
    pub check_in_page: fn(&Checker, &Page, &Claim) -> Option<Ruling>,
    pub check: Check,
    /// How to make a claim true again that has one successor.
    pub repair: fn(&Page, &Checked) -> Option<Repair>,
    /// Whether a note that has lost everything else is still worth keeping for this claim.
    pub is_anchor: fn(&Checked) -> bool,
}

/// A finder of whole pages first looks for a few plain words, which is much quicker than its pattern.
pub enum Finder {
    /// Gets each word that is not plain lower case, and each in backticks. Returns whether it has taken the word.
    Word(fn(Word, &mut Vec<Claim>) -> bool),
    /// The same for a word that no `Word` finder took, cut at each `=`.
    Part(fn(Word, &mut Vec<Claim>) -> bool),
    /// Gets the whole text of each pair of backticks.
    Code(fn(Word) -> Vec<Claim>),
    Page(fn(&Page) -> Vec<Claim>),
    /// Gets the claims of all the other finders, in order, to read what the page says of them.
    Beside(fn(&Page, &[Claim]) -> Vec<Claim>),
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
        labels: &[],
        finders: &[],
        names: |_| None,
        check_in_page: |_, _, _| None,
        check: Check::Each(|_, _| Ruling::unverifiable("cannot be checked cheaply")),
        repair: with_successor,
        is_anchor: Checked::stands,
    };
}

/// The nearest of the claims before an offset, in its paragraph, that is a file.
fn file_before<'a>(page: &Page, claims: &'a [Claim], offset: usize) -> Option<&'a Claim> {
    let before = &claims[..claims.partition_point(|claim| claim.range.end <= offset)];
    let is_file = |claim: &&Claim| (claim.is(&path::KIND) || claim.is(&entry::KIND)) && path::is_file_name(&claim.key);
    before
        .iter()
        .rev()
        .take(20)
        .find(is_file)
        .filter(|file| !page.text[file.range.end.min(offset)..offset].contains("\n\n"))
}

/// For a `Word` or `Part` finder that finds one claim at most.
fn take(claim: Option<Claim>, claims: &mut Vec<Claim>) -> bool {
    claim.map(|claim| claims.push(claim)).is_some()
}

/// Puts the ruling's successor in place of the claim's `part`.
fn with_successor(page: &Page, checked: &Checked) -> Option<Repair> {
    let is_safe = |new: &&str| !new.contains(|character: char| "`|<>[]".contains(character) || character.is_control());
    let new = checked.ruling.successor.as_deref().filter(is_safe)?;
    Some(Repair { edits: vec![page.edit(checked.claim.part.clone(), new)?], new: new.to_string() })
}

/// For a statement that is only worth listing when it is false.
fn silent() -> Ruling {
    Ruling::unverifiable("")
}
