//! Every change is a [`Decision`]: its file edits, its index edits and its reason. Nothing here writes.

pub mod anchors;
pub mod archive;
mod banners;
mod correct;
mod debt;
mod keep;
mod listing;
pub mod mend;
pub mod projection;
pub mod proposals;
pub mod repair;
mod restore;
pub mod rewrite;
mod rule;
mod trust;
pub mod verdict;

use std::path::PathBuf;

use crate::advice;
use crate::agents::Layout;
use crate::clock::Clock;
use crate::error::{Error, Exit, Result};
use crate::rules::Finding;
use crate::store::{Files, IndexEdit, Store, Verb};
use crate::text::{Document, paths};
pub use archive::MARK as ARCHIVE_MARK;
pub use correct::{Stamp, stamped, unvouched};
pub use debt::Write;
pub use keep::keep;
pub use restore::OldIndexes;

/// A change to a file that is not in the store.
pub struct Outside {
    pub file: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

/// Paths are relative to the store.
#[derive(Default)]
pub struct Decision {
    pub verb: Verb,
    pub subject: String,
    /// The lines of the commit's body.
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
    /// Other notes that its reasons may quote.
    pub quotes: Vec<String>,
    pub rule: Option<&'static str>,
    /// The project's commit that proves it.
    pub proof: Option<String>,
    /// The receipts that it rests on, each as JSON.
    pub receipts: Vec<String>,
    /// Fingerprints, by which a dropped or reverted proposal is known again.
    pub proposals: Vec<String>,
    /// Files that must still be there (true) or missing (false) when it lands.
    pub assumes: Vec<(String, bool)>,
    /// `None` removes the file.
    pub edits: Vec<(String, Option<Vec<u8>>)>,
    pub index_edits: Vec<(String, IndexEdit)>,
    pub outside: Vec<Outside>,
}

impl Decision {
    pub fn new(verb: Verb, subject: String, reason: &str) -> Self {
        Self { verb, subject, reasons: vec![reason.to_string()], ..Self::default() }
    }

    /// "Archive a.md".
    pub fn on(verb: Verb, note: &str, reason: &str) -> Self {
        Self { notes: vec![note.to_string()], ..Self::new(verb, format!("{verb:?} {note}"), reason) }
    }

    /// Every file of the store that it draws on.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let assumed = self.assumes.iter().filter(|(_, is_there)| *is_there).map(|(path, _)| path);
        self.notes.iter().chain(&self.quotes).chain(assumed).map(String::as_str)
    }

    pub fn writing(mut self, path: &str, bytes: Vec<u8>) -> Self {
        self.edits.push((path.to_string(), Some(bytes)));
        self
    }

    pub fn answering(mut self, finding: &Finding) -> Self {
        self.rule = Some(finding.rule);
        self.quotes.extend(finding.other.clone());
        self.proposals.push(finding.fingerprint());
        self.proof = finding.evidence.commit.clone().or(self.proof);
        // Two notes that repeat each other must not both go.
        if matches!(self.verb, Verb::Archive | Verb::Delete) {
            self.assumes.extend(finding.other.clone().map(|other| (other, true)));
        }
        self
    }
}

/// Opens a file for line edits. Lines written into one that is no text would only damage it.
pub fn open_text(path: &str, bytes: &[u8]) -> Result<Document> {
    let file = Document::open(bytes);
    if file.lines().any(|line| line.contains('\0')) {
        let cause = format!("{path} is binary, or UTF-16 without a BOM, so it is never changed");
        return Err(Error::new(cause, "save it as UTF-8 first, or quarantine it").exiting(Exit::Findings));
    }
    Ok(file)
}

/// Drafts decisions for a store as the open review has it.
#[derive(Clone, Copy)]
pub struct Drafter<'a> {
    pub store: &'a Store,
    pub files: &'a Files,
    pub clock: &'a Clock,
}

impl Drafter<'_> {
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let next = format!(
            "repair or move the file by hand; `{status}` shows what the open review did with it",
            status = advice::command("status")
        );
        self.files.read(path).map_err(|cause| Error::new(format!("{path} {cause}"), next))
    }

    pub fn open(&self, path: &str) -> Result<Document> {
        open_text(path, &self.read(path)?)
    }

    pub fn require_changeable(&self, path: &str) -> Result<()> {
        if self.store.place.is_immutable(path) || self.store.page(path).is_some_and(|note| note.is_immutable()) {
            let next = "take `immutable: true` out of it first, if you mean to change it";
            return Err(Error::new(format!("{path} is immutable"), next));
        }
        Ok(())
    }

    fn require_movable(&self, path: &str) -> Result<()> {
        let agent = self.store.place.agent;
        if self.store.is_index(path) {
            return Err(Error::new(
                format!("{path} is the index, which always stays"),
                "name a note, or edit the index",
            ));
        }
        if agent.layout != Layout::Notes {
            let cause = format!("{} looks for {path} by its name, so it cannot be moved", agent.name);
            return Err(Error::new(
                cause,
                format!("edit its lines instead: {review}", review = advice::command("review")),
            ));
        }
        self.require_changeable(path)
    }

    /// `wanted`, or the same with a number where that name is taken.
    pub fn free_name(&self, wanted: &str) -> String {
        let (stem, extension) = wanted.split_at(wanted.rfind(".md").unwrap_or(wanted.len()));
        let names =
            std::iter::once(wanted.to_string()).chain((2..).map(|number| format!("{stem}-{number}{extension}")));
        let is_free =
            |name: &String| !self.files.exists(name) && self.store.file(name).is_none_or(|other| other == name);
        names.into_iter().find(is_free).unwrap_or_default()
    }

    /// The folder that a note's archive and quarantine lie in, and the note's path from there.
    fn home_of<'p>(&self, path: &'p str) -> (&'p str, &'p str) {
        let scope = if self.store.place.holds_subagents() { self.store.scope_of(path) } else { "" };
        (&path[..scope.len()], paths::below(path, scope).unwrap_or(path))
    }
}
