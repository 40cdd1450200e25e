//! Pushes the open review as a branch of its own, for a pull request. It lands nothing.

use super::{Route, screen};
use crate::error::{Error, Exit, Result};
use crate::git::{Destination, Id, Pushed, RemoteBranch};
use crate::review::{Branch, StoreRepo};
use crate::text::count;

pub fn run(store: &StoreRepo, review: &Branch, pushes_all: bool) -> Result<RemoteBranch> {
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
    let mut target = RemoteBranch { remote, name: review.name.clone() };
    let upstream = route.upstream.as_ref().and_then(RemoteBranch::tracking_ref);
    let public = upstream.filter(|_| route.upstream.as_ref().is_some_and(|upstream| upstream.remote != target.remote));
    let public = public.map(|name| repo.target(&name)).transpose()?.flatten();
    let mut taken = Vec::new();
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
        screen::require_no_secret(store, &repo.commits_beyond(&[review.tip], &known)?, &target)?;
        known.extend(public);
        let unrelated =
            if pushes_all { 0 } else { screen::count_unrelated(store, &repo.commits_beyond(&[review.tip], &known)?)? };
        if unrelated > 0 {
            let cause = format!(
                "nothing was published: the review stands on {} to the code",
                count(unrelated, "unpushed commit")
            );
            return Err(Error::new(cause, "run `git push` first, or `git memtriage publish --push-all`")
                .exiting(Exit::PushFailed));
        }
        for (name, tip) in refs.into_iter().filter(|(name, _)| name.starts_with(&review.name)) {
            taken.extend((!repo.has_object(tip)? || !repo.contains(review.tip, tip)?).then_some(name));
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
    match repo.push(&target, review.tip).map_err(instead_of_sync)? {
        Pushed::Done => Ok(target),
        Pushed::LostRace => {
            Err(Error::new(format!("{target} changed during the push"), "run the command again")
                .exiting(Exit::PushFailed))
        }
    }
}
