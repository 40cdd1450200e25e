//! Takes back a review, an agent session or a commit with revert commits, and keeps later work.

use super::choose::choose;
use super::{Landing, projections, screen};
use crate::error::Result;
use crate::git::{self, Change, Commit, Id};
use crate::review::transplant::{self, Transplant};
use crate::review::{Log, Private, SAVED, StoreRepo, leaks, log, merged, snapshot};
use crate::store::{Trailers, Verb, trailers};
use crate::text::{encoding, paths};

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Outcome {
    /// What was taken back, in words.
    pub what: String,
    /// The subjects of the commits that were reverted.
    pub reverted: Vec<String>,
    /// What could not be taken back without losing later work.
    pub kept: Vec<String>,
    /// Later decisions that rested on one that was taken back.
    pub dependent: Vec<String>,
    pub projected: Vec<String>,
}

pub fn run(store: &StoreRepo, what: Option<&str>) -> Result<Outcome> {
    store.repo.may_fetch.set(true);
    store.current_branch()?;
    let mut outcome = unfinished(store, what)?.map_or_else(|| take_back(store, what), Ok)?;
    outcome.projected = projections::reconcile(store, false)?;
    store.private(Private::Undo).delete()?;
    Ok(outcome)
}

/// An undo that failed after its commits had landed. To run it again is to finish it, not to take back more.
pub fn unfinished(store: &StoreRepo, what: Option<&str>) -> Result<Option<Outcome>> {
    let repo = &store.repo;
    let Some((record, head)) = store.private(Private::Undo).commit()?.zip(repo.head()?) else { return Ok(None) };
    let (asked, outcome): (Option<String>, Outcome) = serde_json::from_str(&record.message)?;
    let is_decision = |commit: &Commit| {
        let ours = Trailers::of(&commit.message);
        store.owns(&ours) && ours.get(trailers::REVIEW).is_some() && !ours.is(Verb::Snapshot)
    };
    let has_landed = repo.commits_beyond(&record.parents, &[head])?.is_empty();
    let is_last = has_landed && !repo.commits_beyond(&[head], &record.parents)?.iter().any(is_decision);
    Ok((is_last && asked.as_deref() == what).then_some(outcome))
}

fn take_back(store: &StoreRepo, what: Option<&str>) -> Result<Outcome> {
    let repo = &store.repo;
    let (scan, _) = snapshot::take(store, None)?;
    merged::recognise_published(store)?;
    let log = Log::read(store)?;
    let (description, commits) = choose(store, &log, what)?;
    let is_whole_session = what.is_some_and(|what| repo.resolve(what).is_none());
    let (head, mut tree) = (repo.head()?, scan.tree);
    let (mut tip, mut withheld) = (head, Vec::new());
    let mut outcome = Outcome { what: description, ..Outcome::default() };
    repo.in_one_pack(commits.len(), || {
        for commit in &commits {
            store.ui.step("Reverting");
            let changes = to_take_back(store, commit, is_whole_session)?;
            let Some(reverted) = revert(store, commit, changes, tree, &mut outcome)? else { continue };
            if tip == head && store.head_tree()? != Some(tree) {
                let (before, more) = (store.head_tree()?, Trailers::default().with(trailers::REVIEW, ["undo"]));
                let message = snapshot::message(store, before, &store.changes(before, Some(tree))?, None, more)?;
                tip = Some(repo.write_commit(tree, head.as_slice(), &message)?);
            }
            let ours = Trailers::of(&commit.message);
            let message = store
                .trailers(Verb::Undo)
                .with(trailers::NOTE, ours.all(trailers::NOTE))
                .message(&format!("Revert \"{}\"", commit.subject()), &[format!("This reverts commit {}.", commit.id)]);
            (tip, tree) = (Some(repo.write_commit(reverted, tip.as_slice(), &message)?), reverted);
            // Only the machine that withheld a note has its text.
            for (path, entry) in log::withheld_by(commit) {
                withheld.extend(repo.has_object(entry.id)?.then_some(Change { path, old: None, new: Some(entry) }));
            }
            if ours.get(trailers::DELETED).is_some() {
                withheld.extend(wiped_while_withheld(store, tree)?);
            }
            outcome.reverted.push(commit.subject().to_string());
        }
        Ok(())
    })?;
    if let Some(to) = tip.filter(|_| tip != head) {
        let wanted = repo.tree_with(Some(tree), &withheld)?;
        screen::require_room(store, &scan, scan.tree, wanted)?;
        outcome.dependent = dependents(store, &log, &commits, scan.tree, tree)?;
        store.private(Private::Undo).set_text(&serde_json::to_string(&(what, &outcome))?, Some(to))?;
        Landing { seen: scan.tree, wanted, from: head, to }.carry_out(store)?;
    }
    Ok(outcome)
}

/// Notes with a secret are in no snapshot. Those that the index in `tree` lists come back; the others are named.
fn wiped_while_withheld(store: &StoreRepo, tree: Id) -> Result<Vec<Change>> {
    let (repo, mut restored) = (&store.repo, Vec::new());
    for saved in store.changes(None, store.private(Private::Saved).tree()?)? {
        let (path, name) = (&saved.path, store.shown(&saved.path));
        let is_lost = store.is_memory(path) && !repo.root.join(path).exists();
        if !is_lost || leaks::secrets_in(&repo.read_entry(path, saved.new)?).is_empty() {
            continue;
        }
        let index = paths::join(paths::folder(path), crate::store::INDEX);
        let is_listed =
            encoding::plain(&repo.read_entry(&index, repo.entry(Some(tree), &index)?)?).contains(paths::name(path));
        if is_listed && repo.entry(Some(tree), path)?.is_none() {
            restored.push(saved);
        } else {
            let show = format!("{} show {SAVED}:{path}", repo.as_typed());
            store.ui.notice(&format!("a version of {name} held a secret and was never committed: {show}"));
        }
    }
    Ok(restored)
}

/// Of a large deletion, only what it deleted comes back: the notes that were written since the wipe are in it too.
fn to_take_back(store: &StoreRepo, commit: &Commit, is_whole_session: bool) -> Result<Vec<Change>> {
    let mut changes = store.repo.changes_of(commit)?;
    // The commit may be older than the filter that its files have now.
    for change in &mut changes {
        (change.old, change.new) =
            (store.filtered(&change.path, change.old)?, store.filtered(&change.path, change.new)?);
    }
    if is_whole_session || Trailers::of(&commit.message).get(trailers::DELETED).is_none() {
        return Ok(changes);
    }
    let mut lost = Vec::new();
    for change in changes.into_iter().filter(|change| change.old.is_some()) {
        if change.new.is_none() || store.merges_by_line(&change.path, &store.repo.read_entry(&change.path, change.old)?)
        {
            lost.push(Change { new: None, ..change });
        }
    }
    Ok(lost)
}

/// The tree without the commit's changes. A decision goes back whole or not at all; an agent's work, file by file.
fn revert(
    store: &StoreRepo,
    commit: &Commit,
    changes: Vec<Change>,
    tree: Id,
    outcome: &mut Outcome,
) -> Result<Option<Id>> {
    let trailers = Trailers::of(&commit.message);
    let is_divisible = trailers.is(Verb::Snapshot) || trailers.is(Verb::Stamp) || !store.owns(&trailers);
    let is_scaffold =
        |change: &Change| change.old.is_none() && [".ignore", ".gitattributes"].contains(&paths::name(&change.path));
    let moved = Transplant::of(
        store,
        changes.into_iter().filter(|change| !is_scaffold(change)).map(Change::reversed).collect(),
        tree,
        true,
    )?;
    for path in &moved.blocked {
        let later = store.repo.list(&["-1", "HEAD", "--", path])?.into_iter().find(|later| later.id != commit.id);
        let by = later
            .map_or("since".to_string(), |later| format!("since, by {} \"{}\"", git::short(later.id), later.subject()));
        outcome.kept.push(format!(
            "{} was not taken back from \"{}\": it was changed {by}",
            store.shown(path),
            commit.subject()
        ));
    }
    if !moved.blocked.is_empty() && !is_divisible {
        return Ok(None);
    }
    let reverted = transplant::relist(store, store.repo.tree_with(Some(tree), &moved.changes)?, tree, &moved.blocked)?;
    Ok((reverted != tree).then_some(reverted))
}

fn dependents(store: &StoreRepo, log: &Log, undone: &[Commit], before: Id, after: Id) -> Result<Vec<String>> {
    let gone = store.changes(Some(before), Some(after))?.into_iter().filter(|change| change.new.is_none());
    let gone: foldhash::HashSet<String> = gone.map(|change| format!("+{}", store.shown(&change.path))).collect();
    let later = log
        .commits()
        .take_while(|commit| undone.last().is_some_and(|first| first.id != commit.id))
        .filter(|commit| !log.is_reverted(commit) && undone.iter().all(|other| other.id != commit.id));
    let resting = later
        .filter(|commit| Trailers::of(&commit.message).all(trailers::ASSUMES).any(|assumed| gone.contains(assumed)));
    Ok(resting.map(|commit| format!("{} \"{}\"", git::short(commit.id), commit.subject())).collect())
}
