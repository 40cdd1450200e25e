//! What every command starts from: the store, the clock and the format.

use serde_json::json;

use crate::audit::Audit;
use crate::cli::report::{self, decisions};
use crate::cli::{Format, Global, terminal};
use crate::clock::Clock;
use crate::error::{Exit, Result};
use crate::review::{Review, StoreRepo};
use crate::store::{Files, Place, Store, locate};
use crate::sync::Landing;

#[derive(Clone)]
pub struct Context {
    pub place: Place,
    pub clock: Clock,
    pub format: Format,
}

impl Context {
    pub fn find(global: &Global) -> Result<Self> {
        Ok(Self::at(locate::find(global.store.as_deref(), global.project.as_deref())?, global))
    }

    pub fn at(place: Place, global: &Global) -> Self {
        place.settings.complaints.iter().for_each(|complaint| terminal::notice_once(complaint));
        Self { clock: Clock::new(global.today, place.settings.zone()), place, format: global.format }
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// The notes as the agent reads them.
    pub fn files(&self) -> Files {
        Files::on_disk(&self.place.root)
    }

    pub fn load(&self, files: &Files) -> Result<Store> {
        let store = Store::load(&self.place, files)?;
        store.require_notes()?;
        Ok(store)
    }

    pub fn audit(&self, files: &Files) -> Result<Audit> {
        terminal::progress::step("Checking the notes");
        let audit = Audit::of(&self.place, files, &self.clock)?;
        warn_of_limit(&audit);
        Ok(audit)
    }

    /// The store's repository, locked and with no landing half done.
    pub fn writable(&self) -> Result<StoreRepo> {
        StoreRepo::require_changeable(&self.place)?;
        crate::store::git_dir::settle(&self.place.root)?;
        let store = StoreRepo::open(&self.place, &crate::cli::terminal::Terminal)?.lock()?;
        Landing::recover(&store)?;
        Ok(store)
    }

    /// Opens the review, lets `decide` add to it, and lists what it added, even if it then failed.
    pub fn deciding(&self, decide: impl FnOnce(&mut Review) -> Result<()>) -> Result<Exit> {
        self.deciding_with(|review| decide(review).map(|()| json!({})))
    }

    /// `decide` returns more keys for the JSON output.
    pub fn deciding_with(&self, decide: impl FnOnce(&mut Review) -> Result<serde_json::Value>) -> Result<Exit> {
        let store = self.writable()?;
        let mut review = self.begin(&store)?;
        let known = review.decisions.len();
        let outcome = decide(&mut review);
        match &outcome {
            Ok(more) if self.is_json() => {
                report::print_json([decisions::json(&review.name, &review.decisions, known), more.clone()])
            }
            _ => decisions::print_new(&review.name, &review.decisions, known),
        }
        outcome.map(|_| Exit::Done)
    }

    pub fn begin<'a>(&'a self, store: &'a StoreRepo) -> Result<Review<'a>> {
        let review = Review::begin(store, &self.clock)?;
        // A review may have put every note away; only then is an empty store no fault.
        if review.decisions.is_empty() && !locate::has_notes(&self.place.root) {
            self.load(review.files())?;
        }
        Ok(review)
    }
}

pub fn warn_of_limit(audit: &Audit) {
    if let Some(limit) = &audit.evidence.limit {
        terminal::notice_once(&format!("{limit}, so no history can prove a reference dead; doubts are given as hints"));
    }
}
