//! Makes a commit's changes on another tree, path by path. No rename is guessed, so no new text follows an old note
//! into the archive.

use super::StoreRepo;
use super::trailers::{self, Trailers};
use crate::decision::Verb;
use crate::error::Result;
use crate::git::{Change, Commit, Id};
use crate::store::index::{self, IndexEdit};
use crate::text::document::Document;
use crate::text::paths;

pub struct Transplant {
    pub changes: Vec<Change>,
    /// Files that have changed in a way that these changes cannot be laid over.
    pub blocked: Vec<String>,
}

impl Transplant {
    /// With `merges_notes`, a note that has changed elsewhere in its text still takes the change.
    pub fn of(store: &StoreRepo, changes: Vec<Change>, onto: Id, merges_notes: bool) -> Result<Self> {
        let mut moved = Self { changes: Vec::new(), blocked: Vec::new() };
        let current = store.repo.entries(Some(onto), changes.iter().map(|change| change.path.as_str()))?;
        for (Change { path, old, new }, now) in changes.into_iter().zip(current) {
            let new = if now == new || now == old {
                new
            } else if let Some(merged) = store.merge_lines(&path, [old, now, new])? {
                Some(merged)
            } else if let Some(merged) = if merges_notes { store.merge_text(&path, [old, now, new])? } else { None } {
                Some(merged)
            } else {
                moved.blocked.push(path);
                continue;
            };
            moved.changes.extend((new != now).then_some(Change { path, old: now, new }));
        }
        Ok(moved)
    }
}

/// A decision that no longer applies, and the file that it no longer applies to.
pub struct Lapsed {
    pub decision: Commit,
    pub path: String,
}

/// The decisions, made again on top of `base`. One that is already there leaves no commit.
pub fn replay(
    store: &StoreRepo,
    decisions: &[Commit],
    base: Id,
    merges_notes: bool,
) -> Result<(Vec<Commit>, Vec<Lapsed>)> {
    let repo = &store.repo;
    let (mut tip, mut replayed, mut lapsed) = (repo.commit(base)?, Vec::new(), Vec::new());
    for decision in decisions {
        if decision.parents == [tip.id] {
            tip = decision.clone();
            replayed.push(tip.clone());
            continue;
        }
        crate::terminal::progress::step("Replaying the review");
        let trailers = Trailers::of(&decision.message);
        let changes = repo.changes_of(decision)?;
        let removed: Vec<String> =
            changes.iter().filter(|change| change.new.is_none()).map(|change| change.path.clone()).collect();
        let mut moved = Transplant::of(store, changes, tip.tree, merges_notes)?;
        // A note that has gone some other way meanwhile is not put away a second time.
        let is_gone =
            |path: &String| !moved.changes.is_empty() && moved.changes.iter().all(|change| change.path != *path);
        moved.blocked.extend(removed.into_iter().filter(is_gone).collect::<Vec<_>>());
        let is_unmet = |assumption: &&str| {
            let (sign, path) = assumption.split_at_checked(1).unwrap_or_default();
            repo.entry(Some(tip.tree), &store.in_repo(path)).is_ok_and(|entry| entry.is_some() != (sign == "+"))
        };
        let unmet =
            trailers.all(trailers::ASSUMES).find(is_unmet).and_then(|assumption| assumption.get(1..)).map(String::from);
        // Stamps share one commit for brevity; each stands by itself.
        let blocked =
            moved.blocked.first().filter(|_| !trailers.is(Verb::Stamp)).map(|path| store.shown(path).to_string());
        match blocked.or(unmet) {
            Some(path) => lapsed.push(Lapsed { decision: decision.clone(), path }),
            None if moved.changes.is_empty() => {}
            None => {
                tip = repo.rewrite_commit(decision, repo.tree_with(Some(tip.tree), &moved.changes)?, tip.id)?;
                replayed.push(tip.clone());
            }
        }
    }
    Ok((replayed, lapsed))
}

/// `tree` with the index lines that `source` has for notes that stay after all.
pub fn relist(store: &StoreRepo, tree: Id, source: Id, notes: &[String]) -> Result<Id> {
    let mut changes = Vec::new();
    let differing = if notes.is_empty() { Vec::new() } else { store.changes(Some(source), Some(tree))? };
    for change in differing.into_iter().filter(|change| change.new.is_some() && store.is_memory(&change.path)) {
        let (before, now) =
            (store.repo.read_entry(&change.path, change.old)?, store.repo.read_entry(&change.path, change.new)?);
        if store.merges_by_line(&change.path, &before) {
            let mut listing = Document::open(&now);
            for note in notes {
                index::apply(
                    &mut listing,
                    &IndexEdit::Relist {
                        note: paths::from_folder(paths::folder(&change.path), note),
                        before: before.clone(),
                    },
                );
            }
            changes.push(Change { new: Some(store.repo.write(&change.path, &listing.bytes(), change.new)?), ..change });
        }
    }
    store.repo.tree_with(Some(tree), &changes)
}

impl Lapsed {
    pub fn report(&self) {
        crate::terminal::notice(&format!(
            "\"{}\" was not applied, because {} has changed since. Decide again if it still holds; the commit is \
                kept: git show {}",
            self.decision.subject(),
            self.path,
            crate::git::short(self.decision.id)
        ));
    }
}
