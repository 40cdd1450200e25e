//! Passes over history, through git's plumbing: libgit2 is many times slower at them.

use std::process::Command;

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
        // Threads of their own: one that waits for git would keep a core of the pool from working.
        let parts = std::thread::scope(|scope| {
            let run = |(mut command, input): (Command, String)| {
                scope.spawn(move || program::output(&mut command, input.as_bytes()).map(|output| read_touches(&output)))
            };
            let running: Vec<_> = jobs.into_iter().map(run).collect();
            running.into_iter().filter_map(|job| job.join().ok()).collect::<Result<Vec<_>>>()
        });
        Ok(parts?.into_iter().flatten().collect())
    }

    /// One git process answers for all the commits.
    pub fn renames(&self, commits: &[Id]) -> HashMap<Id, Renames> {
        let flags =
            ["diff-tree", "--stdin", "--always", "-r", "-m", "-z", "-M", "-l3000", "--name-status", "--diff-filter=R"];
        let input: String = commits.iter().map(|commit| format!("{commit}\n")).collect();
        let listing =
            program::attempt(self.git().args(flags), input.as_bytes()).map(|done| done.stdout).unwrap_or_default();
        let (mut all, mut commit, mut fields) = (HashMap::<Id, Renames>::default(), None, program::fields(&listing));
        while let Some(field) = fields.next() {
            match (field.strip_prefix('R'), commit) {
                (Some(likeness), Some(commit)) => {
                    let pair = fields.next().zip(fields.next());
                    all.entry(commit).or_default().extend(
                        pair.map(|(old, new)| (old.into_owned(), (new.into_owned(), likeness.parse().unwrap_or(0)))),
                    );
                }
                _ => commit = field.trim().parse().ok().inspect(|commit| _ = all.entry(*commit).or_default()),
            }
        }
        all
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
