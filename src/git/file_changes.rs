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

/// A core takes so many commits in a row, since neighbours share most of their trees.
const COMMITS_IN_A_ROW: usize = 32;

impl Repo {
    /// What the commits changed, in their order. `trees` has the tree of each of their parents.
    pub fn file_changes(&self, commits: &[&Listed], trees: &HashMap<Id, Id>) -> Result<Vec<FileChange>> {
        let in_run = |repo: &Self, run: &&[&Listed]| {
            let mut found = Vec::new();
            for commit in *run {
                let parents = Vec::from_iter(commit.parents.iter().map(|parent| trees.get(parent).copied()));
                found.extend(repo.own_changes(&parents, Some(commit.tree))?.into_iter().map(|change| {
                    let Change { path, old, new } = change;
                    FileChange { commit: commit.id, path, old: old.map(|old| old.id), new: new.map(|new| new.id) }
                }));
            }
            Ok(found)
        };
        let runs = self.in_parallel(&Vec::from_iter(commits.chunks(COMMITS_IN_A_ROW)), in_run, || ());
        Ok(runs.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
