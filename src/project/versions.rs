//! A file at an earlier commit, and the commit between then and now that made a difference.

use std::sync::Arc;

use super::{Code, Project};
use crate::error::OrLog;
use crate::git::Id;
use crate::text::paths;

/// How far back a file's versions are read one by one.
const MOST_VERSIONS: usize = 80;

const MOST_NAMESAKES: usize = 20;

impl Project {
    /// What a commit has at a path, file or folder.
    pub fn id_at(&self, commit: Id, path: &str) -> Option<Id> {
        self.read.ids.get_or(&(commit, path.to_string()), || {
            let repo = self.repo()?;
            Some(repo.tree_of(Some(commit)).and_then(|tree| repo.entry(tree, path)).or_log()??.id)
        })
    }

    /// A file as a commit has it.
    pub fn code_at(&self, commit: Id, path: &str) -> Option<Arc<Code>> {
        self.code_of(path, self.id_at(commit, path))
    }

    /// The files that a commit has in a folder, each by its path from there.
    pub fn files_at(&self, commit: Id, folder: &str) -> Option<Vec<String>> {
        let repo = self.repo()?;
        let files = repo.tree_of(Some(commit)).and_then(|tree| repo.files(repo.subtree(tree, folder)?)).or_log()?;
        Some(files.into_iter().map(|(path, _)| path).collect())
    }

    /// The first commit after `since` that added or removed such a file.
    pub fn first_to_add_or_remove(&self, since: Id, is_meant: impl Fn(&str) -> bool) -> Option<Id> {
        let known = self.history.ancestors_of(since);
        let mut later = self.history.changes.iter().rev().filter(|change| !known.contains(&change.commit));
        Some(later.find(|change| (change.old.is_none() || change.new.is_none()) && is_meant(&change.path))?.commit)
    }

    /// Whether a file has had more than one version.
    pub fn has_changed(&self, path: &str) -> bool {
        self.history.changes_to(path).nth(1).is_some()
            || self.history.removed_ending_with(paths::name(path)).next().is_some()
    }

    /// The version that a file had at a commit, there or under the same name elsewhere, if HEAD has another.
    pub fn earlier(&self, commit: Id, path: &str) -> Option<Id> {
        let earlier = self.id_at(commit, path).or_else(|| self.only_former_namesake(commit, path))?;
        (self.entry_of(path)?.id != earlier).then_some(earlier)
    }

    fn only_former_namesake(&self, commit: Id, path: &str) -> Option<Id> {
        let former = self.history.removed_ending_with(paths::name(path)).take(MOST_NAMESAKES);
        let found: Vec<Id> =
            former.filter(|old| !self.has_file(old)).filter_map(|old| self.id_at(commit, old)).collect();
        if let [only] = found[..] { Some(only) } else { None }
    }

    /// The first commit after the version `earlier` from which on the file `differs`, found by bisection.
    pub fn first_to_differ(&self, path: &str, earlier: Id, differs: impl Fn(&Code) -> bool) -> Option<Id> {
        let since: Vec<_> = self.history.changes_to(path).take_while(|change| change.new != Some(earlier)).collect();
        let differing =
            since.partition_point(|change| self.code_of(path, change.new).is_none_or(|code| differs(&code)));
        Some(since.get(differing.checked_sub(1)?)?.commit)
    }

    /// The newest commit before which the file `was_so`, and after which it never was again.
    pub fn commit_that_ended(&self, path: &str, was_so: impl Fn(&Code) -> bool) -> Option<Id> {
        self.commit_that_ended_blob(path, |blob| self.code_of(path, Some(blob)).is_some_and(|code| was_so(&code)))
    }

    pub fn commit_that_ended_blob(&self, path: &str, was_so: impl Fn(Id) -> bool) -> Option<Id> {
        let is_so = |blob: Option<Id>| blob.is_some_and(&was_so);
        let mut changes = self.history.changes_to(path).take(MOST_VERSIONS);
        let change = changes.find(|change| is_so(change.new) || is_so(change.old))?;
        (!is_so(change.new)).then_some(change.commit)
    }
}
