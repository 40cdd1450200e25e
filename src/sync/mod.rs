//! The only code that changes what the agent reads: landing a review, exchanging notes, and taking changes back.

mod combine;
pub mod land;
mod projections;
mod screen;
mod swap;
pub mod undo;

use crate::clock::Clock;
use crate::error::{Error, Exit, Result};
use crate::git::{Change, Commit, Id, Pushed, Upstream};
use crate::review::snapshot::Tally;
use crate::review::transplant::{self, Lapsed};
use crate::review::{Review, StoreRepo, branch, log, saved};
use crate::terminal;
use crate::text::count;
pub use combine::Choices;
use land::Landing;

const MOST_RACES: usize = 8;

#[derive(Default)]
pub struct Plan {
    pub pulls: bool,
    pub pushes: bool,
    pub lands_review: bool,
    pub pushes_all: bool,
    pub approves_all: bool,
    pub choices: Choices,
}

/// What a sync did. It holds true also when the sync ends in an error.
#[derive(Default, serde::Serialize)]
pub struct Outcome {
    pub landed: usize,
    pub received: Tally,
    pub held_back: Vec<String>,
    /// Files outside the repository that were written.
    pub projected: Vec<String>,
    pub pushed: usize,
    pub remote: Option<String>,
    /// Why something was not pulled or pushed, where that is no error.
    pub unexchanged: Option<String>,
}

pub fn run(store: &StoreRepo, clock: &Clock, plan: &Plan, outcome: &mut Outcome) -> Result<()> {
    let mut upstream = store.repo.upstream();
    let is_only_branch = !store.is_hosted()
        && store.repo.refs_under("refs/heads/").iter().filter(|name| !name.starts_with(branch::FOLDER)).count() <= 1;
    if let Some(unknown) = upstream.as_ref().filter(|upstream| is_only_branch && store.repo.fetched(upstream).is_none())
    {
        // An unreachable remote is reported by the fetch.
        upstream = store.repo.follow_only_branch(unknown).ok().flatten().or(upstream);
    }
    outcome.remote = upstream.as_ref().map(ToString::to_string);
    for _ in 0..MOST_RACES {
        terminal::progress::step("Fetching");
        let fetched = upstream
            .as_ref()
            .map(|upstream| if plan.pulls { store.repo.fetch(upstream) } else { Ok(store.repo.fetched(upstream)) })
            .transpose();
        let theirs = fetched.as_ref().ok().copied().flatten().flatten();
        let incoming = match (upstream.as_ref().zip(theirs), plan.pulls) {
            (Some((upstream, theirs)), true) => {
                pullable(store, upstream, theirs, outcome)?.then_some((upstream, theirs))
            }
            _ => None,
        };
        // An unreachable remote does not keep a review from landing.
        land(store, clock, plan, incoming, outcome)?;
        outcome.projected.extend(projections::reconcile(store, plan.approves_all)?);
        fetched?;
        let Some(upstream) = upstream.as_ref().filter(|_| plan.pushes && outcome.unexchanged.is_none()) else {
            return Ok(());
        };
        match push(store, upstream, theirs, plan, outcome)? {
            Pushed::Done => return Ok(()),
            Pushed::LostRace if plan.pulls => {}
            Pushed::LostRace => break,
        }
    }
    Err(Error::new(
        "the remote has commits that this machine lacks, so the push was refused",
        "run `git memtriage sync` again",
    )
    .exiting(Exit::PushFailed))
}

/// In a code repository, new code is the user's to pull.
fn pullable(store: &StoreRepo, upstream: &Upstream, theirs: Id, outcome: &mut Outcome) -> Result<bool> {
    let incoming = if store.is_hosted() { store.repo.commits_between(store.repo.head(), theirs)? } else { Vec::new() };
    let unrelated = count_unrelated(store, &incoming)?;
    outcome.unexchanged = (unrelated > 0).then(|| {
        format!("{upstream} has {} to the code: run `git pull`, then sync again", count(unrelated, "new commit"))
    });
    Ok(unrelated == 0)
}

fn count_unrelated(store: &StoreRepo, commits: &[Commit]) -> Result<usize> {
    commits.iter().map(|commit| screen::is_unrelated(store, commit).map(usize::from)).sum()
}

fn land(
    store: &StoreRepo,
    clock: &Clock,
    plan: &Plan,
    incoming: Option<(&Upstream, Id)>,
    outcome: &mut Outcome,
) -> Result<()> {
    let repo = &store.repo;
    // Files outside the store that came in must be looked at before they are replaced, like the notes.
    let theirs_changed = incoming.filter(|_| store.is_hosted()).map(|(_, theirs)| {
        repo.changes(
            repo.tree_of(repo.head().and_then(|head| repo.merge_base(head, theirs)))?,
            repo.tree_of(Some(theirs))?,
        )
    });
    let named = theirs_changed
        .transpose()?
        .into_iter()
        .flatten()
        .map(|change| change.path)
        .filter(|path| store.in_store(path).is_none());
    let mut review = Review::begin_with(store, clock, named.collect())?;
    let (head, decisions) = (repo.head(), if plan.lands_review { review.decisions.clone() } else { Vec::new() });
    // A code repository gets no commit for the scaffold alone.
    let is_idle = store.is_hosted() && decisions.is_empty() && store.head_tree()? == Some(review.scan.tree);
    let ours = head.filter(|_| is_idle).map_or_else(|| review.base(), Ok)?;
    let mut base = ours;
    if let Some((upstream, theirs)) = incoming {
        let merged = combine::combine(store, ours, theirs, upstream, &plan.choices)?;
        let (screened, held_back) = screen::hold_back_bad_notes(store, clock, review.scan.tree, merged)?;
        base = screened;
        outcome.held_back.extend(held_back);
    }
    let (landing, lapsed) = transplant::replay(store, &decisions, base, false)?;
    lapsed.iter().for_each(Lapsed::report);
    if let Some(last) = decisions.last().filter(|_| !lapsed.is_empty()) {
        saved::commit(store, last.id, "Keep a review of which a part no longer applied")?;
    }
    let to = landing.last().map_or(base, |last| last.id);
    // A note that was kept out of git goes too, if it is still the one that was decided on.
    let decided = landing.iter().flat_map(log::withheld_by).filter(|withheld| {
        review.scan.withheld.iter().any(|(path, entry)| (path, entry.id) == (&withheld.0, withheld.1.id))
    });
    let seen = repo.tree_with(
        Some(review.scan.tree),
        &decided.map(|(path, entry)| Change { path, old: None, new: Some(entry) }).collect::<Vec<_>>(),
    )?;
    screen::require_room(store, &review.scan.withheld, seen, repo.commit(to)?.tree)?;
    Landing { seen, wanted: repo.commit(to)?.tree, from: head, to }.carry_out(store)?;
    if !decisions.is_empty() {
        repo.delete_ref(&review.name)?;
    }
    outcome.landed += landing.len();
    outcome.received.add(Tally::of(store, &store.changes(repo.tree_of(Some(ours))?, repo.tree_of(Some(base))?)?));
    Ok(())
}

fn push(
    store: &StoreRepo,
    upstream: &Upstream,
    theirs: Option<Id>,
    plan: &Plan,
    outcome: &mut Outcome,
) -> Result<Pushed> {
    let Some(head) = store.repo.head() else { return Ok(Pushed::Done) };
    if store.is_hosted() && !store.repo.pushes_to(upstream) {
        outcome.unexchanged =
            Some(format!("this branch pulls from {upstream}, which has another name: push it with git"));
        return Ok(Pushed::Done);
    }
    let outgoing = match theirs {
        Some(_) => store.repo.commits_between(theirs, head)?,
        None => store.repo.list(&[&head.to_string(), "--not", &format!("--remotes={}", upstream.remote), "--"])?,
    };
    let unrelated = if plan.pushes_all { 0 } else { count_unrelated(store, &outgoing)? };
    if unrelated > 0 {
        outcome.unexchanged = Some(format!(
            "the branch also has {} to the code: run `git push`, or `git memtriage sync --push-all`",
            count(unrelated, "unpushed commit")
        ));
    }
    if outgoing.is_empty() || unrelated > 0 {
        return Ok(Pushed::Done);
    }
    screen::require_no_secret(store, &outgoing, upstream)?;
    terminal::progress::step("Pushing");
    let pushed = store.repo.push(upstream, head)?;
    outcome.pushed = if matches!(pushed, Pushed::Done) { outgoing.len() } else { 0 };
    Ok(pushed)
}
