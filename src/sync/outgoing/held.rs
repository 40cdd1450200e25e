//! Which of the files in the unsent commits must stay on this machine, and why.

use std::collections::{BTreeMap, BTreeSet};

use super::{Allowed, Unsent};
use crate::advice;
use crate::decision::archive;
use crate::error::Result;
use crate::git::{Change, Id};
use crate::review::{StoreRepo, leaks, privacy, wipe};
use crate::store::{Files, QUARANTINED, RECORDS, is_index, trailers};
use crate::text::{Document, count, links, paths};

/// Paths are the repository's.
#[derive(Default)]
pub(super) struct Held {
    /// Notes that were deleted, or taken out of git, since they were saved. No unsent version of one goes.
    pub withdrawn: BTreeSet<String>,
    /// The copies, keeps and receipts that decisions made of those.
    traces: BTreeSet<String>,
    /// Notes that the pre-commit hook would refuse, each with the reason.
    pub broken: BTreeMap<String, String>,
    /// Indexes that were left blank, though their notes are still there.
    pub emptied: BTreeSet<String>,
    /// The files that a wipe deleted. Their deletion does not go.
    pub wiped: BTreeSet<String>,
    /// Notes that have a filter now, and a version without it.
    pub newly_filtered: BTreeSet<String>,
    /// Notes that do not go, so that no new index line may speak of them.
    pub unlisted: BTreeSet<String>,
}

/// All that the unsent commits did to one file.
struct NetChange {
    change: Change,
    has_new_version: bool,
    /// Whether the last commit to touch it was a decision.
    is_decided: bool,
}

impl Held {
    /// `unsent` is oldest first, and `tip` is the tree that it ends in.
    pub fn among(store: &StoreRepo, unsent: &[Unsent], tip: Id, allowed: Allowed) -> Result<Self> {
        let (mut held, net) = (Self::default(), net_changes(store, unsent, tip)?);
        held.find_private_copies(store, &net)?;
        held.find_withdrawn(store, unsent, &net);
        if !allowed.harm {
            held.find_broken(store, &net)?;
            held.find_wipe(store, &net, tip)?;
            held.find_emptied_indexes(store, &net, tip)?;
        }
        for change in unsent.iter().flat_map(|unsent| &unsent.changes).filter(|change| is_note(&change.path)) {
            if store.is_unfiltered(&change.path, change.old)? || store.is_unfiltered(&change.path, change.new)? {
                held.newly_filtered.insert(change.path.clone());
            }
        }
        if net.keys().any(|path| is_index(path)) && store.place.policy.is_ours_to_keep {
            held.find_ignored(store, tip)?;
        }
        Ok(held)
    }

    /// Whether no unsent version of a file may go.
    pub fn is_private(&self, path: &str) -> bool {
        self.withdrawn.contains(path) || self.traces.contains(path)
    }

    /// A note that was put away before its path was ignored or got a filter. The copy has neither rule.
    fn find_private_copies(&mut self, store: &StoreRepo, net: &BTreeMap<String, NetChange>) -> Result<()> {
        let (repo, place) = (&store.repo, &store.place);
        for Change { path, old, new } in net.values().map(|file| &file.change) {
            let Some(name) = store.in_store(path).filter(|name| place.is_put_away(name) && is_note(name)) else {
                continue;
            };
            if old.is_some() || new.is_none() || repo.cipher_of(path)?.is_some() {
                continue;
            }
            let origin = match paths::below(name, &place.settings.quarantine_dir) {
                Some(within) => Some(within.trim_end_matches(QUARANTINED).to_string()),
                None => archive::unmark(&mut Document::open(&repo.read_entry(path, *new)?)),
            };
            let Some(origin) = origin.filter(|origin| paths::stays_inside(origin)).map(|origin| store.in_repo(&origin))
            else {
                continue;
            };
            if repo.cipher_of(&origin)?.is_some() || (repo.ignores(&origin)? && !repo.ignores(path)?) {
                self.withdrawn.insert(path.clone());
            }
        }
        Ok(())
    }

    fn find_withdrawn(&mut self, store: &StoreRepo, unsent: &[Unsent], net: &BTreeMap<String, NetChange>) {
        let is_gone = |path: &str| net.get(path).is_some_and(|file| file.change.new.is_none());
        for (path, file) in net {
            if is_note(path) && is_gone(path) && file.has_new_version && !file.is_decided {
                self.withdrawn.insert(path.clone());
            }
        }
        let decisions = Vec::from_iter(unsent.iter().filter(|unsent| unsent.is_decision()));
        let added_by = |decision: &Unsent| {
            let added = decision.changes.iter().filter(|change| change.old.is_none());
            Vec::from_iter(added.map(|change| change.path.clone()))
        };
        // To delete the copy in the archive withdraws the note that it was made from.
        for decision in &decisions {
            if added_by(decision).iter().any(|path| self.withdrawn.contains(path)) {
                let notes = decision.trailers.all(trailers::NOTE).map(|note| store.in_repo(note));
                self.withdrawn.extend(notes.filter(|path| is_gone(path)));
            }
        }
        for decision in &decisions {
            if self.withdrawn.iter().any(|path| privacy::names(&decision.commit.message, store.shown(path))) {
                self.traces
                    .extend(added_by(decision).into_iter().filter(|path| is_gone(path) || is_record(store, path)));
            }
        }
    }

    fn find_broken(&mut self, store: &StoreRepo, net: &BTreeMap<String, NetChange>) -> Result<()> {
        for Change { path, old, new } in net.values().map(|file| &file.change) {
            if new.is_none() || old == new || !store.is_memory(path) {
                continue;
            }
            let bytes = store.repo.read_entry(path, store.filtered(path, *new)?)?;
            let Some(error) = store.first_error(path, &bytes) else { continue };
            let known = store.repo.read_if_there(path, store.filtered(path, *old)?)?;
            let known = known.and_then(|known| store.first_error(path, &known));
            // A fault that the remote has too is no new harm, and a secret has a check of its own.
            if known.is_none_or(|known| known.subject != error.subject) && leaks::secrets_in(&bytes).is_empty() {
                self.broken.insert(path.clone(), error.message);
                self.unlisted.extend(old.is_none().then(|| path.clone()));
            }
        }
        Ok(())
    }

    fn find_wipe(&mut self, store: &StoreRepo, net: &BTreeMap<String, NetChange>, tip: Id) -> Result<()> {
        let undecided = net.values().filter(|file| file.change.new.is_some() || !file.is_decided);
        let mut changes = Vec::from_iter(undecided.map(|file| file.change.clone()));
        changes.retain(|change| change.old != change.new && store.in_store(&change.path).is_some());
        if changes.iter().all(|change| change.new.is_some()) {
            return Ok(());
        }
        let before = store.repo.tree_with(Some(tip), &Vec::from_iter(changes.iter().cloned().map(Change::reversed)))?;
        if wipe::is_one(store, Some(before), &changes)? {
            let others = changes.iter().filter(|change| change.new.is_none() && !store.is_memory(&change.path));
            self.wiped.extend(others.map(|change| change.path.clone()));
            self.wiped.extend(wipe::lost_notes(store, &changes).into_iter().map(String::from));
            // The wipe took `.gitattributes` too, and what is written since is still to be encrypted.
            store.repo.expect_attributes(Some(before))?;
        }
        Ok(())
    }

    fn find_emptied_indexes(&mut self, store: &StoreRepo, net: &BTreeMap<String, NetChange>, tip: Id) -> Result<()> {
        let undecided = net.values().filter(|file| !file.is_decided).map(|file| &file.change);
        for Change { path, old, new } in
            undecided.filter(|change| is_index(&change.path) && store.is_memory(&change.path))
        {
            if new.is_none() || !store.repo.read_entry(path, *new)?.trim_ascii().is_empty() {
                continue;
            }
            let before = Document::open(&store.repo.read_entry(path, store.filtered(path, *old)?)?);
            for link in before.lines().flat_map(links::local) {
                let note = paths::normalize(&paths::join(paths::folder(path), &link.target)).unwrap_or_default();
                if store.is_memory(&note) && store.repo.entry(Some(tip), &note)?.is_some() {
                    self.emptied.insert(path.clone());
                }
            }
        }
        Ok(())
    }

    fn find_ignored(&mut self, store: &StoreRepo, tip: Id) -> Result<()> {
        for note in Files::on_disk(&store.place.root).list() {
            let path = store.in_repo(&note);
            if store.place.is_memory(&note) && store.is_ignored(Some(tip), &path)? {
                self.unlisted.insert(path);
            }
        }
        Ok(())
    }

    /// The keeps and receipts of withdrawn notes.
    pub fn records(&self, store: &StoreRepo) -> Vec<String> {
        self.traces.iter().filter(|path| is_record(store, path)).cloned().collect()
    }

    /// Tells the user what stays here. `staying` is what the screen took from the tip. Returns the harmful notes.
    pub fn report(&self, store: &StoreRepo, staying: &[Change]) -> Vec<String> {
        let notice = |text: String| store.ui.notice(&text);
        let on_purpose = "To send it as it is, add --push-held";
        let mut harmful = Vec::new();
        for Change { path, .. } in staying {
            let note = store.shown(path);
            if let Some(why) = self.broken.get(path) {
                notice(format!("{note} was not pushed: {why}. Correct it, or quarantine it. {on_purpose}"));
                harmful.push(note.to_string());
            } else if self.emptied.contains(path) {
                let fix = advice::command("fix");
                notice(format!("{note} was not pushed: it is empty. To list the notes again: {fix}. {on_purpose}"));
                harmful.push(note.to_string());
            }
        }
        let wiped = staying.iter().filter(|change| self.wiped.contains(&change.path) && store.is_memory(&change.path));
        let wiped = Vec::from_iter(wiped.map(|change| store.shown(&change.path).to_string()));
        if !wiped.is_empty() {
            notice(format!(
                "the deletion of {}, much of the store, was not pushed. To bring them back: {undo}. \
                {on_purpose}",
                count(wiped.len(), "note"),
                undo = advice::command("undo")
            ));
        }
        if !self.withdrawn.is_empty() {
            let notes = count(self.withdrawn.len(), "note");
            notice(format!("the unpushed text of {notes}, since ignored or deleted, stays on this machine"));
        }
        [harmful, wiped].concat()
    }
}

/// By its name alone, since another store of the repository may have unsent commits too.
fn is_note(path: &str) -> bool {
    (paths::is_markdown(path) || path.ends_with(QUARANTINED) || path.ends_with(".md.archived")) && !is_index(path)
}

fn is_record(store: &StoreRepo, path: &str) -> bool {
    paths::below(store.shown(path), RECORDS).is_some()
}

fn net_changes(store: &StoreRepo, unsent: &[Unsent], tip: Id) -> Result<BTreeMap<String, NetChange>> {
    let mut net = BTreeMap::new();
    for unsent in unsent {
        for change in &unsent.changes {
            let first = NetChange { change: change.clone(), has_new_version: false, is_decided: false };
            let file = net.entry(change.path.clone()).or_insert(first);
            file.has_new_version |= change.new.is_some();
            file.is_decided = unsent.is_decision();
        }
    }
    let at_tip = store.repo.entries(Some(tip), net.keys().map(String::as_str))?;
    for (file, entry) in net.values_mut().zip(at_tip) {
        file.change.new = entry;
    }
    Ok(net)
}
