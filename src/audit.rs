//! One look at a store: its notes, the evidence, and the findings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::HashMap;

use crate::claims::Evidence;
use crate::clock::Clock;
use crate::error::Result;
use crate::project::{Project, Trunk};
use crate::rules::{self, Action, Finding, Reading, Severity};
use crate::store::{Files, KEPT, Page, Place, Store};

/// What an audit found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The store's folder.
    pub store: PathBuf,
    /// The project whose history was the evidence.
    pub project: Option<PathBuf>,
    /// How many notes were checked.
    pub notes: usize,
    /// Errors, then warnings, then hints.
    pub findings: Vec<Finding>,
}

pub struct Audit {
    pub store: Store,
    pub project: Option<Project>,
    pub evidence: Evidence,
    pub findings: Vec<Finding>,
    /// How many findings the user has chosen to keep.
    pub kept: usize,
    /// The notes whose archive the user has turned down.
    pub spared: Vec<String>,
    /// Set by [`Self::limit_to_trunk`], where the checkout differs from the trunk.
    pub trunk: Option<Trunk>,
    /// The findings that the trunk does not prove. They are not among `findings`.
    pub waiting: Vec<Finding>,
}

impl Audit {
    pub fn of(place: &Place, files: &Files, clock: &Clock) -> Result<Self> {
        Self::of_opened(place, files, None, clock)
    }

    /// `opened` is the place's project, if it is open already.
    pub fn of_opened(place: &Place, files: &Files, opened: Option<Project>, clock: &Clock) -> Result<Self> {
        let (store, project) = rayon::join(|| Store::load(place, files), || opened.or_else(|| Project::open(place)));
        let store = store?;
        store.require_notes()?;
        Ok(Self::with(store, &[], project, clock))
    }

    /// Looks at one page alone, so nothing is found between notes.
    pub fn of_page(place: &Place, files: &Files, path: &str, clock: &Clock) -> Result<Self> {
        let (store, project) = rayon::join(|| Store::load(place, files), || Project::open(place));
        Ok(Self::looking_at(store?, &[], |page| page.path == path, project, clock))
    }

    /// `others` are notes from outside the store that speak of the same project.
    pub fn with(store: Store, others: &[Page], project: Option<Project>, clock: &Clock) -> Self {
        Self::looking_at(store, others, |_| true, project, clock)
    }

    fn looking_at(
        store: Store,
        others: &[Page],
        is_wanted: impl Fn(&&Page) -> bool,
        project: Option<Project>,
        clock: &Clock,
    ) -> Self {
        let pages: Vec<&Page> = store.pages().chain(others).filter(is_wanted).collect();
        let mut reading = Reading::default();
        let read = || {
            store.read_ahead(&pages);
            reading = Reading::of(&store, &pages);
        };
        let evidence = Evidence::gather(&store, &pages, project.as_ref(), clock, read);
        let mut findings = rayon::in_place_scope(|scope| {
            let memo = &evidence.memo;
            if !project.as_ref().is_some_and(Project::has_shifted) {
                scope.spawn(|_| memo.save());
            }
            rules::apply(&store, reading, &evidence.records, clock)
        });
        let mut audit = Self {
            store,
            project,
            evidence,
            findings: Vec::new(),
            kept: 0,
            spared: Vec::new(),
            trunk: None,
            waiting: Vec::new(),
        };
        let keeps_any = audit.store.files_under(KEPT).next().is_some();
        let is_kept = |finding: &mut Finding| {
            keeps_any && finding.severity != Severity::Error && audit.store.keeps(&audit.fingerprint(finding))
        };
        let kept: Vec<Finding> = findings.extract_if(.., is_kept).collect();
        (audit.findings, audit.kept) = (findings, kept.len());
        audit.spared =
            kept.into_iter().filter(|finding| finding.asks_for(Action::Archive)).map(|finding| finding.note).collect();
        audit
    }

    /// Leaves in `findings` only what may be decided on: for a store that all branches share, what the trunk proves too.
    pub fn limit_to_trunk(&mut self, others: &[Page], clock: &Clock) -> Result<()> {
        if !self.findings.iter().any(Finding::rests_on_code) {
            return Ok(());
        }
        let Some(trunk) = Trunk::of(&self.store.place)? else { return Ok(()) };
        if trunk.is_checked_out()? {
            return Ok(());
        }
        let proven = findings_on(&trunk, &self.store, others, clock)?;
        let proven = HashMap::from_iter(proven.iter().map(|finding| (finding.fingerprint(None), finding)));
        let waits = |finding: &mut Finding| {
            let on_trunk = proven.get(&finding.fingerprint(None));
            let is_same = on_trunk.is_some_and(|other| other.fix == finding.fix && other.actions == finding.actions);
            finding.rests_on_code() && !is_same
        };
        self.waiting = self.findings.extract_if(.., waits).collect();
        self.trunk = Some(trunk);
        Ok(())
    }

    /// An index changes with every new note, so its text is no part of its findings' fingerprints.
    pub fn fingerprint(&self, finding: &Finding) -> String {
        finding.fingerprint(self.store.note(&finding.note))
    }

    /// Turns a note down as a whole, for proposals that rest on no finding.
    pub fn fingerprint_of_note(note: &Page) -> String {
        crate::text::digest(&["note", &note.path, note.body().trim()], 20)
    }

    pub fn report(self) -> Report {
        let (notes, place) = (self.store.open_notes().count(), self.store.place);
        Report { store: place.root, project: place.project, notes, findings: self.findings }
    }

    /// The findings of each page that has any.
    pub fn by_note(&self) -> BTreeMap<&str, Vec<&Finding>> {
        let mut by_note: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
        self.findings.iter().for_each(|finding| by_note.entry(&finding.note).or_default().push(finding));
        by_note
    }

    pub fn findings_of<'a>(&'a self, note: &'a str) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(move |finding| finding.note == note)
    }
}

/// What an audit finds with the trunk as its project, kept findings too.
pub fn findings_on(trunk: &Trunk, store: &Store, others: &[Page], clock: &Clock) -> Result<Vec<Finding>> {
    let (pages, mut findings) = (Vec::from_iter(store.pages().chain(others)), Vec::new());
    for project in trunk.projects(&store.place)? {
        let evidence = Evidence::gather(store, &pages, Some(&project), clock, || ());
        findings.extend(rules::apply(store, Reading::of(store, &pages), &evidence.records, clock));
    }
    Ok(findings)
}
