//! Work on a repository that is shared among the cores.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Id, Repo, program};
use crate::error::Result;

/// Fewer items are not worth opening another handle.
const ITEMS_PER_HANDLE: usize = 8;

/// A commit, and the line that asks `diff-tree` about it.
pub(super) type Question = (Id, String);

impl Repo {
    /// What `read` makes of each share's output, in order. Each core that has `least` questions gets a process.
    pub(super) fn diff_each<Answer: Send>(
        &self,
        questions: &[Question],
        least: usize,
        add_flags: impl Fn(&mut Command),
        read: fn(&[Question], &[u8]) -> Result<Answer>,
        meanwhile: impl FnOnce(),
    ) -> Result<Vec<Answer>> {
        let shares = questions.chunks(questions.len().div_ceil(rayon::current_num_threads()).max(least));
        // On threads of their own, since waiting for git would keep a core of the pool idle.
        std::thread::scope(|scope| {
            let mut running = Vec::new();
            for share in shares {
                let input: String = share.iter().flat_map(|(_, line)| [line, "\n"]).collect();
                let mut command = self.as_seen();
                add_flags(command.args(["diff-tree", "--stdin", "-z", "--no-ext-diff", "--ignore-submodules=none"]));
                let ask = move || read(share, &program::output(&mut command, input.as_bytes())?);
                running.push(std::thread::Builder::new().spawn_scoped(scope, ask));
            }
            meanwhile();
            let answers = running.into_iter().map(|job| {
                job.map_err(program::cannot_run)?.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
            });
            answers.collect()
        })
    }

    /// The answers for `items`, in any order. The other cores start on them, and this one joins in after `meanwhile`.
    pub fn in_parallel<Item: Sync, Answer: Send>(
        &self,
        items: &[Item],
        work: impl Fn(&Self, &Item) -> Answer + Sync,
        meanwhile: impl FnOnce(),
    ) -> Vec<Answer> {
        let (git_dir, root, next) = (self.inner.path(), &self.root, AtomicUsize::new(0));
        let take = || items.get(next.fetch_add(1, Ordering::Relaxed));
        let drain = |repo: &Self| Vec::from_iter(std::iter::from_fn(take).map(|item| work(repo, item)));
        let helpers = (rayon::current_num_threads() - 1).min(items.len() / ITEMS_PER_HANDLE);
        let mut shares = Vec::from_iter((0..helpers).map(|_| Vec::new()));
        let mut answers = rayon::in_place_scope(|scope| {
            for share in &mut shares {
                // A handle cannot be shared. A core that gets none leaves its share to the others.
                scope.spawn(|_| *share = Self::open(git_dir, root).map(|repo| drain(&repo)).unwrap_or_default());
            }
            meanwhile();
            drain(self)
        });
        shares.iter_mut().for_each(|share| answers.append(share));
        answers
    }
}
