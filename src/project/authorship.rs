//! When notes and their lines were written, from the store's own history.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Project;
use super::past::Past;
use crate::agents::instructions::loading_of;
use crate::disk::read_regular;
use crate::git::{Commit, FileChange, Id, Repo};
use crate::store::{Page, Place, Trailers, trailers};
use crate::text::{encoding, paths};

/// A commit that adds this many notes brings in what was written before it.
const BULK: usize = 8;

/// A file's time and its commit's differ by a little in any case.
const SLACK_SECONDS: i64 = 3600;

pub struct Authorship {
    repo: Repo,
    prefix: String,
    /// Newest first.
    changes: Vec<FileChange>,
    by_note: HashMap<String, Vec<usize>>,
    shares_project_history: bool,
    additions: OnceCell<HashMap<Id, usize>>,
    /// Each false claim of a note asks for the same old versions.
    versions: RefCell<HashMap<Id, Rc<str>>>,
    head: Id,
    /// The commits that came after each change of the project that was asked about.
    later: RefCell<HashMap<Id, Option<HashSet<Id>>>>,
}

impl Authorship {
    pub fn read(place: &Place, project: Option<&Project>) -> Option<Self> {
        let (repo, prefix) = place.repository().ok()??;
        let head = repo.head().ok()?.filter(|_| !repo.is_shallow() && matches!(repo.is_partial(), Ok(false)))?;
        let host = project.filter(|project| project.root == repo.root);
        let own_past = OnceCell::new();
        let past = host.map_or_else(|| own_past.get_or_init(|| Past::read(&repo, head, true)), Project::past);
        let is_ours = |path: &str| {
            if place.holds_instructions() {
                place.is_memory(path) || loading_of(path).is_some()
            } else {
                paths::below(path, &prefix).is_some()
            }
        };
        let changes: Vec<FileChange> = past.changes.iter().filter(|change| is_ours(&change.path)).cloned().collect();
        let mut by_note: HashMap<String, Vec<usize>> = HashMap::default();
        for (number, change) in changes.iter().enumerate() {
            let note = paths::below(&change.path, &prefix).unwrap_or_default();
            by_note.entry(note.to_string()).or_default().push(number);
        }
        Some(Self {
            repo,
            prefix,
            changes,
            by_note,
            shares_project_history: host.is_some(),
            additions: OnceCell::new(),
            versions: RefCell::default(),
            head,
            later: RefCell::default(),
        })
    }

    fn changes_of(&self, note: &str) -> impl Iterator<Item = &FileChange> {
        self.by_note.get(note).into_iter().flatten().map(|&number| &self.changes[number])
    }

    /// The commits that changed a note, newest first.
    pub fn commits_of(&self, note: &str) -> Vec<Commit> {
        self.changes_of(note).filter_map(|change| self.repo.commit(change.commit).ok()).collect()
    }

    /// A clone makes every file new, and `init` every commit: the earlier of the two times is the true one.
    pub fn last_change(&self, note: &Page) -> Option<i64> {
        let change = self.changes_of(&note.path).next()?;
        let time = self.repo.commit(change.commit).ok()?.time;
        if note.modified.is_some_and(|modified| modified <= time + SLACK_SECONDS) {
            return note.modified.map(|modified| modified.min(time));
        }
        let bytes = read_regular(&self.repo.root.join(&change.path)).ok()?;
        self.repo.holds(&change.path, &bytes, change.new?).ok()?.then_some(time)
    }

    /// Where a note that history once had went, if it was renamed.
    pub fn renamed(&self, note: &str) -> Option<String> {
        let removal = self.changes_of(note).next().filter(|change| change.new.is_none())?;
        let (path, _) =
            self.repo.renames(&[removal.commit], &[]).ok()?.remove(&removal.commit)?.remove(&removal.path)?;
        paths::below(&path, &self.prefix).map(String::from)
    }

    fn version(&self, path: &str, blob: Id) -> Rc<str> {
        // A version that cannot be read has no line, which makes the line look newer and so excuses it.
        let read = || encoding::plain(&self.repo.read(path, blob).unwrap_or_default()).into();
        self.versions.borrow_mut().entry(blob).or_insert_with(read).clone()
    }

    /// The commit that wrote a line, where that says when it was written.
    pub fn writer_of(&self, note: &str, line: &str) -> Option<Commit> {
        let finder = memchr::memmem::Finder::new(line.trim());
        let is_in = |path: &str, blob: Id| finder.find(self.version(path, blob).as_bytes()).is_some();
        let has_line = |change: &FileChange| change.old.is_some_and(|old| is_in(&change.path, old));
        let mut versions = self.changes_of(note).peekable();
        let newest = versions.peek()?;
        if !is_in(&newest.path, newest.new?) {
            return None;
        }
        // Each decision has its own version of the index, and none of them dates a line.
        let is_decision = |change: &FileChange| {
            let ours = self.repo.commit(change.commit).map(|commit| Trailers::of(&commit.message));
            ours.is_ok_and(|ours| ours.get(trailers::ACTION).is_some() && !ours.is(crate::store::Verb::Snapshot))
        };
        let is_index = crate::store::is_index(note);
        let writer = versions.find(|change| !((is_index && is_decision(change)) || has_line(change)))?;
        if !is_in(&writer.path, writer.new?) {
            return None;
        }
        let with_it = || self.changes.iter().filter(|change| change.commit == writer.commit);
        // A line that came from another note is as old as it was there.
        if with_it().take(200).any(|change| change.path != writer.path && has_line(change)) {
            return None;
        }
        let additions = self.additions.get_or_init(|| {
            let mut additions = HashMap::default();
            for change in self.changes.iter().filter(|change| change.old.is_none()) {
                *additions.entry(change.commit).or_default() += 1;
            }
            additions
        });
        let is_import = self.changes.last().is_some_and(|first| first.commit == writer.commit)
            || additions.get(&writer.commit).is_some_and(|added| *added >= BULK);
        let commit = self.repo.commit(writer.commit).ok()?;
        let ours = Trailers::of(&commit.message);
        // Our own commits record what was written at some time before; only a session's snapshot is prompt.
        let is_prompt = ours.get(trailers::ACTION).is_none() || ours.get(trailers::SESSION).is_some();
        (is_prompt && !is_import).then_some(commit)
    }

    /// Whether `writer` came after a commit of the project.
    pub fn follows(&self, writer: &Commit, change: &Commit) -> bool {
        if !self.shares_project_history {
            return writer.time > change.time;
        }
        let mut later = self.later.borrow_mut();
        let later = later.entry(change.id).or_insert_with(|| self.repo.descendants(change.id, self.head).ok());
        // Where git cannot say, the claim gets the excuse.
        later.as_ref().is_none_or(|later| later.contains(&writer.id))
    }
}
