//! What a brief may draw on: the code as it is committed, and the notes that are not private.

use foldhash::{HashMap, HashSet};

use super::question::Question;
use crate::audit::Audit;
use crate::error::Result;
use crate::operations::Context;
use crate::operations::due::{self, Standing};
use crate::project::Project;
use crate::store::Page;

pub struct Sources<'a> {
    pub context: &'a Context,
    /// Against the last commit, so that no claim's verdict tells of a local change.
    pub audit: Audit,
    /// Instruction files that were never committed.
    uncommitted: HashSet<String>,
    encrypted: HashSet<String>,
    standings: HashMap<String, Standing>,
}

impl<'a> Sources<'a> {
    /// The pages are as the open review has them.
    pub fn of(context: &'a Context) -> Result<Self> {
        let mut files = context.files_as_decided()?;
        let (store, mut uncommitted, mut encrypted) = (context.find_repo()?, HashSet::default(), HashSet::default());
        if let Some(store) = &store
            && !context.place.policy.is_ours_to_keep
        {
            for file in store.repo.uncommitted("")?.into_iter().filter(|file| store.is_memory(&file.path)) {
                match store.repo.read_if_there(&file.path, store.repo.entry(store.head_tree()?, &file.path)?)? {
                    Some(committed) => files.lay_over(&file.path, Some(committed)),
                    None => _ = uncommitted.insert(file.path),
                }
            }
            // Git does not list a file that is marked skip-worktree or assume-unchanged.
            for path in store.repo.marked("")?.into_keys().filter(|path| store.is_memory(path)) {
                files.lay_over(&path, store.repo.read_if_there(&path, store.repo.entry(store.head_tree()?, &path)?)?);
            }
        }
        let audit = context.audit_against(&files, Project::committed(&context.place)?)?;
        if let Some(store) = &store {
            for page in audit.store.pages() {
                if store.repo.cipher_of(&store.in_repo(&page.path))?.is_some() {
                    encrypted.insert(page.path.clone());
                }
            }
        }
        let standings =
            due::of(&audit, &context.clock).into_iter().map(|standing| (standing.note.clone(), standing)).collect();
        Ok(Self { context, audit, uncommitted, encrypted, standings })
    }

    pub fn standing_of(&self, page: &Page) -> Option<&Standing> {
        self.standings.get(&page.path)
    }

    pub fn question_on<'p>(&self, page: &'p Page, wants_all: bool) -> Question<'p> {
        Question::of(
            page,
            self.standing_of(page),
            wants_all,
            self.audit.project.as_ref().and_then(|project| project.head),
        )
    }

    /// Whether a page may have a brief.
    pub fn may_send(&self, page: &Page) -> bool {
        let is_private =
            self.audit.store.tracking.private.contains(&page.path) || self.uncommitted.contains(&page.path);
        page.fault.is_none() && !page.is_immutable() && !is_private
    }

    /// Whether the brief of another page may quote it. A judge could carry an encrypted note's words into a plain one.
    pub fn may_quote(&self, path: &str) -> bool {
        self.audit.store.page(path).is_some_and(|page| self.may_send(page)) && !self.encrypted.contains(path)
    }
}
