//! What became of a path that the project once had. A change goes by its number in the history.

use super::Project;
use crate::git::{FileChange, Id};
use crate::text::paths;

pub(super) const LONGEST_CHAIN: usize = 64;

/// How many of a folder's last files are followed.
const MOST_LAST_FILES: usize = 50;

pub struct Fate {
    pub commit: Id,
    /// The number of the change in which it left its first path: the lowest is the newest.
    pub age: usize,
    /// A folder's ends in a slash.
    pub last_path: String,
    /// Whether that path is there today.
    pub survives: bool,
    /// It may have been renamed to a file that this clone cannot read.
    pub is_unclear: bool,
    /// It is a folder, a good part of which did not go to `last_path`.
    pub is_split: bool,
}

impl Project {
    /// What became of a file or a folder that is no longer there.
    pub fn fate_of(&self, path: &str) -> Option<Fate> {
        self.fate_of_file(path).or_else(|| self.fate_of_folder(path))
    }

    fn fate_of_file(&self, path: &str) -> Option<Fate> {
        let age = *self.history.removals.get(path)?.first()?;
        // What survives is cited by its first move, which made the old path false.
        let commit = self.history.changes[age].commit;
        let survivor = |last_path: String| {
            Some(Fate { commit, age, last_path, survives: true, is_unclear: false, is_split: false })
        };
        let mut removal = age;
        let mut last_path = path.to_string();
        for _ in 0..LONGEST_CHAIN {
            // One new file in a folder of the old name may be a rename; several are a split.
            let parts = self.parts_of(removal);
            if parts > 1 || (parts == 1 && self.new_path_of(removal).is_none()) {
                let folder = paths::without_extension(&last_path);
                if self.has_folder(folder) {
                    return survivor(format!("{folder}/"));
                }
                if let Some(later) = self.fate_of_folder(folder).filter(|later| later.survives) {
                    return survivor(later.last_path);
                }
            }
            // Without a new path, the removal may have been reverted, and the file removed again.
            if let Some(new_path) = self.new_path_of(removal) {
                if self.has_file(&new_path) {
                    return survivor(new_path);
                }
                last_path = new_path;
            }
            match self.later_removal(&last_path, removal) {
                Some(later) => removal = later,
                None => break,
            }
        }
        let commit = self.history.changes[removal].commit;
        Some(Fate {
            commit,
            age,
            last_path,
            survives: false,
            is_unclear: self.may_hide_rename(removal),
            is_split: false,
        })
    }

    /// A folder has moved if most of its last files went to one place.
    fn fate_of_folder(&self, folder: &str) -> Option<Fate> {
        let last_files = self.last_removals_in(folder);
        let age = *last_files.first()?;
        let new_folder_of = |removal: &usize| {
            let path = &self.history.changes[*removal].path;
            let fate = self.fate_of_file(path).filter(|fate| fate.survives)?;
            folder_in_place_of(folder, path, fate.last_path.trim_end_matches('/')).map(String::from)
        };
        let mut new_folders: Vec<String> = last_files.iter().filter_map(new_folder_of).collect();
        new_folders.sort();
        let majority = new_folders.chunk_by(PartialEq::eq).find(|same| same.len() * 2 > last_files.len());
        let new_folder = majority.and_then(|same| same.first());
        // A file that was rewritten as it moved is not seen as a rename, but has its name there.
        let has_arrived = |removal: &&usize| {
            let inner = paths::below(&self.history.changes[**removal].path, folder).unwrap_or_default();
            new_folder.is_none_or(|new| {
                new_folder_of(removal).as_ref() == Some(new)
                    || self.history.changes_to(&paths::join(new, inner)).next().is_some()
            })
        };
        let strays = last_files.len() - last_files.iter().filter(has_arrived).count();
        Some(Fate {
            commit: self.history.changes[age].commit,
            age,
            last_path: format!("{}/", new_folder.map_or(folder, String::as_str)),
            survives: new_folder.is_some(),
            is_unclear: false,
            is_split: strays * 5 >= last_files.len(),
        })
    }

    /// The last files of a folder, or some of them.
    pub fn last_files_in(&self, folder: &str) -> Vec<&str> {
        self.last_removals_in(folder).into_iter().map(|removal| self.history.changes[removal].path.as_str()).collect()
    }

    /// Whether a folder's one last file went into a folder that was there before.
    pub fn last_file_joined_older_folder(&self, folder: &str) -> bool {
        let [removal] = self.last_removals_in(folder)[..] else { return false };
        let change = &self.history.changes[removal];
        let older_folder = || {
            let new_path = self.new_path_of(removal)?;
            let before = *self.history.commit(change.commit)?.parents.first()?;
            self.id_at(before, folder_in_place_of(folder, &change.path, &new_path)?)
        };
        older_folder().is_some()
    }

    pub(super) fn last_removals_in(&self, folder: &str) -> Vec<usize> {
        let history = &self.history;
        let is_in = |path: &str| paths::below(path, folder).is_some();
        let within = history.removals.range(format!("{folder}/")..).take_while(|(path, _)| is_in(path));
        let Some(&newest) = within.filter_map(|(_, removals)| removals.first()).min() else { return Vec::new() };
        let is_last = |number: &usize| history.changes[*number].new.is_none() && is_in(&history.changes[*number].path);
        history.numbers_in(history.changes[newest].commit).filter(is_last).take(MOST_LAST_FILES).collect()
    }

    /// How many files came in a folder of its name as a file was removed, unless a copy of it came too.
    pub(super) fn parts_of(&self, removal: usize) -> usize {
        let path = &self.history.changes[removal].path;
        let folder = paths::without_extension(path);
        let parts = self.added_with(removal).filter(|added| paths::below(&added.path, folder).is_some()).count();
        if folder != path && parts > 0 && self.copy_of(removal).is_none() { parts } else { 0 }
    }

    /// The first removal of a path after a change.
    pub(super) fn later_removal(&self, path: &str, change: usize) -> Option<usize> {
        self.history.removals.get(path)?.iter().rfind(|&&later| later < change).copied()
    }

    pub(super) fn changed_with(&self, change: usize) -> &[FileChange] {
        self.history.changes_in(self.history.changes[change].commit)
    }

    pub(super) fn added_with(&self, change: usize) -> impl Iterator<Item = &FileChange> {
        self.changed_with(change).iter().filter(|other| other.old.is_none() && other.new.is_some())
    }
}

/// Where `src/db/a.rs` has become `core/db/a.rs`, `core` is in the place of `src`.
fn folder_in_place_of<'a>(folder: &str, old_path: &str, new_path: &'a str) -> Option<&'a str> {
    let depth = paths::below(old_path, folder)?.matches('/').count();
    paths::ancestors(new_path).nth(depth)
}
