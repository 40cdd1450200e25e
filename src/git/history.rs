//! Passes over history, through git's plumbing: libgit2 is many times slower at them.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Id, Repo, program};
use crate::error::Result;

/// One commit's change to one file.
#[derive(Clone)]
pub struct Touch {
    pub commit: Id,
    pub path: String,
    pub old: Option<Id>,
    pub new: Option<Id>,
}

/// The files that a commit renamed: old path to new path and likeness in percent.
pub type Renames = HashMap<String, (String, u8)>;

/// Below this many commits a second process costs more than it saves.
const COMMITS_PER_PROCESS: usize = 400;

impl Repo {
    /// Every change under `folder` in the history of `tip` that `known` lacks, newest first.
    /// A merge counts only for what it changes against all of its parents.
    pub fn touches(&self, known: Option<Id>, tip: Id, folder: &str) -> Result<Vec<Touch>> {
        let range = known.map_or(tip.to_string(), |known| format!("{known}..{tip}"));
        let listing = self.ask(&["rev-list", "--date-order", &range, "--"], &[])?;
        let commits: Vec<&str> = listing.lines().collect();
        let share = commits.len().div_ceil(rayon::current_num_threads()).max(COMMITS_PER_PROCESS);
        let jobs: Vec<_> = commits
            .chunks(share)
            .map(|commits| {
                let mut command = self.git();
                command.args([
                    "diff-tree",
                    "--stdin",
                    "--root",
                    "-r",
                    "-c",
                    "--raw",
                    "-z",
                    "--no-renames",
                    "--no-abbrev",
                    "--",
                ]);
                command.args(Some(folder).filter(|folder| !folder.is_empty()));
                (command, commits.join("\n") + "\n")
            })
            .collect();
        let parts = jobs
            .into_par_iter()
            .map(|(mut command, input)| Ok(read_touches(&program::output(&mut command, input.as_bytes())?)));
        Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub fn renames(&self, commit: Id) -> Renames {
        let flags =
            ["diff-tree", "-r", "-m", "-z", "-M", "-l3000", "--no-commit-id", "--name-status", "--diff-filter=R"];
        let listing = program::attempt(self.git().args(flags).arg(commit.to_string()), &[])
            .map(|done| done.stdout)
            .unwrap_or_default();
        let fields: Vec<_> = program::fields(&listing).collect();
        let renames = fields.as_chunks().0.iter().map(|[status, old, new]| {
            (old.to_string(), (new.to_string(), status.trim_start_matches('R').parse().unwrap_or(0)))
        });
        renames.collect()
    }

    /// Works through `items` in order on every core. A handle cannot be shared, so each thread opens its own.
    pub fn in_parallel<Item: Sync, Answer: Send>(
        &self,
        items: &[Item],
        work: impl Fn(&Self, &Item) -> Answer + Sync,
    ) -> Vec<Answer> {
        let (git_dir, root) = (self.inner.path(), &self.root);
        let share = items.len().div_ceil(rayon::current_num_threads() * 4).max(64);
        let answer = |items: &[Item]| {
            Self::open(git_dir, root).map(|repo| items.iter().map(|item| work(&repo, item)).collect::<Vec<_>>())
        };
        items.par_chunks(share).flat_map_iter(|items| answer(items).unwrap_or_default()).collect()
    }
}

fn read_touches(output: &[u8]) -> Vec<Touch> {
    let (mut touches, mut commit) = (Vec::new(), None);
    let mut fields = program::fields(output);
    while let Some(field) = fields.next() {
        let parents = field.bytes().take_while(|&byte| byte == b':').count();
        if parents == 0 {
            commit = field.trim().parse().ok();
            continue;
        }
        // One mode and one id for each parent, and one of each for the result.
        let blob =
            |side: usize| field.split(' ').nth(parents + 1 + side)?.parse::<Id>().ok().filter(|id| !id.is_zero());
        if let (Some(commit), Some(path)) = (commit, fields.next()) {
            touches.push(Touch { commit, path: path.into_owned(), old: blob(0), new: blob(parents) });
        }
    }
    touches
}
