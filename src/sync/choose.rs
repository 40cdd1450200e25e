//! What the user means by the argument of `undo`.

use super::screen;
use crate::advice;
use crate::error::{Error, Result};
use crate::git::{self, Commit, Id};
use crate::review::log::{self, Kind};
use crate::review::{Log, Private, StoreRepo, merged, originals, snapshot, wipe};
use crate::store::{Trailers, trailers};

/// Its name in words, and its commits that still stand, newest first.
pub fn choose(store: &StoreRepo, log: &Log, what: Option<&str>) -> Result<(String, Vec<Commit>)> {
    let next = format!("`{log}` lists what can be taken back", log = advice::command("log"));
    let standing = |episode: &log::Episode| {
        let kind = if episode.kind == Kind::Session { "session" } else { "review" };
        (
            format!("{kind} {}", episode.id),
            episode.commits.iter().filter(|commit| !log.is_reverted(commit)).cloned().collect(),
        )
    };
    let Some(what) = what else {
        if let Some((commit, deleted)) = wipe::latest(store)? {
            return Ok((
                format!("the deletion of {}", crate::text::count(deleted, "note")),
                whole_wipe(store, log, commit)?,
            ));
        }
        let last = log.last_review();
        require_no_later_squash(store, last)?;
        return last.map(standing).ok_or_else(|| {
            Error::new("no landed review is left to take back", next)
                .or(format!("an open review is abandoned with `{drop}`", drop = advice::command("drop --all")))
        });
    };
    if let Some(episode) = log.named(what)? {
        return Ok(standing(episode));
    }
    let repo = &store.repo;
    let tips = [repo.head()?, snapshot::tip(store)?, store.private(Private::Originals).tip()?];
    let tips: Vec<Id> = tips.into_iter().flatten().collect();
    let commit = match repo.resolve(what) {
        Some(id) if repo.commits_beyond(&[id], &tips)?.is_empty() => repo.commit(id)?,
        _ => {
            return Err(Error::new(format!("{what} is no landed review, agent session or commit of this store"), next));
        }
    };
    let ours = Trailers::of(&commit.message);
    if let Some(other) = ours.get(trailers::STORE).filter(|_| !store.owns(&ours)) {
        return Err(Error::new(format!("{what} belongs to the store {other}"), "name that store with --store"));
    }
    if screen::is_unrelated(store, &commit)? {
        return Err(Error::new(
            format!("{what} changes the code too"),
            format!("use git for it: git revert {}", git::short(commit.id)),
        ));
    }
    Ok((format!("commit {}", git::short(commit.id)), whole_wipe(store, log, commit)?))
}

/// A commit and, if it is a wipe, that wipe as it was before a push held it back: only that has the unpushed notes.
fn whole_wipe(store: &StoreRepo, log: &Log, commit: Commit) -> Result<Vec<Commit>> {
    let is_wipe = |commit: &Commit| Trailers::of(&commit.message).get(trailers::DELETED).is_some();
    let mut earlier = if is_wipe(&commit) { originals::all(store)? } else { Vec::new() };
    earlier.retain(|original| is_wipe(original) && original.id != commit.id && !log.is_reverted(original));
    Ok([vec![commit], earlier].concat())
}

/// A later review may have come as one commit from a forge, without its decisions. Then `last` is not the last.
fn require_no_later_squash(store: &StoreRepo, last: Option<&log::Episode>) -> Result<()> {
    let Some(squash) = last.map(|last| merged::unrecorded_after(store, last)).transpose()?.flatten() else {
        return Ok(());
    };
    let id = git::short(squash.id);
    let cause =
        format!("commit {id} \"{}\" may be a later review that was squashed; nothing was taken back", squash.subject());
    let error =
        Error::new(cause, format!("to take that commit back: {undo}", undo = advice::command(format!("undo {id}"))));
    Err(last.iter().fold(error, |error, last| {
        error.or(format!("for the review before it: {}", advice::command(format!("undo {}", last.id))))
    }))
}
