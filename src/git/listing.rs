//! The commits of a history as the user sees it, in one pass.

use serde::{Deserialize, Serialize};

use super::{Id, Repo, parse_id, program, saved_id};
use crate::error::Result;

/// What is asked of many commits, so that none of them has to be read again.
#[derive(Serialize, Deserialize)]
pub struct Listed {
    #[serde(with = "saved_id")]
    pub id: Id,
    #[serde(with = "saved_id::list")]
    pub parents: Vec<Id>,
    /// When it was written, in Unix seconds.
    pub time: i64,
    /// When it was put on its branch.
    pub committed: i64,
    pub subject: String,
    /// It has a trailer of `git memtriage`.
    pub is_ours: bool,
}

impl Repo {
    /// The history of `tip` that `known` lacks, newest first.
    pub fn history(&self, known: Option<Id>, tip: Id) -> Result<Vec<Listed>> {
        let range = known.map_or(tip.to_string(), |known| format!("{known}..{tip}"));
        let arguments = ["rev-list", "--date-order", "--format=%x00%H %at %ct %P%n%s%x00%B", &range, "--"];
        let listing = program::output(self.as_seen().args(arguments), &[])?;
        let ends = memchr::memchr_iter(0, &listing).chain([listing.len()]);
        let mut fields = ends.scan(0, |start, end| Some(&listing[std::mem::replace(start, end + 1)..end])).skip(1);
        let (trailer, mut commits) = (memchr::memmem::Finder::new("\nMemtriage-"), Vec::new());
        while let Some((summary, message)) = fields.next().zip(fields.next()) {
            let summary = String::from_utf8_lossy(summary);
            let (header, subject) = summary.split_once('\n').unwrap_or((&summary, ""));
            let mut words = header.split(' ');
            let [id, time, committed] = std::array::from_fn(|_| words.next().unwrap_or_default());
            commits.push(Listed {
                id: parse_id(id)?,
                parents: words.filter(|word| !word.is_empty()).map(parse_id).collect::<Result<_>>()?,
                time: time.parse().unwrap_or_default(),
                committed: committed.parse().unwrap_or_default(),
                subject: subject.to_string(),
                is_ours: trailer.find(message).is_some(),
            });
        }
        Ok(commits)
    }
}
