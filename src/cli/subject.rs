//! What a command works on: the store, the project's instruction files, or both.

use super::terminal::{self, Terminal};
use super::{Global, report};
use crate::audit::Audit;
use crate::error::{Error, Exit, Result};
use crate::folders;
use crate::operations::Context;
use crate::review::{Branch, Log};
use crate::store::{Place, census, locate};

impl Global {
    pub(super) fn context_at(&self, place: Place) -> Context {
        Context::new(place, self.today, &Terminal)
    }

    /// For a command that only a store can take.
    pub(super) fn store_alone(&self) -> Result<Context> {
        if self.instructions {
            let cause = "this command is for notes: instruction files are never stamped, moved, archived or indexed";
            return Err(Error::new(cause, "use audit, show, fix, judge, edit or review"));
        }
        Ok(self.context_at(locate::find(self.store.as_deref(), self.project.as_deref())?))
    }

    /// The store, or the instruction files where they are asked for or there is no store.
    pub(super) fn context(&self) -> Result<Context> {
        self.store_or_instructions(|_| Ok(true))
    }

    /// For `sync`: without a store, only an open review of instruction files stands in for it.
    pub(super) fn with_open_review(&self) -> Result<Context> {
        let is_open =
            |context: &Context| context.find_repo()?.map_or(Ok(false), |store| Ok(Branch::find(&store)?.is_some()));
        self.store_or_instructions(is_open)
    }

    /// The same for `undo`, and a review that has landed.
    pub(super) fn with_past_review(&self) -> Result<Context> {
        let has_landed = |context: &Context| {
            context.find_repo()?.map_or(Ok(false), |store| Ok(!Log::read(&store)?.episodes.is_empty()))
        };
        self.store_or_instructions(has_landed)
    }

    fn store_or_instructions(&self, stands_in: fn(&Context) -> Result<bool>) -> Result<Context> {
        if self.instructions {
            let next = "run it in a project that has CLAUDE.md, AGENTS.md, rules or skills";
            return self.instruction_files()?.ok_or_else(|| Error::new("found no instruction files", next));
        }
        let lack = match self.store_alone() {
            Err(cause) if cause.lacks_store => cause,
            found => return found,
        };
        let Some(context) = self.instruction_files()? else { return Err(lack) };
        if !stands_in(&context)? {
            return Err(lack);
        }
        terminal::notice("found no memory store, so this is about the project's instruction files");
        if let Some(stranded) = census::stranded_from(&context.place.root) {
            terminal::notice(&format!(
                "this store may be the project's: git memtriage adopt {}",
                folders::abbreviate(&stranded)
            ));
        }
        Ok(context)
    }

    /// The instruction files that a look at a store covers too.
    pub(super) fn beside(&self, first: &Place) -> Result<Option<Context>> {
        if self.store.is_some() { Ok(None) } else { self.always_beside(first) }
    }

    /// The same for an installed hook, whose `--store` only says where the store is.
    pub(super) fn always_beside(&self, first: &Place) -> Result<Option<Context>> {
        if !first.policy.has_own_folder {
            return Ok(None);
        }
        let found = self.instruction_files()?;
        // A store that is a repository of its own may have a `CLAUDE.md`, and is no project.
        Ok(found.filter(|second| second.place.root != first.root))
    }

    /// A command that decides works on one of the two, and names the command for the other if that has work.
    pub(super) fn on_one_side(&self, decide: impl FnOnce(Context) -> Result<Exit>) -> Result<Exit> {
        let first = self.context()?;
        let other = match self.instructions {
            true => locate::find(None, self.project.as_deref()).ok().map(|place| self.context_at(place)),
            false => self.beside(&first.place)?,
        };
        let exit = decide(first)?;
        let audit = other.and_then(|other| Audit::of(&other.place, &other.files(), &other.clock).ok());
        if audit.is_some_and(|audit| report::is_any_serious(&audit.findings)) {
            terminal::notice(match self.instructions {
                true => "the memory store has findings too: git memtriage fix",
                false => "the instruction files have findings too: git memtriage fix --instructions",
            });
        }
        Ok(exit)
    }

    pub(super) fn instruction_files(&self) -> Result<Option<Context>> {
        Ok(locate::instructions(self.project.as_deref())?.map(|place| self.context_at(place)))
    }
}
