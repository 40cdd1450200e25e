//! Every change to a file in a history.

use foldhash::HashMap;

use super::parallel::Question;
use super::{Entry, Id, Listed, Repo, complaint, program};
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
    /// What the commits changed, in their order. A merge counts only for what it changes against all of its parents.
    pub fn file_changes(&self, commits: &[&Listed]) -> Result<Vec<FileChange>> {
        let trees: HashMap<Id, Id> = commits.iter().map(|commit| (commit.id, commit.tree)).collect();
        // Given two trees, git does not have to read the commit a second time.
        let question = |commit: &&Listed| match commit.parents[..] {
            [parent] if trees.contains_key(&parent) => format!("{} {}", trees[&parent], commit.tree),
            _ => commit.id.to_string(),
        };
        let questions = Vec::from_iter(commits.iter().map(|commit| (commit.id, question(commit))));
        let flags = ["--always", "--root", "-r", "-c", "--raw", "--no-renames", "--no-abbrev"];
        let shares = self.diff_each(&questions, COMMITS_PER_PROCESS, |command| _ = command.args(flags), read, || ())?;
        Ok(shares.into_iter().flatten().collect())
    }
}

fn read(questions: &[Question], output: &[u8]) -> Result<Vec<FileChange>> {
    let (mut questions, mut fields) = (questions.iter(), program::fields(output));
    let (mut changes, mut commit) = (Vec::new(), Id::ZERO_SHA1);
    while let Some(field) = fields.next() {
        // Git repeats each question above its rows, and ends a pair of trees with a line end.
        for line in field.lines() {
            if !line.starts_with(':') {
                let answered = questions.find(|(_, question)| question == line);
                commit = answered.ok_or_else(|| complaint::error(&format!("cannot follow {line}")))?.0;
            } else if let Some(path) = fields.next() {
                let (old, new) = Entry::sides_of(line)?;
                let [old, new] = [old, new].map(|side| side.map(|entry| entry.id));
                changes.push(FileChange { commit, path: path.into_owned(), old, new });
            }
        }
    }
    Ok(changes)
}
