//! Pushes the branch, once it is known what each place would be sent.

use super::{Allowed, Outcome, outgoing, screen};
use crate::advice;
use crate::error::{Error, Exit, Result};
use crate::git::{self, Commit, Id, Pushed, RemoteBranch};
use crate::review::{Private, StoreRepo};
use crate::text::{count, safe};

/// A place that lacks some of the branch.
struct Lagging {
    /// The tip of its branch; without one, all of its refs.
    known: Vec<Id>,
    everything: Vec<Id>,
    has_branch: bool,
}

pub fn run(
    store: &StoreRepo,
    target: &RemoteBranch,
    upstream: Option<&RemoteBranch>,
    allowed: Allowed,
    outcome: &mut Outcome,
) -> Result<Pushed> {
    let repo = &store.repo;
    let Some(head) = repo.head()? else { return Ok(Pushed::Done) };
    // What a fork lacks of its upstream is public already.
    let published = upstream.filter(|upstream| *upstream != target).map(|upstream| last_fetched(store, upstream));
    let published = published.transpose()?.unwrap_or_default();
    let places = repo.push_places(&target.remote)?;
    let mut lagging = Vec::new();
    for place in &places {
        let refs = repo.refs_at(&place.address, target)?;
        let tip = refs.iter().find(|(name, _)| *name == target.name).map(|(_, tip)| *tip);
        if tip == Some(head) {
            continue;
        }
        if tip.map_or(Ok(false), |tip| is_ahead(store, tip, head))? {
            return Ok(Pushed::LostRace);
        }
        let everything: Vec<Id> = refs.iter().map(|(_, id)| *id).collect();
        let known = tip.map_or(everything.clone(), |tip| vec![tip]);
        require_new(store, target, place, &repo.commits_beyond(&[head], &known)?, tip)?;
        let own = repo.commits_beyond(&[head], &[known.clone(), published.clone()].concat())?;
        let unrelated = if allowed.code { 0 } else { screen::count_unrelated(store, &own)? };
        if unrelated > 0 {
            outcome.unexchanged = Some(format!(
                "the branch also has {} to the code: run `git push`, or `{sync}`",
                count(unrelated, "unpushed commit"),
                sync = advice::command("sync --push-all")
            ));
            return Ok(Pushed::Done);
        }
        lagging.push(Lagging { known, everything, has_branch: tip.is_some() });
    }
    if lagging.is_empty() {
        return Ok(Pushed::Done);
    }
    // What one place has already is not written again for another.
    let on_remote = Vec::from_iter(lagging.iter().flat_map(|place| place.everything.clone()));
    let screened = outgoing::screen(store, head, &on_remote, allowed)?;
    let (head, mut commits) = (screened.tip, 0);
    for place in &lagging {
        screen::require_no_secret(store, &repo.commits_beyond(&[head], &place.everything)?, target)?;
        commits = commits.max(repo.commits_beyond(&[head], &place.known)?.len());
    }
    screened.move_branch(store)?;
    outcome.not_pushed = screened.harmful;
    // After `publish` a fork may have every commit, and still lack the branch.
    if commits == 0 && lagging.iter().all(|place| place.has_branch) {
        return Ok(Pushed::Done);
    }
    store.ui.step("Pushing");
    let pushed = repo.push(target, head)?;
    if let Pushed::Done = pushed {
        outcome.pushed = commits;
        for place in places.iter().filter(|_| target.is_branch()) {
            store.private(Private::Exchanged(&place.url, &target.name)).set(head)?;
        }
    }
    Ok(pushed)
}

fn is_ahead(store: &StoreRepo, theirs: Id, head: Id) -> Result<bool> {
    Ok(!store.repo.has_object(theirs)? || !store.repo.contains(head, theirs)?)
}

fn last_fetched(store: &StoreRepo, branch: &RemoteBranch) -> Result<Vec<Id>> {
    let tracked = branch.tracking_ref().map(|name| store.repo.target(&name)).transpose()?.flatten();
    Ok(store.private(Private::Fetched(&branch.remote, &branch.name)).tip()?.into_iter().chain(tracked).collect())
}

/// Refuses to merge a branch that has lost commits which ours still has: the merge would bring them back.
pub fn require_unrewritten(store: &StoreRepo, source: &RemoteBranch, theirs: Id) -> Result<()> {
    let repo = &store.repo;
    let place = repo.fetch_place(&source.remote)?;
    let ours = repo.commits_beyond(repo.head()?.as_slice(), &[theirs])?;
    require_new(store, source, &place, &ours, Some(theirs))?;
    store.private(Private::Exchanged(&place.url, &source.name)).set(theirs)
}

/// Refuses `outgoing` commits that the branch at `place` had once. `tip` is where it is now.
fn require_new(
    store: &StoreRepo,
    branch: &RemoteBranch,
    place: &git::Place,
    outgoing: &[Commit],
    tip: Option<Id>,
) -> Result<()> {
    let repo = &store.repo;
    if outgoing.is_empty() {
        return Ok(());
    }
    let mut former = Vec::from_iter(store.private(Private::Exchanged(&place.url, &branch.name)).tip()?);
    // Git's log of the tracking ref also knows what the user's own fetches and pushes saw, at whatever URL.
    let has_moved_house = former.is_empty() && tip.is_none() && store.has_exchanged_before()?;
    if let Some(tracking) = branch.tracking_ref().filter(|_| place.is_only_one && !has_moved_house) {
        former.extend(repo.former_targets(&tracking)?);
    }
    let had: foldhash::HashSet<Id> =
        repo.commits_beyond(&former, tip.as_slice())?.iter().map(|commit| commit.id).collect();
    let mut dropped = outgoing.iter().filter(|commit| had.contains(&commit.id));
    let Some(newest) = dropped.next() else { return Ok(()) };
    let (git, id) = (repo.as_typed(), git::short(newest.id));
    let cause = format!(
        "{branch} was rewritten or deleted: it no longer has {} that this machine has, up to {id}. Nothing was pushed",
        count(dropped.count() + 1, "commit")
    );
    let remote = safe::argument(&branch.remote);
    let error = match tip {
        Some(tip) => Error::new(cause, format!("drop them here too: {git} rebase --onto {} {id}", git::short(tip)))
            .or(format!("or give them back: {git} merge {}, then {git} push {remote} HEAD", git::short(tip))),
        None => Error::new(cause, format!("if it is to have them again: {git} push {remote} HEAD")),
    };
    Err(error.exiting(Exit::Conflict))
}
