//! Which new file, if any, took the place of one that a commit removed.

use foldhash::HashSet;

use super::{LONGEST_CHAIN, Past};
use crate::git::{FileChange, Id};
use crate::project::{Project, cache};
use crate::text::paths;

/// Below this likeness, in percent, two files with unrelated names may only share their boilerplate.
const SURE_RENAME: u8 = 70;

const MOST_NAMESAKES: usize = 4;

impl Past {
    /// Starting git costs more than most commits do, so it is asked at once about all that took these paths away.
    /// It works on that during `meanwhile`.
    pub fn prepare_for(&self, project: &Project, former: &[&str], meanwhile: impl FnOnce()) {
        let removals = |path: &str| match self.removals.get(path) {
            Some(places) => Vec::from_iter(places.first().copied()),
            None => self.last_files_of(path),
        };
        let mut places: Vec<usize> = former.iter().copied().flat_map(removals).collect();
        self.ask_for_renames(project, self.unclear_commits(project, &mut places), meanwhile);
        for _ in 0..LONGEST_CHAIN {
            let next = |&at: &usize| self.later_removal(&self.renamed_to(project, at)?, at);
            places = places.iter().filter_map(next).collect();
            self.ask_for_renames(project, self.unclear_commits(project, &mut places), || ());
        }
    }

    /// The commits in which only git can tell what became of the files at `places`. Those that were split are dropped.
    fn unclear_commits(&self, project: &Project, places: &mut Vec<usize>) -> Vec<Id> {
        places.sort_unstable();
        places.dedup();
        let is_folder_now = |at: usize| project.has_folder(paths::without_extension(&self.changes[at].path));
        places.retain(|&at| !(is_folder_now(at) && self.parts_of(at) > 1));
        let by_commit = places.chunk_by(|&one, &other| self.changes[one].commit == self.changes[other].commit);
        let unclear = by_commit.filter_map(|places| places.iter().find(|&&at| self.copy_of(at).is_none()));
        unclear.filter(|&&at| self.may_rename_with_changes(at)).map(|&at| self.changes[at].commit).collect()
    }

    fn ask_for_renames(&self, project: &Project, mut commits: Vec<Id>, meanwhile: impl FnOnce()) {
        let (mut known, topic) = (self.renames.borrow_mut(), self.topic("renames"));
        if known.is_empty() && !commits.is_empty() {
            known.extend(
                cache::read_renames(&project.root, &topic).into_iter().map(|(commit, renames)| (commit, Some(renames))),
            );
        }
        commits.dedup();
        commits.retain(|commit| !known.contains_key(commit));
        drop(known);
        let Some(repo) = &project.repo.as_ref().filter(|_| !commits.is_empty()) else { return meanwhile() };
        let (found, mut known) = (repo.renames_during(&commits, &[], meanwhile), self.renames.borrow_mut());
        if let Ok(found) = found {
            if self.is_worth_caching() {
                cache::add_renames(&project.root, &topic, &found);
            }
            return known.extend(found.into_iter().map(|(commit, renames)| (commit, Some(renames))));
        }
        // Git gives up at a file that the clone lacks, so each commit is asked again without those.
        self.unread.borrow_mut().extend(&commits);
        for commit in commits {
            let unread = self.changes_in(commit).iter().filter(|change| is_unread(project, change));
            let unread: Vec<&str> = unread.map(|change| change.path.as_str()).collect();
            known.insert(commit, repo.renames(&[commit], &unread).ok().and_then(|mut found| found.remove(&commit)));
        }
    }

    /// Whether the file that left at `at` may have become one that could not be compared with it.
    pub(super) fn may_hide_rename(&self, project: &Project, at: usize) -> bool {
        let removed = &self.changes[at];
        let is_alike = |added: &&FileChange| paths::extension(&added.path) == paths::extension(&removed.path);
        let mut alike = self.added_with(at).filter(is_alike).peekable();
        self.unread.borrow().contains(&removed.commit)
            && (matches!(self.renames.borrow().get(&removed.commit), Some(None))
                || (alike.peek().is_some() && alike.chain([removed]).any(|change| is_unread(project, change))))
    }

    /// The first removal of a path after the change at `at`.
    pub(super) fn later_removal(&self, path: &str, at: usize) -> Option<usize> {
        self.removals.get(path)?.iter().rfind(|&&later| later < at).copied()
    }

    /// The file that came, with the same bytes, as the one at `at` went.
    pub(super) fn copy_of(&self, at: usize) -> Option<&FileChange> {
        let removed = &self.changes[at];
        let shared_tail = |change: &&FileChange| {
            change.path.rsplit('/').zip(removed.path.rsplit('/')).take_while(|(one, other)| one == other).count()
        };
        let is_empty = || removed.old == crate::git::blob_id(b"").ok();
        self.added_with(at)
            .filter(|added| added.new == removed.old && (shared_tail(added) > 0 || !is_empty()))
            .max_by_key(shared_tail)
    }

    /// Git pairs exact copies first, so only another new file can be an old one, changed.
    fn may_rename_with_changes(&self, at: usize) -> bool {
        let mut removed: HashSet<Id> =
            self.same_commit(at).filter(|change| change.new.is_none()).filter_map(|change| change.old).collect();
        self.added_with(at).filter_map(|added| added.new).any(|new| !removed.remove(&new))
    }

    pub(super) fn renamed_to(&self, project: &Project, at: usize) -> Option<String> {
        self.new_paths.borrow_mut().entry(at).or_insert_with(|| self.find_new_path(project, at)).clone()
    }

    fn find_new_path(&self, project: &Project, at: usize) -> Option<String> {
        let removed = &self.changes[at];
        let name = paths::name(&removed.path);
        let has_same_name = |change: &&FileChange| paths::ends_with(&change.path, name);
        if let Some(copy) = self.copy_of(at) {
            return Some(copy.path.clone());
        }
        if !self.renames.borrow().contains_key(&removed.commit) && self.may_rename_with_changes(at) {
            self.ask_for_renames(project, vec![removed.commit], || ());
        }
        let renames = self.renames.borrow();
        let detected = renames.get(&removed.commit).and_then(|renames| renames.as_ref()?.get(&removed.path));
        // `mod.rs`, `index.ts` and any name that the project uses often say too little.
        let is_telling = !["mod", "index", "main", "lib", "__init__", "README", "tests", "page"]
            .contains(&paths::stem(&removed.path))
            && project.ending_with(paths::name(&removed.path)).nth(MOST_NAMESAKES).is_none();
        let is_in_like_folder =
            |path: &str| paths::name(paths::folder(path)) == paths::name(paths::folder(&removed.path));
        let is_sure = |(path, likeness): &&(String, u8)| {
            *likeness >= SURE_RENAME
                || (paths::stem(path) == paths::stem(&removed.path) && (is_telling || is_in_like_folder(path)))
                || paths::folder(path) == paths::folder(&removed.path)
        };
        let came_or_went = self.same_commit(at).filter(|change| change.old.is_none() || change.new.is_none());
        let namesakes: Vec<&FileChange> = came_or_went.filter(has_same_name).collect();
        // A file that was rewritten as it moved keeps its name.
        let (mut came, went): (Vec<_>, Vec<_>) = namesakes.into_iter().partition(|change| change.old.is_none());
        if came.len() > 1 {
            came.retain(|change| is_in_like_folder(&change.path));
        }
        let namesake = came.first().filter(|_| came.len() == 1 && went.len() == 1 && is_telling);
        detected.filter(is_sure).map(|(path, _)| path.clone()).or_else(|| namesake.map(|change| change.path.clone()))
    }
}

fn is_unread(project: &Project, change: &FileChange) -> bool {
    let has = |blob| project.repo.as_ref().is_some_and(|repo| repo.has_object(blob).unwrap_or(false));
    !change.old.into_iter().chain(change.new).all(has)
}
