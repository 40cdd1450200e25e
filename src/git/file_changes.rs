//! Every change to a file in a history.

use foldhash::HashMap;

use super::{Change, Id, Listed, Repo};
use crate::error::Result;

/// One commit's change to one file.
#[derive(Clone)]
pub struct FileChange {
    pub commit: Id,
    pub path: String,
    pub old: Option<Id>,
    pub new: Option<Id>,
}

const SHORTEST_RUN: usize = 32;
const RUNS_PER_CORE: usize = 4;

impl Repo {
    /// What the commits changed, in their order. `trees` has the tree of each of their parents.
    pub fn file_changes(&self, commits: &[&Listed], trees: &HashMap<Id, Id>) -> Result<Vec<FileChange>> {
        let in_run = |repo: &Self, run: &&[&Listed]| {
            let parents = |commit: &Listed| commit.parents.iter().map(|parent| trees.get(parent).copied()).collect();
            // Oldest first: unpacking an old tree leaves the newer ones, which it is stored against, in git2's cache.
            let steps = run.iter().rev().map(|commit| (parents(commit), Some(commit.tree))).collect();
            let mut found = Vec::new();
            for (commit, changes) in run.iter().zip(repo.changes_of_each(steps)?.into_iter().rev()) {
                found.extend(changes.into_iter().map(|Change { path, old, new }| FileChange {
                    commit: commit.id,
                    path,
                    old: old.map(|old| old.id),
                    new: new.map(|new| new.id),
                }));
            }
            Ok(found)
        };
        let length = (commits.len() / RUNS_PER_CORE / rayon::current_num_threads()).max(SHORTEST_RUN);
        let runs = self.in_parallel(&Vec::from_iter(commits.chunks(length)), in_run, || ());
        Ok(runs.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
