//! Reads a history, from the cache as far as that goes.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{FEWEST_TO_CACHE, Past};
use crate::error::Result;
use crate::git::{Commit, FileChange, Id, Listed, Repo};
use crate::project::{cache, source};
use crate::store::{Trailers, Verb, trailers};
use crate::text::digest;

impl Past {
    /// Where the repository `keeps_notes`, a decision and its undo cancel out and are not read.
    pub fn read(repo: &Repo, head: Id, keeps_notes: bool) -> Self {
        Self::try_read(repo, head, keeps_notes).unwrap_or_else(|cause| Self {
            failure: Some(format!("the project's history cannot be read ({cause})")),
            ..Self::default()
        })
    }

    fn try_read(repo: &Repo, head: Id, keeps_notes: bool) -> Result<Self> {
        let variant = digest(&[&repo.replacements()?, &keeps_notes.to_string()], 7);
        let topic = format!("history-{variant}");
        let (mut commits, mut changes) = cache::read_history(&repo.root, &topic).unwrap_or_default();
        let known = commits.first().map(|tip| tip.id);
        if known != Some(head) {
            let newer = match known.map_or(Ok(None), |tip| on_top_of(repo, tip, head))? {
                Some(newer) => newer,
                None => {
                    (commits, changes) = Default::default();
                    repo.history(None, head)?
                }
            };
            // This is started before anyone knows, and a partial clone's history proves nothing.
            if repo.is_partial()? {
                return Ok(Self::default());
            }
            let undone = if keeps_notes { undone_in(repo, &newer)? } else { HashSet::default() };
            let standing = Vec::from_iter(newer.iter().filter(|commit| !undone.contains(&commit.id)));
            let trees = newer.iter().chain(commits.first()).map(|commit| (commit.id, commit.tree)).collect();
            changes.splice(..0, repo.file_changes(&standing, &trees)?);
            commits.splice(..0, newer);
            if changes.len() >= FEWEST_TO_CACHE {
                cache::write_history(&repo.root, &topic, &commits, &changes);
            }
        }
        let mut removals: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        let is_removal = |change: &FileChange| change.new.is_none() && !source::is_installed(&change.path);
        for (number, change) in changes.iter().enumerate().filter(|(_, change)| is_removal(change)) {
            removals.entry(change.path.clone()).or_default().push(number);
        }
        let past = Self { commits: commits.into(), changes, removals, variant, ..Self::default() };
        // What came from the cache is ready before anyone waits for it, so there is time for its indexes.
        if known.is_some() {
            _ = (past.changes_to("").count(), past.ending_with("").count(), past.changes_in(head));
        }
        Ok(past)
    }
}

/// The commits after `tip`, if they can be put in front of the old: no merge changes their order, and no undo their
/// number.
fn on_top_of(repo: &Repo, tip: Id, head: Id) -> Result<Option<Vec<Listed>>> {
    let newer = if repo.has_object(tip)? { repo.history(Some(tip), head)? } else { Vec::new() };
    let is_in_line =
        newer.last().is_some_and(|first| first.parents == [tip]) && newer.iter().all(|new| new.parents.len() == 1);
    Ok((is_in_line && undos_in(repo, &newer)?.is_empty()).then_some(newer))
}

fn undos_in(repo: &Repo, history: &[Listed]) -> Result<Vec<Commit>> {
    let reverts = history.iter().filter(|commit| commit.is_ours && commit.subject.starts_with("Revert "));
    let mut reverts = reverts.map(|revert| repo.commit(revert.id)).collect::<Result<Vec<_>>>()?;
    reverts.retain(|revert| Trailers::of(&revert.message).is(Verb::Undo));
    Ok(reverts)
}

/// The decisions that were taken back, and their reverts. A large review has a version of the index in each commit,
/// which is slow to read and dates nothing.
fn undone_in(repo: &Repo, history: &[Listed]) -> Result<HashSet<Id>> {
    let known: HashSet<Id> = history.iter().filter(|commit| commit.is_ours).map(|commit| commit.id).collect();
    let mut cancelled = HashSet::default();
    for undo in undos_in(repo, history)? {
        for undone in trailers::reverted_by(&undo.message).filter(|undone| known.contains(undone)) {
            let ours = Trailers::of(&repo.commit(undone)?.message);
            // These two may be taken back in part.
            if ours.get(trailers::REVIEW).is_some() && !ours.is(Verb::Snapshot) && !ours.is(Verb::Stamp) {
                cancelled.extend([undo.id, undone]);
            }
        }
    }
    Ok(cancelled)
}
