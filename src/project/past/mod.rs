//! What became of each path that the project once had.

mod renames;

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::by_name::ByName;
use super::{Project, cache};
use crate::clock::Stopwatch;
use crate::error::Result;
use crate::git::{Commit, FileChange, Id, Renames, Repo};
use crate::store::{Trailers, trailers};
use crate::text::{digest, paths};

const LONGEST_CHAIN: usize = 64;

#[derive(Default)]
pub struct Past {
    /// Newest first.
    pub changes: Vec<FileChange>,
    /// For each path, the places in `changes` that removed it, newest first.
    removals: HashMap<String, Vec<usize>>,
    by_name: OnceCell<ByName>,
    by_path: OnceCell<HashMap<String, Vec<usize>>>,
    /// What git's rename detection said of each commit that was put to it; `None` where it failed.
    renames: RefCell<HashMap<Id, Option<Renames>>>,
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
    /// Where the repository `keeps_notes`, a decision and its undo cancel out and are not read.
    pub fn read(repo: &Repo, head: Id, keeps_notes: bool) -> Self {
        Self::try_read(repo, head, keeps_notes).unwrap_or_else(|cause| Self {
            failure: Some(format!("the project's history cannot be read ({cause})")),
            ..Self::default()
        })
    }

    /// The name of a cache entry that rests on this history.
    pub fn topic(&self, name: &str) -> String {
        format!("{name}-{}", self.variant)
    }

    fn try_read(repo: &Repo, head: Id, keeps_notes: bool) -> Result<Self> {
        let watch = Stopwatch::start();
        let variant = digest(&[&repo.replacements()?, &keeps_notes.to_string()], 7);
        let topic = format!("changes-{variant}");
        let (mut known, mut older) = cache::read_changes(&repo.root, &topic).unzip();
        // New commits can be put in front of the old only where no merge changes their order, and no undo their number.
        if let Some(tip) = known.filter(|tip| *tip != head) {
            let is_base = repo.has_object(tip)?
                && repo.contains(head, tip)?
                && repo.commits_beyond(&[head], &[tip])?.iter().all(|new| new.parents.len() < 2 && !is_undo(new));
            if !is_base {
                (known, older) = (None, None);
            }
        }
        let mut changes = older.unwrap_or_default();
        if known != Some(head) {
            let mut commits = repo.history(known, head)?;
            if keeps_notes && known.is_none() {
                leave_out_undone(repo, head, &mut commits)?;
            }
            changes.splice(..0, repo.file_changes(&commits)?);
            if watch.has_run(cache::WORTH_IT) {
                cache::write_changes(&repo.root, &topic, head, &changes);
            }
        }
        let mut removals: HashMap<String, Vec<usize>> = HashMap::default();
        let is_removal = |change: &FileChange| change.new.is_none() && !super::source::is_installed(&change.path);
        for (number, change) in changes.iter().enumerate().filter(|(_, change)| is_removal(change)) {
            removals.entry(change.path.clone()).or_default().push(number);
        }
        Ok(Self { changes, removals, variant, ..Self::default() })
    }

    /// How many files a commit changed.
    pub fn size_of(&self, commit: &str) -> usize {
        let first =
            commit.parse::<Id>().ok().and_then(|commit| self.changes.iter().position(|change| change.commit == commit));
        first.map_or(0, |first| self.same_commit(first).count())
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

    /// All that the commit of a change changed.
    pub fn along_with(&self, change: &FileChange) -> impl Iterator<Item = &FileChange> {
        let commit = change.commit;
        self.changes
            .iter()
            .skip_while(move |other| other.commit != commit)
            .take_while(move |other| other.commit == commit)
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
            let renamed = self.renamed_to(project, at);
            // One new file in a folder of the old name is a rename; several are a split.
            let parts = self.added_with(at).filter(|added| paths::below(&added.path, folder).is_some()).count();
            if folder != last && parts > usize::from(renamed.is_some()) && self.copy_of(at).is_none() {
                if project.has_folder(folder) {
                    return Some(Removal { commit, when, last: format!("{folder}/"), lives: true, is_unclear: false });
                }
                if let Some(later) = self.removal_of_folder(project, folder).filter(|later| later.lives) {
                    return Some(Removal { commit, when, ..later });
                }
            }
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

    /// The places in `changes` where the last files of a folder were removed, or some of them.
    fn last_files_of(&self, folder: &str) -> Vec<usize> {
        let is_in = |path: &str| paths::below(path, folder).is_some();
        let Some((when, _)) = self.removed_files().filter(|(_, path)| is_in(path)).min() else { return Vec::new() };
        let of_commit =
            (when..).zip(&self.changes[when..]).take_while(|(_, change)| change.commit == self.changes[when].commit);
        of_commit.filter(|(_, change)| change.new.is_none() && is_in(&change.path)).map(|(at, _)| at).take(50).collect()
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
        let commit = self.changes[at].commit;
        let first = self.changes[..at].iter().rposition(|change| change.commit != commit).map_or(0, |other| other + 1);
        self.changes[first..].iter().take_while(move |change| change.commit == commit)
    }

    fn added_with(&self, at: usize) -> impl Iterator<Item = &FileChange> + Clone {
        self.same_commit(at).filter(|change| change.old.is_none() && change.new.is_some())
    }
}

fn is_undo(commit: &Commit) -> bool {
    Trailers::of(&commit.message).is(crate::store::Verb::Undo)
}

/// A large review has a version of the index in each commit, which is slow to read and dates nothing.
fn leave_out_undone(repo: &Repo, head: Id, commits: &mut Vec<Id>) -> Result<()> {
    let undos = repo.list(&["--basic-regexp", "--grep=^Memtriage-Action: undo$", &head.to_string(), "--"])?;
    let known: foldhash::HashSet<Id> = commits.iter().copied().collect();
    let mut cancelled = foldhash::HashSet::default();
    for undo in undos {
        for undone in trailers::reverted_by(&undo.message).filter(|undone| known.contains(undone)) {
            let ours = Trailers::of(&repo.commit(undone)?.message);
            // These two may be taken back in part.
            let is_whole = !ours.is(crate::store::Verb::Snapshot) && !ours.is(crate::store::Verb::Stamp);
            if ours.get(trailers::REVIEW).is_some() && is_whole {
                cancelled.extend([undo.id, undone]);
            }
        }
    }
    commits.retain(|commit| !cancelled.contains(commit));
    Ok(())
}
