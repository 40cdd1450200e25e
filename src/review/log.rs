//! Past reviews and agent sessions, read from commit trailers.

use foldhash::{HashMap, HashSet};

use super::reverts::Reverted;
use super::{StoreRepo, merged, originals, reverts, snapshot};
use crate::decision::OldIndexes;
use crate::error::{Error, Result};
use crate::git::{self, Change, Commit, Entry, Id};
use crate::store::{Trailers, Verb, trailers};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Review,
    Session,
    /// Changes that no session claimed.
    Snapshot,
    /// What `sync` held back.
    Quarantine,
}

pub struct Episode {
    pub kind: Kind,
    /// What `undo` takes.
    pub id: String,
    /// Newest first.
    pub commits: Vec<Commit>,
}

pub struct Log {
    /// Newest first.
    pub episodes: Vec<Episode>,
    reverted: HashMap<Id, Reverted>,
}

impl Log {
    pub fn read(store: &StoreRepo) -> Result<Self> {
        let history = since_our_first(store)?;
        let mut log = Self { episodes: Vec::new(), reverted: reverts::among(store, &history)? };
        for commit in history.into_iter().rev() {
            let trailers = Trailers::of(&commit.message);
            let (kind, id) = match (trailers.get(trailers::REVIEW), trailers.get(trailers::SESSION)) {
                _ if !store.owns(&trailers) => continue,
                (Some(_), _) if trailers.is(Verb::Snapshot) => continue,
                (Some(review), _) => (Kind::Review, review.to_string()),
                (None, Some(session)) => (Kind::Session, session.to_string()),
                (None, None) if trailers.is(Verb::Snapshot) => (Kind::Snapshot, git::short(commit.id)),
                (None, None) if trailers.is(Verb::Quarantine) => (Kind::Quarantine, git::short(commit.id)),
                (None, None) => continue,
            };
            match log.episodes.iter_mut().rev().take(200).find(|episode| episode.kind == kind && episode.id == id) {
                Some(episode) => episode.commits.push(commit),
                None => log.episodes.push(Episode { kind, id, commits: vec![commit] }),
            }
        }
        Ok(log)
    }

    /// Whether a forge has squashed a review, which leaves no commit of ours on the branch.
    pub fn has_squashed(store: &StoreRepo) -> Result<bool> {
        Ok(!merged::squashed(store)?.is_empty())
    }

    /// Whether all of it was taken back.
    pub fn is_reverted(&self, commit: &Commit) -> bool {
        self.reverted.get(&commit.id) == Some(&Reverted::Wholly)
    }

    /// Whether any of it was.
    pub fn is_reverted_in_part(&self, commit: &Commit) -> bool {
        self.reverted.contains_key(&commit.id)
    }

    pub fn is_undone(&self, episode: &Episode) -> bool {
        episode.commits.iter().all(|commit| self.is_reverted(commit))
    }

    /// The newest review that `undo` has not been through.
    pub fn last_review(&self) -> Option<&Episode> {
        let stands = |episode: &&Episode| !episode.commits.iter().all(|commit| self.is_reverted_in_part(commit));
        self.episodes.iter().filter(|episode| episode.kind == Kind::Review).find(stands)
    }

    /// The review or session that the user means by an id, the start of one, or a review's branch.
    pub fn named(&self, what: &str) -> Result<Option<&Episode>> {
        let name = what.trim_start_matches("refs/heads/").trim_start_matches("memory-review/");
        let episodes = self.episodes.iter().filter(|episode| matches!(episode.kind, Kind::Review | Kind::Session));
        let mut alike = Vec::from_iter(
            episodes.filter(|episode| episode.id == name || (name.len() >= 4 && episode.id.starts_with(name))),
        );
        alike.sort_by_key(|episode| (episode.id != name, self.is_undone(episode)));
        let is_exact = alike.first().is_some_and(|first| first.id == name);
        if !is_exact && alike.iter().filter(|episode| episode.kind == Kind::Session).count() > 1 {
            let next = format!("`{}` lists their ids", crate::advice::command("log"));
            return Err(Error::new(format!("{what} is the start of more than one session's ID"), next));
        }
        Ok(alike.first().copied())
    }

    /// Newest first.
    pub fn commits(&self) -> impl Iterator<Item = &Commit> {
        self.episodes.iter().flat_map(|episode| &episode.commits)
    }

    /// The proposals that the user took back. A note that was archived and is there again was wanted, however it came
    /// back.
    pub fn refused(&self) -> HashSet<String> {
        let mut refused = HashSet::default();
        for commit in self.commits() {
            let trailers = Trailers::of(&commit.message);
            if self.is_reverted_in_part(commit) || trailers.is(Verb::Archive) || trailers.is(Verb::Delete) {
                refused.extend(trailers.all(trailers::PROPOSAL).map(String::from));
            }
        }
        refused
    }
}

/// The branch and the agent sessions from our first commit on, oldest first.
fn since_our_first(store: &StoreRepo) -> Result<Vec<Commit>> {
    let (repo, head) = (&store.repo, store.repo.head()?);
    let mut squashed: HashMap<Id, Vec<Commit>> = merged::squashed(store)?.into_iter().collect();
    let mut squashes = Vec::new();
    for squash in squashed.keys() {
        if repo.has_object(*squash)? && head.map_or(Ok(false), |head| repo.contains(head, *squash))? {
            squashes.push(repo.commit(*squash)?);
        }
    }
    let since_first = |tip: Option<Id>, known: Option<Id>| -> Result<Vec<Commit>> {
        let Some(tip) = tip.filter(|tip| Some(*tip) != known) else { return Ok(Vec::new()) };
        let range = known.map_or(tip.to_string(), |known| format!("{known}..{tip}"));
        let ours = repo.list(&["--basic-regexp", "--grep=^Memtriage-Action: ", &range, "--"])?;
        let squashes = squashes.iter().filter(|_| known.is_none());
        // By descent, since a forge's clock need not agree with ours.
        let mut first: Option<&Commit> = None;
        for commit in ours.last().into_iter().chain(squashes) {
            if first.map_or(Ok(true), |first| repo.contains(first.id, commit.id))? {
                first = Some(commit);
            }
        }
        let Some(first) = first else { return Ok(Vec::new()) };
        repo.commits_beyond(&[tip], &[&first.parents, known.as_slice()].concat())
    };
    let (mut on_branch, mut sessions) = (since_first(head, None)?, since_first(snapshot::tip(store)?, head)?);
    // Below the sessions may lie commits that the branch once had.
    sessions.retain(|commit| Trailers::of(&commit.message).get(trailers::BASE).is_some());
    sessions.retain(|commit| store.owns(&Trailers::of(&commit.message)));
    sessions.extend(put_originals_in(store, &mut on_branch)?);
    sessions.sort_by_key(|commit| std::cmp::Reverse(commit.committed));
    let mut history = Vec::new();
    while let Some(commit) = on_branch.pop() {
        history.extend(std::iter::from_fn(|| sessions.pop_if(|session| session.committed <= commit.committed)));
        history.extend(squashed.remove(&commit.id).unwrap_or_else(|| vec![commit]));
    }
    history.extend(sessions.into_iter().rev());
    Ok(history)
}

/// Replaces each commit that stands for another by its original. Returns the originals of which nothing was pushed.
fn put_originals_in(store: &StoreRepo, on_branch: &mut [Commit]) -> Result<Vec<Commit>> {
    let mut originals = originals::all(store)?;
    for commit in on_branch {
        let ours = Trailers::of(&commit.message);
        let Some(stands_for) = ours.get(trailers::ORIGINAL) else { continue };
        if let Some(at) = originals.iter().position(|original| original.id.to_string() == stands_for) {
            *commit = originals.remove(at);
        }
    }
    Ok(originals)
}

impl Episode {
    /// What its commits changed, taken together.
    pub fn changes(&self, store: &StoreRepo) -> Result<Vec<Change>> {
        let mut by_path = std::collections::BTreeMap::<String, Change>::new();
        for commit in &self.commits {
            for change in store.repo.changes_of(commit)? {
                by_path.entry(change.path.clone()).and_modify(|later| later.old = change.old).or_insert(change);
            }
        }
        Ok(by_path.into_values().filter(|change| change.old != change.new).collect())
    }
}

/// The files that a decision put away while they were kept out of git.
pub fn withheld_by(decision: &Commit) -> Vec<(String, Entry)> {
    let trailers = Trailers::of(&decision.message);
    let read = |value: &str| {
        value
            .split_once(' ')
            .and_then(|(blob, path)| Some((path.to_string(), Entry::file(crate::git::parse_id(blob).ok()?, None))))
    };
    trailers.all(trailers::WITHHELD).filter_map(read).collect()
}

/// The indexes that the latest of `commits` to put this note away changed, as they were before.
pub fn indexes_before<'a>(
    store: &StoreRepo,
    mut commits: impl Iterator<Item = &'a Commit>,
    note: &str,
) -> Result<Option<OldIndexes>> {
    let put_it_away = |commit: &&Commit| {
        let trailers = Trailers::of(&commit.message);
        (trailers.is(Verb::Archive) || trailers.is(Verb::Quarantine)) && trailers.get(trailers::NOTE) == Some(note)
    };
    let Some(commit) = commits.find(put_it_away) else { return Ok(None) };
    let mut indexes = Vec::new();
    for change in store.repo.changes_of(commit)? {
        if change.old.is_some() && change.new.is_some() && store.is_memory(&change.path) {
            indexes.push((store.shown(&change.path).to_string(), store.repo.read_entry(&change.path, change.old)?));
        }
    }
    Ok(Some(indexes))
}
