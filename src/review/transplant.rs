//! Makes a commit's changes on another tree, path by path. No rename is guessed, so no new text follows an old note
//! into the archive.

use super::{INSTRUCTION_FILES, Scan, StoreRepo, log, privacy, scaffold};
use crate::error::Result;
use crate::git::{Change, Commit, Id, Mark};
use crate::store::{IndexEdit, Trailers, Verb, index, trailers};
use crate::text::{Document, paths};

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
    scan: &Scan,
    decisions: &[Commit],
    base: Id,
    merges_notes: bool,
) -> Result<(Vec<Commit>, Vec<Lapsed>)> {
    let repo = &store.repo;
    let (mut tip, mut replayed, mut lapsed) = (repo.commit(base)?, Vec::new(), Vec::new());
    let is_all_plain = scan.marked.is_empty() && scan.left_out.is_empty() && scan.withheld.is_empty();
    let needs_a_look = !is_all_plain || repo.has_filters()?;
    let decided_on = repo.tree_of(decisions.first().and_then(|first| first.parents.first().copied()))?;
    let private = privacy::made_private(store, decided_on, tip.tree)?;
    repo.in_one_pack(decisions.len(), || {
        for decision in decisions {
            let is_in_place = decision.parents == [tip.id];
            let step = match is_in_place && !needs_a_look {
                true => Step::Stands,
                false => replay_one(store, scan, decision, &tip, merges_notes)?,
            };
            match privacy_first(step, decision, &private) {
                Step::Stands => tip = decision.clone(),
                Step::Changes(changes) if changes.is_empty() => continue,
                Step::Changes(changes) => {
                    tip = repo.rewrite_commit(decision, repo.tree_with(Some(tip.tree), &changes)?, tip.id)?
                }
                Step::Lapses(path) => {
                    lapsed.push(Lapsed { decision: decision.clone(), path });
                    continue;
                }
            }
            replayed.push(tip.clone());
        }
        Ok((replayed, lapsed))
    })
}

enum Step {
    Stands,
    Changes(Vec<Change>),
    Lapses(String),
}

/// A decision's message, index lines and receipts have words of the notes that it names.
fn privacy_first(step: Step, decision: &Commit, private: &[String]) -> Step {
    let Some(note) = private.iter().find(|note| privacy::names(&decision.message, note)) else { return step };
    match &step {
        Step::Changes(changes) if !changes.is_empty() && !Trailers::of(&decision.message).is(Verb::Stamp) => {
            Step::Lapses(note.clone())
        }
        _ => step,
    }
}

fn replay_one(store: &StoreRepo, scan: &Scan, decision: &Commit, tip: &Commit, merges_notes: bool) -> Result<Step> {
    store.ui.step("Replaying the review");
    let (repo, trailers) = (&store.repo, Trailers::of(&decision.message));
    // People work on an instruction file while its review is open.
    let merges_notes = merges_notes || trailers.get(trailers::STORE) == Some(INSTRUCTION_FILES);
    let (mut changes, mut blocked) = (Vec::new(), Vec::new());
    let decided_on = log::withheld_by(decision);
    let mut own = repo.changes_of(decision)?;
    let was_encrypted = encrypt_copies(store, &trailers, &mut own)?;
    for change in own {
        let is_as_decided = |now| decided_on.iter().any(|(path, then)| (path, then.id) == (&change.path, now));
        let is_withheld = scan.withholds(&change.path).is_some_and(|now| !is_as_decided(now.id));
        match can_land(store, scan, &change, is_withheld)? {
            true => changes.push(change),
            false => blocked.push(change.path),
        }
    }
    if decision.parents == [tip.id] && blocked.is_empty() && !was_encrypted {
        return Ok(Step::Stands);
    }
    let removed: Vec<String> =
        changes.iter().filter(|change| change.new.is_none()).map(|change| change.path.clone()).collect();
    let moved = Transplant::of(store, changes, tip.tree, merges_notes)?;
    // A note that has gone some other way meanwhile is not put away a second time.
    let is_gone = |path: &String| !moved.changes.is_empty() && moved.changes.iter().all(|change| change.path != *path);
    blocked.extend(moved.blocked.iter().cloned().chain(removed.into_iter().filter(is_gone)));
    // Stamps share one commit for brevity; each stands by itself.
    if let Some(path) = blocked.first().filter(|_| !trailers.is(Verb::Stamp)) {
        return Ok(Step::Lapses(store.shown(path).to_string()));
    }
    for (path, is_there) in trailers.assumptions() {
        if repo.entry(Some(tip.tree), &store.in_repo(path))?.is_some() != is_there {
            return Ok(Step::Lapses(path.to_string()));
        }
    }
    Ok(Step::Changes(moved.changes))
}

/// The first encrypted note gives its filter to the archive, the quarantine and the receipts. What a decision about a
/// plain note has put there since then takes that filter too. Returns whether anything did.
fn encrypt_copies(store: &StoreRepo, trailers: &Trailers, changes: &mut [Change]) -> Result<bool> {
    for note in trailers.all(trailers::NOTE) {
        if store.repo.cipher_of(&store.in_repo(note))?.is_some() {
            return Ok(false);
        }
    }
    let mut was_encrypted = false;
    for change in changes {
        if change.old.is_none() && scaffold::folder_of(store, store.shown(&change.path)).is_some() {
            let filtered = store.filtered(&change.path, change.new)?;
            was_encrypted |= filtered != change.new;
            change.new = filtered;
        }
    }
    Ok(was_encrypted)
}

/// Whether a change would reach both git and the disk. A list takes one whatever else it holds on disk.
fn can_land(store: &StoreRepo, scan: &Scan, change: &Change, is_withheld: bool) -> Result<bool> {
    let (repo, path) = (&store.repo, &change.path);
    if store.is_unfiltered(path, change.new)? {
        return Ok(false);
    }
    if !is_withheld && scan.obstacle(path).is_none() {
        return Ok(true);
    }
    // What is not committed of an instruction file is merged with the change as it lands.
    if !store.place.policy.is_ours_to_keep && !scan.marked.contains_key(path) {
        return Ok(true);
    }
    let is_edit = change.old.is_some() && change.new.is_some() && scan.marked.get(path) != Some(&Mark::Unmerged);
    Ok(is_edit && store.merges_by_line(path, &repo.read_entry(path, change.old)?))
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
                    &IndexEdit::Relist(paths::from_folder(paths::folder(&change.path), note), before.clone()),
                );
            }
            changes.push(Change { new: Some(store.repo.write(&change.path, &listing.bytes(), change.new)?), ..change });
        }
    }
    store.repo.tree_with(Some(tree), &changes)
}

impl Lapsed {
    pub fn report(&self, store: &StoreRepo) {
        store.ui.notice(&format!(
            "\"{}\" was not applied, because {} or how git treats it has changed since. Decide again if it \
                still holds; the commit is kept: {} show {}",
            self.decision.subject(),
            self.path,
            store.repo.as_typed(),
            crate::git::short(self.decision.id)
        ));
    }
}
