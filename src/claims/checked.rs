//! A claim with its fact, and with what the guards said of it. All that a user is told follows from these.

use super::claim::{About, Claim};
use super::fact::{Drift, Fact, Proof, Verdict};
use crate::store::Page;
use crate::text::links::Link;

/// The most that may follow from a fact, from the mildest cap to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cap {
    /// It is a warning, and gets a mark in place of a correction.
    NoCorrection,
    /// A warning becomes a hint, and a hint is left out.
    Hint,
    /// No finding, since the page may mean something else.
    Unverifiable,
    /// No finding, since the page knows.
    Historical,
}

/// What one guard has against acting on a fact.
#[derive(Clone, Copy)]
pub struct Objection {
    pub guard: &'static str,
    pub cap: Cap,
    pub reason: &'static str,
}

/// The name of the guard that knows our own marks.
pub(super) const MARKED: &str = "marked";

/// And of the one that knows a plan which was carried out.
pub(super) const FINISHED_PLAN: &str = "finished-plan";

#[derive(Clone)]
pub struct Checked {
    pub claim: Claim,
    /// As the page spells it.
    pub text: String,
    pub line: usize,
    pub fact: Fact,
    /// In the order of the table of guards.
    pub objections: Vec<Objection>,
}

impl Checked {
    pub(super) fn of(page: &Page, claim: Claim, fact: Fact) -> Self {
        let text = page.text[claim.range.clone()].replace(['`', '\n'], " ");
        let text = if text.contains("  ") { crate::text::shorten(&text, usize::MAX) } else { text };
        Self { text, line: page.line_at(claim.range.start), claim, fact, objections: Vec::new() }
    }

    #[cfg(any(test, fuzzing))]
    pub fn gone(page: &Page, claim: Claim) -> Self {
        let proof = Proof { date: Some(chrono::NaiveDate::default()), ..Proof::default() };
        Self::of(page, claim, Fact::proven_by(crate::git::Id::ZERO_SHA1, Verdict::Gone, proof))
    }

    /// The first of the objections with the strongest cap.
    fn strongest_objection(&self) -> Option<&Objection> {
        self.objections.iter().rev().max_by_key(|objection| objection.cap)
    }

    fn cap(&self) -> Option<Cap> {
        Some(self.strongest_objection()?.cap)
    }

    /// The names of the guards that spoke.
    pub fn guards(&self) -> Vec<&'static str> {
        self.objections.iter().map(|objection| objection.guard).collect()
    }

    pub fn verdict(&self) -> Verdict {
        match self.cap() {
            _ if self.fact.verdict == Verdict::Holds => Verdict::Holds,
            None | Some(Cap::NoCorrection) => self.fact.verdict,
            Some(Cap::Hint | Cap::Unverifiable) => Verdict::Unverifiable,
            Some(Cap::Historical) => Verdict::Historical,
        }
    }

    /// Whether it is worth a hint, and not proven.
    pub fn is_doubtful(&self) -> bool {
        match self.cap() {
            None | Some(Cap::NoCorrection) => self.fact.is_doubtful,
            Some(Cap::Hint) => self.fact.is_false(),
            Some(Cap::Unverifiable | Cap::Historical) => false,
        }
    }

    pub fn drift(&self) -> Option<Drift> {
        if self.cap() >= Some(Cap::Hint) { None } else { self.fact.drift }
    }

    /// Whether the code under it has changed enough for a hint.
    pub fn has_changed(&self) -> bool {
        self.drift().is_some()
    }

    pub(super) fn may_be_corrected(&self) -> bool {
        self.objections.is_empty()
    }

    /// Whether it is false, and a mark or a banner says so.
    pub fn is_marked(&self) -> bool {
        self.objections.iter().any(|objection| objection.guard == MARKED)
    }

    /// Tells one fault of a claim from another; `None` where nothing is wrong with it. A mark does not change it.
    pub fn digest_of_fault(&self) -> Option<String> {
        let commit = self.fact.proof.commit.as_deref().unwrap_or_default();
        (self.is_faulted() || self.has_changed())
            .then(|| crate::text::digest(&[&self.text, self.fact.verdict.name(), commit], 12))
    }

    /// Whether it is a mark on something that holds again.
    pub fn is_outdated_mark(&self) -> bool {
        self.claim.about == About::Mark
    }

    /// Whether the project shows it to be false, marked or not.
    pub fn is_faulted(&self) -> bool {
        (self.verdict().is_false() && !self.is_broken_link()) || self.is_marked()
    }

    /// Whether it is false or has slid, and no mark says so.
    pub fn needs_repair(&self) -> bool {
        (self.verdict().is_false() && !self.is_broken_link()) || self.has_changed()
    }

    /// A link to a note that is not there. No commit of the project speaks of it.
    pub fn is_broken_link(&self) -> bool {
        self.claim.is_link() && self.fact.verdict == Verdict::Gone && self.fact.commit.is_none()
    }

    /// The link whose target this claim is.
    pub fn link_in<'a>(&self, page: &'a Page) -> Option<&'a Link> {
        if self.claim.is_link() { page.link_at(self.claim.range.start) } else { None }
    }

    /// Whether a note that has lost everything else is still worth keeping for this claim.
    pub fn is_anchor(&self) -> bool {
        let is_there = matches!(self.verdict(), Verdict::Holds | Verdict::Moved);
        match self.claim.about {
            About::Url(_) => is_there || self.verdict() == Verdict::Unverifiable,
            About::Path(_) | About::TreeEntry(_) | About::Alias(_) | About::Import(_) | About::Scope { .. } => is_there,
            About::Line { .. } | About::Name(_) | About::Version(_) | About::Skill(_) => is_there,
            About::Configured(_) => is_there && self.claim.is_task(),
            About::Branch(_) | About::Tag(_) | About::Repository(_) | About::Deadline(_) => is_there,
            _ => false,
        }
    }

    /// The fact's proof, with the reason of the guard that caps it.
    pub fn proof(&self) -> Proof {
        match self.cap() {
            None | Some(Cap::NoCorrection) => self.fact.proof.clone(),
            Some(_) => self.fact.proof.clone().and_saying(self.outcome_in_words()),
        }
    }

    /// What became of the claim, to follow its text: "is now src/b.rs (…)".
    pub fn outcome(&self) -> String {
        self.outcome_in_words() + &self.fact.proof.citation()
    }

    fn outcome_in_words(&self) -> String {
        let fact = self.fact_in_words();
        match self.strongest_objection() {
            None | Some(Objection { cap: Cap::NoCorrection, .. }) => fact,
            Some(Objection { cap: Cap::Hint, reason, .. }) => format!("{reason}, and {fact}"),
            Some(Objection { reason, .. }) => format!("{fact}, but {reason}"),
        }
    }

    fn fact_in_words(&self) -> String {
        if let Some(detail) = &self.fact.proof.detail {
            return detail.clone();
        }
        if let Some(moved_to) = self.fact.moved_to() {
            return format!("is now {moved_to}");
        }
        let is_file = matches!(
            self.claim.about,
            About::Path(_)
                | About::TreeEntry(_)
                | About::Alias(_)
                | About::Import(_)
                | About::Link(_)
                | About::Scope { .. }
        );
        match (self.fact.verdict, self.fact.path()) {
            (Verdict::Holds, Some(path)) if path != self.text => format!("is in the project: {path}"),
            (Verdict::Holds, _) => "is in the project".to_string(),
            (_, Some(path)) if !is_file => format!("was removed from {path}"),
            _ => "was deleted".to_string(),
        }
    }
}
