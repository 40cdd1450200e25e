//! One look at a project's memory: its pages, the evidence, and the findings.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::claims::{Answers, Evidence, Facts, Found};
use crate::clock::Clock;
use crate::error::Result;
use crate::project::{Project, Trunk};
use crate::rules::{self, Action, Finding};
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

/// A store, or the instruction files, and which of its pages to look at.
pub struct Collection<'a> {
    pub store: Store,
    /// Notes from outside the store that speak of the same project.
    pub others: &'a [Page],
    /// Between notes, only what lies between these is found.
    pub only: Option<Vec<String>>,
}

impl Collection<'_> {
    pub fn whole(store: Store) -> Self {
        Self { store, others: &[], only: None }
    }

    fn pages(&self) -> Vec<&Page> {
        let is_wanted = |page: &&Page| self.only.as_ref().is_none_or(|only| only.contains(&page.path));
        self.store.pages().chain(self.others).filter(is_wanted).collect()
    }
}

/// The audit, for all collections that speak of one project. Returns one part for each, in their order.
pub fn run(workspace: Vec<Collection>, project: Option<Arc<Project>>, clock: &Clock) -> Vec<Audit> {
    // Pages are cut into statements, and those give claims. Nothing is looked up yet.
    let pages: Vec<Vec<&Page>> = workspace.iter().map(Collection::pages).collect();
    let found: Vec<Vec<Found>> =
        pages.iter().map(|pages| pages.par_iter().map(|page| Found::in_page(page)).collect()).collect();

    // What the claims of all collections ask of the project is answered together.
    let claims = Vec::from_iter(found.iter().flatten().flat_map(|found| &found.claims));
    let Some(settings) = workspace.first().map(|first| &first.store.place.settings) else { return Vec::new() };
    let answers = Arc::new(Answers::to(&claims, project.as_deref(), settings));

    let mut results = Vec::new();
    for ((Collection { store, .. }, pages), found) in workspace.iter().zip(&pages).zip(found) {
        let facts = Facts::of(found, store, project.as_deref(), answers.clone(), clock);
        let evidence = facts.guarded();
        let findings = rules::apply(store, pages, &evidence.records, clock);
        results.push((evidence, findings));
    }
    let parts = workspace.into_iter().zip(results);
    parts
        .map(|(collection, (evidence, findings))| Audit::new(collection.store, project.clone(), evidence, findings))
        .collect()
}

/// One collection's part of an audit.
pub struct Audit {
    pub store: Store,
    pub project: Option<Arc<Project>>,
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
        let store = Store::load(place, files)?;
        store.require_notes()?;
        Ok(Self::with(Collection::whole(store), Project::open(place).map(Arc::new), clock))
    }

    pub fn with(collection: Collection, project: Option<Arc<Project>>, clock: &Clock) -> Self {
        run(vec![collection], project, clock).swap_remove(0)
    }

    /// Sets aside the findings that the user has kept.
    fn new(store: Store, project: Option<Arc<Project>>, evidence: Evidence, findings: Vec<Finding>) -> Self {
        let is_kept = |finding: &Finding| {
            finding.is_kept(store.page(&finding.note), &store.place.settings, |name| store.keeps(name))
        };
        let keeps_any = store.files_under(KEPT).next().is_some();
        let (kept, findings): (Vec<Finding>, Vec<Finding>) =
            findings.into_iter().partition(|finding| keeps_any && is_kept(finding));
        let spared = kept
            .iter()
            .filter(|finding| finding.asks_for(Action::Archive))
            .map(|finding| finding.note.clone())
            .collect();
        Self { store, project, evidence, findings, kept: kept.len(), spared, trunk: None, waiting: Vec::new() }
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
        let proven = HashMap::from_iter(proven.iter().map(|finding| (finding.fingerprint(), finding)));
        let waits = |finding: &mut Finding| {
            let on_trunk = proven.get(&finding.fingerprint());
            let is_same = on_trunk.is_some_and(|other| other.fix == finding.fix && other.actions == finding.actions);
            finding.rests_on_code() && !is_same
        };
        self.waiting = self.findings.extract_if(.., waits).collect();
        self.trunk = Some(trunk);
        Ok(())
    }

    /// Whether one of some stored fingerprints is the finding's.
    pub fn is_among(&self, finding: &Finding, fingerprints: &HashSet<String>) -> bool {
        !fingerprints.is_empty()
            && (fingerprints.contains(&finding.fingerprint())
                || fingerprints.contains(&finding.fingerprint_in_format_2(self.store.note(&finding.note))))
    }

    /// The names of the keeps that would silence a finding.
    pub fn keep_names(&self, finding: &Finding) -> Vec<String> {
        finding.keep_names(self.store.page(&finding.note), &self.store.place.settings)
    }

    /// Turns a note down as a whole, for proposals that rest on no finding.
    pub fn fingerprint_of_note(note: &Page) -> String {
        crate::text::digest(&["note", &note.path, note.body().trim()], 20)
    }

    pub fn report(self) -> Report {
        let (notes, place) = (self.store.open_notes().count(), self.store.place);
        Report { store: place.root, project: place.project, notes, findings: self.findings }
    }

    /// How many false things have a mark or a banner, and so no warning.
    pub fn stopgaps(&self) -> usize {
        self.store.pages().map(|page| self.evidence.records.of(page).stopgaps()).sum()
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
        let evidence = Evidence::gather(store, &pages, Some(&project), clock);
        findings.extend(rules::apply(store, &pages, &evidence.records, clock));
    }
    Ok(findings)
}
