//! Repairs to an index.

use super::{Decision, Drafter};
use crate::advice;
use crate::error::{Error, Result};
use crate::store::index::Listing;
use crate::store::{IndexEdit, Page, Verb};
use crate::text::{count, paths};

impl Drafter<'_> {
    pub fn unlisting(&self, path: &str) -> Vec<(String, IndexEdit)> {
        let others = self.store.listings_of(path).iter().filter(|(index, _)| index != path && self.files.exists(index));
        others.map(|(index, target)| (index.clone(), IndexEdit::Remove(target.clone()))).collect()
    }

    /// The line for a note, where the agent has an index.
    pub fn listing(&self, note: &Page) -> Option<(String, IndexEdit)> {
        let index = self.store.index_path_for(&note.path);
        let listing = Listing::of(note, &index);
        self.store.place.agent.has_index.then_some((index, IndexEdit::Add(listing)))
    }

    pub(super) fn list(&self, paths: &[String], reason: &str) -> Result<Decision> {
        // A note with a secret may not be in git, and a line for it would lead nowhere on another machine.
        let present = paths.iter().filter(|path| self.files.exists(path)).filter_map(|path| self.store.note(path));
        let notes: Vec<&Page> = present.filter(|note| note.secrets.is_empty()).collect();
        let subject = match notes[..] {
            [] => {
                let cause = format!("{} holds a secret, or is no longer there", paths.join(", "));
                return Err(Error::new(cause, format!("see `{audit}`", audit = advice::command("audit"))));
            }
            [note] => format!("List {} in the index", note.path),
            _ => format!("Write the index for {}", count(notes.len(), "note")),
        };
        Ok(Decision {
            notes: notes.iter().map(|note| note.path.clone()).collect(),
            assumes: notes.iter().map(|note| (note.path.clone(), true)).collect(),
            index_edits: notes.iter().filter_map(|note| self.listing(note)).collect(),
            ..Decision::new(Verb::Fix, subject, reason)
        })
    }

    /// Takes a dead entry out, or points it at `renamed`.
    pub(super) fn mend_entry(&self, index: &str, target: &str, renamed: Option<&str>, reason: &str) -> Decision {
        let (folder, target) = (paths::folder(index), target.to_string());
        let missing = paths::normalize(&paths::join(folder, &target))
            .map(|path| if paths::is_markdown(&path) { path } else { format!("{path}.md") });
        let (subject, edit) = match renamed {
            Some(note) => {
                (format!("Point the index at {note}"), IndexEdit::Repoint(target, paths::from_folder(folder, note)))
            }
            None => (format!("Take {target} out of the index"), IndexEdit::Remove(target)),
        };
        let assumed = [(missing, false), (renamed.map(String::from), true)];
        Decision {
            notes: vec![index.to_string()],
            assumes: assumed.into_iter().filter_map(|(path, is_there)| Some((path?, is_there))).collect(),
            index_edits: vec![(index.to_string(), edit)],
            ..Decision::new(Verb::Fix, subject, reason)
        }
    }
}
