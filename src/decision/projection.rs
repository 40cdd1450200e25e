//! An edit to a file outside the store's repository, as a record that a commit can hold.
//!
//! Only the changed lines are recorded, so the rest of a private file never enters the store.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use similar::DiffTag;

use super::Outside;
use crate::error::Result;
use crate::folders;
use crate::text::{Document, digest};

pub const FOLDER: &str = ".memtriage/projections";

#[derive(Clone, Serialize, Deserialize)]
pub struct Hunk {
    /// A hash of the nearest line above that is not blank, and how many blank lines lie between.
    above: Option<(String, usize)>,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Projection {
    format: u32,
    /// With `~` for the home folder, so that it means the same on another machine.
    pub file: String,
    creates: bool,
    pub hunks: Vec<Hunk>,
}

impl Hunk {
    /// As a diff shows them.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.old.iter().map(|line| format!("-{line}")).chain(self.new.iter().map(|line| format!("+{line}")))
    }
}

fn mark(line: &str) -> String {
    digest(&[line.trim()], 10)
}

impl Projection {
    pub fn of(edit: &Outside) -> Self {
        let (before, after) = (Document::open(edit.before.as_deref().unwrap_or_default()), Document::open(&edit.after));
        let (before, after): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
        let steps = crate::text::diff::steps(&before, &after).into_iter().map(|step| step.as_tag_tuple());
        let hunks = steps.filter(|(tag, ..)| *tag != DiffTag::Equal).map(|(_, old, new)| Hunk {
            above: after[..new.start]
                .iter()
                .rev()
                .zip(0..)
                .find(|(line, _)| !line.trim().is_empty())
                .map(|(line, blanks)| (mark(line), blanks)),
            old: before[old].iter().map(ToString::to_string).collect(),
            new: after[new].iter().map(ToString::to_string).collect(),
        });
        Self {
            format: 1,
            file: folders::abbreviate(&edit.file),
            creates: edit.before.is_none(),
            hunks: hunks.collect(),
        }
    }

    pub fn read(record: &[u8]) -> Option<Self> {
        serde_json::from_slice::<Self>(record).ok().filter(|projection| projection.format == 1)
    }

    pub fn record(&self) -> Result<Vec<u8>> {
        Ok((serde_json::to_string_pretty(self)? + "\n").into_bytes())
    }

    pub fn path(&self) -> PathBuf {
        folders::real(&folders::expand_home(&self.file))
    }

    /// The file with the edit made; `None` if the lines that it changes are no longer there.
    pub fn apply(&self, file: &[u8]) -> Option<Vec<u8>> {
        let mut document = Document::open(file);
        self.hunks.iter().try_for_each(|hunk| replace(&mut document, hunk, &hunk.old, &hunk.new))?;
        Some(document.bytes())
    }

    /// The file with the edit taken back, or `Some(None)` where nothing is left of a file that it created.
    pub fn take_back(&self, file: &[u8]) -> Option<Option<Vec<u8>>> {
        let mut document = Document::open(file);
        self.hunks.iter().rev().try_for_each(|hunk| replace(&mut document, hunk, &hunk.new, &hunk.old))?;
        Some((!self.creates || document.len() > 0).then(|| document.bytes()))
    }
}

fn replace(document: &mut Document, hunk: &Hunk, from: &[String], to: &[String]) -> Option<()> {
    let lines: Vec<&str> = document.lines().collect();
    let last_marked = |wanted: &String| lines.iter().rposition(|line| mark(line) == *wanted);
    let anchor = hunk.above.as_ref().and_then(|(above, blanks)| Some(last_marked(above)? + 1 + blanks));
    let find = |wanted: &[String]| {
        let starts = (0..lines.len())
            .filter(|&start| !wanted.is_empty() && lines[start..].iter().take(wanted.len()).eq(wanted.iter()));
        starts.min_by_key(|start| start.abs_diff(anchor.unwrap_or(0)))
    };
    let has_words = |text: &[String]| text.iter().any(|line| !line.trim().is_empty());
    let at = match find(from) {
        Some(at) => at,
        // It was made already, by a run that was cut short or on this file by hand.
        None if has_words(to) && find(to).is_some() => return Some(()),
        None if !from.is_empty() => return None,
        None if hunk.above.is_none() && lines.is_empty() => 0,
        None => {
            let at = anchor.unwrap_or(lines.len()).min(lines.len());
            // A new block does not split a paragraph that has grown meanwhile.
            at + lines[at..]
                .iter()
                .take_while(|line| {
                    to.first().is_some_and(String::is_empty) && !line.trim().is_empty() && !line.starts_with('#')
                })
                .count()
        }
    };
    to.iter().enumerate().for_each(|(offset, line)| document.insert(at + offset, line));
    from.iter().for_each(|_| document.remove(at + to.len()));
    Some(())
}
