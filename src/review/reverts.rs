//! Which of our commits were taken back, judged by what later commits do. Messages get edited, and a rebase
//! changes the names in them.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::StoreRepo;
use crate::error::Result;
use crate::git::{Change, Commit, Id};
use crate::store::{Trailers, Verb, is_index, trailers};
use crate::text::{encoding, paths};

/// The lines that a change took out and put in.
#[derive(Default)]
struct Lines {
    removed: HashSet<String>,
    added: HashSet<String>,
}

/// One commit's change to one file.
struct Step {
    commit: Id,
    change: Change,
    lines: OnceCell<Lines>,
    is_snapshot: bool,
    /// Where a later step took this one back: whether that commit calls itself a revert.
    undone_by: Option<bool>,
    /// The earlier steps that this one took back.
    undid: Vec<usize>,
}

#[derive(Default)]
struct Ledger {
    steps: Vec<Step>,
    by_path: HashMap<String, Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reverted {
    Wholly,
    /// A revert had to leave some of its files alone.
    Partly,
}

/// `history` is oldest first.
pub fn among(store: &StoreRepo, history: &[Commit]) -> Result<HashMap<Id, Reverted>> {
    let history = history.iter().filter(|commit| commit.parents.len() < 2);
    let history: Vec<_> = history.map(|commit| (commit, Trailers::of(&commit.message))).collect();
    // A decision that happens to reverse another, as `restore` does, is a decision of its own.
    // Nor does a snapshot on the ref of sessions, which trails the branch.
    let may_revert = |ours: &Trailers| {
        !store.owns(ours) || ours.is(Verb::Undo) || (ours.is(Verb::Snapshot) && ours.get(trailers::BASE).is_none())
    };
    let end = history.iter().rposition(|(_, ours)| may_revert(ours)).map_or(0, |last| last + 1);
    let (mut ledger, mut steps_of) = (Ledger::default(), Vec::new());
    for (commit, ours) in &history[..end] {
        let named = Vec::from_iter(trailers::reverted_by(&commit.message));
        let says_so = ours.is(Verb::Undo) || !named.is_empty();
        let changes = match says_so || store.owns(ours) {
            true => store.repo.changes_of(commit)?,
            false => store.changes(store.repo.tree_of(commit.parents.first().copied())?, Some(commit.tree))?,
        };
        // An index changes with every note, so it tells only where nothing else does.
        let is_telling = |change: &Change| {
            !is_index(&change.path) && ![".ignore", ".gitattributes"].contains(&paths::name(&change.path))
        };
        let (has_telling, mut own) = (changes.iter().any(is_telling), Vec::new());
        for change in changes {
            let is_own = store.owns(ours) && !ours.is(Verb::Undo) && (is_telling(&change) || !has_telling);
            let is_snapshot = ours.is(Verb::Snapshot);
            let mut step = Step {
                commit: commit.id,
                change,
                lines: OnceCell::new(),
                is_snapshot,
                undone_by: None,
                undid: Vec::new(),
            };
            if may_revert(ours) {
                step.undid = ledger.taken_back_by(store, &step, &named)?;
                step.undid.iter().for_each(|&earlier| ledger.undo(earlier, says_so));
            }
            if is_own || !step.undid.is_empty() {
                own.extend(is_own.then_some(ledger.steps.len()));
                ledger.by_path.entry(step.change.path.clone()).or_default().push(ledger.steps.len());
                ledger.steps.push(step);
            }
        }
        steps_of.push((commit.id, own));
    }
    let mut reverted = HashMap::default();
    for (commit, steps) in steps_of {
        let undoers = || steps.iter().map(|&step| ledger.steps[step].undone_by);
        if !steps.is_empty() && undoers().all(|by| by.is_some()) {
            reverted.insert(commit, Reverted::Wholly);
        } else if undoers().any(|by| by == Some(true)) {
            reverted.insert(commit, Reverted::Partly);
        }
    }
    Ok(reverted)
}

impl Ledger {
    /// `named` are the commits that the later one says it reverts.
    fn taken_back_by(&self, store: &StoreRepo, later: &Step, named: &[Id]) -> Result<Vec<usize>> {
        let earlier = self.by_path.get(&later.change.path).into_iter().flatten().copied();
        // One agent session does not take back another.
        let is_open =
            |&at: &usize| self.steps[at].undone_by.is_none() && !(later.is_snapshot && self.steps[at].is_snapshot);
        let standing: Vec<usize> = earlier.filter(is_open).collect();
        // After an archive, a restore and the revert of that, one change reverses two steps, and only the name tells which.
        if let Some(&at) = standing.iter().rfind(|&&at| named.contains(&self.steps[at].commit))
            && later.reverses(store, &self.steps[at])?
        {
            return Ok(vec![at]);
        }
        // Going back to an earlier version takes back all the edits since.
        let is_start = |&at: &usize| later.change.new.is_some() && self.steps[at].change.old == later.change.new;
        if let Some(start) = standing.iter().rposition(is_start) {
            // A revert among them stays, with what it took back.
            let is_edit = |at: &usize| self.steps[*at].undid.iter().all(|undone| *undone < standing[start]);
            return Ok(standing[start..].iter().copied().filter(is_edit).collect());
        }
        let mut found = Vec::new();
        for at in standing {
            found.extend(later.reverses(store, &self.steps[at])?.then_some(at));
        }
        Ok(found)
    }

    /// What a step took back stands again when that step is taken back.
    fn undo(&mut self, step: usize, says_so: bool) {
        let mut waiting = vec![(step, Some(says_so))];
        while let Some((at, undone_by)) = waiting.pop() {
            self.steps[at].undone_by = undone_by;
            let opposite = if undone_by.is_some() { None } else { Some(says_so) };
            waiting.extend(self.steps[at].undid.iter().map(|&earlier| (earlier, opposite)));
        }
    }
}

impl Step {
    fn reverses(&self, store: &StoreRepo, earlier: &Self) -> Result<bool> {
        let (then, now) = (&earlier.change, &self.change);
        if (then.old.is_some(), then.new.is_some()) != (now.new.is_some(), now.old.is_some()) {
            return Ok(false);
        }
        if (then.old, then.new) == (now.new, now.old) {
            return Ok(true);
        }
        let (then, now) = (earlier.lines(store)?, self.lines(store)?);
        let is_empty = then.added.is_empty() && then.removed.is_empty();
        Ok(!is_empty && then.added.is_subset(&now.removed) && then.removed.is_subset(&now.added))
    }

    /// None where this clone lacks a version.
    fn lines(&self, store: &StoreRepo) -> Result<&Lines> {
        if let Some(lines) = self.lines.get() {
            return Ok(lines);
        }
        let (repo, Change { path, old, new }) = (&store.repo, &self.change);
        let mut texts = Vec::new();
        for side in [old, new] {
            if side.map_or(Ok(false), |entry| repo.has_object(entry.id).map(|has| !has))? {
                return Ok(self.lines.get_or_init(Lines::default));
            }
            // A version from before its filter was set may be more than the filter can read.
            let bytes =
                repo.read_entry(path, *side).or_else(|cause| side.map_or(Err(cause), |entry| repo.read_raw(entry.id)));
            texts.push(encoding::plain(&bytes?));
        }
        let (old, new) = crate::text::differing_lines(&texts[0], &texts[1]);
        let only_in = |one: &str, other: &str| {
            let others: HashSet<&str> = other.lines().collect();
            one.lines().filter(|line| !others.contains(line)).map(String::from).collect()
        };
        Ok(self.lines.get_or_init(|| Lines { removed: only_in(old, new), added: only_in(new, old) }))
    }
}
