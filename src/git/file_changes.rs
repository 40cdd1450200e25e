//! Every change to a file in a history.

use super::{Entry, Id, Repo, program};
use crate::error::Result;

/// One commit's change to one file.
#[derive(Clone)]
pub struct FileChange {
    pub commit: Id,
    pub path: String,
    pub old: Option<Id>,
    pub new: Option<Id>,
}

/// Below this many commits a second process costs more than it saves.
const COMMITS_PER_PROCESS: usize = 400;

impl Repo {
    /// The history of `tip` that `known` lacks, newest first, with each commit's subject.
    pub fn history(&self, known: Option<Id>, tip: Id) -> Result<Vec<(Id, String)>> {
        self.with_subjects(&["--date-order", &known.map_or(tip.to_string(), |known| format!("{known}..{tip}"))])
    }

    /// What the commits changed, in their order. A merge counts only for what it changes against all of its parents.
    pub fn file_changes(&self, commits: &[Id]) -> Result<Vec<FileChange>> {
        let flags = ["--root", "-r", "-c", "--raw", "--no-renames", "--no-abbrev"];
        let (mut changes, mut commit) = (Vec::new(), Id::ZERO_SHA1);
        for output in self.diff_each(commits, COMMITS_PER_PROCESS, |command| _ = command.args(flags))? {
            let mut fields = program::fields(&output);
            while let Some(field) = fields.next() {
                if !field.starts_with(':') {
                    commit = field.trim().parse()?;
                } else if let Some(path) = fields.next() {
                    let (old, new) = Entry::sides_of(&field)?;
                    let [old, new] = [old, new].map(|side| side.map(|entry| entry.id));
                    changes.push(FileChange { commit, path: path.into_owned(), old, new });
                }
            }
        }
        Ok(changes)
    }
}
