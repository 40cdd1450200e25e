//! Commits what the agent wrote, so that every later change can be taken back.

use super::{Private, Scan, StoreRepo, wipe};
use crate::error::Result;
use crate::git::{Change, Commit, Id};
use crate::project::SLACK_SECONDS;
use crate::store::{Trailers, Verb, trailers};

/// The notes that a set of changes adds, changes and deletes.
#[derive(Default, serde::Serialize)]
pub struct Tally {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub deleted: Vec<String>,
}

impl Tally {
    pub fn of(store: &StoreRepo, changes: &[Change]) -> Self {
        let mut tally = Self::default();
        for change in changes.iter().filter(|change| store.is_memory(&change.path)) {
            let list = match (change.old, change.new) {
                (None, _) => &mut tally.added,
                (_, None) => &mut tally.deleted,
                _ => &mut tally.changed,
            };
            list.push(store.shown(&change.path).to_string());
        }
        tally
    }

    pub fn add(&mut self, more: Self) {
        self.added.extend(more.added);
        self.changed.extend(more.changed);
        self.deleted.extend(more.deleted);
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.deleted.is_empty()
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} added, {} changed, {} deleted", self.added.len(), self.changed.len(), self.deleted.len())
    }
}

/// The ref that holds the snapshots: in a code repository one of our own.
pub fn tip(store: &StoreRepo) -> Result<Option<Id>> {
    if !store.is_hosted() {
        return store.repo.head();
    }
    if let Some(own) = store.private(Private::Sessions).tip()? {
        return Ok(Some(own));
    }
    // Format 1 has one ref for all worktrees. It is this one's if it was last written on this branch.
    let (shared, branch) = (store.private(Private::MainSessions).commit()?, store.repo.branch()?);
    Ok(shared.filter(|last| Trailers::of(&last.message).get(trailers::BRANCH) == branch.as_deref()).map(|last| last.id))
}

/// Scans the store and records what has changed. Returns the commit, if one was needed.
pub fn take(store: &StoreRepo, session: Option<&str>) -> Result<(Scan, Option<Commit>)> {
    let scan = Scan::of(store)?;
    if !store.place.policy.is_ours_to_keep {
        return Ok((scan, None));
    }
    let commit =
        if store.is_hosted() { on_private_ref(store, &scan, session)? } else { on_branch(store, &scan, session)? };
    Ok((scan, commit.map(|id| store.repo.commit(id)).transpose()?))
}

fn on_branch(store: &StoreRepo, scan: &Scan, session: Option<&str>) -> Result<Option<Id>> {
    let (repo, head, branch) = (&store.repo, store.repo.head()?, store.current_branch()?);
    let changes = store.changes(store.head_tree()?, Some(scan.tree))?;
    if changes.is_empty() {
        return Ok(None);
    }
    let commit = repo.write_commit(
        scan.tree,
        head.as_slice(),
        &message(store, store.head_tree()?, &changes, session, Trailers::default())?,
    )?;
    save_staged(store, &changes)?;
    // Staged first: if we are killed between the two, the next snapshot finds the same changes.
    repo.stage(&changes, |_| None)?;
    repo.move_ref(&branch, head, commit, "snapshot")?;
    Ok(Some(commit))
}

/// A version that the user staged and then changed again is nowhere but in the staging area.
pub fn save_staged(store: &StoreRepo, coming: &[Change]) -> Result<()> {
    let is_replaced = |staged: &Change| {
        coming.binary_search_by(|change| change.path.cmp(&staged.path)).is_ok_and(|at| coming[at].new != staged.new)
    };
    let is_within = coming.iter().all(|change| store.in_store(&change.path).is_some());
    let staged = store.repo.staged(if is_within { &store.prefix } else { "" })?;
    let replaced: Vec<_> =
        staged.into_iter().filter(is_replaced).filter_map(|staged| Some((staged.path, staged.new?))).collect();
    store.save_files(&replaced, "Save what was staged")
}

fn on_private_ref(store: &StoreRepo, scan: &Scan, session: Option<&str>) -> Result<Option<Id>> {
    let (repo, head, branch, recorded) = (&store.repo, store.repo.head()?, store.repo.branch()?, tip(store)?);
    // What a commit, a pull or a switch of branch did to the store is no session's work.
    let then =
        recorded.map(|id| repo.commit(id)).transpose()?.map(|commit| Trailers::of(&commit.message)).unwrap_or_default();
    let left = then.get(trailers::BRANCH).filter(|left| branch.as_deref() != Some(left));
    let left = left.map(|left| repo.target(left)).transpose()?.flatten();
    let base = left.or_else(|| repo.resolve(then.get(trailers::BASE)?));
    if recorded.is_some() && base != head {
        follow(store, store.changes(repo.tree_of(base)?, store.head_tree()?)?)?;
    }
    let last = tip(store)?.or(head);
    let tree = repo.tree_of(last)?;
    let changes = store.changes(tree, Some(scan.tree))?;
    let commit = match changes.is_empty() {
        true => None,
        false => Some(repo.write_private_commit(
            repo.tree_with(tree, &changes)?,
            last.as_slice(),
            &message(store, tree, &changes, session, at_head(store)?)?,
        )?),
    };
    if let Some(commit) = commit {
        store.private(Private::Sessions).set(commit)?;
    }
    Ok(commit)
}

fn at_head(store: &StoreRepo) -> Result<Trailers> {
    Ok(Trailers::default().with(trailers::BASE, store.repo.head()?).with(trailers::BRANCH, store.repo.branch()?))
}

/// Records on the ref of sessions that these changes to a hosted store are no session's work.
pub fn follow(store: &StoreRepo, mut changes: Vec<Change>) -> Result<()> {
    let repo = &store.repo;
    let Some(last) = tip(store)? else { return Ok(()) };
    if !store.is_hosted() || !store.place.policy.is_ours_to_keep {
        return Ok(());
    }
    let tree = repo.tree_of(Some(last))?;
    let mut known = repo.entries(tree, changes.iter().map(|change| change.path.as_str()))?.into_iter();
    changes.retain(|change| known.next() == Some(change.old) && store.in_store(&change.path).is_some());
    if changes.is_empty() {
        return Ok(());
    }
    let message = at_head(store)?.message("Follow the branch", &[]);
    store.private(Private::Sessions).set(repo.write_private_commit(
        repo.tree_with(tree, &changes)?,
        &[last],
        &message,
    )?)
}

pub fn message(
    store: &StoreRepo,
    before: Option<Id>,
    changes: &[Change],
    session: Option<&str>,
    more: Trailers,
) -> Result<String> {
    let tally = Tally::of(store, changes);
    let is_much = wipe::is_one(store, before, changes)?;
    // Outside git only a file's time says when it was written, and a stamp, a sync or a clone would lose that.
    let written = |note: &String| {
        let time = crate::disk::modified(&store.place.root.join(note))?;
        (time + SLACK_SECONDS < crate::clock::unix_now()).then(|| format!("{time} {note}"))
    };
    let ours = store
        .trailers(Verb::Snapshot)
        .with(trailers::SESSION, session)
        .with(trailers::WRITTEN, tally.added.iter().chain(&tally.changed).filter_map(written))
        .with(trailers::DELETED, is_much.then_some(tally.deleted.len()));
    Ok(ours.and(more).message(&subject(&tally), &[]))
}

pub fn subject(tally: &Tally) -> String {
    if tally.is_empty() { "Save the store's other files".into() } else { format!("Snapshot the notes: {tally}") }
}
