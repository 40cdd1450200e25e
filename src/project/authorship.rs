//! When notes and their lines were written, from the store's own history.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Project;
use super::past::Past;
use crate::agents::instructions::loading_of;
use crate::cache::Memo;
use crate::disk::read_regular;
use crate::git::{Commit, FileChange, Id, Listed, Repo};
use crate::store::{Page, Place, Trailers, Verb, is_index, trailers};
use crate::text::words::Bag;
use crate::text::{encoding, paths};

/// A commit that adds this many notes brings in what was written before it.
const BULK: usize = 8;

/// A file's time and its commit's differ by a little in any case.
pub const SLACK_SECONDS: i64 = 3600;

/// When a line was written, at the latest.
#[derive(Clone, Copy)]
pub struct Written {
    pub time: i64,
    /// Where it was written in a commit of the project.
    pub commit: Option<Id>,
}

/// What a commit of the store's history says of itself.
struct Entry {
    commit: Commit,
    ours: Trailers,
    /// The notes that it saved later than they were written.
    written: HashMap<String, i64>,
}

impl Entry {
    /// A stamp, a correction or a revert writes no line anew.
    fn is_upkeep(&self) -> bool {
        [Verb::Fix, Verb::Judge, Verb::Stamp, Verb::Undo].into_iter().any(|verb| self.ours.is(verb))
            || trailers::reverted_by(&self.commit.message).next().is_some()
    }

    fn time_of(&self, note: &str) -> i64 {
        self.written.get(note).copied().unwrap_or(self.commit.time)
    }
}

pub struct Authorship {
    repo: Repo,
    prefix: String,
    /// Newest first.
    changes: Vec<FileChange>,
    by_note: HashMap<String, Vec<usize>>,
    shares_project_history: bool,
    additions: OnceCell<HashMap<Id, usize>>,
    /// Each false claim of a note asks for the same old versions.
    versions: RefCell<HashMap<Id, Arc<str>>>,
    entries: RefCell<HashMap<Id, Option<Arc<Entry>>>>,
    memo: Arc<Memo>,
    /// Newest first.
    commits: Arc<Vec<Listed>>,
    /// The commits that came after each change of the project that was asked about.
    later: RefCell<HashMap<Id, HashSet<Id>>>,
}

impl Authorship {
    /// `repo` keeps the store, under `prefix`.
    pub fn read(
        place: &Place,
        (repo, prefix): (Repo, String),
        project: Option<&Project>,
        memo: Arc<Memo>,
    ) -> Option<Self> {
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
            entries: RefCell::default(),
            memo,
            commits: past.commits.clone(),
            later: RefCell::default(),
        })
    }

    fn changes_of(&self, note: &str) -> impl Iterator<Item = &FileChange> {
        self.by_note.get(note).into_iter().flatten().map(|&number| &self.changes[number])
    }

    /// Whether the history was read, and no commit in it is one of ours.
    pub fn is_untouched(&self) -> bool {
        !self.commits.is_empty() && self.commits.iter().all(|commit| !commit.is_ours)
    }

    /// The commits that changed a note, newest first.
    pub fn commits_of(&self, note: &str) -> Vec<Commit> {
        self.changes_of(note).filter_map(|change| self.repo.commit(change.commit).ok()).collect()
    }

    fn entry(&self, id: Id) -> Option<Arc<Entry>> {
        let read = || {
            let commit = self.repo.commit(id).ok()?;
            let ours = Trailers::of(&commit.message);
            let dated = ours.all(trailers::WRITTEN).filter_map(|value| value.split_once(' '));
            let written = dated.filter_map(|(time, note)| Some((note.to_string(), time.parse().ok()?))).collect();
            Some(Arc::new(Entry { commit, ours, written }))
        };
        self.entries.borrow_mut().entry(id).or_insert_with(read).clone()
    }

    /// A clone makes every file new, and `init` every commit: the earlier of the two times is the true one.
    pub fn last_change(&self, note: &Page) -> Option<i64> {
        let change = self.changes_of(&note.path).next()?;
        let mut entries = self.changes_of(&note.path).filter_map(|change| self.entry(change.commit));
        let time = entries.find(|entry| !entry.is_upkeep())?.time_of(&note.path);
        let committed = self.entry(change.commit)?.commit.time;
        if note.modified.is_some_and(|modified| modified <= committed + SLACK_SECONDS) {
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

    fn version(&self, path: &str, blob: Id) -> Arc<str> {
        // A version that cannot be read has no line, which makes the line look newer and so excuses it.
        let read = || encoding::plain(&self.repo.read(path, blob).unwrap_or_default()).into();
        self.versions.borrow_mut().entry(blob).or_insert_with(read).clone()
    }

    /// The change that wrote a line; `None` where it is not committed.
    fn origin(&self, page: &Page, line: &str) -> Option<&FileChange> {
        if page.modified.is_none() {
            return Some(self.trace(page, line)?.0);
        }
        let commits = Vec::from_iter(self.changes_of(&page.path).map(|change| change.commit));
        let place = || self.trace(page, line).and_then(|(own, _)| commits.iter().position(|id| *id == own.commit));
        self.changes_of(&page.path).nth(self.memo.recall(("origin", &page.path, line, &commits), place)?)
    }

    /// The same, with the line as it was before any correction.
    fn trace(&self, page: &Page, line: &str) -> Option<(&FileChange, String)> {
        let mut changes = self.changes_of(&page.path).peekable();
        let newest = changes.peek()?;
        let (committed, mut line) = (self.version(&newest.path, newest.new?), line.trim().to_string());
        let mut is_in = finder_of(&line);
        if !is_in(&committed) {
            // A page without a time is the open review's, and may have a correction.
            let on_disk = encoding::plain(&read_regular(&self.repo.root.join(&newest.path)).ok()?);
            line = forerunner(&line, &page.text, &on_disk)
                .filter(|old| page.modified.is_none() && committed.contains(old))?;
            is_in = finder_of(&line);
        }
        for change in changes {
            let entry = self.entry(change.commit)?;
            // Each decision has its own version of the index, and only one with a proof changes a line's words.
            let is_decision = entry.ours.get(trailers::ACTION).is_some() && !entry.ours.is(Verb::Snapshot);
            if is_index(&page.path) && is_decision && entry.ours.get(trailers::PROOF).is_none() {
                continue;
            }
            let old = change.old.map(|old| self.version(&change.path, old)).unwrap_or_default();
            if is_in(&old) {
                continue;
            }
            let new = self.version(&change.path, change.new?);
            match entry.is_upkeep().then(|| forerunner(&line, &new, &old)).flatten() {
                Some(earlier) => (is_in, line) = (finder_of(&earlier), earlier),
                None => return is_in(&new).then_some((change, line)),
            }
        }
        None
    }

    /// Whether `fix` put some words into a note, as far as its history shows; `None` where it does not.
    pub fn was_written_by_fix(&self, note: &str, words: &str) -> Option<bool> {
        let times = |change: &FileChange, blob: Option<Id>| {
            blob.map_or(0, |blob| self.version(&change.path, blob).matches(words).count())
        };
        let writer = self.changes_of(note).find(|change| times(change, change.new) > times(change, change.old))?;
        let entry = self.entry(writer.commit)?;
        // A forge's squash has lost our trailers, or has them in its body.
        let is_squash = entry.commit.message.contains(trailers::REVIEW) || entry.commit.subject().ends_with(')');
        let is_carried_over = entry.ours.is(Verb::Restore) || entry.ours.is(Verb::Undo) || entry.ours.is(Verb::Adopt);
        match entry.ours.get(trailers::ACTION) {
            Some(_) if !is_carried_over => Some(entry.ours.is(Verb::Fix)),
            None if !is_squash => Some(false),
            _ => None,
        }
    }

    /// When a committed line was written.
    pub fn written(&self, page: &Page, line: &str) -> Option<Written> {
        let entry = self.entry(self.origin(page, line)?.commit)?;
        let is_in_project = self.shares_project_history && !entry.written.contains_key(&page.path);
        Some(Written { time: entry.time_of(&page.path), commit: is_in_project.then_some(entry.commit.id) })
    }

    /// The commit that brought some words into a page, unless it took them from another.
    pub fn first_to_write(&self, page: &Page, line: &str) -> Option<Commit> {
        let writer = self.origin(page, line)?;
        let with_it = self.changes.iter().skip_while(|change| change.commit != writer.commit);
        let with_it = with_it.take_while(|change| change.commit == writer.commit).take(200);
        let others = Vec::from_iter(with_it.filter_map(|change| Some((&change.path, change.old?))));
        // A line that came from another note is as old as it was there.
        let is_moved = || {
            let (_, line) = self.trace(page, line)?;
            let (is_in, mut others) = (finder_of(&line), others.iter().filter(|(path, _)| **path != writer.path));
            Some(others.any(|(path, old)| is_in(&self.version(path, *old))))
        };
        let is_moved = self.memo.recall(("moved", page.hash(), line, writer.commit, &others), is_moved)?;
        self.entry(writer.commit).filter(|_| !is_moved).map(|entry| entry.commit.clone())
    }

    /// The commit that wrote a line, where that says when it was written.
    pub fn writer_of(&self, page: &Page, line: &str) -> Option<Commit> {
        let writer = self.first_to_write(page, line)?;
        let additions = self.additions.get_or_init(|| {
            let mut additions = HashMap::default();
            for change in self.changes.iter().filter(|change| change.old.is_none()) {
                *additions.entry(change.commit).or_default() += 1;
            }
            additions
        });
        let is_import = self.changes.last().is_some_and(|first| first.commit == writer.id)
            || additions.get(&writer.id).is_some_and(|added| *added >= BULK);
        let ours = &self.entry(writer.id)?.ours;
        // Our own commits record what was written at some time before; only a session's snapshot is prompt.
        let is_prompt = ours.get(trailers::ACTION).is_none() || ours.get(trailers::SESSION).is_some();
        (is_prompt && !is_import).then_some(writer)
    }

    /// Whether `writer` came after a commit of the project.
    pub fn follows(&self, writer: &Commit, change: &Commit) -> bool {
        if !self.shares_project_history {
            return writer.time > change.time;
        }
        let descendants = || {
            let mut later = HashSet::from_iter([change.id]);
            for commit in self.commits.iter().rev().skip_while(|commit| commit.id != change.id) {
                later.extend(commit.parents.iter().any(|parent| later.contains(parent)).then_some(commit.id));
            }
            later
        };
        self.later.borrow_mut().entry(change.id).or_insert_with(descendants).contains(&writer.id)
    }
}

/// Whether a text has the line. Building the searcher costs more than a search.
fn finder_of(line: &str) -> impl Fn(&str) -> bool + use<> {
    let finder = memchr::memmem::Finder::new(line).into_owned();
    move |text| finder.find(text.as_bytes()).is_some()
}

/// The line of `old` that a small edit turned into `line` of `new`.
fn forerunner(line: &str, new: &str, old: &str) -> Option<String> {
    let (kept, words): (HashSet<&str>, _) = (new.lines().collect(), Bag::of(line));
    let lost = old.lines().filter(|old| !kept.contains(old)).map(|old| (Bag::of(old).likeness(&words), old));
    let (likeness, nearest) = lost.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (likeness > 0.0).then(|| nearest.trim().to_string())
}
