//! What a command works on: the store, the project's instruction files, or both.

use super::Global;
use super::terminal::{self, Terminal};
use crate::error::{Error, Result};
use crate::folders;
use crate::operations::Context;
use crate::store::{Place, locate, policy};
use crate::text::safe;

impl Global {
    /// The flags that the next command needs too. What the environment gives, it gives again.
    pub(super) fn flags_for_advice(&self) -> Vec<String> {
        let mut flags = Vec::new();
        for (name, folder) in [("store", &self.store), ("project", &self.project)] {
            let variable = format!("MEMTRIAGE_{}", name.to_uppercase());
            if let Some(folder) = folder.as_ref().filter(|folder| folders::from_env(&variable).as_ref() != Some(folder))
            {
                flags.push(format!("--{name} {}", safe::argument(&folder.to_string_lossy())));
            }
        }
        flags.extend(self.notes.then(|| policy::NOTES.flag.to_string()));
        flags.extend(self.instructions.then(|| policy::INSTRUCTIONS.flag.to_string()));
        flags
    }

    pub(super) fn context_at(&self, place: Place) -> Context {
        Context::new(place, self.today, &Terminal)
    }

    fn store_place(&self) -> Result<Place> {
        locate::find(self.store.as_deref(), self.project.as_deref())
    }

    fn is_narrowed_to_store(&self) -> bool {
        self.notes || self.store.is_some()
    }

    /// The store, whatever else the project has.
    pub(super) fn store_alone(&self) -> Result<Context> {
        if self.instructions {
            let cause = "this command is for notes: instruction files are never stamped, moved, archived or indexed";
            return Err(Error::new(cause, "use audit, show, fix, judge, edit or review"));
        }
        Ok(self.context_at(self.store_place()?))
    }

    /// For a command that only a store can take. Its decisions are still a part of the one review.
    pub(super) fn store_in_review(&self) -> Result<Context> {
        let mut store = match self.store_alone() {
            Err(lack) if lack.lacks_store && self.parts().is_ok() => {
                return Err(lack.or("this command is for notes; for instruction files use fix, judge, edit or review"));
            }
            found => found?,
        };
        if !self.is_narrowed_to_store() {
            store.beside = self.files_beside(&store.place).ok().flatten();
        }
        Ok(store)
    }

    /// The parts that the command covers, the store first. There is at least one.
    pub(super) fn parts(&self) -> Result<Vec<Context>> {
        self.parts_with(|store| if self.is_narrowed_to_store() { Ok(None) } else { self.files_beside(store) })
    }

    /// The same for a command about the branch. A project that cannot be read does not keep the notes from landing.
    pub(super) fn readable_parts(&self) -> Result<Vec<Context>> {
        self.parts_with(|store| {
            let found = if self.is_narrowed_to_store() { Ok(None) } else { self.files_beside(store) };
            Ok(found
                .inspect_err(|cause| terminal::notice(&format!("left out the instruction files: {cause}")))
                .ok()
                .flatten())
        })
    }

    /// The same for an installed hook, whose `--store` only says where the store is.
    pub(super) fn parts_for_hook(&self) -> Result<Vec<Context>> {
        self.parts_with(|store| self.files_beside(store))
    }

    fn parts_with(&self, files_beside: impl Fn(&Place) -> Result<Option<Place>>) -> Result<Vec<Context>> {
        let only_files = |lack: Error| {
            let files = locate::instructions(self.project.as_deref())?.ok_or(lack)?;
            Ok(vec![self.context_at(files)])
        };
        if self.instructions {
            let next = "run it in a project that has CLAUDE.md, AGENTS.md, rules or skills";
            return only_files(Error::new("found no instruction files", next));
        }
        let store = match self.store_place() {
            Err(lack) if lack.lacks_store && !self.notes => return only_files(lack),
            found => found?,
        };
        let Some(files) = files_beside(&store)? else { return Ok(vec![self.context_at(store)]) };
        Ok(vec![
            Context { beside: Some(files.clone()), ..self.context_at(store.clone()) },
            Context { beside: Some(store), ..self.context_at(files) },
        ])
    }

    fn files_beside(&self, store: &Place) -> Result<Option<Place>> {
        Ok(locate::instructions(self.project.as_deref())?.and_then(|files| locate::without_notes_of(store, files)))
    }
}
