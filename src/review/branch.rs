//! The open review, as its branch has it.

use std::collections::BTreeSet;

use super::{INSTRUCTION_FILES, Private, StoreRepo};
use crate::advice;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::git::{Commit, Id};
use crate::store::{Files, Trailers, Verb, index_merge, trailers};
use crate::text::{paths, safe};

pub const FOLDER: &str = "refs/heads/memory-review";

pub struct Branch {
    /// The full name of the ref.
    pub name: String,
    pub tip: Id,
    /// What `log` and `undo` call the review.
    pub id: String,
    /// The first commit, where that is a snapshot.
    pub snapshot: Option<Commit>,
    /// Oldest first. A store in a code repository and the instruction files share one branch.
    pub decisions: Vec<Commit>,
    /// The names of those that have a commit on it.
    pub owners: BTreeSet<String>,
}

pub fn short_name(name: &str) -> &str {
    name.trim_start_matches("refs/heads/")
}

/// Whether a branch has the name of a review. The user's own may start alike.
pub fn is_review(name: &str) -> bool {
    let day = paths::below(name, FOLDER).and_then(|rest| rest.get(.."YYYY-MM-DD".len()));
    day.is_some_and(|day| day.parse::<chrono::NaiveDate>().is_ok())
}

impl Branch {
    /// The open review that has a commit of this store. Of several, the oldest; the others are named.
    pub fn find(store: &StoreRepo) -> Result<Option<Self>> {
        let mut open = Self::all(store)?;
        open.retain(|branch| branch.owners.contains(store.name()));
        if let Some(first) = open.first() {
            store.repo.expect_attributes(store.repo.tree_of(Some(first.tip))?)?;
        }
        for other in open.iter().skip(1) {
            let (other, first) = (short_name(&other.name), short_name(&open[0].name));
            store.ui.notice(&format!("{other} is open too; its turn comes when {first} has landed"));
        }
        Ok(open.into_iter().next())
    }

    /// For a store that has none: that of the instruction files, or the other way round.
    pub fn to_join(store: &StoreRepo) -> Result<Option<Self>> {
        let may_join = |branch: &Self| match store.name() {
            INSTRUCTION_FILES => branch.notes_owner().is_some_and(|owner| store.repo.root.join(owner).is_dir()),
            _ => store.is_hosted() && branch.owners.iter().eq([INSTRUCTION_FILES]),
        };
        Ok(Self::all(store)?.into_iter().find(may_join))
    }

    /// The store in a code repository that has a commit on it.
    pub fn notes_owner(&self) -> Option<&str> {
        self.owners.iter().map(String::as_str).find(|owner| ![INSTRUCTION_FILES, ""].contains(owner))
    }

    /// The open reviews of this worktree, whoever's they are.
    fn all(store: &StoreRepo) -> Result<Vec<Self>> {
        if store.repo.branch()?.is_some_and(|branch| is_review(&branch)) {
            let git = store.repo.as_typed();
            store
                .ui
                .notice(&format!("the review branch itself is checked out; to go back to your own: {git} switch -"));
        }
        let mut open = Vec::new();
        for name in store.repo.refs_under(&format!("{FOLDER}/"))? {
            open.extend(Self::read(store, name)?);
        }
        for worktree in store.repo.other_worktrees()? {
            let mut claimed = Vec::new();
            for owner in BTreeSet::from_iter(open.iter().flat_map(|branch| &branch.owners)) {
                let claim = store.private_of(owner, Private::ReviewOf(worktree.clone())).commit()?;
                claimed.extend(claim.map(|claim| claim.message));
            }
            for foreign in open.extract_if(.., |branch| claimed.contains(&branch.id)) {
                let home = worktree.as_ref().map_or("the main worktree".into(), |name| format!("the worktree {name}"));
                store.ui.notice(&format!("{} is open in {home}, and lands there", short_name(&foreign.name)));
            }
        }
        Ok(open)
    }

    fn read(store: &StoreRepo, name: String) -> Result<Option<Self>> {
        let repo = &store.repo;
        let Some(tip) = repo.target(&name)? else { return Ok(None) };
        let landed = repo.head()?.map(|head| repo.merge_base(head, tip)).transpose()?.flatten();
        let mut commits = Vec::new();
        let mut next = Some(tip);
        while let Some(id) = next.filter(|id| Some(*id) != landed) {
            let commit = repo.commit(id)?;
            next = if let [parent] = commit.parents[..] { Some(parent) } else { None };
            commits.push((Trailers::of(&commit.message), commit));
        }
        // Below the review may lie commits of the code branch that it was opened on, and earlier reviews.
        let Some(id) = commits.iter().find_map(|(trailers, _)| trailers.get(trailers::REVIEW)).map(String::from) else {
            return Ok(None);
        };
        let is_part = |trailers: &Trailers| {
            trailers.get(trailers::REVIEW) == Some(&id) && trailers.get(trailers::ACTION).is_some()
        };
        let parts = commits.iter().filter(|(trailers, _)| is_part(trailers));
        let owners = parts.map(|(trailers, _)| trailers.get(trailers::STORE).unwrap_or_default().to_string()).collect();
        commits.truncate(commits.iter().rposition(|(trailers, _)| is_part(trailers)).map_or(0, |first| first + 1));
        let snapshot = commits.pop_if(|(trailers, _)| trailers.is(Verb::Snapshot)).map(|(_, commit)| commit);
        let decisions: Vec<Commit> = commits.into_iter().rev().map(|(_, commit)| commit).collect();
        Ok((!decisions.is_empty()).then_some(Self { name, tip, id, snapshot, decisions, owners }))
    }

    pub fn require_not_checked_out(&self, store: &StoreRepo) -> Result<()> {
        if store.repo.is_checked_out_elsewhere(&self.name)? {
            let cause = format!("{} is checked out in another worktree", short_name(&self.name));
            return Err(Error::new(cause, "switch that worktree to another branch"));
        }
        Ok(())
    }

    /// The tree that the first decision was made on.
    pub fn base_tree(&self, store: &StoreRepo) -> Result<Option<Id>> {
        store.repo.tree_of(self.decisions.first().and_then(|first| first.parents.first().copied()))
    }

    /// Whether HEAD has what the decisions change, without their commits.
    pub fn is_squashed_in(&self, store: &StoreRepo) -> Result<bool> {
        let changes = store.repo.changes(self.base_tree(store)?, store.repo.tree_of(Some(self.tip))?)?;
        let landed = store.repo.entries(store.head_tree()?, changes.iter().map(|change| change.path.as_str()))?;
        Ok(!changes.is_empty() && changes.iter().map(|change| change.new).eq(landed))
    }

    /// A review may follow the user to another branch, unless that has other versions of its notes or lacks its proof.
    pub fn require_at_home(&self, store: &StoreRepo, here: Id) -> Result<()> {
        let repo = &store.repo;
        let first = self.snapshot.as_ref().or(self.decisions.first());
        let Some((base, head)) = first.and_then(|first| first.parents.first().copied()).zip(repo.head()?) else {
            return Ok(());
        };
        if repo.contains(head, base)? {
            return Ok(());
        }
        let branches = repo.branches_with(base)?;
        let Some(home) = branches.into_iter().find(|name| !is_review(name)) else { return Ok(()) };
        let refusal = |why: String| {
            let cause = format!("{} was opened on {}, and {why}", short_name(&self.name), short_name(&home));
            let next = format!("land it there: {} switch {}", repo.as_typed(), safe::argument(short_name(&home)));
            Err(Error::new(cause, next).or(format!("or abandon it: {drop}", drop = advice::command("drop --all"))))
        };
        for change in store.changes(self.base_tree(store)?, repo.tree_of(Some(self.tip))?)? {
            if repo.entry(Some(here), &change.path)? != change.old
                && !store.merges_by_line(&change.path, &repo.read_entry(&change.path, change.old)?)
            {
                return refusal(format!("{} is not the same here", store.shown(&change.path)));
            }
        }
        let mut proven = foldhash::HashSet::default();
        for decision in &self.decisions {
            let proof = Trailers::of(&decision.message).get(trailers::PROOF).and_then(|proof| repo.resolve(proof));
            if let Some(proof) = proof.filter(|proof| proven.insert(*proof))
                && !repo.contains(head, proof)?
            {
                return refusal(format!("this branch lacks the commit that proves \"{}\"", decision.subject()));
            }
        }
        Ok(())
    }

    /// The store as it would be if the review landed, worked out without writing anything.
    pub fn preview(&self, store: &StoreRepo) -> Result<Files> {
        let mut files = Files::on_disk(&store.place.root);
        for change in store.changes(self.base_tree(store)?, store.repo.tree_of(Some(self.tip))?)? {
            let path = store.shown(&change.path);
            let [old, new] = [change.old, change.new].map(|entry| store.repo.read_entry(&change.path, entry));
            let (old, new, now) = (old?, new?, files.read(path).unwrap_or_default());
            if change.old.map_or(Ok(now.is_empty()), |old| store.repo.holds(&change.path, &now, old.id))? {
                files.lay_over(path, change.new.map(|_| new));
            } else if change.new.is_some() && store.merges_by_line(&change.path, &now) {
                files.lay_over(path, Some(index_merge::merge(&old, &now, &new)));
            }
        }
        Ok(files)
    }
}

/// Today's name, and where that branch is if an earlier review left it behind when it was merged by hand.
pub fn free_name(store: &StoreRepo, clock: &Clock) -> Result<(String, Option<Id>)> {
    let (repo, mut number) = (&store.repo, 1);
    let mut name = format!("{FOLDER}/{}", clock.today);
    while let Some(tip) = repo.target(&name)? {
        let has_landed = repo.head()?.map_or(Ok(false), |head| repo.contains(head, tip))?;
        if has_landed && !repo.is_checked_out_elsewhere(&name)? {
            return Ok((name, Some(tip)));
        }
        number += 1;
        name = format!("{FOLDER}/{}-{number}", clock.today);
    }
    Ok((name, None))
}
