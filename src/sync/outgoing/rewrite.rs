//! Writes unsent commits again, oldest first, without what is held.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::held::Held;
use super::{Unsent, message};
use crate::error::Result;
use crate::git::{Change, Entry, Id};
use crate::review::{StoreRepo, leaks};
use crate::store::{IndexEdit, Verb, index, trailers};
use crate::text::{Document, links, paths};

pub(super) struct Rewriter<'a> {
    store: &'a StoreRepo,
    held: &'a Held,
    /// What stands in place of each commit that has changed. For one that is left empty, that is its parent.
    replaced: HashMap<Id, Id>,
    /// The commits that `log` and `undo` still need whole.
    pub originals: Vec<Id>,
}

impl<'a> Rewriter<'a> {
    pub fn new(store: &'a StoreRepo, held: &'a Held) -> Self {
        Self { store, held, replaced: HashMap::default(), originals: Vec::new() }
    }

    pub fn in_place_of(&self, commit: Id) -> Id {
        self.replaced.get(&commit).copied().unwrap_or(commit)
    }

    /// For a commit whose parents stay as they are.
    pub fn would_change(&self, unsent: &Unsent) -> Result<bool> {
        let parent = self.store.repo.tree_of(unsent.commit.parents.first().copied())?;
        let sendable = self.sendable(unsent, parent)?;
        Ok(!sendable.iter().map(|change| change.new).eq(unsent.changes.iter().map(|change| change.new)))
    }

    pub fn rewrite(&mut self, unsent: &Unsent) -> Result<()> {
        let (repo, commit) = (&self.store.repo, &unsent.commit);
        let parents = Vec::from_iter(commit.parents.iter().map(|parent| self.in_place_of(*parent)));
        let onto = repo.tree_of(parents.first().copied())?;
        let sendable = self.sendable(unsent, onto)?;
        let is_whole = sendable.iter().map(|change| change.new).eq(unsent.changes.iter().map(|change| change.new));
        let tree = match commit.parents.len() {
            _ if is_whole && parents == commit.parents => commit.tree,
            0 | 1 => repo.tree_with(onto, &sendable)?,
            _ => self.merged(unsent, &parents, &sendable)?,
        };
        let keeps_original = self.loses_history(unsent, &sendable);
        self.originals.extend(keeps_original.then_some(commit.id));
        let message = message::for_sending(self.store, self.held, unsent, &sendable, keeps_original)?;
        if (tree, &parents, &message) == (commit.tree, &commit.parents, &commit.message) {
            return Ok(());
        }
        let replacement = match self.parent_that_has_all(&parents, tree)? {
            Some(parent) => parent,
            None => repo.amend_commit(commit, tree, &parents, &message)?,
        };
        self.replaced.insert(commit.id, replacement);
        Ok(())
    }

    /// The parent to which a commit with this tree would add nothing, if any.
    fn parent_that_has_all(&self, parents: &[Id], tree: Id) -> Result<Option<Id>> {
        let repo = &self.store.repo;
        for parent in parents {
            let mut has_all = repo.commit(*parent)?.tree == tree;
            for other in parents {
                has_all = has_all && repo.contains(*parent, *other)?;
            }
            if has_all {
                return Ok(Some(*parent));
            }
        }
        Ok(None)
    }

    /// What is still on disk comes again with each snapshot, so a plain snapshot of it is no loss.
    fn loses_history(&self, unsent: &Unsent, sendable: &[Change]) -> bool {
        let is_plain_snapshot = unsent.trailers.is(Verb::Snapshot) && unsent.trailers.get(trailers::SESSION).is_none();
        let mut lost =
            sendable.iter().zip(&unsent.changes).filter(|(sent, own)| sent.old == sent.new && sent.new != own.new);
        let touches_private = unsent.changes.iter().any(|change| self.held.is_private(&change.path));
        unsent.trailers.get(trailers::ACTION).is_some()
            && (touches_private || (!is_plain_snapshot && lost.next().is_some()))
    }

    /// One change to the tree `onto` for each of the commit's own. One that is held changes nothing.
    fn sendable(&self, unsent: &Unsent, onto: Option<Id>) -> Result<Vec<Change>> {
        let current = self.store.repo.entries(onto, unsent.changes.iter().map(|change| change.path.as_str()))?;
        let known = Vec::from_iter(unsent.changes.iter().map(|change| change.path.as_str()).zip(current.clone()));
        let is_wipe =
            unsent.changes.iter().any(|change| change.new.is_none() && self.held.wiped.contains(&change.path));
        // "Take it out of the index" rests on the wipe.
        let mut missing = unsent.trailers.assumptions().filter(|(_, is_there)| !is_there);
        let follows_wipe = missing.any(|(note, _)| self.held.wiped.contains(&self.store.in_repo(note)));
        let mut changes = Vec::new();
        for (change, now) in unsent.changes.iter().zip(current) {
            let is_held = follows_wipe || self.is_held(change)? || self.adds_secret(unsent, change, &known)?;
            let new = if is_held { now } else { self.version(change, now, is_wipe)? };
            changes.push(Change { path: change.path.clone(), old: now, new });
        }
        Ok(changes)
    }

    fn is_held(&self, Change { path, new, .. }: &Change) -> Result<bool> {
        let (store, held) = (self.store, self.held);
        if new.is_none() {
            return Ok(held.wiped.contains(path));
        }
        if held.broken.contains_key(path) {
            let bytes = store.repo.read_entry(path, store.filtered(path, *new)?)?;
            return Ok(store.first_error(path, &bytes).is_some());
        }
        if held.emptied.contains(path) {
            return Ok(store.repo.read_entry(path, *new)?.trim_ascii().is_empty());
        }
        Ok(held.is_private(path))
    }

    /// A secret in a commit of the user's own stops the push instead.
    fn adds_secret(&self, unsent: &Unsent, change: &Change, known: &[(&str, Option<Entry>)]) -> Result<bool> {
        let (repo, path) = (&self.store.repo, &change.path);
        if unsent.trailers.get(trailers::ACTION).is_none() || repo.cipher_of(path)?.is_some() {
            return Ok(false);
        }
        Ok(leaks::new_secret(self.store, &repo.read_entry(path, change.new)?, known)?.is_some())
    }

    /// What a file that is at `now` becomes by a change that may go.
    fn version(&self, change: &Change, now: Option<Entry>, is_wipe: bool) -> Result<Option<Entry>> {
        let (store, path) = (self.store, &change.path);
        let mut new = store.filtered(path, change.new)?;
        if is_wipe || now != change.old {
            // A list that was started anew after a wipe takes no line away.
            let base = if is_wipe { None } else { store.filtered(path, change.old)? };
            new = store.merge_lines(path, [base, store.filtered(path, now)?, new])?.or(new);
        }
        self.without_private_lines(path, now, new)
    }

    /// An index without the lines that it has gained for notes which do not go.
    fn without_private_lines(&self, path: &str, now: Option<Entry>, new: Option<Entry>) -> Result<Option<Entry>> {
        let (store, held) = (self.store, self.held);
        if new.is_none() || !store.is_memory(path) || (held.withdrawn.is_empty() && held.unlisted.is_empty()) {
            return Ok(new);
        }
        let bytes = store.repo.read_entry(path, new)?;
        if !store.merges_by_line(path, &bytes) {
            return Ok(new);
        }
        let private_targets = |listing: &Document| -> BTreeSet<String> {
            let is_private = |target: &String| {
                let file = paths::normalize(&paths::join(paths::folder(path), target)).unwrap_or_default();
                [format!("{file}.md"), file]
                    .iter()
                    .any(|file| held.withdrawn.contains(file) || held.unlisted.contains(file))
            };
            listing.lines().flat_map(links::local).map(|link| link.target).filter(is_private).collect()
        };
        let before = store.repo.read_entry(path, store.filtered(path, now)?)?;
        let mut listing = Document::open(&bytes);
        for target in &private_targets(&listing) - &private_targets(&Document::open(&before)) {
            index::apply(&mut listing, &IndexEdit::Remove(target));
        }
        match listing.bytes() {
            edited if edited == bytes => Ok(new),
            edited if edited == before && now.is_some() => store.filtered(path, now),
            edited => store.repo.write(path, &edited, new).map(Some),
        }
    }

    /// The tree of a merge whose parents may have lost something. Each file that they lost is merged anew.
    fn merged(&self, unsent: &Unsent, parents: &[Id], own: &[Change]) -> Result<Id> {
        let (store, repo, commit) = (self.store, &self.store.repo, &unsent.commit);
        let mut changes = own.to_vec();
        let [ours, theirs] = parents[..] else { return repo.tree_with(Some(commit.tree), &changes) };
        let mut differing = BTreeSet::new();
        for (then, now) in commit.parents.iter().zip(parents) {
            let changed = repo.changes(repo.tree_of(Some(*then))?, repo.tree_of(Some(*now))?)?;
            differing.extend(changed.into_iter().map(|change| change.path));
        }
        let trees =
            [repo.tree_of(repo.merge_base(ours, theirs)?)?, repo.tree_of(Some(ours))?, repo.tree_of(Some(theirs))?];
        for path in differing {
            let [base, ours, theirs] = trees.map(|tree| repo.entry(tree, &path));
            let (base, ours, theirs) = (base?, ours?, theirs?);
            let chosen = Change { new: repo.entry(Some(commit.tree), &path)?, old: ours, path };
            let new = if theirs == base {
                ours
            } else if ours == base || self.is_held(&chosen)? {
                theirs
            } else {
                let merged = store.merge_lines(&chosen.path, [base, ours, theirs])?;
                merged.or(store.filtered(&chosen.path, chosen.new)?)
            };
            changes.push(Change { new, ..chosen });
        }
        repo.tree_with(Some(commit.tree), &changes)
    }
}
