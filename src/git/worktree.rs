//! What git makes of the working tree: what it ignores, leaves alone, and would commit.

use std::process::Command;

use foldhash::{HashMap, HashSet};

use super::dialogue::Dialogue;
use super::{Repo, program};
use crate::error::Result;

/// Why git does not take a tracked file from the disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// Also a file outside the sparse checkout.
    SkipWorktree,
    AssumeUnchanged,
    Unmerged,
}

impl std::fmt::Display for Mark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::SkipWorktree => "is marked skip-worktree, or lies outside the sparse checkout",
            Self::AssumeUnchanged => "is marked assume-unchanged",
            Self::Unmerged => "has a conflict that is not resolved",
        })
    }
}

/// A path that `git add --all` and `git commit` would change.
pub struct Uncommitted {
    pub path: String,
    /// Whether git has it in the staging area, or would put it there.
    pub is_wanted: bool,
}

fn within(folder: &str) -> [&str; 2] {
    ["--", if folder.is_empty() { "." } else { folder }]
}

fn is_ignoring(pattern: &[u8]) -> bool {
    pattern.first().is_some_and(|first| *first != b'!')
}

impl Repo {
    /// Whether an ignore rule matches, tracked or not.
    pub fn ignores(&self, path: &str) -> Result<bool> {
        let answer = Dialogue::ask(&mut self.ignore_rules.borrow_mut(), || self.check_ignore(), path, 4)?;
        Ok(answer.get(2).is_some_and(|pattern| is_ignoring(pattern.as_bytes())))
    }

    fn check_ignore(&self) -> Command {
        let mut command = self.porcelain();
        command.args(["check-ignore", "--stdin", "-z", "--no-index", "--verbose", "--non-matching"]);
        command
    }

    /// The files under `folder` that git tracks, and with `untracked` those that it would add.
    pub fn known_files(&self, folder: &str, untracked: bool) -> Result<HashMap<String, Option<Mark>>> {
        let others: &[&str] = if untracked { &["--others", "--exclude-standard"] } else { &[] };
        let listing = self.run(&[&["ls-files", "-z", "-v", "--cached"], others, &within(folder)].concat())?;
        let row = |row: &str| {
            let (tag, path) = row.split_once(' ')?;
            let mark = match tag {
                "M" | "m" => Some(Mark::Unmerged),
                "S" | "s" => Some(Mark::SkipWorktree),
                "h" => Some(Mark::AssumeUnchanged),
                _ => None,
            };
            Some((path.to_string(), mark))
        };
        Ok(program::fields(&listing).filter_map(|field| row(&field)).collect())
    }

    /// The files under `folder` that git tracks although an ignore rule matches them.
    pub fn tracked_against_rules(&self, folder: &str) -> Result<Vec<String>> {
        let flags = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
        let listing = self.run(&[&flags[..], &within(folder)].concat())?;
        Ok(program::fields(&listing).map(String::from).collect())
    }

    /// The files under `folder` that git does not take from the disk.
    pub fn marked(&self, folder: &str) -> Result<HashMap<String, Mark>> {
        Ok(self.known_files(folder, false)?.into_iter().filter_map(|(path, mark)| Some((path, mark?))).collect())
    }

    /// What differs from HEAD under `folder`, sorted.
    pub fn uncommitted(&self, folder: &str) -> Result<Vec<Uncommitted>> {
        let flags = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];
        let listing = self.run(&[&flags[..], &within(folder)].concat())?;
        let mut wanted = std::collections::BTreeMap::<String, bool>::new();
        for row in program::fields(&listing) {
            if let Some((state, path)) = row.split_at_checked(3) {
                // After `git rm --cached` a file is listed as deleted, and again as new unless it is ignored.
                *wanted.entry(path.to_string()).or_default() |= state != "D  ";
            }
        }
        Ok(wanted.into_iter().map(|(path, is_wanted)| Uncommitted { path, is_wanted }).collect())
    }

    /// Those of the paths that a sparse checkout leaves out.
    pub fn outside_cone<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<HashSet<String>> {
        if !self.config()?.is_on("core.sparsecheckout") {
            return Ok(HashSet::default());
        }
        let mut outside: HashSet<String> = paths.into_iter().map(String::from).collect();
        if !outside.is_empty() {
            let input: String = outside.iter().map(|path| format!("{path}\0")).collect();
            let inside = program::output(self.git().args(["sparse-checkout", "check-rules", "-z"]), input.as_bytes())?;
            program::fields(&inside).for_each(|path| _ = outside.remove(path.as_ref()));
        }
        Ok(outside)
    }

    /// Whether git would record a file as executable; `None` where it does not trust the disk for that.
    pub fn is_executable(&self, path: &str) -> Result<Option<bool>> {
        let config = self.config()?;
        if cfg!(not(unix)) || (config.get("core.filemode").is_some() && !config.is_on("core.filemode")) {
            return Ok(None);
        }
        Ok(Some(crate::disk::is_executable(&self.root.join(path))))
    }
}
