//! When pages and their lines were written, from the history of the repository that keeps them.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use memchr::memmem::Finder;

use super::{History, Project};
use crate::agents::instructions::loading_of;
use crate::disk::read_regular;
use crate::error::OrLog;
use crate::git::{Commit, FileChange, Id, Listed, Repo, SharedRepo};
use crate::once_map::OnceMap;
use crate::store::{Page, Place, Trailers, Verb, is_index, trailers};
use crate::text::words::Bag;
use crate::text::{encoding, paths};

/// A commit that adds this many notes brings in what was written before it.
const BULK: usize = 8;

/// Of a commit's other pages, how many are searched for a line that it moved.
const MOST_OTHER_PAGES: usize = 200;

/// A file's time and its commit's differ by a little in any case.
pub const SLACK_SECONDS: i64 = 3600;

/// When a line was written, at the latest.
#[derive(Clone, Copy)]
pub struct Written {
    pub time: i64,
    /// Where it was written in a commit of the project.
    pub commit: Option<Id>,
}

/// What a commit's message says of how it came about.
struct Message {
    commit: Commit,
    ours: Trailers,
    /// The notes that it saved later than they were written.
    written: HashMap<String, i64>,
}

impl Message {
    /// A stamp, a correction or a revert writes no line anew.
    fn is_upkeep(&self) -> bool {
        [Verb::Fix, Verb::Judge, Verb::Stamp, Verb::Undo].into_iter().any(|verb| self.ours.is(verb))
            || trailers::reverted_by(&self.commit.message).next().is_some()
    }

    fn time_of(&self, note: &str) -> i64 {
        self.written.get(note).copied().unwrap_or(self.commit.time)
    }
}

/// Where a line came from.
struct Origin<'a> {
    change: &'a FileChange,
    /// The line as it was before any correction.
    line: String,
}

pub struct Authorship {
    git: Arc<SharedRepo>,
    history: Arc<History>,
    place: Place,
    /// The path of the pages in their repository.
    prefix: String,
    shares_project_history: bool,
    versions: OnceMap<Id, Arc<str>>,
    messages: OnceMap<Id, Option<Arc<Message>>>,
    descendants: OnceMap<Id, Arc<HashSet<Id>>>,
    imports: OnceMap<Id, bool>,
}

impl Authorship {
    /// `None` where the pages have no history that can be read.
    pub fn read(place: &Place, project: Option<&Project>) -> Option<Self> {
        let (repo, prefix) = place.repository().or_log()??;
        let host = project.filter(|project| project.root == repo.root);
        let history = match host {
            Some(project) if project.limit.is_some() => return None,
            Some(project) => project.history.clone(),
            None if repo.is_shallow() || repo.is_partial().or_log()? => return None,
            None => Arc::new(History::read(&repo, repo.head().or_log()??).or_log()?),
        };
        // What is staged is read through a scratch repository, which lacks the user's filters.
        let git = host.filter(|project| project.is_on_disk).and_then(|project| project.git.clone());
        Some(Self {
            git: git.unwrap_or_else(|| Arc::new(SharedRepo::of(repo))),
            history,
            place: place.clone(),
            prefix,
            shares_project_history: host.is_some(),
            versions: OnceMap::default(),
            messages: OnceMap::default(),
            descendants: OnceMap::default(),
            imports: OnceMap::default(),
        })
    }

    fn repo(&self) -> Option<&Repo> {
        self.git.get().or_log()
    }

    fn changes_of(&self, note: &str) -> impl Iterator<Item = &FileChange> {
        self.history.changes_to(&paths::join(&self.prefix, note))
    }

    /// Whether a path of the repository is, or was, among these pages.
    fn is_ours(&self, path: &str) -> bool {
        match self.place.policy.has_own_folder {
            true => paths::below(path, &self.prefix).is_some(),
            false => self.place.is_memory(path) || loading_of(path).is_some(),
        }
    }

    /// Whether the history has commits, and none of them is one of ours.
    pub fn is_untouched(&self) -> bool {
        !self.history.commits.is_empty() && self.history.commits.iter().all(|commit| !commit.is_ours)
    }

    /// The commits that changed a note, newest first.
    pub fn commits_of(&self, note: &str) -> Vec<Commit> {
        self.changes_of(note).filter_map(|change| Some(self.message_of(change.commit)?.commit.clone())).collect()
    }

    fn message_of(&self, id: Id) -> Option<Arc<Message>> {
        self.messages.get_or(&id, || {
            let commit = self.repo()?.commit(id).or_log()?;
            let ours = Trailers::of(&commit.message);
            let dated = ours.all(trailers::WRITTEN).filter_map(|value| value.split_once(' '));
            let written = dated.filter_map(|(time, note)| Some((note.to_string(), time.parse().ok()?))).collect();
            Some(Arc::new(Message { commit, ours, written }))
        })
    }

    /// A clone makes every file new, and `init` every commit: the earlier of the two times is the true one.
    pub fn last_change(&self, note: &Page) -> Option<i64> {
        let change = self.changes_of(&note.path).next()?;
        let mut messages = self.changes_of(&note.path).filter_map(|change| self.message_of(change.commit));
        let time = messages.find(|message| !message.is_upkeep())?.time_of(&note.path);
        let committed = self.history.commit(change.commit)?.time;
        if let Some(modified) = note.modified.filter(|modified| *modified <= committed + SLACK_SECONDS) {
            return Some(modified.min(time));
        }
        let bytes = read_regular(&self.git.root.join(&change.path)).or_log()?;
        self.repo()?.holds(&change.path, &bytes, change.new?).or_log()?.then_some(time)
    }

    /// Where a note that history once had went, if it was renamed.
    pub fn renamed(&self, note: &str) -> Option<String> {
        let removal = self.changes_of(note).next().filter(|change| change.new.is_none())?;
        let mut renames = self.repo()?.renames(&[removal.commit], &[]).or_log()?.remove(&removal.commit)?;
        paths::below(&renames.remove(&removal.path)?.new_path, &self.prefix).map(String::from)
    }

    /// A version that is missing or cannot be read has no line, which makes the line look newer and so excuses it.
    fn version(&self, path: &str, blob: Option<Id>) -> Arc<str> {
        let Some(blob) = blob else { return Arc::default() };
        self.versions.get_or(&blob, || {
            let bytes = self.repo().and_then(|repo| repo.read(path, blob).or_log());
            encoding::plain(&bytes.unwrap_or_default()).into()
        })
    }

    /// `None` where the line is not committed.
    fn origin_of(&self, page: &Page, line: &str) -> Option<Origin<'_>> {
        let newest = self.changes_of(&page.path).next()?;
        let committed = self.version(&newest.path, newest.new);
        let mut line = line.trim().to_string();
        if !committed.contains(&line) {
            // A page without a time is the open review's, and may have a correction.
            if page.modified.is_some() {
                return None;
            }
            let on_disk = encoding::plain(&read_regular(&self.git.root.join(&newest.path)).or_log()?);
            line = line_before_edit(&line, &page.text, &on_disk).filter(|old| committed.contains(old))?;
        }
        let mut finder = Finder::new(&line).into_owned();
        for change in self.changes_of(&page.path) {
            if self.only_lists_notes(page, change.commit) {
                continue;
            }
            let old = self.version(&change.path, change.old);
            if finder.find(old.as_bytes()).is_some() {
                continue;
            }
            let new = self.version(&change.path, change.new);
            let is_upkeep = self.message_of(change.commit)?.is_upkeep();
            let earlier = if is_upkeep { line_before_edit(&line, &new, &old) } else { None };
            let Some(earlier) = earlier else { return new.contains(&line).then_some(Origin { change, line }) };
            finder = Finder::new(&earlier).into_owned();
            line = earlier;
        }
        None
    }

    /// Each decision has its own version of the index, and only one with a proof changes a line's words.
    fn only_lists_notes(&self, page: &Page, commit: Id) -> bool {
        let is_plain_decision = |message: Arc<Message>| {
            let ours = &message.ours;
            ours.get(trailers::ACTION).is_some() && !ours.is(Verb::Snapshot) && ours.get(trailers::PROOF).is_none()
        };
        is_index(&page.path)
            && self.history.commit(commit).is_some_and(|listed| listed.is_ours)
            && self.message_of(commit).is_some_and(is_plain_decision)
    }

    /// Whether `fix` put some words into a note, as far as its history shows; `None` where it does not.
    pub fn was_written_by_fix(&self, note: &str, words: &str) -> Option<bool> {
        let times = |change: &FileChange, blob: Option<Id>| self.version(&change.path, blob).matches(words).count();
        let writer = self.changes_of(note).find(|change| times(change, change.new) > times(change, change.old))?;
        let message = self.message_of(writer.commit)?;
        // A forge's squash has lost our trailers, or has them in its body.
        let is_squash = message.commit.message.contains(trailers::REVIEW) || message.commit.subject().ends_with(')');
        let is_carried_over = [Verb::Restore, Verb::Undo, Verb::Adopt].into_iter().any(|verb| message.ours.is(verb));
        match message.ours.get(trailers::ACTION) {
            Some(_) if !is_carried_over => Some(message.ours.is(Verb::Fix)),
            None if !is_squash => Some(false),
            _ => None,
        }
    }

    /// When a committed line was written.
    pub fn written(&self, page: &Page, line: &str) -> Option<Written> {
        let message = self.message_of(self.origin_of(page, line)?.change.commit)?;
        let is_in_project = self.shares_project_history && !message.written.contains_key(&page.path);
        Some(Written { time: message.time_of(&page.path), commit: is_in_project.then_some(message.commit.id) })
    }

    /// The commit that brought some words into a page, unless it took them from another, where they are older.
    pub fn first_to_write(&self, page: &Page, line: &str) -> Option<&Listed> {
        let Origin { change, line } = self.origin_of(page, line)?;
        let others = self.history.changes_in(change.commit).iter().filter(|other| other.path != change.path);
        let mut other_pages = others.filter(|other| self.is_ours(&other.path)).take(MOST_OTHER_PAGES);
        if other_pages.any(|other| self.version(&other.path, other.old).contains(&line)) {
            return None;
        }
        self.history.commit(change.commit)
    }

    /// The commit that wrote a line, where that says when it was written.
    pub fn writer_of(&self, page: &Page, line: &str) -> Option<&Listed> {
        let writer = self.first_to_write(page, line)?;
        let ours = &self.message_of(writer.id)?.ours;
        // Our own commits record what was written at some time before; only a session's snapshot is prompt.
        let is_prompt = ours.get(trailers::ACTION).is_none() || ours.get(trailers::SESSION).is_some();
        (is_prompt && !self.is_import(writer.id)).then_some(writer)
    }

    /// Whether a commit brought in the first pages, or many at once.
    fn is_import(&self, commit: Id) -> bool {
        self.imports.get_or(&commit, || {
            let added = self.history.changes_in(commit).iter().filter(|change| change.old.is_none());
            let oldest = || self.history.changes.iter().rfind(|change| self.is_ours(&change.path));
            added.filter(|change| self.is_ours(&change.path)).count() >= BULK
                || oldest().is_some_and(|oldest| oldest.commit == commit)
        })
    }

    /// Whether `writer` came after a commit of the project.
    pub fn follows(&self, writer: &Listed, change: &Listed) -> bool {
        if !self.shares_project_history {
            return writer.time > change.time;
        }
        self.descendants.get_or(&change.id, || Arc::new(self.history.descendants_of(change.id))).contains(&writer.id)
    }
}

/// The line of `old` that a small edit turned into `line` of `new`.
fn line_before_edit(line: &str, new: &str, old: &str) -> Option<String> {
    let kept: HashSet<&str> = new.lines().collect();
    let words = Bag::of(line);
    let lost = old.lines().filter(|old| !kept.contains(old)).map(|old| (Bag::of(old).likeness(&words), old));
    let (likeness, nearest) = lost.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (likeness > 0.0).then(|| nearest.trim().to_string())
}
