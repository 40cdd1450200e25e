//! A file's code today and at an earlier commit, and the commit between the two that made a difference.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;

use super::Project;
use super::definitions::Code;
use crate::cache;
use crate::git::{Entry, Id};
use crate::text::{encoding, paths};

/// How far back a file's versions are read one by one.
const MOST_VERSIONS: usize = 80;

#[derive(Default)]
pub(super) struct Versions {
    /// The hash of each file's bytes as they were first read, which is what the cache is told of it.
    digests: RefCell<HashMap<String, u64>>,
    has_shifted: Cell<bool>,
    bytes: RefCell<HashMap<String, Option<Arc<Vec<u8>>>>>,
    today: RefCell<HashMap<String, Option<Arc<Code>>>>,
    by_blob: RefCell<HashMap<Id, Option<Arc<Code>>>>,
    states: RefCell<HashMap<String, u64>>,
    trees: RefCell<HashMap<Id, Option<Id>>>,
    /// By tree and name. Commits share most of their trees.
    entries: RefCell<HashMap<(Id, String), Option<Entry>>>,
}

impl Project {
    /// Stands for a file in a question to the cache: all that the functions here read of it.
    pub fn state_of(&self, path: &str) -> u64 {
        let read = || {
            let commits = Vec::from_iter(self.past().changes_to(path).map(|change| change.commit));
            let former = Vec::from_iter(self.former_namesakes(path));
            cache::hash((
                path,
                self.digest_of(path).or_else(|| self.bytes_once(path).and_then(|_| self.digest_of(path))),
                self.entry_of(path).map(|entry| entry.id),
                commits,
                former,
                &self.limit,
            ))
        };
        *self.versions.states.borrow_mut().entry(path.to_string()).or_insert_with(read)
    }

    pub(super) fn bytes_once(&self, path: &str) -> Option<Arc<Vec<u8>>> {
        let read = || self.bytes_of(path).inspect(|bytes| self.note_digest(path, cache::hash(bytes))).map(Arc::new);
        self.versions.bytes.borrow_mut().entry(path.to_string()).or_insert_with(read).clone()
    }

    pub(super) fn digest_of(&self, path: &str) -> Option<u64> {
        self.versions.digests.borrow().get(path).copied()
    }

    pub(super) fn note_digest(&self, path: &str, digest: u64) {
        if *self.versions.digests.borrow_mut().entry(path.to_string()).or_insert(digest) != digest {
            self.versions.has_shifted.set(true);
        }
    }

    /// Whether a file changed between two reads, so that an answer may not fit its question.
    pub fn has_shifted(&self) -> bool {
        self.versions.has_shifted.get()
    }

    fn former_namesakes(&self, path: &str) -> impl Iterator<Item = &str> {
        self.past().ending_with(paths::name(path)).take(20).filter(|old| !self.has_file(old))
    }

    pub fn code(&self, path: &str) -> Option<Arc<Code>> {
        let read = || Code::read(path, encoding::plain(&self.bytes_once(path)?)).map(Arc::new);
        self.versions.today.borrow_mut().entry(path.to_string()).or_insert_with(read).clone()
    }

    pub fn code_of(&self, path: &str, blob: Option<Id>) -> Option<Arc<Code>> {
        let blob = blob?;
        let read = || Code::read(path, self.version(blob)?).map(Arc::new);
        self.versions.by_blob.borrow_mut().entry(blob).or_insert_with(read).clone()
    }

    /// The commit that the branch was at, at a Unix time.
    pub fn commit_at(&self, time: i64) -> Option<Id> {
        // A commit is listed before its parents.
        let mut next = self.head;
        for commit in self.history() {
            if Some(commit.id) == next {
                if commit.committed <= time {
                    return next;
                }
                next = commit.parents.first().copied();
            }
        }
        None
    }

    /// What a commit has at a path, file or folder.
    pub fn id_at(&self, commit: Id, path: &str) -> Option<Id> {
        let (repo, mut entries) = (self.repo.as_ref()?, self.versions.entries.borrow_mut());
        let root =
            *self.versions.trees.borrow_mut().entry(commit).or_insert_with(|| repo.tree_of(Some(commit)).ok()?);
        let mut within = |tree: Id, name: &str| {
            *entries.entry((tree, name.to_string())).or_insert_with(|| repo.entry(Some(tree), name).ok()?)
        };
        let path = path.trim_end_matches('/');
        let down = |tree: Id, name: &str| Some(within(tree, name).filter(|entry| entry.is_folder())?.id);
        let tree = paths::folder(path).split('/').try_fold(root?, down)?;
        Some(within(tree, paths::name(path))?.id)
    }

    /// Whether a file has had more than one version.
    pub fn has_changed(&self, path: &str) -> bool {
        self.past().changes_to(path).nth(1).is_some() || self.past().ending_with(paths::name(path)).next().is_some()
    }

    /// The version that a file had at a commit, there or under the same name elsewhere, if HEAD has another.
    pub fn earlier(&self, commit: Id, path: &str) -> Option<Id> {
        let elsewhere = || {
            let found: Vec<Id> = self.former_namesakes(path).filter_map(|old| self.id_at(commit, old)).collect();
            if let [only] = found[..] { Some(only) } else { None }
        };
        self.id_at(commit, path)
            .or_else(elsewhere)
            .filter(|then| self.entry_of(path).is_some_and(|now| now.id != *then))
    }

    /// The commit after the version `then` from which on the file `differs`, found by bisection.
    pub fn first_to(&self, path: &str, then: Id, differs: impl Fn(&Code) -> bool) -> Option<Id> {
        let since: Vec<_> = self.past().changes_to(path).take_while(|change| change.new != Some(then)).collect();
        let differing =
            since.partition_point(|change| self.code_of(path, change.new).is_none_or(|code| differs(&code)));
        Some(since.get(differing.checked_sub(1)?)?.commit)
    }

    /// The newest commit before which the file `was_so`, and after which it never was again.
    pub fn last_to_end(&self, path: &str, was_so: impl Fn(&Code) -> bool) -> Option<Id> {
        let is_so = |blob| self.code_of(path, blob).is_some_and(|code| was_so(&code));
        let change =
            self.past().changes_to(path).take(MOST_VERSIONS).find(|change| is_so(change.new) || is_so(change.old))?;
        (!is_so(change.new)).then_some(change.commit)
    }
}
