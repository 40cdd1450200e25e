//! Every change to a file in a history.

use serde::{Deserialize, Serialize};

use super::{Id, Repo, complaint, parse_id, program, saved_id};
use crate::error::Result;

/// One commit's change to one file. A merge has changed a file only if it differs from that of every parent.
#[derive(Clone, Serialize, Deserialize)]
pub struct FileChange {
    #[serde(with = "saved_id")]
    pub commit: Id,
    pub path: String,
    /// The first parent's blob.
    #[serde(with = "saved_id::optional")]
    pub old: Option<Id>,
    #[serde(with = "saved_id::optional")]
    pub new: Option<Id>,
}

impl Repo {
    /// What the commits changed, in their order.
    pub fn file_changes(&self, commits: &[Id]) -> Result<Vec<FileChange>> {
        let flags = ["--root", "-c", "--raw", "--no-abbrev", "--no-renames"];
        let mut changes = Vec::new();
        for output in self.diff_each(commits, &flags)? {
            changes.extend(read_changes(&output)?);
        }
        Ok(changes)
    }
}

/// Each commit's id stands before its rows. A row has a colon for each parent, then all modes, then all ids.
fn read_changes(output: &[u8]) -> Result<Vec<FileChange>> {
    let mut changes = Vec::new();
    let mut commit = None;
    let mut fields = program::fields(output);
    while let Some(field) = fields.next() {
        let row = field.trim_start_matches(':');
        let parents = field.len() - row.len();
        if parents == 0 {
            commit = Some(parse_id(field.trim())?);
            continue;
        }
        let ids: Vec<&str> = row.split(' ').skip(parents + 1).collect();
        let (Some(commit), Some(path), Some(old), Some(new)) = (commit, fields.next(), ids.first(), ids.get(parents))
        else {
            return Err(complaint::error(&format!("cannot follow {field}")));
        };
        changes.push(FileChange { commit, path: path.into_owned(), old: blob_named(old)?, new: blob_named(new)? });
    }
    Ok(changes)
}

/// Git writes zeros for the side that has no such file.
fn blob_named(id: &str) -> Result<Option<Id>> {
    let id = parse_id(id)?;
    Ok(if id.is_zero() { None } else { Some(id) })
}
