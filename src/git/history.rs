//! Passes over history, through git's plumbing: libgit2 is many times slower at them.

use std::fmt::Display;
use std::process::Output;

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
    /// Every change in the history of `tip` that `known` lacks, newest first.
    /// A merge counts only for what it changes against all of its parents.
    pub fn touches(&self, known: Option<Id>, tip: Id) -> Result<Vec<Touch>> {
        let range = known.map_or(tip.to_string(), |known| format!("{known}..{tip}"));
        let listing = self.ask(&["rev-list", "--date-order", &range, "--"], &[])?;
        let commits: Vec<&str> = listing.lines().collect();
        let share = commits.len().div_ceil(rayon::current_num_threads()).max(COMMITS_PER_PROCESS);
        let flags = ["--root", "-r", "-c", "--raw", "--no-renames", "--no-abbrev"];
        let read = |done: Output| program::succeeded(done).map(|listing| read_touches(&listing));
        let mut touches = Vec::new();
        for part in self.diff_each(commits.chunks(share), &flags, read) {
            touches.append(&mut part??);
        }
        Ok(touches)
    }

    /// What git's rename detection says of each commit.
    pub fn renames(&self, commits: &[Id]) -> HashMap<Id, Renames> {
        let flags = ["--always", "-r", "-m", "-M", "-l3000", "--name-status", "--diff-filter=R"];
        let shares = commits.chunks(commits.len().div_ceil(rayon::current_num_threads()).max(1));
        self.diff_each(shares, &flags, |done| read_renames(&done.stdout)).into_iter().flatten().flatten().collect()
    }

    /// Runs one `git diff-tree` for each share of commits, all at once.
    fn diff_each<'c, Answer: Send>(
        &self,
        shares: impl Iterator<Item = &'c [impl Display + 'c]>,
        flags: &[&str],
        read: impl Fn(Output) -> Answer + Sync,
    ) -> Vec<Result<Answer>> {
        // Threads of their own: one that waits for git would keep a core of the pool from working.
        std::thread::scope(|scope| {
            let start = |commits: &[_]| {
                let (mut command, read) = (self.git(), &read);
                command.args(["diff-tree", "--stdin", "-z"]).args(flags);
                let input: String = commits.iter().map(|commit| format!("{commit}\n")).collect();
                scope.spawn(move || program::attempt(&mut command, input.as_bytes()).map(read))
            };
            let running: Vec<_> = shares.map(start).collect();
            running.into_iter().filter_map(|job| job.join().ok()).collect()
        })
    }

    /// Works through `items` in order on every core. A handle cannot be shared, so each thread opens its own.
    pub fn in_parallel<Item: Sync, Answer: Send>(
        &self,
        items: &[Item],
        work: impl Fn(&Self, &Item) -> Answer + Sync,
    ) -> Vec<Answer> {
        let (git_dir, root) = (self.inner.path(), &self.root);
        let share = items.len().div_ceil(rayon::current_num_threads() * 8).max(64);
        let answer = |items: &[Item]| {
            Self::open(git_dir, root).map(|repo| items.iter().map(|item| work(&repo, item)).collect::<Vec<_>>())
        };
        items.par_chunks(share).flat_map_iter(|items| answer(items).unwrap_or_default()).collect()
    }
}

fn read_renames(output: &[u8]) -> HashMap<Id, Renames> {
    let (mut all, mut commit, mut fields) = (HashMap::<Id, Renames>::default(), None, program::fields(output));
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
