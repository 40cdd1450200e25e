//! What became of each path that the project once had.

mod read;
mod renames;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Project;
use super::by_name::ByName;
use crate::git::{FileChange, Id, Listed, Renames};
use crate::text::paths;

const LONGEST_CHAIN: usize = 64;

/// A history with fewer changes is not worth a file.
const FEWEST_TO_CACHE: usize = 100;

#[derive(Default)]
pub struct Past {
    /// Newest first.
    pub commits: Arc<Vec<Listed>>,
    /// Newest first.
    pub changes: Vec<FileChange>,
    /// For each path, the places in `changes` that removed it, newest first.
    removals: BTreeMap<String, Vec<usize>>,
    by_name: OnceCell<ByName>,
    by_commit: OnceCell<HashMap<Id, Range<usize>>>,
    by_path: OnceCell<HashMap<String, Vec<usize>>>,
    /// What git's rename detection said of each commit that was put to it; `None` where it failed.
    renames: RefCell<HashMap<Id, Option<Renames>>>,
    /// The commits that git could not read in full.
    unread: RefCell<HashSet<Id>>,
    /// The new path of each removed file that was asked about, by its place in `changes`.
    new_paths: RefCell<HashMap<usize, Option<String>>>,
    /// Tells this history from another with the same tip.
    variant: String,
    /// Why the history could not be read.
    pub failure: Option<String>,
}

/// What became of a path that a commit removed.
pub struct Removal {
    pub commit: Id,
    /// The place in `changes` where it left its first path.
    pub when: usize,
    /// The last path that it had; a folder's ends in a slash.
    pub last: String,
    pub lives: bool,
    /// It may have been renamed to a file that this clone cannot read.
    pub is_unclear: bool,
}

impl Past {
    /// The name of a cache entry that rests on this history.
    pub fn topic(&self, name: &str) -> String {
        format!("{name}-{}", self.variant)
    }

    pub fn is_worth_caching(&self) -> bool {
        self.changes.len() >= FEWEST_TO_CACHE
    }

    /// The places in `changes` of all that a commit changed.
    fn places_of(&self, commit: Id) -> Range<usize> {
        let by_commit = self.by_commit.get_or_init(|| {
            let mut by_commit = HashMap::<Id, Range<usize>>::default();
            for (number, change) in self.changes.iter().enumerate() {
                by_commit.entry(change.commit).or_insert(number..number).end = number + 1;
            }
            by_commit
        });
        by_commit.get(&commit).cloned().unwrap_or_default()
    }

    pub fn changes_in(&self, commit: Id) -> &[FileChange] {
        &self.changes[self.places_of(commit)]
    }

    /// Newest first.
    pub fn changes_to<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a FileChange> + use<'a> {
        let by_path = self.by_path.get_or_init(|| {
            let mut by_path: HashMap<String, Vec<usize>> = HashMap::default();
            for (number, change) in self.changes.iter().enumerate() {
                match by_path.get_mut(&change.path) {
                    Some(known) => known.push(number),
                    None => _ = by_path.insert(change.path.clone(), vec![number]),
                }
            }
            by_path
        });
        by_path.get(path).into_iter().flatten().map(|&number| &self.changes[number])
    }

    /// Each with the place in `changes` where it was last removed.
    pub fn removed_files(&self) -> impl Iterator<Item = (usize, &str)> {
        self.removals.iter().filter_map(|(path, places)| Some((*places.first()?, path.as_str())))
    }

    /// The removed files, and the folders that held them, that end with `tail`.
    pub fn ending_with<'a, 'b>(&'a self, tail: &'b str) -> impl Iterator<Item = &'a str> + use<'a, 'b> {
        self.by_name.get_or_init(|| ByName::of(self.removals.keys().map(String::as_str))).ending_with(tail)
    }

    /// What became of a file or a folder that is no longer there.
    pub fn removal_of(&self, project: &Project, path: &str) -> Option<Removal> {
        self.removal_of_file(project, path).or_else(|| self.removal_of_folder(project, path))
    }

    fn removal_of_file(&self, project: &Project, path: &str) -> Option<Removal> {
        let when = *self.removals.get(path)?.first()?;
        // What lives on is cited by its first move, which made the old path false.
        let (mut at, mut last, commit) = (when, path.to_string(), self.changes[when].commit);
        for _ in 0..LONGEST_CHAIN {
            let folder = paths::without_extension(&last);
            // One new file in a folder of the old name may be a rename; several are a split.
            let parts = self.parts_of(at);
            if parts > 1 || (parts == 1 && self.renamed_to(project, at).is_none()) {
                if project.has_folder(folder) {
                    return Some(Removal { commit, when, last: format!("{folder}/"), lives: true, is_unclear: false });
                }
                if let Some(later) = self.removal_of_folder(project, folder).filter(|later| later.lives) {
                    return Some(Removal { commit, when, ..later });
                }
            }
            let renamed = self.renamed_to(project, at);
            // A removal that was reverted is not the end.
            if let Some(again) = self.later_removal(&last, at).filter(|_| renamed.is_none()) {
                at = again;
                continue;
            }
            let Some(next) = renamed else { break };
            last = next;
            match self.later_removal(&last, at) {
                _ if project.has_file(&last) => {
                    return Some(Removal { commit, when, last, lives: true, is_unclear: false });
                }
                Some(later) => at = later,
                None => break,
            }
        }
        Some(Removal {
            commit: self.changes[at].commit,
            when,
            last,
            lives: false,
            is_unclear: self.may_hide_rename(project, at),
        })
    }

    /// How many files came in a folder of its name as the file at `at` went, unless a copy of it came too.
    fn parts_of(&self, at: usize) -> usize {
        let path = &self.changes[at].path;
        let folder = paths::without_extension(path);
        let parts = self.added_with(at).filter(|added| paths::below(&added.path, folder).is_some()).count();
        if folder != path && parts > 0 && self.copy_of(at).is_none() { parts } else { 0 }
    }

    /// The places in `changes` where the last files of a folder were removed, or some of them.
    fn last_files_of(&self, folder: &str) -> Vec<usize> {
        let is_in = |path: &str| paths::below(path, folder).is_some();
        let within = self.removals.range(format!("{folder}/")..).take_while(|(path, _)| is_in(path));
        let Some(&when) = within.filter_map(|(_, places)| places.first()).min() else { return Vec::new() };
        let is_last = |at: &usize| self.changes[*at].new.is_none() && is_in(&self.changes[*at].path);
        self.places_of(self.changes[when].commit).filter(is_last).take(50).collect()
    }

    /// The last files of a folder, or some of them.
    pub fn last_files_in(&self, folder: &str) -> impl Iterator<Item = &str> {
        self.last_files_of(folder).into_iter().map(|at| self.changes[at].path.as_str())
    }

    /// A folder has moved if most of its last files went to one place.
    fn removal_of_folder(&self, project: &Project, folder: &str) -> Option<Removal> {
        let last_files = self.last_files_of(folder);
        let when = *last_files.first()?;
        let commit = self.changes[when].commit;
        let mut homes: Vec<String> = last_files
            .iter()
            .filter_map(|&at| {
                let path = &self.changes[at].path;
                let removal = self.removal_of_file(project, path).filter(|removal| removal.lives)?;
                let depth = paths::below(path, folder)?.matches('/').count();
                paths::ancestors(removal.last.trim_end_matches('/')).nth(depth).map(String::from)
            })
            .collect();
        homes.sort();
        let home =
            homes.chunk_by(PartialEq::eq).find(|same| same.len() * 2 > last_files.len()).and_then(|same| same.first());
        let last = format!("{}/", home.map_or(folder, String::as_str));
        Some(Removal { commit, when, lives: home.is_some(), last, is_unclear: false })
    }

    fn same_commit(&self, at: usize) -> impl Iterator<Item = &FileChange> + Clone {
        self.changes_in(self.changes[at].commit).iter()
    }

    fn added_with(&self, at: usize) -> impl Iterator<Item = &FileChange> + Clone {
        self.same_commit(at).filter(|change| change.old.is_none() && change.new.is_some())
    }
}
