//! The review: one commit for each decision, on a branch of its own.

pub mod approvals;
pub mod branch;
pub mod committer;
mod filters;
pub mod join;
pub mod leaks;
mod lock;
pub mod log;
pub mod merged;
pub mod numbers;
pub mod originals;
mod outside;
pub mod privacy;
mod private;
mod reverts;
pub mod scaffold;
pub mod scan;
pub mod snapshot;
pub mod split;
pub mod squash;
mod store_repo;
pub mod transplant;
pub mod usage;
pub mod wipe;

use std::collections::BTreeSet;

use crate::clock::Clock;
use crate::decision::{Decision, Drafter};
use crate::error::Result;
use crate::git::{Change, Commit, Id};
use crate::store::{Files, Store, Trailers, trailers};
pub use branch::Branch;
use committer::{Committer, Prepared};
pub use log::Log;
pub use private::{Private, SAVED};
pub use scan::Scan;
pub use store_repo::{INSTRUCTION_FILES, StoreRepo};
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
    highest_number: usize,
    committer: Committer<'a>,
    /// The tree of the first decision's parent: what is on disk, and the scaffold.
    base_tree: Id,
    /// The archives and quarantines that `base_tree` has made ready.
    in_use: BTreeSet<String>,
    /// The snapshot that the branch had, which is used again if nothing has changed.
    snapshot: Option<Commit>,
    /// Where the branch is now.
    published: Option<Id>,
    /// The branch is another's so far, and stays where it is until the first decision.
    is_joining: bool,
    /// The decisions up to this number were there before.
    known_number: usize,
}

impl<'a> Review<'a> {
    /// Saves what the agent wrote, and brings the open review up to date with it.
    pub fn begin(store: &'a StoreRepo, clock: &'a Clock) -> Result<Self> {
        store.current_branch()?;
        let own = Branch::find(store)?;
        let is_joining = own.is_none();
        let branch = if is_joining { Branch::to_join(store)? } else { own };
        // The notes of a shared branch stand on a snapshot, which only their store can make.
        if let Some(owner) = branch.as_ref().and_then(Branch::notes_owner).filter(|owner| *owner != store.name()) {
            Review::begin(&store.housemate(owner)?, clock)?;
            let branch = Branch::find(store)?.map_or_else(|| Branch::to_join(store), |own| Ok(Some(own)))?;
            let tree = store.repo.tree_of(branch.as_ref().map(|branch| branch.tip))?;
            let mut review = Self::on(store, clock, branch)?;
            review.committer = Committer::new(store, &review.scan, tree.unwrap_or(review.base_tree))?;
            return Ok(review);
        }
        let mut review = Self { is_joining: is_joining && branch.is_some(), ..Self::on(store, clock, branch)? };
        let decisions = std::mem::take(&mut review.decisions);
        if store.repo.head()?.map_or(Ok(false), |head| merged::recognise(store, &decisions, head))? {
            store.repo.delete_ref(&review.name)?;
            return Self::resume(store, clock);
        }
        if !decisions.is_empty() {
            review.rebuild(&numbers::fixed(decisions), false)?.iter().for_each(|lapsed| lapsed.report(store));
        }
        Ok(review)
    }

    /// Whether the notes are still those that the first decision was made on, and the branch still has its base.
    pub fn stands_on_current_notes(&self) -> Result<bool> {
        let (repo, first) = (&self.store.repo, self.snapshot.as_ref().or(self.decisions.first()));
        let below = first.map_or(&[][..], |first| &first.parents);
        if !repo.commits_beyond(below, repo.head()?.as_slice())?.is_empty() {
            return Ok(false);
        }
        let base = self.decisions.first().and_then(|first| first.parents.first().copied());
        Ok(self.store.changes(self.store.repo.tree_of(base)?, Some(self.base_tree))?.is_empty())
    }

    /// Saves what the agent wrote, and leaves the open review on the base that it has.
    pub fn resume(store: &'a StoreRepo, clock: &'a Clock) -> Result<Self> {
        store.current_branch()?;
        Self::on(store, clock, Branch::find(store)?)
    }

    fn on(store: &'a StoreRepo, clock: &'a Clock, branch: Option<Branch>) -> Result<Self> {
        branch.as_ref().map(|branch| branch.require_not_checked_out(store)).transpose()?;
        let (mut scan, _) = snapshot::take(store, None)?;
        wipe::warn(store)?;
        if let Some(branch) = &branch {
            scan.tree = store.repo.tree_with(Some(scan.tree), &untracked_in_snapshot(store, branch, scan.tree)?)?;
            branch.require_at_home(store, scan.tree)?;
        }
        let decided = branch
            .as_ref()
            .map(|branch| store.changes(branch.base_tree(store)?, store.repo.tree_of(Some(branch.tip))?));
        let decided = decided.transpose()?.unwrap_or_default();
        let in_use =
            decided.iter().filter_map(|change| scaffold::folder_of(store, store.shown(&change.path))).collect();
        let base_tree = scaffold::complete(store, scan.tree, &in_use)?;
        let committer = Committer::new(store, &scan, base_tree)?;
        let (name, id, snapshot, published, decisions) = match branch {
            Some(branch) => (branch.name, branch.id, branch.snapshot, Some(branch.tip), branch.decisions),
            None => {
                let (name, landed) = branch::free_name(store, clock)?;
                (name, format!("{}-{:07x}", clock.today, clock.milliseconds_of_day()), None, landed, Vec::new())
            }
        };
        let highest_number = numbers::of(&decisions).into_iter().max().unwrap_or(0);
        Ok(Self {
            store,
            clock,
            name,
            id,
            scan,
            decisions,
            highest_number,
            committer,
            base_tree,
            in_use,
            snapshot,
            published,
            is_joining: false,
            known_number: highest_number,
        })
    }

    /// Makes it a part of the review that is open in another repository: it takes that one's id, and other numbers.
    pub fn go_along_with(&mut self, other: &Branch) {
        if self.decisions.is_empty() {
            self.id.clone_from(&other.id);
        }
        self.highest_number = numbers::of(&other.decisions).into_iter().fold(self.highest_number, usize::max);
    }

    /// The decisions that were made since it began.
    pub fn added(&self) -> Vec<Commit> {
        let is_new = |decision: &&Commit| numbers::stated_by(decision) > Some(self.known_number);
        self.decisions.iter().filter(is_new).cloned().collect()
    }

    /// Makes the review hold these decisions. Returns those that no longer apply.
    pub fn rebuild(&mut self, decisions: &[Commit], merges_notes: bool) -> Result<Vec<Lapsed>> {
        let (replayed, lapsed) = if decisions.is_empty() {
            Default::default()
        } else {
            let base = self.base()?;
            transplant::replay(self.store, &self.scan, decisions, base, merges_notes)?
        };
        let tree = replayed.last().map_or(self.base_tree, |last| last.tree);
        self.committer = Committer::new(self.store, &self.scan, tree)?;
        // A note that is not in git cannot be removed by a commit, and must still look removed.
        for (path, _) in replayed.iter().flat_map(log::withheld_by) {
            if self.store.repo.entry(Some(self.committer.tree), &path)?.is_none() {
                self.committer.files.lay_over(self.store.shown(&path), None);
            }
        }
        self.decisions = replayed;
        if !self.is_joining {
            self.save_if_replaced()?;
        }
        self.publish()?;
        Ok(lapsed)
    }

    fn save_if_replaced(&self) -> Result<()> {
        match self.published {
            Some(old) if Some(old) != self.tip() => {
                self.store.save_commit(old, "Keep a review as it was before it was rebuilt")
            }
            _ => Ok(()),
        }
    }

    /// The commit that the decisions stand on: HEAD, or a snapshot on top of it.
    pub fn base(&mut self) -> Result<Id> {
        let (repo, head) = (&self.store.repo, self.store.repo.head()?);
        let head_tree = self.store.head_tree()?;
        if let Some(head) = head.filter(|_| head_tree == Some(self.base_tree)) {
            return Ok(head);
        }
        let is_current = |snapshot: &&Commit| snapshot.tree == self.base_tree && snapshot.parents == head.as_slice();
        if let Some(snapshot) = self.snapshot.as_ref().filter(is_current) {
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
            _ if self.is_joining => return Ok(()),
            tip if tip == self.published => {}
            Some(tip) => {
                let claim = self.store.private(Private::ReviewOf(self.store.repo.worktree_name()));
                if claim.commit()?.is_none_or(|claim| claim.message != self.id) {
                    claim.set_text(&self.id, None)?;
                }
                self.store.repo.move_ref(&self.name, self.published, tip, "decide")?;
            }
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

    /// Whether git would commit a change to this note.
    pub fn can_change(&self, note: &str) -> Result<bool> {
        self.committer.can_change(note)
    }

    /// Commits one decision. Returns false where it would change nothing.
    pub fn commit(&mut self, decision: Decision) -> Result<bool> {
        let is_made = self.add(decision)?;
        self.publish()?;
        Ok(is_made)
    }

    /// Commits a decision under the number of one that was dropped.
    pub fn commit_in_place_of(&mut self, number: usize, decision: Decision) -> Result<()> {
        let prepared = self.prepare_as(number, decision)?;
        self.record(prepared)?;
        self.publish()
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
            Err(cause) if cause.stops_all => Err(cause),
            Err(cause) => {
                self.store.ui.notice(&format!("passed over: {cause}"));
                Ok(false)
            }
        }
    }

    pub fn add(&mut self, decision: Decision) -> Result<bool> {
        let prepared = self.prepare(decision)?;
        self.record(prepared)
    }

    fn prepare(&mut self, decision: Decision) -> Result<Option<Prepared>> {
        self.prepare_as(self.highest_number + 1, decision)
    }

    fn prepare_as(&mut self, number: usize, decision: Decision) -> Result<Option<Prepared>> {
        self.make_room(decision.edits.iter().filter_map(|(path, _)| scaffold::folder_of(self.store, path)).collect())?;
        self.committer.prepare(decision, self.trailers().with(trailers::NUMBER, [number]))
    }

    /// Has the snapshot create these archives or quarantines, before the first note moves there.
    pub fn make_room(&mut self, folders: BTreeSet<String>) -> Result<()> {
        if folders.is_subset(&self.in_use) {
            return Ok(());
        }
        self.in_use.extend(folders);
        let base_tree = scaffold::complete(self.store, self.scan.tree, &self.in_use)?;
        if std::mem::replace(&mut self.base_tree, base_tree) != base_tree {
            self.rebuild(&self.decisions.clone(), false)?.iter().for_each(|lapsed| lapsed.report(self.store));
        }
        Ok(())
    }

    fn record(&mut self, prepared: Option<Prepared>) -> Result<bool> {
        let Some(prepared) = prepared else { return Ok(false) };
        if std::mem::take(&mut self.is_joining) {
            self.save_if_replaced()?;
        }
        approvals::approve(self.store, &prepared.projections)?;
        let parent = self.tip().map_or_else(|| self.base(), Ok)?;
        let decision = self.committer.commit(prepared, parent)?;
        self.highest_number = self.highest_number.max(numbers::stated_by(&decision).unwrap_or(0));
        self.decisions.push(decision);
        Ok(true)
    }
}

/// In format 1 a review's snapshot also takes in an untracked file outside the store that a decision changes.
fn untracked_in_snapshot(store: &StoreRepo, branch: &Branch, here: Id) -> Result<Vec<Change>> {
    let mut kept = Vec::new();
    for change in
        branch.snapshot.as_ref().map(|snapshot| store.repo.changes_of(snapshot)).transpose()?.unwrap_or_default()
    {
        let is_new = store.in_store(&change.path).is_none() && store.repo.entry(Some(here), &change.path)?.is_none();
        if is_new && store.path_of(&store.repo.root.join(&change.path))?.is_some() {
            kept.push(change);
        }
    }
    Ok(kept)
}
