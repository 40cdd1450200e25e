//! The staging area.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Change, Entry, Id, Repo, index_file, program};
use crate::clock::Stopwatch;
use crate::error::{Error, Result};
use crate::folders;
use crate::text::paths;

const EMPTY_TREE: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

impl Repo {
    /// Inside a hook, this is the temporary index of `git commit -a`.
    fn index_path(&self) -> PathBuf {
        let of_hook = folders::from_env("GIT_INDEX_FILE").map(|file| folders::real(&file));
        of_hook.filter(|file| file.starts_with(self.shared_dir())).unwrap_or_else(|| self.inner.path().join("index"))
    }

    /// The files under `folder` that are staged as new or changed.
    pub fn staged_files(&self, folder: &str) -> Result<Vec<(String, Entry)>> {
        let index = std::fs::read(self.index_path()).unwrap_or_default();
        let Some(entries) = index_file::entries(&index) else {
            return Ok(self
                .staged(folder)?
                .into_iter()
                .filter_map(|change| Some((change.path, change.new?)))
                .collect());
        };
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let below = entries.filter_map(|(path, entry)| Some((path.strip_prefix(start.as_bytes())?, entry)));
        let (mut staged, mut changed) = (below.peekable(), Vec::new());
        self.each_file(self.subtree(self.tree_of(self.head())?, folder)?, |path, entry| {
            while let Some(file) = staged.next_if(|(staged, _)| *staged <= path) {
                changed.extend((file != (path, entry)).then_some(file));
            }
        })?;
        changed.extend(staged);
        Ok(changed
            .into_iter()
            .map(|(path, entry)| (paths::join(folder, &String::from_utf8_lossy(path)), entry))
            .collect())
    }

    /// Every staged change under `folder`.
    pub fn staged(&self, folder: &str) -> Result<Vec<Change>> {
        let mut command = self.git();
        command.env("GIT_INDEX_FILE", self.index_path());
        let base = self.head().map_or(EMPTY_TREE.to_string(), |head| head.to_string());
        command.args([
            "diff-index",
            "--cached",
            "--raw",
            "-z",
            "--no-renames",
            "--no-abbrev",
            "--ita-invisible-in-index",
            &base,
            "--",
        ]);
        let listing = program::output(command.args(Some(folder).filter(|folder| !folder.is_empty())), &[])?;
        let mut fields = program::fields(&listing);
        let mut changes = Vec::new();
        while let (Some(summary), Some(path)) = (fields.next(), fields.next()) {
            let parts: Vec<&str> = summary.trim_start_matches(':').split(' ').collect();
            let side = |side: usize| {
                let id = parts.get(side + 2)?.parse::<Id>().ok().filter(|id| !id.is_zero())?;
                Some(Entry { id, mode: u32::from_str_radix(parts.get(side)?, 8).ok()? })
            };
            changes.push(Change { path: path.into_owned(), old: side(0), new: side(1) });
        }
        Ok(changes)
    }

    /// Sets these paths in the staging area and leaves all others alone.
    pub fn stage(&self, changes: &[Change]) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let rows = changes.iter().map(|change| match change.new {
            Some(entry) => format!("{:o} {}\t{}\0", entry.mode, entry.id, change.path),
            None => format!("0 {}\t{}\0", "0".repeat(40), change.path),
        });
        self.wait_for_locks()?;
        self.ask(&["update-index", "--add", "--replace", "-z", "--index-info"], rows.collect::<String>().as_bytes())?;
        // Without fresh file times, plumbing would call the files modified.
        self.run(&["update-index", "-q", "--unmerged", "--refresh"]).ok();
        Ok(())
    }

    /// Waits a moment for another git command, such as a shell prompt's `git status`.
    pub fn wait_for_locks(&self) -> Result<()> {
        let branch_lock = self.branch().map(|branch| self.shared_dir().join(format!("{branch}.lock")));
        let locks: Vec<PathBuf> = [self.inner.path().join("index.lock")].into_iter().chain(branch_lock).collect();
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

    /// The folder of this repository's own hooks; `None` where `core.hooksPath` points elsewhere.
    pub fn hooks_dir(&self) -> Option<PathBuf> {
        let own = self.shared_dir().join("hooks");
        let is_own = |set: &str| folders::real(&self.root.join(Path::new(set))) == own;
        self.config("core.hookspath").is_none_or(is_own).then_some(own)
    }
}
