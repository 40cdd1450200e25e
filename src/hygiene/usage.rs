//! When each note was last used and slipped on: from transcripts, session summaries and what snapshots kept.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{correction, transcript};
use crate::clock::Clock;
use crate::folders;
use crate::store::{Files, Page, Store, Type};
use crate::text::words::{self, Bag};
use crate::text::{dates, encoding, paths, secrets, shorten};

const RECENT_SUMMARIES: usize = 3;

/// More sessions and corrections than these change no class, and are not kept.
const MOST_KEPT: usize = 10;

/// Stored by `snapshot`: a field may be added, and none may change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// The last day of which there is a transcript or a summary.
    latest: Option<NaiveDate>,
    /// Notes and lessons, by path.
    notes: BTreeMap<String, Use>,
    /// Torn transcript lines.
    #[serde(skip)]
    pub skipped: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Use {
    pub last: Option<NaiveDate>,
    pub sessions: BTreeSet<String>,
    pub corrections: BTreeSet<Correction>,
    #[serde(skip)]
    pub is_in_recent_summary: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Correction {
    pub date: NaiveDate,
    pub quote: String,
    session: String,
    pub forbids_a_repeat: bool,
}

/// The files in the store's folder of lessons.
pub fn lessons(store: &Store, files: &Files) -> Vec<Page> {
    let paths = store.files_under(&store.place.settings.lessons_dir).filter(|path| paths::is_markdown(path));
    paths.map(|path| Page::read(path, files.read_dated(path))).filter(|lesson| !lesson.is_immutable()).collect()
}

impl Usage {
    /// Adds what the transcripts and summaries show to what was remembered.
    pub fn updated(self, store: &Store, files: &Files, clock: &Clock) -> Self {
        let (mut usage, lessons) = (self, lessons(store, files));
        usage.read_transcripts(store, &lessons, clock, 0);
        usage.read_summaries(store, files, &lessons, clock);
        usage
    }

    pub fn of(&self, path: &str) -> Option<&Use> {
        self.notes.get(path)
    }

    /// Whether it is known what the agent did in the last weeks.
    pub fn covers(&self, store: &Store, clock: &Clock) -> bool {
        is_recent(self.latest, store, clock)
    }

    /// Each note that was not used in the last weeks, with its last use.
    pub fn unused(&self, store: &Store, clock: &Clock) -> Option<Vec<(String, Option<NaiveDate>)>> {
        let all = store.open_notes().map(|note| (note.path.clone(), self.of(&note.path).and_then(|used| used.last)));
        self.covers(store, clock).then(|| all.filter(|(_, last)| !is_recent(*last, store, clock)).collect())
    }

    /// Reads those that have changed after `since`, in Unix seconds.
    pub fn read_transcripts(&mut self, store: &Store, lessons: &[Page], clock: &Clock, since: i64) {
        let transcripts = transcript::find(&store.place, since);
        let seen = transcript::read(&transcripts);
        let session = |file: &std::path::Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        for ((file, transcript), time) in seen.uses {
            let in_store = folders::relative(&folders::real(&folders::expand_home(&file)), &store.place.root);
            // A worktree, or the project before it moved, has the same store under another root.
            let spelled = file.replace('\\', "/");
            let elsewhere =
                || Some(spelled.split_once(&format!("/{}/", store.place.prefix_in_project()?))?.1.to_string());
            let path = in_store.or_else(elsewhere).and_then(|path| store.file(&path));
            if let Some(path) = path.filter(|path| !store.is_index(path)) {
                self.note_use(path, clock.day_of(time), session(transcript));
            }
        }
        let rules = if seen.corrections.is_empty() { Vec::new() } else { rules_of(store, lessons) };
        for (time, transcript, words) in seen.corrections {
            self.note_correction(&rules, &words, clock.day_of(time), session(transcript));
        }
        self.latest = self.latest.max(seen.latest.map(|time| clock.day_of(time)));
        self.skipped = seen.skipped;
    }

    fn read_summaries(&mut self, store: &Store, files: &Files, lessons: &[Page], clock: &Clock) {
        let read = |path: &str| {
            let (bytes, modified) = files.read_dated(path).ok()?;
            let day = dates::read(paths::name(path)).or(modified.map(|time| clock.day_of(time)))?;
            Some((day, path.to_string(), encoding::plain(&bytes)))
        };
        let paths = store.files_under(&store.place.settings.sessions_dir).filter(|path| paths::is_markdown(path));
        let mut summaries: Vec<_> = paths.filter_map(read).collect();
        if summaries.is_empty() {
            return;
        }
        summaries.sort_by(|one, other| other.cmp(one));
        let rules = rules_of(store, lessons);
        let notes = store.open_notes().chain(lessons);
        let keywords: Vec<_> = notes.flat_map(|note| keywords(note).map(|keyword| (&note.path, keyword))).collect();
        let Ok(finder) = aho_corasick::AhoCorasick::new(keywords.iter().map(|(_, keyword)| keyword)) else { return };
        for (age, (day, path, text)) in summaries.into_iter().enumerate() {
            self.latest = self.latest.max(Some(day));
            for found in finder.find_overlapping_iter(&spaced(&text)) {
                self.note_use(keywords[found.pattern().as_usize()].0, day, path.clone()).is_in_recent_summary |=
                    age < RECENT_SUMMARIES;
            }
            text.lines()
                .filter(|line| correction::is_one(line))
                .for_each(|line| self.note_correction(&rules, line, day, path.clone()));
        }
    }

    fn note_use(&mut self, path: &str, day: NaiveDate, session: String) -> &mut Use {
        let used = self.notes.entry(path.to_string()).or_default();
        used.last = used.last.max(Some(day));
        used.sessions.extend((used.sessions.len() < MOST_KEPT).then_some(session));
        used
    }

    fn note_correction(&mut self, rules: &[(&str, Bag)], words: &str, date: NaiveDate, session: String) {
        let Some(path) = correction::subject(words, rules) else { return };
        let used = self.note_use(path, date, session.clone());
        let (quote, forbids_a_repeat) = (shorten(&secrets::mask(words), 160), correction::forbids_a_repeat(words));
        // A resumed session repeats the messages of the one before.
        if !used.corrections.iter().any(|known| (known.date, &known.quote) == (date, &quote)) {
            used.corrections.insert(Correction { date, quote, session, forbids_a_repeat });
        }
        if used.corrections.len() > MOST_KEPT {
            used.corrections.pop_first();
        }
    }
}

pub fn is_recent(day: Option<NaiveDate>, store: &Store, clock: &Clock) -> bool {
    day.is_some_and(|day| clock.days_since(day) <= i64::from(store.place.settings.unused_after_days))
}

/// Only a rule can be slipped on.
fn rules_of<'a>(store: &'a Store, lessons: &'a [Page]) -> Vec<(&'a str, Bag)> {
    let may_be_rule = |note: &Page| matches!(note.kind(), Some(Type::Feedback | Type::User) | None);
    let rules = store.open_notes().filter(|note| may_be_rule(note) && !store.is_listing(note));
    rules.chain(lessons).map(|note| (note.path.as_str(), Bag::of_all(&[note.title(), note.description()]))).collect()
}

/// Words with one space around each, so that a search finds whole words only.
fn spaced(text: &str) -> String {
    format!(" {} ", words::all(text).join(" "))
}

/// The file's name, its topic and the note's title.
fn keywords(note: &Page) -> impl Iterator<Item = String> {
    let topic =
        note.stem().split_once(['_', '-']).filter(|(kind, _)| Type::named(kind).is_some()).map(|(_, topic)| topic);
    [note.stem(), note.title()].into_iter().chain(topic).map(spaced).filter(|keyword| keyword.trim().len() >= 3)
}
