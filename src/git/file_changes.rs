//! Every change to a file in a history.

use foldhash::HashMap;

use super::{Change, Entry, Id, Listed, Repo};
use crate::error::Result;

/// One commit's change to one file.
#[derive(Clone)]
pub struct FileChange {
    pub commit: Id,
    pub path: String,
    pub old: Option<Id>,
    pub new: Option<Id>,
}

/// A core takes so many commits in a row, since neighbours share most of their trees.
const COMMITS_IN_A_ROW: usize = 32;

impl Repo {
    /// What the commits changed, in their order. `trees` has the tree of each of their parents.
    pub fn file_changes(&self, commits: &[&Listed], trees: &HashMap<Id, Id>) -> Result<Vec<FileChange>> {
        let changes_of = |repo: &Self, commit: &Listed| {
            let parents = Vec::from_iter(commit.parents.iter().map(|parent| trees.get(parent).copied()));
            let id = |entry: Entry| entry.id;
            let in_commit =
                |Change { path, old, new }| FileChange { commit: commit.id, path, old: old.map(id), new: new.map(id) };
            Ok(Vec::from_iter(repo.own_changes(&parents, Some(commit.tree))?.into_iter().map(in_commit)))
        };
        // Oldest first: unpacking an old tree leaves the newer ones, which it is stored against, in git2's cache.
        let in_run =
            |repo: &Self, run: &&[&Listed]| Vec::from_iter(run.iter().rev().map(|commit| changes_of(repo, commit)));
        let runs = self.in_parallel(&Vec::from_iter(commits.chunks(COMMITS_IN_A_ROW)), in_run, || ());
        let by_commit: Vec<Vec<FileChange>> =
            runs.into_iter().flat_map(|run| run.into_iter().rev()).collect::<Result<_>>()?;
        Ok(by_commit.into_iter().flatten().collect())
    }
}
