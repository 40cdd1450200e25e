//! Which parts an `undo` is about. A review may have a share in each.

use super::Context;
use super::log::time_of;
use crate::error::Result;
use crate::git::Commit;
use crate::review::log::{Episode, Kind};
use crate::review::{Log, StoreRepo, merged, wipe};
use crate::store::{Trailers, trailers};
use crate::sync::{choose, undo};

/// What one part is to take back.
pub struct Step<'a> {
    pub context: &'a Context,
    /// `None` for its last review, or its wipe.
    pub what: Option<String>,
}

/// What a bare `undo` would take back in one part.
struct Candidate {
    description: String,
    time: i64,
}

pub fn steps<'a>(parts: &'a [Context], what: Option<&str>) -> Result<Vec<Step<'a>>> {
    let step = |context| Step { context, what: what.map(String::from) };
    let [first, _] = parts else { return Ok(parts.iter().map(step).collect()) };
    let mut known = Vec::new();
    for context in parts {
        if let Some(store) = context.find_repo()? {
            // A review that a forge squashed is in no log until it is recognised, and that takes the lock.
            if store.repo.refs_under("refs/remotes/")?.iter().any(|name| name.contains("/memory-review/")) {
                merged::recognise_published(&context.writable()?)?;
            }
            known.push((context, Log::read(&store)?, store));
        }
    }
    let mut steps = Vec::new();
    match what {
        None => {
            let mut candidates = Vec::new();
            for (context, log, store) in &known {
                candidates.extend(candidate(store, log)?.map(|candidate| (*context, candidate)));
            }
            // Within one second, the ids tell which review began later.
            let newest = candidates.iter().max_by_key(|(_, candidate)| (candidate.time, &candidate.description));
            let is_meant = |own: &Candidate| newest.is_some_and(|(_, newest)| newest.description == own.description);
            steps.extend(candidates.iter().filter(|(_, own)| is_meant(own)).map(|(context, _)| step(context)));
        }
        Some(what) => {
            let named = known.iter().find_map(|(_, log, _)| log.named(what).transpose()).transpose()?;
            if let Some(review) = named.filter(|episode| episode.kind == Kind::Review) {
                let has_share =
                    |log: &Log, store| log.episodes.iter().any(|own| own.id == review.id && is_own(store, own));
                let sharing = known.iter().filter(|(_, log, store)| has_share(log, store));
                steps.extend(sharing.map(|(context, ..)| Step { context, what: Some(review.id.clone()) }));
            } else {
                let owner = known.iter().find(|(_, log, store)| choose::choose(store, log, Some(what)).is_ok());
                steps.extend(owner.map(|(context, ..)| step(context)));
            }
        }
    }
    // The store's own error says why there is nothing.
    Ok(if steps.is_empty() { vec![step(first)] } else { steps })
}

/// A squashed review is one commit, which the store takes back for both parts.
fn is_own(store: &StoreRepo, review: &Episode) -> bool {
    let is_first_owner =
        |commit: &Commit| Trailers::of(&commit.message).get(trailers::STORE).unwrap_or_default() == store.name();
    review.commits.iter().any(is_first_owner)
}

fn candidate(store: &StoreRepo, log: &Log) -> Result<Option<Candidate>> {
    if let Some(outcome) = undo::unfinished(store, None)? {
        return Ok(Some(Candidate { description: outcome.what, time: i64::MAX }));
    }
    if wipe::latest(store)?.is_some() || wipe::is_unsaved(store)? {
        return Ok(Some(Candidate { description: "a wipe".into(), time: i64::MAX }));
    }
    Ok(log
        .last_review()
        .filter(|last| is_own(store, last))
        .map(|last| Candidate { description: format!("review {}", last.id), time: time_of(last) }))
}
