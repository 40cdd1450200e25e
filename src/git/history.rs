//! Passes over history, on every core.

use foldhash::HashMap;
use rayon::prelude::*;

use super::unpack::{Packs, Unpacker};
use super::{Id, Repo, program};
use crate::error::Result;

/// The files that a commit renamed: old path to new path and likeness in percent.
pub type Renames = HashMap<String, (String, u8)>;

impl Repo {
    /// What git's rename detection says of each commit.
    pub fn renames(&self, commits: &[Id]) -> HashMap<Id, Renames> {
        let flags = ["--always", "-r", "-m", "-M", "-l3000", "--name-status", "--diff-filter=R"];
        let shares = commits.chunks(commits.len().div_ceil(rayon::current_num_threads()).max(1));
        let answers = on_own_threads(shares.map(|commits| (self.git(), commits)), |(mut command, commits)| {
            let input: String = commits.iter().map(|commit| format!("{commit}\n")).collect();
            let done = program::attempt(command.args(["diff-tree", "--stdin", "-z"]).args(flags), input.as_bytes());
            done.map(|done| read_renames(&done.stdout))
        });
        answers.into_iter().flatten().flatten().collect()
    }

    /// Works through `items` in order on every core.
    pub fn in_parallel<Item: Sync, Answer: Send>(
        &self,
        items: &[Item],
        work: impl Fn(&Self, &Item) -> Answer + Sync,
    ) -> Vec<Answer> {
        let (open, share) = (self.opener(), items.len().div_ceil(rayon::current_num_threads() * 8).max(64));
        let answer = |items: &[Item]| open().map(|repo| items.iter().map(|item| work(&repo, item)).collect::<Vec<_>>());
        items.par_chunks(share).flat_map_iter(|items| answer(items).unwrap_or_default()).collect()
    }

    /// Opens handles that read quickly. A handle cannot be shared, so each thread needs its own.
    pub(super) fn opener(&self) -> impl Fn() -> Result<Self> + Sync {
        let (git_dir, root) = (self.inner.path(), &self.root);
        let packs = Packs::open(&self.shared_dir().join("objects"));
        move || Ok(Self { unpacker: Some(Unpacker::new(packs.clone()).into()), ..Self::open(git_dir, root)? })
    }
}

/// For work that the pool may be waiting for, or that waits for git and would keep a core of the pool idle.
pub(super) fn on_own_threads<Job: Send, Answer: Send>(
    jobs: impl Iterator<Item = Job>,
    work: impl Fn(Job) -> Answer + Sync,
) -> Vec<Answer> {
    std::thread::scope(|scope| {
        let running: Vec<_> = jobs.map(|job| scope.spawn(|| work(job))).collect();
        running.into_iter().map(|job| job.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))).collect()
    })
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
