//! What an agent has changed since its last turn: commits, edits and new files, but not what a pull or a switch brought.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::ledger::{Session, Stamp, stamp_of};
use crate::change::{Touched, Version};
use crate::disk;
use crate::error::Result;
use crate::git::{Entry, Id, Move, Repo};
use crate::text::digest;

/// A turn with more moves of HEAD is looked at from the oldest of these on.
const MOST_MOVES: usize = 200;

/// One alone may come twice within a second, as when an agent leaves a branch and comes back.
const MOVES_REMEMBERED: usize = 3;

fn mark_of(step: &Move) -> String {
    digest(&[&step.to.to_string(), &step.time.to_string(), &step.why], 12)
}

/// The checkout as it is now.
pub struct Checkout<'a> {
    pub repo: &'a Repo,
    pub head: Option<Id>,
    pub uncommitted: BTreeMap<String, Stamp>,
}

/// One commit of the agent's, or all that happened to HEAD between two of them.
struct Step {
    from: Option<Id>,
    to: Option<Id>,
    is_commit: bool,
}

impl<'a> Checkout<'a> {
    pub fn of(repo: &'a Repo) -> Result<Self> {
        let stamped = |path: String| (path.clone(), stamp_of(&repo.root.join(path)));
        let uncommitted = repo.uncommitted("")?.into_iter().map(|file| stamped(file.path)).collect();
        Ok(Self { repo, head: repo.head()?, uncommitted })
    }

    pub fn is_as_left_by(&self, session: &Session) -> bool {
        self.head.map(|head| head.to_string()) == session.head && self.uncommitted == session.uncommitted
    }

    /// What `Session::moves` holds.
    pub fn latest_moves(&self) -> Result<Vec<String>> {
        let moves = if self.head.is_some() { self.repo.moves_of_head(MOVES_REMEMBERED)? } else { Vec::new() };
        Ok(moves.iter().map(mark_of).collect())
    }

    /// `texts` are those of the files that were uncommitted when the last turn ended.
    pub fn work_since(&self, session: &Session, mut texts: BTreeMap<String, String>) -> Result<Vec<Touched>> {
        let repo = self.repo;
        // Each file of the agent's, as it was committed before the agent changed it.
        let (mut own, mut brought) = (BTreeMap::<String, Option<Entry>>::new(), HashSet::default());
        for step in self.steps_since(session)? {
            for change in repo.changes(repo.tree_of(step.from)?, repo.tree_of(step.to)?)? {
                if step.is_commit {
                    own.entry(change.path).or_insert(change.old);
                } else {
                    own.remove(&change.path);
                    brought.insert(change.path);
                }
            }
        }
        // `git reset` makes a file uncommitted that nobody has written to.
        let is_written = |path: &String| disk::modified(&repo.root.join(path)).is_none_or(|time| time > session.time);
        let edited =
            Vec::from_iter(self.uncommitted.keys().filter(|path| !brought.contains(*path) || is_written(path)));
        let committed = repo.entries(repo.tree_of(self.head)?, edited.iter().map(|path| path.as_str()))?;
        for (path, entry) in edited.into_iter().zip(committed) {
            own.entry(path.clone()).or_insert(entry);
        }
        let mut work = Vec::new();
        for (path, entry) in own {
            let stamp = stamp_of(&repo.root.join(&path));
            let old = match session.uncommitted.get(&path) {
                Some(earlier) if *earlier == stamp || brought.contains(&path) => continue,
                Some(earlier) => earlier.as_ref().map(|_| Version::Remembered(texts.remove(&path))),
                None => entry.map(Version::Committed),
            };
            work.push(Touched { path, old, new: stamp.map(|_| Version::OnDisk) });
        }
        Ok(work)
    }

    /// Oldest first. The log of HEAD tells a commit that was made here from one that came from elsewhere.
    fn steps_since(&self, session: &Session) -> Result<Vec<Step>> {
        let start: Option<Id> = session.head.as_ref().and_then(|head| self.repo.resolve(head));
        if start == self.head {
            return Ok(Vec::new());
        }
        let mut moves = if self.head.is_some() { self.repo.moves_of_head(MOST_MOVES)? } else { Vec::new() };
        let marks = Vec::from_iter(moves.iter().map(mark_of));
        let known = match session.moves.is_empty() {
            true => None,
            false => marks.windows(session.moves.len()).position(|latest| latest == session.moves),
        };
        // Git may have expired the log meanwhile.
        let known = known.or_else(|| moves.iter().position(|step| step.time < session.time && session.head.is_some()));
        let mut from = known.map_or(start, |known| Some(moves[known].to));
        moves.truncate(known.unwrap_or(moves.len()));
        let is_commit =
            |why: &str| (why.starts_with("commit") && !why.starts_with("commit (merge)")) || why.starts_with("revert");
        let targets = moves.iter().rev().map(|step| (Some(step.to), is_commit(&step.why)));
        let mut steps: Vec<Step> = Vec::new();
        for (to, is_commit) in targets.chain([(self.head, false)]) {
            match steps.last_mut() {
                // A rebase takes the agent's commits away, and then brings them back.
                Some(last) if !last.is_commit && !is_commit => last.to = to,
                _ => steps.push(Step { from, to, is_commit }),
            }
            from = to;
        }
        Ok(steps)
    }
}
