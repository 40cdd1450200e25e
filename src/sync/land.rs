//! Fast-forwards the branch and the files. A journal lets the next command finish a landing that was cut short.

use std::collections::BTreeSet;

use super::form::{self, Leaving};
use super::put::{put_in_place, settle};
use super::swap;
use crate::error::{Error, Result};
use crate::git::{Change, Id, Mark};
use crate::review::scaffold::ATTRIBUTES;
use crate::review::{Private, StoreRepo, snapshot, transplant};
use crate::text::paths;

/// Trees of what is on disk and of what should be. They differ from commits' trees by the notes that are kept out of
/// git.
pub struct Landing {
    pub seen: Id,
    pub wanted: Id,
    pub from: Option<Id>,
    pub to: Id,
}

impl Landing {
    pub fn carry_out(&self, store: &StoreRepo) -> Result<()> {
        let (repo, journal) = (&store.repo, store.private(Private::Landing));
        if self.from == Some(self.to) && self.seen == self.wanted {
            return Ok(());
        }
        let branch = store.current_branch()?;
        repo.wait_for_locks()?;
        let changes = repo.changes(Some(self.seen), Some(self.wanted))?;
        changes.iter().try_for_each(|change| require_inside(store, &change.path))?;
        // Asked now, so that a git which cannot answer stops the landing before it begins.
        repo.outside_cone(changes.iter().map(|change| change.path.as_str()))?;
        form::remember(store, &changes)?;
        snapshot::save_staged(store, &repo.changes(repo.tree_of(self.from)?, repo.tree_of(Some(self.to))?)?)?;
        let goal = repo.write_private_commit(self.wanted, &[self.to], "What should be on disk\n")?;
        let parents: Vec<Id> = [goal].into_iter().chain(self.from).collect();
        journal.set(repo.write_private_commit(self.seen, &parents, "What was on disk\n")?)?;
        repo.move_ref(&branch, self.from, self.to, "land")?;
        self.finish(store)
    }

    /// Finishes a landing whose branch has moved, and forgets one whose branch has not.
    pub fn recover(store: &StoreRepo) -> Result<()> {
        let repo = &store.repo;
        let Some(journal) = store.private(Private::Landing).commit()? else { return Ok(()) };
        let goal = journal.parents.first().map(|id| repo.commit(*id)).transpose()?;
        let landing = goal.and_then(|goal| {
            Some(Self {
                seen: journal.tree,
                wanted: goal.tree,
                from: journal.parents.get(1).copied(),
                to: *goal.parents.first()?,
            })
        });
        let landing = match landing.zip(repo.head()?) {
            Some((landing, head)) if repo.contains(head, landing.to)? => landing,
            _ => return store.private(Private::Landing).delete(),
        };
        repo.expect_attributes(Some(landing.wanted))?;
        let changes = repo.changes(Some(landing.seen), Some(landing.wanted))?;
        for folder in changes.iter().map(|change| paths::folder(&change.path)).collect::<BTreeSet<_>>() {
            for leftover in swap::leftovers(&repo.root.join(folder)) {
                store.save_bytes(
                    "displaced",
                    &leftover.read()?,
                    "Save a file that an interrupted landing had set aside",
                )?;
                leftover.discard()?;
            }
        }
        landing.finish(store)?;
        store.ui.notice("finished a landing that had been interrupted");
        Ok(())
    }

    fn finish(&self, store: &StoreRepo) -> Result<()> {
        let repo = &store.repo;
        let landed = repo.tree_of(Some(self.to))?;
        // Where the user has committed since, their commit stands.
        let since: BTreeSet<String> =
            repo.changes(landed, store.head_tree()?)?.into_iter().map(|change| change.path).collect();
        let pending = |old, new| {
            repo.changes(old, new)
                .map(|changes| changes.into_iter().filter(|change| !since.contains(&change.path)).collect::<Vec<_>>())
        };
        let mut changes = pending(Some(self.seen), Some(self.wanted))?;
        let committed = pending(repo.tree_of(self.from)?, landed)?;
        let is_within = committed.iter().all(|change| store.in_store(&change.path).is_some());
        let mut marked = repo.marked(if is_within { &store.prefix } else { "" })?;
        // What was put away here stays in sight, so that it can be restored.
        let is_put_away = |path: &&str| store.in_store(path).is_some_and(|path| store.place.is_put_away(path));
        let created = changes.iter().filter(|change| change.old.is_none()).map(|change| change.path.as_str());
        let outside_cone = repo.outside_cone(created.filter(|path| !is_put_away(path)))?;
        let is_absent = |path: &str| repo.root.join(path).symlink_metadata().is_err();
        marked.extend(outside_cone.into_iter().filter(|path| is_absent(path)).map(|path| (path, Mark::SkipWorktree)));
        changes.retain(|change| marked.get(&change.path) != Some(&Mark::SkipWorktree) || !is_absent(&change.path));
        // Attributes first, since they say how to write the rest. Removals last: at no moment is a note nowhere.
        let is_rules = |change: &Change| paths::name(&change.path) == ATTRIBUTES && change.new.is_some();
        changes.sort_by_key(|change| (!is_rules(change), change.old.is_some(), change.new.is_none()));
        let (mut swapped, leaving) = (Vec::new(), Leaving::among(&repo.root, &changes));
        for change in &changes {
            store.ui.step("Writing the notes");
            let predecessor = if change.old.is_none() { leaving.predecessor(&change.path) } else { None };
            swapped.extend(put_in_place(store, change, predecessor)?);
            predecessor.map(|old| form::keep_private(old, &repo.root.join(&change.path))).transpose()?;
            if is_rules(change) {
                repo.forget_rules();
            }
        }
        repo.stage(&keeping_staged_edits(store, committed, self.from)?, |path| marked.get(path).copied())?;
        settle(store, swapped)?;
        self.relist_survivors(store, &changes)?;
        for change in changes.iter().filter(|change| change.new.is_none()) {
            let emptied = paths::ancestors(&change.path)
                .take_while(|folder| *folder != store.prefix && store.shown(folder) != crate::agents::shared::NOTES);
            emptied.map(|folder| std::fs::remove_dir(repo.root.join(folder))).take_while(Result::is_ok).for_each(drop);
        }
        snapshot::follow(store, changes)?;
        store.private(Private::Landing).delete()
    }

    /// A note that was written to at the last moment stays, and so gets its index line back.
    fn relist_survivors(&self, store: &StoreRepo, changes: &[Change]) -> Result<()> {
        let removed = changes.iter().filter(|change| change.new.is_none() && store.is_memory(&change.path));
        let survivors: Vec<String> =
            removed.map(|change| change.path.clone()).filter(|path| store.repo.root.join(path).exists()).collect();
        let relisted = transplant::relist(store, self.wanted, self.seen, &survivors)?;
        let changes = store.changes(Some(self.wanted), Some(relisted))?;
        let swapped = changes.iter().filter_map(|change| put_in_place(store, change, None).transpose());
        settle(store, swapped.collect::<Result<_>>()?)
    }
}

/// What the user has staged of an instruction file, or of a file outside the store, stays staged on top of the change.
fn keeping_staged_edits(store: &StoreRepo, mut changes: Vec<Change>, from: Option<Id>) -> Result<Vec<Change>> {
    let is_users = |path: &str| store.in_store(path).is_none() || store.is_instruction_file(path);
    for change in changes.iter_mut().filter(|change| is_users(&change.path)) {
        if let Some(staged) = store.repo.staged_since(from, &change.path)?.pop() {
            let sides = [change.old, staged.new, change.new];
            let merged = store.merge_text(&change.path, sides)?;
            change.new = merged
                .map_or_else(|| store.merge_lines(&change.path, sides), |merged| Ok(Some(merged)))?
                .or(change.new);
        }
    }
    Ok(changes)
}

fn require_inside(store: &StoreRepo, path: &str) -> Result<()> {
    if !paths::stays_inside(path) {
        return Err(Error::new(format!("a commit names the unsafe path {path}"), "take that commit out of the branch"));
    }
    match paths::ancestors(path).find(|folder| store.repo.root.join(folder).is_symlink()) {
        Some(link) => Err(Error::new(
            format!("{link} is a symbolic link, and no write follows one"),
            "put a real folder there, then run the command again",
        )),
        None => Ok(()),
    }
}
