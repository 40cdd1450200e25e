//! The staging area.

use std::path::PathBuf;
use std::time::Duration;

use super::{Change, Entry, Id, Mark, Repo, program};
use crate::clock::Stopwatch;
use crate::error::{Error, Result};
use crate::folders;

/// How many paths one command line names.
const MOST_ARGUMENTS: usize = 100;

impl Repo {
    fn empty_tree(&self) -> Result<Id> {
        Ok(Id::hash_object_ext(git2::ObjectType::Tree, &[], self.inner.object_format())?)
    }

    /// The input of `update-index -z --index-info`.
    pub(super) fn index_rows<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Result<Vec<u8>> {
        // The mode 0 removes a path, whatever id of the right length stands beside it.
        let removed = Entry { id: self.empty_tree()?, mode: 0 };
        let row = |change: &Change| {
            let entry = change.new.unwrap_or(removed);
            format!("{:o} {}\t{}\0", entry.mode, entry.id, change.path)
        };
        Ok(String::from_iter(changes.into_iter().map(row)).into_bytes())
    }

    /// Inside a hook, this is the temporary index of `git commit -a`.
    fn index_path(&self) -> PathBuf {
        let of_hook = folders::from_env("GIT_INDEX_FILE").map(|file| folders::real(&file));
        of_hook.filter(|file| file.starts_with(self.shared_dir())).unwrap_or_else(|| self.own.join("index"))
    }

    /// Every staged change under `folder`, sorted.
    pub fn staged(&self, folder: &str) -> Result<Vec<Change>> {
        self.staged_since(self.head()?, folder)
    }

    pub fn staged_since(&self, commit: Option<Id>, folder: &str) -> Result<Vec<Change>> {
        let mut command = self.git();
        let base = commit.unwrap_or(self.empty_tree()?).to_string();
        command.env("GIT_INDEX_FILE", self.index_path());
        command.args(["diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--diff-filter=u"]);
        command.args(["--ita-invisible-in-index", &base, "--"]);
        let listing = program::output(command.args((!folder.is_empty()).then_some(folder)), &[])?;
        let mut fields = program::fields(&listing);
        let mut changes = Vec::new();
        while let (Some(summary), Some(path)) = (fields.next(), fields.next()) {
            let (old, new) = Entry::sides_of(&summary)?;
            changes.push(Change { path: path.into_owned(), old, new });
        }
        Ok(changes)
    }

    /// Sets these paths in the staging area, each with the mark that `mark_of` gives it, and leaves all others alone.
    pub fn stage(&self, changes: &[Change], mark_of: impl Fn(&str) -> Option<Mark>) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        self.flush()?;
        self.wait_for_locks()?;
        let with =
            |mark| changes.iter().filter(|change| change.new.and(mark_of(&change.path)) == mark).collect::<Vec<_>>();
        let plain = self.index_rows(with(None))?;
        program::output(self.git().args(["update-index", "--add", "--replace", "-z", "--index-info"]), &plain)?;
        for (mark, flag) in [(Mark::SkipWorktree, "--skip-worktree"), (Mark::AssumeUnchanged, "--assume-unchanged")] {
            // In one command, so that no crash leaves an entry without its mark.
            for marked in with(Some(mark)).chunks(MOST_ARGUMENTS) {
                let mut command = self.git();
                command.args(["update-index", "--add", "--replace"]);
                for (path, entry) in marked.iter().filter_map(|change| Some((&change.path, change.new?))) {
                    command.args(["--cacheinfo", &format!("{:o},{},{path}", entry.mode, entry.id)]);
                }
                program::output(command.args([flag, "--"]).args(marked.iter().map(|change| &change.path)), &[])?;
            }
        }
        // Only plumbing minds stale file times, so a failure to refresh them harms nothing.
        program::attempt(self.git().args(["update-index", "-q", "--unmerged", "--refresh"]), &[]).map(drop)
    }

    /// Waits a moment for another git command, such as a shell prompt's `git status`.
    pub fn wait_for_locks(&self) -> Result<()> {
        let branch_lock = self.branch()?.map(|branch| self.shared_dir().join(format!("{branch}.lock")));
        let locks: Vec<PathBuf> = [self.own.join("index.lock")].into_iter().chain(branch_lock).collect();
        let watch = Stopwatch::start();
        while let Some(lock) = locks.iter().find(|lock| lock.exists()) {
            if watch.has_run(Duration::from_millis(500)) {
                let remove =
                    format!("if no other git command is running: rm {}", shell_words::quote(&lock.to_string_lossy()));
                return Err(Error::new(format!("git's lock file {} is in the way", lock.display()), remove));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }
}
