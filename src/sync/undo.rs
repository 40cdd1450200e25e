//! Takes back a review, an agent session or a commit with revert commits, and keeps later work.

use super::land::Landing;
use super::projections;
use crate::decision::Verb;
use crate::error::{Error, Result};
use crate::git::{self, Change, Commit, Id};
use crate::review::log::{self, Kind, Log};
use crate::review::trailers::{self, Trailers};
use crate::review::transplant::{self, Transplant};
use crate::review::{StoreRepo, snapshot};

#[derive(Default, serde::Serialize)]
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
    let repo = &store.repo;
    store.current_branch()?;
    snapshot::take(store, &Default::default(), None)?;
    let log = Log::read(store)?;
    let (description, commits) = choose(store, &log, what)?;
    let is_whole_session = what.is_some_and(|what| repo.resolve(what).is_none());
    let changes: Vec<Vec<Change>> =
        commits.iter().map(|commit| to_take_back(store, commit, is_whole_session)).collect::<Result<_>>()?;
    let named =
        changes.iter().flatten().map(|change| change.path.clone()).filter(|path| store.in_store(path).is_none());
    let (scan, _) = snapshot::take(store, &named.collect(), None)?;
    let (head, mut tree) = (repo.head(), scan.tree);
    let mut tip = head;
    let mut outcome = Outcome { what: description, ..Outcome::default() };
    let mut withheld = Vec::new();
    for (commit, changes) in commits.iter().zip(changes) {
        crate::terminal::progress::step("Reverting");
        let Some(reverted) = revert(store, commit, changes, tree, &mut outcome)? else { continue };
        if tip == head && store.head_tree()? != Some(tree) {
            let message = snapshot::message(
                store,
                store.head_tree()?,
                &store.changes(store.head_tree()?, Some(tree))?,
                None,
                Trailers::default().with(trailers::REVIEW, ["undo"]),
            )?;
            tip = Some(repo.write_commit(tree, head.as_slice(), &message)?);
        }
        let trailers =
            store.trailers(Verb::Undo).with(trailers::NOTE, Trailers::of(&commit.message).all(trailers::NOTE));
        let message = trailers
            .message(&format!("Revert \"{}\"", commit.subject()), &[format!("This reverts commit {}.", commit.id)]);
        (tip, tree) = (Some(repo.write_commit(reverted, tip.as_slice(), &message)?), reverted);
        withheld.extend(log::withheld_by(commit).into_iter().filter(|(_, entry)| repo.read_raw(entry.id).is_ok()));
        outcome.reverted.push(commit.subject().to_string());
    }
    if let Some(to) = tip.filter(|_| tip != head) {
        let wanted = repo.tree_with(
            Some(tree),
            &withheld.into_iter().map(|(path, entry)| Change { path, old: None, new: Some(entry) }).collect::<Vec<_>>(),
        )?;
        Landing { seen: scan.tree, wanted, from: head, to }.carry_out(store)?;
        outcome.dependent = dependents(store, &log, &commits, scan.tree, tree)?;
    }
    outcome.projected = projections::reconcile(store, false)?;
    Ok(outcome)
}

/// Of a large deletion, only what it deleted comes back: the notes that were written since the wipe are in it too.
fn to_take_back(store: &StoreRepo, commit: &Commit, is_whole_session: bool) -> Result<Vec<Change>> {
    let changes = store.repo.changes_of(commit)?;
    if is_whole_session || Trailers::of(&commit.message).get(trailers::DELETED).is_none() {
        return Ok(changes);
    }
    let is_list = |change: &Change| {
        store.repo.read_entry(&change.path, change.old).is_ok_and(|old| store.merges_by_line(&change.path, &old))
    };
    Ok(changes
        .into_iter()
        .filter(|change| change.old.is_some() && (change.new.is_none() || is_list(change)))
        .map(|change| Change { new: None, ..change })
        .collect())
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
    let is_scaffold = |change: &Change| {
        change.old.is_none() && [".ignore", ".gitattributes"].contains(&crate::text::paths::name(&change.path))
    };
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

/// What the user means, and its commits that still stand, newest first.
fn choose(store: &StoreRepo, log: &Log, what: Option<&str>) -> Result<(String, Vec<Commit>)> {
    let next = "`git memtriage log` lists what can be taken back";
    let standing = |episode: &log::Episode| {
        let kind = if episode.kind == Kind::Session { "session" } else { "review" };
        (
            format!("{kind} {}", episode.id),
            episode.commits.iter().filter(|commit| !log.is_reverted(commit)).cloned().collect(),
        )
    };
    let mut episodes = log.episodes.iter().filter(|episode| matches!(episode.kind, Kind::Review | Kind::Session));
    let Some(what) = what else {
        if let Some((commit, deleted)) = snapshot::large_deletion(store) {
            return Ok((format!("the deletion of {}", crate::text::count(deleted, "note")), vec![commit]));
        }
        let last = episodes.find(|episode| episode.kind == Kind::Review && !log.is_undone(episode));
        return last.map(standing).ok_or_else(|| {
            Error::new("no landed review is left to take back", next)
                .or("an open review is abandoned with `git memtriage drop --all`")
        });
    };
    let name = what.trim_start_matches("refs/heads/").trim_start_matches("memory-review/");
    let exact = episodes.clone().find(|episode| episode.id == name);
    let mut alike: Vec<_> = episodes.filter(|episode| name.len() >= 4 && episode.id.starts_with(name)).collect();
    alike.sort_by_key(|episode| log.is_undone(episode));
    if exact.is_none() && alike.iter().filter(|episode| episode.kind == Kind::Session).count() > 1 {
        return Err(Error::new(format!("{what} is the start of more than one session's ID"), next));
    }
    if let Some(episode) = exact.or(alike.first().copied()) {
        return Ok(standing(episode));
    }
    let repo = &store.repo;
    let is_landed =
        |id: &Id| [repo.head(), snapshot::tip(store)].into_iter().flatten().any(|tip| repo.contains(tip, *id));
    let commit = repo.commit(repo.resolve(what).filter(is_landed).ok_or_else(|| {
        Error::new(format!("{what} is no landed review, agent session or commit of this store"), next)
    })?)?;
    if super::screen::is_unrelated(store, &commit)? {
        return Err(Error::new(
            format!("{what} changes the code too"),
            format!("use git for it: git revert {}", git::short(commit.id)),
        ));
    }
    Ok((format!("commit {}", git::short(commit.id)), vec![commit]))
}
