//! What each command does. An operation takes values and returns one: it knows no flag and prints nothing.

pub mod adopt;
pub mod brief;
pub mod compact;
pub mod debt;
pub mod due;
pub mod fix;
pub mod for_forge;
pub mod hooks;
pub mod impact;
pub mod judge;
pub mod log;
pub mod notes;
pub mod open_review;
pub mod parts;
pub mod promote;
pub mod prune;
pub mod range;
pub mod report;
pub mod setup;
pub mod stores;
pub mod sweep;
pub mod sync;
pub mod to_read;
pub mod trunk;
pub mod undo;
pub mod validate;
pub mod walk;

use std::sync::Arc;

use chrono::NaiveDate;

use crate::audit::{self, Audit, Collection};
use crate::clock::Clock;
use crate::error::{OrLog, Result};
use crate::git;
use crate::hygiene::class::Judge;
use crate::hygiene::overrides::Overrides;
use crate::hygiene::usage::lessons;
use crate::project::Project;
use crate::review::{Branch, Review, StoreRepo, usage};
use crate::store::{Files, Place, Store, git_dir, locate};
use crate::sync::Landing;
use crate::ui::Ui;

/// What every operation starts from.
#[derive(Clone)]
pub struct Context {
    pub place: Place,
    /// The other part of the project's memory, where the command covers that too.
    pub beside: Option<Place>,
    pub clock: Clock,
    pub ui: &'static dyn Ui,
}

/// One audit of each, as the agent reads it. Those that speak of one project share its snapshot.
pub fn audit_all(contexts: &[Context]) -> Result<Vec<Audit>> {
    let mut audits = Vec::new();
    for alike in contexts.chunk_by(|one, other| one.place.project == other.place.project) {
        let first = &alike[0];
        first.ui.step("Checking the notes");
        let workspace =
            alike.iter().map(|context| context.load(&context.files()).map(Collection::whole)).collect::<Result<_>>()?;
        let parts = audit::run(workspace, Project::open(&first.place).map(Arc::new), &first.clock);
        parts.iter().for_each(|part| first.warn_of_limit(part));
        audits.extend(parts);
    }
    Ok(audits)
}

impl Context {
    pub fn new(place: Place, today: Option<NaiveDate>, ui: &'static dyn Ui) -> Self {
        place.settings.complaints.iter().for_each(|complaint| ui.notice(complaint));
        Self { clock: Clock::new(today, place.settings.zone()), place, beside: None, ui }
    }

    /// Whether it is a store, and not the instruction files.
    pub fn is_store(&self) -> bool {
        self.place.policy.has_own_folder
    }

    /// All that the command covers, the store first.
    pub fn covered(&self) -> Vec<&Place> {
        let mut places = Vec::from_iter([&self.place].into_iter().chain(&self.beside));
        places.sort_by_key(|place| !place.policy.has_own_folder);
        places
    }

    /// The other part, covered or not. A fault there must not stop the work here.
    fn place_beside(&self) -> Option<Place> {
        match &self.beside {
            Some(place) => Some(place.clone()),
            None if self.is_store() => locate::instructions(Some(self.place.project.as_ref()?)).or_log()?,
            None => locate::find(None, Some(&self.place.root)).or_log(),
        }
    }

    fn review_beside(&self) -> Option<Branch> {
        Branch::find(&StoreRepo::find(&self.place_beside()?, self.ui).or_log()??).or_log()?
    }

    /// The notes as the agent reads them.
    pub fn files(&self) -> Files {
        Files::on_disk(&self.place.root)
    }

    /// The notes as they will be when the open review has landed.
    pub fn files_as_decided(&self) -> Result<Files> {
        let Some(store) = self.find_repo()? else { return Ok(self.files()) };
        Branch::find(&store)?.map_or_else(|| Ok(self.files()), |branch| branch.preview(&store))
    }

    pub fn load(&self, files: &Files) -> Result<Store> {
        let store = Store::load(&self.place, files)?;
        store.require_notes()?;
        Ok(store)
    }

    pub fn audit(&self, files: &Files) -> Result<Audit> {
        self.audit_against(files, Project::open(&self.place))
    }

    /// An audit whose findings may be decided on.
    pub fn audit_to_decide(&self, files: &Files) -> Result<Audit> {
        let mut audit = self.audit(files)?;
        audit.limit_to_trunk(&[], &self.clock)?;
        trunk::tell_of_waiting(self, &audit);
        Ok(audit)
    }

    pub fn audit_against(&self, files: &Files, project: Option<Project>) -> Result<Audit> {
        self.ui.step("Checking the notes");
        let audit = Audit::with(Collection::whole(self.load(files)?), project.map(Arc::new), &self.clock);
        self.warn_of_limit(&audit);
        Ok(audit)
    }

    fn warn_of_limit(&self, audit: &Audit) {
        if let Some(limit) = &audit.evidence.limit {
            self.ui.notice(&format!("{limit}, so no history can prove a reference dead; doubts are given as hints"));
        }
    }

    /// Lets `ask` class the notes by how the agent used them. `rules` is the user's `CLAUDE.md`.
    pub fn judge<T>(&self, audit: &Audit, files: &Files, rules: Option<&[u8]>, ask: impl Fn(Judge) -> T) -> Result<T> {
        let overrides = &Overrides::read(rules, &files.read_or_empty(&self.place.settings.enforce_log)?);
        let usage = &usage::gather(&audit.store, files, &self.clock, self.ui)?;
        Ok(ask(Judge { audit, usage, overrides, clock: &self.clock, lessons: &lessons(&audit.store, files) }))
    }

    pub fn find_repo(&self) -> Result<Option<StoreRepo>> {
        StoreRepo::find(&self.place, self.ui)
    }

    pub fn open_repo(&self) -> Result<StoreRepo> {
        StoreRepo::open(&self.place, self.ui)
    }

    /// The store's repository, locked and with no landing half done.
    pub fn writable(&self) -> Result<StoreRepo> {
        git::require_recent()?;
        StoreRepo::require_changeable(&self.place)?;
        if self.place.policy.has_own_folder {
            git_dir::settle(&self.place.root)?;
        }
        let store = self.open_repo()?.lock()?;
        Landing::recover(&store)?;
        Ok(store)
    }

    pub fn begin<'a>(&'a self, store: &'a StoreRepo) -> Result<Review<'a>> {
        trunk::drop_outdated(self, store)?;
        let mut review = Review::begin(store, &self.clock)?;
        if let Some(other) = self.review_beside() {
            review.go_along_with(&other);
        }
        // A review may have put every note away; only then is an empty store no fault.
        if review.decisions.is_empty() && !locate::has_notes(&self.place.root) {
            self.load(review.files())?;
        }
        Ok(review)
    }
}
