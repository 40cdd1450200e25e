//! The only code that changes what the agent reads: landing a review, exchanging notes, and taking changes back.

pub mod choose;
mod combine;
mod form;
pub mod land;
mod outgoing;
mod pending;
mod projections;
pub mod publish;
mod push;
mod put;
mod route;
mod screen;
mod swap;
pub mod undo;

use crate::advice;
use crate::clock::Clock;
use crate::error::{Error, Exit, Result};
use crate::git::{Change, Destination, Id, Pushed, RemoteBranch};
use crate::review::snapshot::Tally;
use crate::review::{Private, Review, StoreRepo, join, log, merged, squash, transplant};
use crate::text::count;
pub use combine::Choices;
pub use land::Landing;
pub use outgoing::Allowed;
pub use route::Route;

const MOST_RACES: usize = 8;

#[derive(Clone, Default)]
pub struct Plan {
    pub pulls: bool,
    pub pushes: bool,
    pub lands_review: bool,
    pub squashes: bool,
    pub allowed: Allowed,
    pub approves_all: bool,
    pub choices: Choices,
}

/// What a sync did. It holds true also when the sync ends in an error.
#[derive(Default, serde::Serialize)]
pub struct Outcome {
    pub landed: usize,
    /// Decisions of the open review that a forge had merged.
    pub merged: usize,
    pub received: Tally,
    pub held_back: Vec<String>,
    /// Notes that were not pushed, because they are broken or were wiped.
    pub not_pushed: Vec<String>,
    /// Files outside the repository that were written.
    pub projected: Vec<String>,
    pub pushed: usize,
    pub remote: Option<String>,
    /// Why something was not pulled or pushed, where that is no error.
    pub unexchanged: Option<String>,
}

pub fn run(store: &StoreRepo, clock: &Clock, plan: &Plan, outcome: &mut Outcome) -> Result<()> {
    store.repo.may_fetch.set(true);
    let mut route = Route::of(store)?;
    route.follow_only_branch(store)?;
    outcome.remote = route.name();
    if route.target().is_some() {
        store.current_branch()?;
        outgoing::ignored::untrack(store)?;
    }
    for _ in 0..MOST_RACES {
        let (mut incoming, mut to_pull) = (Vec::new(), Vec::new());
        let mut sources = route.sources().filter(|_| plan.pulls);
        let fetched = sources.try_for_each(|source| {
            let Some(tip) = fetch(store, source)? else { return Ok(()) };
            match why_not_taken(store, source, tip)? {
                None => incoming.push((source, tip)),
                Some(why) => {
                    to_pull.push(tip);
                    if Some(source) == route.target() || route.target().is_none() {
                        outcome.unexchanged = Some(why);
                    } else {
                        store.ui.notice(&why);
                    }
                }
            }
            Ok::<_, Error>(())
        });
        if !plan.pulls {
            to_pull.extend(fetched_earlier(store, &route)?);
        }
        // To land what a forge has merged would put it on the branch twice, once the user pulls.
        for tip in to_pull.into_iter().filter(|_| plan.lands_review) {
            if close_if_merged(&Review::resume(store, clock)?, tip, outcome)? {
                outcome.unexchanged.get_or_insert_with(|| "the remote has the review: run `git pull`".into());
            }
        }
        // An unreachable remote does not keep a review from landing.
        land(store, clock, plan, &incoming, outcome)?;
        outcome.projected.extend(projections::reconcile(store, plan.approves_all)?);
        fetched?;
        if !plan.pushes || outcome.unexchanged.is_some() {
            return Ok(());
        }
        let target = match &route.destination {
            Destination::Branch(target) => target,
            Destination::Refused(why) => {
                outcome.unexchanged = Some(why.clone());
                return Ok(());
            }
            Destination::NoRemote => return Ok(()),
        };
        match push::run(store, target, route.upstream.as_ref(), plan.allowed, outcome)? {
            Pushed::Done => return Ok(()),
            Pushed::LostRace if plan.pulls => {}
            Pushed::LostRace => break,
        }
    }
    Err(Error::new(
        "the remote has commits that this machine lacks, so the push was refused",
        format!("run `{sync}` again", sync = advice::command("sync")),
    )
    .exiting(Exit::PushFailed))
}

fn fetch(store: &StoreRepo, source: &RemoteBranch) -> Result<Option<Id>> {
    store.ui.step("Fetching");
    let into = store.private(Private::Fetched(&source.remote, &source.name));
    let Some(theirs) = store.repo.fetch(source, &into.name)? else { return Ok(None) };
    push::require_unrewritten(store, source, theirs)?;
    Ok(Some(theirs))
}

/// The upstream as git last saw it, if it is ahead.
fn fetched_earlier(store: &StoreRepo, route: &Route) -> Result<Option<Id>> {
    let (repo, name) = (&store.repo, route.upstream.as_ref().and_then(RemoteBranch::tracking_ref));
    let tip = name.map(|name| repo.target(&name)).transpose()?.flatten();
    let is_ahead = !repo.commits_beyond(tip.as_slice(), repo.head()?.as_slice())?.is_empty();
    Ok(tip.filter(|_| is_ahead))
}

/// In a code repository, new code is the user's to pull.
fn why_not_taken(store: &StoreRepo, source: &RemoteBranch, theirs: Id) -> Result<Option<String>> {
    let repo = &store.repo;
    let incoming =
        if store.is_hosted() { repo.commits_beyond(&[theirs], repo.head()?.as_slice())? } else { Vec::new() };
    let unrelated = screen::count_unrelated(store, &incoming)?;
    let why =
        format!("{source} has {} to the project: run `git pull`, then sync again", count(unrelated, "new commit"));
    Ok((unrelated > 0).then_some(why))
}

fn close_if_merged(review: &Review, tip: Id, outcome: &mut Outcome) -> Result<bool> {
    let is_merged = merged::recognise(review.store, &review.decisions, tip)?;
    if is_merged {
        outcome.merged += review.decisions.len();
        review.store.repo.delete_ref(&review.name)?;
    }
    Ok(is_merged)
}

fn land(
    store: &StoreRepo,
    clock: &Clock,
    plan: &Plan,
    incoming: &[(&RemoteBranch, Id)],
    outcome: &mut Outcome,
) -> Result<()> {
    let repo = &store.repo;
    let mut review = Review::resume(store, clock)?;
    if plan.lands_review && repo.head()?.map_or(Ok(false), |head| close_if_merged(&review, head, outcome))? {
        review = Review::resume(store, clock)?;
    }
    let (head, mut decisions) = (repo.head()?, if plan.lands_review { review.decisions.clone() } else { Vec::new() });
    // A code repository gets no commit for the scaffold alone.
    let unchanged = if store.is_hosted() && store.head_tree()? == Some(review.scan.tree) { head } else { None };
    let ours = unchanged.filter(|_| decisions.is_empty()).map_or_else(|| review.base(), Ok)?;
    let (scan, mut base) = (&review.scan, ours);
    for (source, theirs) in incoming {
        repo.expect_attributes(repo.tree_of(Some(*theirs))?)?;
        base = combine::combine(store, base, *theirs, source, &plan.choices)?;
    }
    if base != ours && store.place.policy.is_ours_to_keep {
        let (screened, held_back) = screen::hold_back_bad_notes(store, clock, scan, base)?;
        base = screened;
        outcome.held_back.extend(held_back);
    }
    let is_merged = base != ours && merged::recognise(store, &decisions, base)?;
    if is_merged {
        outcome.merged += std::mem::take(&mut decisions).len();
    }
    let joined = if plan.squashes { None } else { join::join(store, scan, &decisions, base)? };
    let (to, landing) = match joined {
        Some(merge) => (merge, decisions.clone()),
        None => {
            let (landing, lapsed) = transplant::replay(store, scan, &decisions, base, false)?;
            lapsed.iter().for_each(|lapsed| lapsed.report(store));
            if let Some(last) = decisions.last().filter(|_| !lapsed.is_empty()) {
                store.save_commit(last.id, "Keep a review of which a part no longer applied")?;
            }
            let idle = if base == ours { unchanged.unwrap_or(base) } else { base };
            let tip =
                if plan.squashes { squash::of(store, &landing, head)? } else { landing.last().map(|last| last.id) };
            (tip.unwrap_or(idle), landing)
        }
    };
    // A note that was kept out of git goes too, if it is still the one that was decided on.
    let decided = landing.iter().flat_map(log::withheld_by);
    let decided = decided.filter(|(path, then)| scan.withholds(path).is_some_and(|now| now.id == then.id));
    let decided: Vec<Change> = decided.map(|(path, entry)| Change { path, old: None, new: Some(entry) }).collect();
    let (seen, wanted) = (repo.tree_with(Some(scan.tree), &decided)?, repo.commit(to)?.tree);
    screen::require_room(store, scan, seen, wanted)?;
    Landing { seen, wanted, from: head, to }.carry_out(store)?;
    if is_merged || !decisions.is_empty() {
        repo.delete_ref(&review.name)?;
    }
    outcome.landed += landing.len();
    outcome.received.add(Tally::of(store, &store.changes(repo.tree_of(Some(ours))?, repo.tree_of(Some(base))?)?));
    Ok(())
}
