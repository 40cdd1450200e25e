//! Which new file, if any, took the place of one that a commit removed.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::Project;
use super::moves::LONGEST_CHAIN;
use crate::cache::{self, Cached};
use crate::error::OrLog;
use crate::git::{self, FileChange, Id, Rename, Renames, saved_id};
use crate::once_map::OnceMap;
use crate::text::paths;

/// Below this likeness, in percent, two files with unrelated names may only share their boilerplate.
const SURE_RENAME: u8 = 70;

/// A copy that is older when its original goes has had a life of its own.
const LONGEST_MOVE_SECONDS: i64 = 14 * 24 * 3600;

/// A name that the project uses more often says too little.
const MOST_NAMESAKES: usize = 4;

const COMMON_STEMS: [&str; 8] = ["mod", "index", "main", "lib", "__init__", "README", "tests", "page"];

/// What git's rename detection has said of the commits that were put to it.
#[derive(Default)]
pub(super) struct RenameLog {
    by_commit: OnceLock<Mutex<HashMap<Id, Arc<Detected>>>>,
    new_paths: OnceMap<usize, Option<String>>,
}

#[derive(Serialize, Deserialize)]
struct Detected {
    #[serde(with = "saved_id")]
    commit: Id,
    renames: Renames,
    reach: Reach,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Reach {
    AllFiles,
    /// The clone lacks some of the commit's files.
    ReadableFiles,
    Nothing,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    replacements: String,
    commits: Vec<Arc<Detected>>,
}

impl Cached for Saved {
    const NAME: &str = "renames";
}

impl Project {
    /// Starting git costs more than most commits do, so it is asked at once about all that took these paths away.
    pub fn follow_renames_of<'a>(&self, cited: impl Iterator<Item = &'a str>) {
        let is_missing =
            |path: &&str| if path.contains('/') { !self.tracks(path) } else { self.ending_with(path).next().is_none() };
        let former: HashSet<&str> =
            cited.filter(is_missing).flat_map(|tail| self.history.removed_ending_with(tail)).collect();
        let mut removals = Vec::new();
        for path in former.into_iter().filter(|path| !self.tracks(path)) {
            match self.history.removals.get(path) {
                Some(numbers) => removals.extend(numbers.first()),
                None => removals.extend(self.last_removals_in(path)),
            }
        }
        for _ in 0..LONGEST_CHAIN {
            removals.sort_unstable();
            removals.dedup();
            removals.retain(|&removal| !self.was_split(removal));
            let unclear = removals.iter().filter(|&&removal| self.copy_of(removal).is_none());
            let mut commits: Vec<Id> = unclear.map(|&removal| self.history.changes[removal].commit).collect();
            commits.dedup();
            self.detect_renames_in(commits);
            let next = |&removal: &usize| self.later_removal(&self.new_path_of(removal)?, removal);
            removals = removals.iter().filter_map(next).collect();
        }
    }

    fn was_split(&self, removal: usize) -> bool {
        self.has_folder(paths::without_extension(&self.history.changes[removal].path)) && self.parts_of(removal) > 1
    }

    fn detected(&self) -> MutexGuard<'_, HashMap<Id, Arc<Detected>>> {
        let from_cache = || {
            let saved =
                cache::read::<Saved>(&self.root).filter(|saved| saved.replacements == self.history.replacements);
            let commits = saved.into_iter().flat_map(|saved| saved.commits);
            Mutex::new(commits.map(|detected| (detected.commit, detected)).collect())
        };
        self.read.renames.by_commit.get_or_init(from_cache).lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn detect_renames_in(&self, mut commits: Vec<Id>) {
        commits.retain(|commit| !self.detected().contains_key(commit) && self.may_rename_with_changes(*commit));
        if commits.is_empty() {
            return;
        }
        let found: Vec<Detected> = match self.repo().and_then(|repo| repo.renames(&commits, &[]).or_log()) {
            Some(found) => found
                .into_iter()
                .map(|(commit, renames)| Detected { commit, renames, reach: Reach::AllFiles })
                .collect(),
            None => commits.into_iter().map(|commit| self.detect_among_readable(commit)).collect(),
        };
        let is_worth_saving = self.history.is_worth_caching() && found.iter().any(|new| new.reach == Reach::AllFiles);
        let mut known = self.detected();
        known.extend(found.into_iter().map(|detected| (detected.commit, Arc::new(detected))));
        if is_worth_saving {
            let commits = known.values().filter(|detected| detected.reach == Reach::AllFiles).cloned().collect();
            cache::write(&self.root, &Saved { replacements: self.history.replacements.clone(), commits });
        }
    }

    /// Git gives up at a file that the clone lacks, so it is asked again without those.
    fn detect_among_readable(&self, commit: Id) -> Detected {
        let unread = self.history.changes_in(commit).iter().filter(|change| self.is_unread(change));
        let unread: Vec<&str> = unread.map(|change| change.path.as_str()).collect();
        match self.repo().and_then(|repo| repo.renames(&[commit], &unread).or_log()?.remove(&commit)) {
            Some(renames) if unread.is_empty() => Detected { commit, renames, reach: Reach::AllFiles },
            Some(renames) => Detected { commit, renames, reach: Reach::ReadableFiles },
            None => Detected { commit, renames: Renames::default(), reach: Reach::Nothing },
        }
    }

    fn is_unread(&self, change: &FileChange) -> bool {
        let has = |blob| self.repo().and_then(|repo| repo.has_object(blob).or_log()) == Some(true);
        !change.old.into_iter().chain(change.new).all(has)
    }

    /// Whether a removed file may have become one that could not be compared with it.
    pub(super) fn may_hide_rename(&self, removal: usize) -> bool {
        let removed = &self.history.changes[removal];
        let reach = self.detected().get(&removed.commit).map(|detected| detected.reach);
        match reach {
            None | Some(Reach::AllFiles) => false,
            Some(Reach::Nothing) => true,
            Some(Reach::ReadableFiles) => {
                let mut alike = self
                    .added_with(removal)
                    .filter(|added| paths::extension(&added.path) == paths::extension(&removed.path));
                alike.any(|added| self.is_unread(added) || self.is_unread(removed))
            }
        }
    }

    /// The file that came with the same bytes as one was removed.
    pub(super) fn copy_of(&self, removal: usize) -> Option<&FileChange> {
        let removed = &self.history.changes[removal];
        let shared_tail = |change: &&FileChange| {
            change.path.rsplit('/').zip(removed.path.rsplit('/')).take_while(|(one, other)| one == other).count()
        };
        let copies = self.added_with(removal).filter(|added| added.new == removed.old);
        // Any two empty files are alike.
        let is_empty = removed.old.is_some_and(|old| git::is_id_of(old, b"").or_log() == Some(true));
        copies.max_by_key(shared_tail).filter(|copy| shared_tail(copy) > 0 || !is_empty)
    }

    /// Git pairs exact copies first, so only another new file can be an old one, changed.
    fn may_rename_with_changes(&self, commit: Id) -> bool {
        let changes = self.history.changes_in(commit);
        let mut removed: HashSet<Id> =
            changes.iter().filter(|change| change.new.is_none()).filter_map(|change| change.old).collect();
        changes
            .iter()
            .filter(|change| change.old.is_none())
            .filter_map(|added| added.new)
            .any(|new| !removed.remove(&new))
    }

    pub(super) fn new_path_of(&self, removal: usize) -> Option<String> {
        self.read.renames.new_paths.get_or(&removal, || {
            if let Some(copy) = self.copy_of(removal) {
                return Some(copy.path.clone());
            }
            let removed = &self.history.changes[removal];
            self.detect_renames_in(vec![removed.commit]);
            let rename =
                self.detected().get(&removed.commit).and_then(|detected| detected.renames.get(&removed.path).cloned());
            match rename {
                Some(rename) if self.is_sure(&removed.path, &rename) => Some(rename.new_path),
                _ => self.namesake_of(removal).or_else(|| self.recent_copy_of(removal)),
            }
        })
    }

    fn is_sure(&self, old: &str, Rename { new_path, likeness }: &Rename) -> bool {
        let has_same_stem = paths::stem(new_path) == paths::stem(old);
        *likeness >= SURE_RENAME
            || paths::folder(new_path) == paths::folder(old)
            || (has_same_stem && (self.has_telling_name(old) || are_in_like_folders(old, new_path)))
    }

    /// A file that was rewritten as it moved keeps its name.
    fn namesake_of(&self, removal: usize) -> Option<String> {
        let old = &self.history.changes[removal].path;
        let namesakes =
            self.changed_with(removal).iter().filter(|change| paths::name(&change.path) == paths::name(old));
        let went = namesakes.clone().filter(|change| change.new.is_none()).count();
        let mut came: Vec<&FileChange> = namesakes.filter(|change| change.old.is_none()).collect();
        if came.len() > 1 {
            came.retain(|change| are_in_like_folders(old, &change.path));
        }
        match came[..] {
            [only] if went == 1 && self.has_telling_name(old) => Some(only.path.clone()),
            _ => None,
        }
    }

    /// A move in two steps: one commit copies a file, and a later one deletes the original.
    fn recent_copy_of(&self, removal: usize) -> Option<String> {
        let removed = &self.history.changes[removal];
        let [copy] = Vec::from_iter(self.ending_with(paths::name(&removed.path)).take(2))[..] else { return None };
        let time_of = |change: &FileChange| Some(self.history.commit(change.commit)?.committed);
        let first_added = |path: &str| time_of(self.history.changes_to(path).next_back()?);
        let (copied, deleted) = (first_added(copy)?, time_of(removed)?);
        let is_recent = copied > first_added(&removed.path)? && (0..LONGEST_MOVE_SECONDS).contains(&(deleted - copied));
        if !is_recent || !self.has_telling_name(&removed.path) {
            return None;
        }
        let (old, new) = (self.version(removed.old?)?, self.version(self.id_at(removed.commit, copy)?)?);
        let kept: HashSet<&str> = new.lines().map(str::trim).collect();
        let lines = Vec::from_iter(old.lines().map(str::trim).filter(|line| line.len() > 3));
        (2 * lines.iter().filter(|line| kept.contains(*line)).count() > lines.len()).then(|| copy.to_string())
    }

    fn has_telling_name(&self, path: &str) -> bool {
        !COMMON_STEMS.contains(&paths::stem(path)) && self.ending_with(paths::name(path)).nth(MOST_NAMESAKES).is_none()
    }
}

fn are_in_like_folders(one: &str, other: &str) -> bool {
    paths::name(paths::folder(one)) == paths::name(paths::folder(other))
}
