//! Work on a repository that is shared among the cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{Builder, ScopedJoinHandle};

use super::Repo;

/// Fewer items are not worth opening another handle.
const ITEMS_PER_HANDLE: usize = 8;

impl Repo {
    /// The answers for `items`, in their order. The other cores start on them, and this one joins in after `meanwhile`.
    pub fn in_parallel<Item: Sync, Answer: Send>(
        &self,
        items: &[Item],
        work: impl Fn(&Self, &Item) -> Answer + Sync,
        meanwhile: impl FnOnce(),
    ) -> Vec<Answer> {
        let (git_dir, root, next) = (self.inner.path(), &self.root, AtomicUsize::new(0));
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|place| *place < items.len());
        let drain = |repo: &Self| Vec::from_iter(std::iter::from_fn(take).map(|at| (at, work(repo, &items[at]))));
        // A handle cannot be shared. A core that gets none leaves its share to the others.
        let help = || Self::open(git_dir, root).map(|repo| drain(&repo)).unwrap_or_default();
        let helpers = (rayon::current_num_threads() - 1).min(items.len() / ITEMS_PER_HANDLE);
        let mut answers = Vec::from_iter(items.iter().map(|_| None));
        // Not in rayon's pool, all of which may be waiting for this very work.
        std::thread::scope(|scope| {
            let helpers = Vec::from_iter((0..helpers).filter_map(|_| Builder::new().spawn_scoped(scope, help).ok()));
            meanwhile();
            for (at, answer) in drain(self).into_iter().chain(helpers.into_iter().flat_map(joined)) {
                answers[at] = Some(answer);
            }
        });
        answers.into_iter().flatten().collect()
    }
}

pub(super) fn joined<Answer>(job: ScopedJoinHandle<Answer>) -> Answer {
    job.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
}
