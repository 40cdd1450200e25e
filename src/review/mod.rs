//! The review: one commit for each decision, on a branch of its own.

pub mod approvals;
pub mod branch;
pub mod committer;
pub mod leaks;
mod lock;
pub mod log;
mod outside;
pub mod saved;
pub mod scaffold;
pub mod scan;
pub mod snapshot;
mod store_repo;
pub mod trailers;
pub mod transplant;

use std::collections::BTreeSet;

use crate::clock::Clock;
use crate::decision::{Decision, Drafter};
use crate::error::{Error, Result};
use crate::git::{Commit, Id};
use crate::store::Store;
use crate::store::files::Files;
use crate::terminal;
use branch::Branch;
use committer::{Committer, Prepared};
use scan::Scan;
pub use store_repo::StoreRepo;
use trailers::Trailers;
use transplant::Lapsed;

pub struct Review<'a> {
    pub store: &'a StoreRepo,
    pub clock: &'a Clock,
    /// The full name of its branch, which exists from the first decision on.
    pub name: String,
    id: String,
    pub scan: Scan,
    /// Oldest first.
    pub decisions: Vec<Commit>,
    committer: Committer<'a>,
    /// The tree of the first decision's parent: what is on disk, and the scaffold.
    base_tree: Id,
    /// The snapshot that the branch had, which is used again if nothing has changed.
    snapshot: Option<Commit>,
    /// Where the branch is now.
    published: Option<Id>,
    /// Files outside the store that decisions change.
    named: BTreeSet<String>,
}

impl<'a> Review<'a> {
    /// Saves what the agent wrote, and brings the open review up to date with it.
    pub fn begin(store: &'a StoreRepo, clock: &'a Clock) -> Result<Self> {
        Self::begin_with(store, clock, BTreeSet::new())
    }

    pub fn begin_with(store: &'a StoreRepo, clock: &'a Clock, mut named: BTreeSet<String>) -> Result<Self> {
        let repo = &store.repo;
        store.current_branch()?;
        let branch = Branch::find(store)?;
        if let Some(branch) = &branch {
            if repo.is_checked_out_elsewhere(&branch.name) {
                return Err(Error::new(
                    format!("{} is checked out in another worktree", branch::short_name(&branch.name)),
                    "switch that worktree to another branch",
                ));
            }
            let changed = if store.is_hosted() {
                repo.changes(branch.base_tree(store)?, repo.tree_of(Some(branch.tip))?)?
            } else {
                Vec::new()
            };
            named.extend(changed.into_iter().map(|change| change.path).filter(|path| store.in_store(path).is_none()));
        }
        let (scan, _) = snapshot::take(store, &named, None)?;
        snapshot::warn_of_deletion(store);
        branch.as_ref().map(|branch| branch.require_at_home(store, scan.tree)).transpose()?;
        let base_tree = scaffold::complete(store, scan.tree)?;
        let committer = Committer::new(store, scan.tree, base_tree, &scan.withheld)?;
        let (name, id, snapshot, published, decisions) = match branch {
            Some(branch) => (branch.name, branch.id, branch.snapshot, Some(branch.tip), branch.decisions),
            None => {
                let (name, landed) = branch::free_name(store, clock);
                (
                    name,
                    format!(
                        "{}-{}",
                        clock.today,
                        crate::text::digest(&[&clock.utc_stamp(), &clock.nanoseconds().to_string()], 7)
                    ),
                    None,
                    landed,
                    Vec::new(),
                )
            }
        };
        let mut review = Self {
            store,
            clock,
            name,
            id,
            scan,
            decisions: Vec::new(),
            committer,
            base_tree,
            snapshot,
            published,
            named,
        };
        if !decisions.is_empty() {
            review.rebuild(&decisions, false)?.iter().for_each(Lapsed::report);
        }
        Ok(review)
    }

    /// Makes the review hold these decisions. Returns those that no longer apply.
    pub fn rebuild(&mut self, decisions: &[Commit], merges_notes: bool) -> Result<Vec<Lapsed>> {
        let (replayed, lapsed) = if decisions.is_empty() {
            Default::default()
        } else {
            transplant::replay(self.store, decisions, self.base()?, merges_notes)?
        };
        self.committer = Committer::new(
            self.store,
            self.scan.tree,
            replayed.last().map_or(self.base_tree, |last| last.tree),
            &self.scan.withheld,
        )?;
        // A note that is not in git cannot be removed by a commit, and must still look removed.
        for (path, _) in replayed.iter().flat_map(log::withheld_by) {
            if self.store.repo.entry(Some(self.committer.tree), &path)?.is_none() {
                self.committer.files.lay_over(self.store.shown(&path), None);
            }
        }
        self.decisions = replayed;
        if let Some(old) = self.published.filter(|old| Some(*old) != self.tip()) {
            saved::commit(self.store, old, "Keep a review as it was before it was rebuilt")?;
        }
        self.publish()?;
        Ok(lapsed)
    }

    /// The commit that the decisions stand on: HEAD, or a snapshot on top of it.
    pub fn base(&mut self) -> Result<Id> {
        let (repo, head) = (&self.store.repo, self.store.repo.head());
        let head_tree = self.store.head_tree()?;
        if let Some(head) = head.filter(|_| head_tree == Some(self.base_tree)) {
            return Ok(head);
        }
        if let Some(snapshot) = self
            .snapshot
            .as_ref()
            .filter(|snapshot| snapshot.tree == self.base_tree && snapshot.parents == head.as_slice())
        {
            return Ok(snapshot.id);
        }
        let message = snapshot::message(
            self.store,
            head_tree,
            &self.store.changes(head_tree, Some(self.base_tree))?,
            None,
            self.trailers(),
        )?;
        let snapshot = repo.write_commit(self.base_tree, head.as_slice(), &message)?;
        self.snapshot = Some(repo.commit(snapshot)?);
        Ok(snapshot)
    }

    fn trailers(&self) -> Trailers {
        Trailers::default().with(trailers::REVIEW, [&self.id])
    }

    fn tip(&self) -> Option<Id> {
        self.decisions.last().map(|last| last.id)
    }

    fn publish(&mut self) -> Result<()> {
        match self.tip() {
            tip if tip == self.published => {}
            Some(tip) => self.store.repo.move_ref(&self.name, self.published, tip, "decide")?,
            None => self.store.repo.delete_ref(&self.name)?,
        }
        self.published = self.tip();
        Ok(())
    }

    /// The store with the open decisions made.
    pub fn files(&self) -> &Files {
        &self.committer.files
    }

    pub fn drafter<'b>(&'b self, store: &'b Store) -> Drafter<'b> {
        Drafter { store, files: self.files(), clock: self.clock }
    }

    /// Whether a commit can hold a change to this note: not through a link, nor where git ignores it.
    pub fn can_change(&self, note: &str) -> bool {
        let (repo, path) = (&self.store.repo, self.store.in_repo(note));
        !repo.root.join(&path).is_symlink()
            && (!repo.ignores(&path) || repo.entry(Some(self.committer.tree), &path).is_ok_and(|entry| entry.is_some()))
    }

    /// Commits one decision. Returns false where it would change nothing.
    pub fn commit(&mut self, decision: Decision) -> Result<bool> {
        let is_made = self.add(decision)?;
        self.publish()?;
        Ok(is_made)
    }

    /// Runs `decide`, which calls [`Self::add`] for about `expected` decisions, and moves the branch once.
    pub fn commit_many(&mut self, expected: usize, decide: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let repo = &self.store.repo;
        if expected > 0 {
            repo.identity()?;
        }
        let decided = repo.in_one_pack(expected, || decide(self));
        self.publish().and(decided)
    }

    /// For bulk work, which one note that cannot be changed must not stop.
    pub fn add_or_explain(&mut self, draft: Result<Decision>) -> Result<bool> {
        match draft.and_then(|decision| self.prepare(decision)) {
            Ok(prepared) => self.record(prepared),
            Err(cause) if cause.is_from_git => Err(cause),
            Err(cause) => {
                terminal::notice(&format!("passed over: {cause}"));
                Ok(false)
            }
        }
    }

    pub fn add(&mut self, decision: Decision) -> Result<bool> {
        let prepared = self.prepare(decision)?;
        self.record(prepared)
    }

    fn prepare(&mut self, decision: Decision) -> Result<Option<Prepared>> {
        let outside = decision
            .outside
            .iter()
            .filter_map(|edit| self.store.path_of(&edit.file))
            .filter(|path| self.store.in_store(path).is_none());
        let newly_named: BTreeSet<String> = outside.filter(|path| !self.named.contains(path)).collect();
        if !newly_named.is_empty() {
            // What the file holds now must be in the snapshot, or reverting the decision would take it too.
            self.publish()?;
            *self = Self::begin_with(self.store, self.clock, &self.named | &newly_named)?;
        }
        self.committer.prepare(decision, self.trailers())
    }

    fn record(&mut self, prepared: Option<Prepared>) -> Result<bool> {
        let Some(prepared) = prepared else { return Ok(false) };
        approvals::approve(self.store, &prepared.projections)?;
        let parent = self.tip().map_or_else(|| self.base(), Ok)?;
        self.decisions.push(self.committer.commit(prepared, parent)?);
        Ok(true)
    }
}
