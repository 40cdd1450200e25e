//! Asks git early, and all at once, what the checks will want to know of missing paths.

use foldhash::HashSet;

use super::Project;
use crate::text::paths;

/// Fewer paths are not worth another process.
const FEWEST_TO_ASK_AHEAD: usize = 40;

impl Project {
    /// Has history answer at once for all of these paths that are missing, while this thread does `meanwhile`.
    pub fn prepare_for<'a>(&self, paths: impl Iterator<Item = &'a str>, meanwhile: impl FnOnce()) {
        let is_missing =
            |path: &&str| if path.contains('/') { !self.tracks(path) } else { self.ending_with(path).next().is_none() };
        let missing: Vec<&str> = paths.filter(is_missing).collect();
        if missing.is_empty() {
            return meanwhile();
        }
        let former: HashSet<&str> = missing.iter().flat_map(|tail| self.past().ending_with(tail)).collect();
        let former = Vec::from_iter(former.into_iter().filter(|path| !self.tracks(path)));
        let never_there = missing.into_iter().filter(|path| self.ending_with(path).next().is_none());
        let files = never_there.filter(|path| paths::extension(path).is_some() && !paths::is_absolute(path));
        let doubtful = files.filter_map(paths::normalize).chain(former.iter().map(|path| path.to_string()));
        self.learn_ignored(HashSet::from_iter(doubtful), || self.past().prepare_for(self, &former, meanwhile));
    }

    /// What this does not learn is asked when it is needed.
    fn learn_ignored(&self, paths: HashSet<String>, meanwhile: impl FnOnce()) {
        let paths = Vec::from_iter(paths);
        let ask =
            self.repo.as_ref().filter(|_| paths.len() >= FEWEST_TO_ASK_AHEAD).map(|repo| repo.ignores_each(&paths));
        let job = ask.and_then(|ask| std::thread::Builder::new().spawn(ask).ok());
        meanwhile();
        let answers = job.and_then(|job| job.join().ok()?.ok()).unwrap_or_default();
        self.ignored.borrow_mut().extend(paths.into_iter().zip(answers));
    }
}
