//! Pushes the open review as a branch of its own, for a pull request. It lands nothing.

use super::pending::Pending;
use super::{Allowed, Route, outgoing, screen};
use crate::advice;
use crate::clock::Clock;
use crate::error::{Error, Exit, Result};
use crate::git::{Commit, Destination, Id, Pushed, RemoteBranch};
use crate::review::{Branch, Review, StoreRepo};
use crate::store::{Trailers, Verb, trailers};
use crate::text::count;

pub struct Published {
    /// The review's own branch.
    pub review: String,
    pub target: RemoteBranch,
    /// As they were pushed, oldest first.
    pub decisions: Vec<Commit>,
    /// Notes that were not pushed, because they are broken or were wiped.
    pub not_pushed: Vec<String>,
}

pub fn run(store: &StoreRepo, clock: &Clock, allowed: Allowed) -> Result<Published> {
    let (repo, route) = (&store.repo, Route::of(store)?);
    let remote = match (&route.destination, &route.upstream) {
        (Destination::Branch(target), _) | (Destination::Refused(_), Some(target)) => target.remote.clone(),
        (Destination::Refused(why), None) => {
            return Err(Error::new(
                format!("nothing was published: {why}"),
                "push your branch once, with `git push -u`",
            ));
        }
        (Destination::NoRemote, _) => {
            return Err(Error::new(
                "there is no remote to publish to",
                format!("add one: {} remote add origin URL", repo.as_typed()),
            ));
        }
    };
    let mut review = on_current_notes(store, clock)?;
    let own_name = review.name.clone();
    // A branch that is there already lacks the notes that were held back.
    let pending = if allowed.harm { None } else { Pending::find(store, &route, &remote, &review)? };
    if let Some(mut pending) = pending {
        pending.add(store, &review)?;
        store.ui.notice(&format!("{} is not merged yet, so it gets only the decisions that it lacks", pending.branch));
        (review.name, review.tip, review.id) = (pending.branch.name, pending.tip, pending.id);
        review.decisions = pending.decisions;
    }
    let mut target = RemoteBranch { remote, name: review.name.clone() };
    let upstream = route.upstream.as_ref().and_then(RemoteBranch::tracking_ref);
    let public = upstream.filter(|_| route.upstream.as_ref().is_some_and(|upstream| upstream.remote != target.remote));
    let public = public.map(|name| repo.target(&name)).transpose()?.flatten();
    let mut places = Vec::new();
    for place in repo.push_places(&target.remote)? {
        let refs = repo.refs_at(&place.address, &target)?;
        let mut known: Vec<Id> = refs.iter().map(|(_, id)| *id).collect();
        // The remote may have moved on to commits that this clone lacks, and still have those that it was last seen with.
        if known.iter().any(|id| !matches!(repo.has_object(*id), Ok(true))) && place.is_only_one {
            known.extend(
                route
                    .target()
                    .and_then(RemoteBranch::tracking_ref)
                    .map(|name| repo.target(&name))
                    .transpose()?
                    .flatten(),
            );
        }
        let own = repo.commits_beyond(&[review.tip], &[&known, public.as_slice()].concat())?;
        let unrelated = if allowed.code { 0 } else { screen::count_unrelated(store, &own)? };
        if unrelated > 0 {
            let cause = format!(
                "nothing was published: the review stands on {} to the code",
                count(unrelated, "unpushed commit")
            );
            return Err(Error::new(
                cause,
                format!("run `git push` first, or `{publish}`", publish = advice::command("publish --push-all")),
            )
            .exiting(Exit::PushFailed));
        }
        places.push((refs, known));
    }
    let on_remote = Vec::from_iter(places.iter().flat_map(|(_, known)| known.clone()));
    let screened = outgoing::screen(store, review.tip, &on_remote, allowed)?;
    let mut taken = Vec::new();
    for (refs, known) in places {
        screen::require_no_secret(store, &repo.commits_beyond(&[screened.tip], &known)?, &target)?;
        for (name, tip) in refs.into_iter().filter(|(name, _)| name.starts_with(&review.name)) {
            taken.extend((!repo.has_object(tip)? || !repo.contains(screened.tip, tip)?).then_some(name));
        }
    }
    // Nothing is forced, so a review that was rebuilt since it was published gets another name.
    for number in 2.. {
        if !taken.contains(&target.name) {
            break;
        }
        target.name = format!("{}-v{number}", review.name);
    }
    store.ui.step("Pushing");
    // A failed push suggests `sync`, which would land the review.
    let instead_of_sync = |error: Error| match error.exit {
        Exit::PushFailed => Error::new(error.to_string(), "publish again when the remote takes it").exiting(error.exit),
        _ => error,
    };
    match repo.push(&target, screened.tip).map_err(instead_of_sync)? {
        Pushed::Done => {
            let decisions = decisions_at(store, &review, screened.tip)?;
            Ok(Published { review: own_name, target, decisions, not_pushed: screened.harmful })
        }
        Pushed::LostRace => {
            Err(Error::new(format!("{target} changed during the push"), "run the command again")
                .exiting(Exit::PushFailed))
        }
    }
}

fn require_open(store: &StoreRepo) -> Result<Branch> {
    Branch::find(store)?
        .ok_or_else(|| Error::new("no review is open", format!("start one: {fix}", fix = advice::command("fix"))))
}

/// The review, made again if a note has changed under it. Else it stays as it is, and so does its pull request.
fn on_current_notes(store: &StoreRepo, clock: &Clock) -> Result<Branch> {
    store.current_branch()?;
    outgoing::ignored::untrack(store)?;
    if !Review::resume(store, clock)?.stands_on_current_notes()? {
        Review::begin(store, clock)?;
    }
    require_open(store)
}

/// The review's decisions as the screen has left them.
fn decisions_at(store: &StoreRepo, review: &Branch, tip: Id) -> Result<Vec<Commit>> {
    if tip == review.tip {
        return Ok(review.decisions.clone());
    }
    let mut commits =
        store.repo.list(&["--reverse", "-n", &review.decisions.len().to_string(), &tip.to_string(), "--"])?;
    commits.retain(|commit| {
        let ours = Trailers::of(&commit.message);
        ours.get(trailers::REVIEW) == Some(&review.id) && !ours.is(Verb::Snapshot)
    });
    Ok(commits)
}
