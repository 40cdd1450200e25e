//! Reads a history, from the cache as far as that goes.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::History;
use crate::cache::{self, Cached};
use crate::error::Result;
use crate::git::{FileChange, Id, Listed, Repo};
use crate::store::{Trailers, Verb, trailers};

pub(super) const FEWEST_CHANGES_TO_CACHE: usize = 100;

/// Reading fewer commits again takes less time than writing the whole history.
const FEWEST_COMMITS_TO_ADD: usize = 10;

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    replacements: String,
    commits: Vec<Listed>,
    changes: Vec<FileChange>,
}

impl Cached for Saved {
    const NAME: &str = "commits";
}

impl History {
    pub fn read(repo: &Repo, head: Id) -> Result<Self> {
        let replacements = repo.replacements()?;
        let saved = cache::read::<Saved>(&repo.root).filter(|saved| saved.replacements == replacements);
        let Saved { commits: saved_commits, changes: saved_changes, .. } = saved.unwrap_or_default();
        let known: HashSet<Id> = saved_commits.iter().map(|commit| commit.id).collect();

        let in_line = listed_from(saved_commits, repo, head)?;
        let is_listed_anew = in_line.is_none();
        let commits = match in_line {
            Some(commits) => commits,
            None => repo.history(None, head)?,
        };
        let unknown: Vec<Id> = commits.iter().map(|commit| commit.id).filter(|id| !known.contains(id)).collect();
        log::info!("{} commits, of which {} are not in the cache", commits.len(), unknown.len());
        let mut changes = repo.file_changes(&unknown)?;
        changes.extend(saved_changes);
        let number_of: HashMap<Id, usize> = commits.iter().map(|commit| commit.id).zip(0..).collect();
        changes.retain(|change| number_of.contains_key(&change.commit));
        changes.sort_by_key(|change| number_of.get(&change.commit).copied());

        let mut all = Saved { replacements, commits, changes };
        let has_grown = unknown.len() >= FEWEST_COMMITS_TO_ADD || (is_listed_anew && !unknown.is_empty());
        if has_grown && all.changes.len() >= FEWEST_CHANGES_TO_CACHE {
            cache::write(&repo.root, &all);
        }
        let undone = undone_in(repo, &all.commits)?;
        all.changes.retain(|change| !undone.contains(&change.commit));
        Ok(Self::of(all.commits, all.changes, all.replacements))
    }

    /// For a clone that lacks old commits or old files, whose changes would prove nothing.
    pub(in crate::project) fn without_changes(repo: &Repo, head: Id) -> Result<Self> {
        Ok(Self::of(repo.history(None, head)?, Vec::new(), String::new()))
    }
}

/// The history of `head`, if it lies in a straight line above or below the saved tip. A merge would change the order.
fn listed_from(mut saved: Vec<Listed>, repo: &Repo, head: Id) -> Result<Option<Vec<Listed>>> {
    let is_straight = |commits: &[Listed]| commits.iter().all(|commit| commit.parents.len() == 1);
    if let Some(number) = saved.iter().position(|commit| commit.id == head) {
        return Ok(is_straight(&saved[..number]).then(|| saved.split_off(number)));
    }
    let Some(tip) = saved.first().map(|commit| commit.id) else { return Ok(None) };
    if !repo.has_object(tip)? {
        return Ok(None);
    }
    let mut newer = repo.history(Some(tip), head)?;
    if !is_straight(&newer) || newer.last().is_none_or(|oldest| oldest.parents != [tip]) {
        return Ok(None);
    }
    newer.extend(saved);
    Ok(Some(newer))
}

/// The decisions that `undo` took back, and their reverts. They cancel out, and would make old lines look new.
fn undone_in(repo: &Repo, history: &[Listed]) -> Result<HashSet<Id>> {
    let ours = history.iter().filter(|commit| commit.is_ours);
    let known: HashSet<Id> = ours.clone().map(|commit| commit.id).collect();
    let mut cancelled = HashSet::default();
    for revert in ours.filter(|commit| commit.subject.starts_with("Revert ")) {
        let message = repo.commit(revert.id)?.message;
        if !Trailers::of(&message).is(Verb::Undo) {
            continue;
        }
        for undone in trailers::reverted_by(&message).filter(|undone| known.contains(undone)) {
            let decision = Trailers::of(&repo.commit(undone)?.message);
            // These two may be taken back in part.
            if decision.get(trailers::REVIEW).is_some() && !decision.is(Verb::Snapshot) && !decision.is(Verb::Stamp) {
                cancelled.extend([revert.id, undone]);
            }
        }
    }
    Ok(cancelled)
}
