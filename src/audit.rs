//! One look at a store: its notes, the evidence, and the findings.

use crate::clock::Clock;
use crate::error::Result;
use crate::evidence::Evidence;
use crate::evidence::project::Project;
use crate::locate::Place;
use crate::rules::{self, Finding, Severity};
use crate::store::files::Files;
use crate::store::note::Note;
use crate::store::{KEPT, Store};

pub struct Audit {
    pub store: Store,
    pub evidence: Evidence,
    pub findings: Vec<Finding>,
    /// How many findings the user has chosen to keep.
    pub kept: usize,
}

impl Audit {
    pub fn of(place: &Place, files: &Files, clock: &Clock) -> Result<Self> {
        let (store, project) = rayon::join(|| Store::load(place, files), || Project::open(place));
        store.require_notes()?;
        Ok(Self::with(store, &[], project.as_ref(), clock))
    }

    /// `others` are notes from outside the store that speak of the same project.
    pub fn with(store: Store, others: &[Note], project: Option<&Project>, clock: &Clock) -> Self {
        let pages: Vec<&Note> = store.pages().chain(others).collect();
        let evidence = Evidence::gather(&store, &pages, project, clock);
        let findings = rules::apply(&store, &pages, &evidence, clock);
        let mut audit = Self { store, evidence, findings: Vec::new(), kept: 0 };
        let keeps_any = audit.store.files_under(KEPT).next().is_some();
        let (kept, open): (Vec<_>, Vec<_>) = findings.into_iter().partition(|finding| {
            keeps_any && finding.severity != Severity::Error && audit.store.keeps(&audit.fingerprint(finding))
        });
        (audit.findings, audit.kept) = (open, kept.len());
        audit
    }

    /// An index changes with every new note, so its text is no part of its findings' fingerprints.
    pub fn fingerprint(&self, finding: &Finding) -> String {
        finding.fingerprint(self.store.note(&finding.note))
    }

    pub fn findings_of<'a>(&'a self, note: &'a str) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(move |finding| finding.note == note)
    }
}
