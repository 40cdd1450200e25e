//! Every commit of a branch, and every change to a file in it.

mod read;

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::by_name::ByName;
use super::source;
use crate::git::{FileChange, Id, Listed};

#[derive(Default)]
pub struct History {
    /// Newest first, and each before its parents.
    pub commits: Vec<Listed>,
    /// Newest first. A change goes by its number in this list.
    pub changes: Vec<FileChange>,
    /// Differs when a graft or a replacement gives the same commits another history.
    pub(super) replacements: String,
    number_of_commit: HashMap<Id, usize>,
    changes_by_commit: HashMap<Id, Range<usize>>,
    changes_by_path: HashMap<String, Vec<usize>>,
    /// For each path, the changes that removed it, newest first.
    pub(super) removals: BTreeMap<String, Vec<usize>>,
    removed_by_name: ByName,
}

impl History {
    pub(super) fn of(commits: Vec<Listed>, changes: Vec<FileChange>, replacements: String) -> Self {
        let mut history = Self { replacements, ..Self::default() };
        for (number, change) in changes.iter().enumerate() {
            history.changes_by_commit.entry(change.commit).or_insert(number..number).end = number + 1;
            match history.changes_by_path.get_mut(&change.path) {
                Some(known) => known.push(number),
                None => drop(history.changes_by_path.insert(change.path.clone(), vec![number])),
            }
            if change.new.is_none() && !source::is_installed(&change.path) {
                history.removals.entry(change.path.clone()).or_default().push(number);
            }
        }
        history.removed_by_name = ByName::of(history.removals.keys().map(String::as_str));
        history.number_of_commit = commits.iter().map(|commit| commit.id).zip(0..).collect();
        Self { commits, changes, ..history }
    }

    /// `None` for a commit that is not in this history.
    pub fn commit(&self, id: Id) -> Option<&Listed> {
        self.commits.get(*self.number_of_commit.get(&id)?)
    }

    /// The commit that the branch was at, at a Unix time.
    pub fn commit_at(&self, time: i64) -> Option<Id> {
        let mut first_parents =
            std::iter::successors(self.commits.first(), |commit| self.commit(*commit.parents.first()?));
        Some(first_parents.find(|commit| commit.committed <= time)?.id)
    }

    /// A commit, and all that it has in its history.
    pub fn ancestors_of(&self, id: Id) -> HashSet<Id> {
        let mut ancestors = HashSet::from_iter([id]);
        for commit in &self.commits {
            if ancestors.contains(&commit.id) {
                ancestors.extend(&commit.parents);
            }
        }
        ancestors
    }

    /// A commit, and all that have it in their history.
    pub fn descendants_of(&self, id: Id) -> HashSet<Id> {
        let mut descendants = HashSet::from_iter([id]);
        let newer = self.number_of_commit.get(&id).map_or(&[][..], |number| &self.commits[..*number]);
        for commit in newer.iter().rev() {
            if commit.parents.iter().any(|parent| descendants.contains(parent)) {
                descendants.insert(commit.id);
            }
        }
        descendants
    }

    pub(super) fn numbers_in(&self, commit: Id) -> Range<usize> {
        self.changes_by_commit.get(&commit).cloned().unwrap_or_default()
    }

    pub fn changes_in(&self, commit: Id) -> &[FileChange] {
        &self.changes[self.numbers_in(commit)]
    }

    /// Newest first.
    pub fn changes_to<'a>(&'a self, path: &str) -> impl DoubleEndedIterator<Item = &'a FileChange> + use<'a> {
        self.changes_by_path.get(path).into_iter().flatten().map(|&number| &self.changes[number])
    }

    /// The numbers of the changes to all paths that are wanted, newest first.
    pub(super) fn numbers_of_changes_to(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        let wanted = self.changes_by_path.iter().filter(|(path, _)| is_wanted(path));
        let mut numbers = Vec::from_iter(wanted.flat_map(|(_, numbers)| numbers).copied());
        numbers.sort_unstable();
        numbers
    }

    pub fn change_to(&self, path: &str, commit: Id) -> Option<&FileChange> {
        self.changes_to(path).find(|change| change.commit == commit)
    }

    /// The last removal of each path that `is_wanted`, newest first.
    pub fn last_removals(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&FileChange> {
        let wanted = self.removals.iter().filter(|(path, _)| is_wanted(path));
        let mut numbers: Vec<usize> = wanted.filter_map(|(_, numbers)| numbers.first().copied()).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| &self.changes[number]).collect()
    }

    /// The removed files, and the folders that held them, that end with `tail`.
    pub fn removed_ending_with<'a, 'b>(&'a self, tail: &'b str) -> impl Iterator<Item = &'a str> + use<'a, 'b> {
        self.removed_by_name.ending_with(tail)
    }

    /// A shorter history is read again in no time.
    pub(super) fn is_worth_caching(&self) -> bool {
        self.changes.len() >= read::FEWEST_CHANGES_TO_CACHE
    }
}
