//! Fast-forwards the branch and the files. A journal lets the next command finish a landing that was cut short.

use std::collections::BTreeSet;
use std::time::Duration;

use super::swap::{self, Displaced};
use crate::error::{Error, Result};
use crate::git::{self, Change, Entry, Id};
use crate::review::{StoreRepo, saved, snapshot};
use crate::store::files::{Unreadable, read_regular};
use crate::store::index_merge;
use crate::terminal;
use crate::text::paths;

/// How long a writer that had a file open gets to finish its write.
const GRACE: Duration = Duration::from_millis(25);

const MOST_ROUNDS: usize = 50;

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
        let (repo, journal) = (&store.repo, store.private_ref("landing"));
        if self.from == Some(self.to) && self.seen == self.wanted {
            return Ok(());
        }
        let branch = store.current_branch()?;
        repo.wait_for_locks()?;
        for change in repo.changes(Some(self.seen), Some(self.wanted))? {
            require_inside(store, &change.path)?;
        }
        snapshot::save_staged(store, &repo.changes(repo.tree_of(self.from)?, repo.tree_of(Some(self.to))?)?)?;
        let goal = repo.write_private_commit(self.wanted, &[self.to], "What should be on disk\n")?;
        let parents: Vec<Id> = [goal].into_iter().chain(self.from).collect();
        repo.move_ref(&journal, None, repo.write_private_commit(self.seen, &parents, "What was on disk\n")?, "land")?;
        repo.move_ref(&branch, self.from, self.to, "land")?;
        self.finish(store)
    }

    /// Finishes a landing whose branch has moved, and forgets one whose branch has not.
    pub fn recover(store: &StoreRepo) -> Result<()> {
        let repo = &store.repo;
        let Some(journal) = repo.target(&store.private_ref("landing")).map(|id| repo.commit(id)).transpose()? else {
            return Ok(());
        };
        let goal = journal.parents.first().map(|id| repo.commit(*id)).transpose()?;
        let landing = goal.and_then(|goal| {
            Some(Self {
                seen: journal.tree,
                wanted: goal.tree,
                from: journal.parents.get(1).copied(),
                to: *goal.parents.first()?,
            })
        });
        let Some(landing) = landing.filter(|landing| repo.head().is_some_and(|head| repo.contains(head, landing.to)))
        else {
            return repo.delete_ref(&store.private_ref("landing"));
        };
        let changes = repo.changes(Some(landing.seen), Some(landing.wanted))?;
        for folder in changes.iter().map(|change| paths::folder(&change.path)).collect::<BTreeSet<_>>() {
            for leftover in swap::leftovers(&repo.root.join(folder)) {
                saved::bytes(
                    store,
                    "displaced",
                    &leftover.read()?,
                    "Save a file that an interrupted landing had set aside",
                )?;
                leftover.discard()?;
            }
        }
        landing.finish(store)?;
        terminal::notice("finished a landing that had been interrupted");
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
        // New files first and removals last: at no moment is a note nowhere.
        changes.sort_by_key(|change| (change.old.is_some(), change.new.is_none()));
        let (mut swapped, private) = (
            Vec::new(),
            swap::Private::among(
                &repo.root,
                changes.iter().filter(|change| change.new.is_none()).map(|change| change.path.as_str()),
            ),
        );
        for change in &changes {
            terminal::progress::step("Writing the notes");
            swapped.extend(put_in_place(store, change)?);
            if change.old.is_none() {
                private.pass_on(&repo.root, &change.path);
            }
        }
        repo.stage(&pending(repo.tree_of(self.from)?, landed)?)?;
        settle(store, swapped)?;
        for change in changes.iter().filter(|change| change.new.is_none()) {
            let emptied = paths::ancestors(&change.path)
                .take_while(|folder| *folder != store.prefix && store.shown(folder) != crate::locate::shared::NOTES);
            emptied.map(|folder| std::fs::remove_dir(repo.root.join(folder))).take_while(Result::is_ok).for_each(drop);
        }
        repo.delete_ref(&store.private_ref("landing"))
    }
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

struct Swapped {
    path: String,
    /// What the file held when it was last read.
    expected: Vec<u8>,
    displaced: Displaced,
}

fn read(store: &StoreRepo, path: &str) -> Result<Option<Vec<u8>>, Unreadable> {
    let file = store.repo.root.join(path);
    match if file.is_symlink() { Err(Unreadable::NotAFile) } else { read_regular(&file) } {
        Err(Unreadable::Missing) => Ok(None),
        bytes => bytes.map(Some),
    }
}

fn put_in_place(store: &StoreRepo, change: &Change) -> Result<Option<Swapped>> {
    let (repo, path) = (&store.repo, change.path.as_str());
    let leave = |why: &str| {
        terminal::notice(&format!("{} {why}, and stays as it is; git has the other version", store.shown(path)));
        Ok(None)
    };
    if [change.old, change.new].iter().flatten().any(|entry| !entry.is_file()) {
        return leave("is a link or a submodule in git");
    }
    for _ in 0..MOST_ROUNDS {
        let now = match read(store, path) {
            Ok(now) => now,
            Err(cause) => return leave(&cause.to_string()),
        };
        let is = |entry: Option<Entry>| {
            now.as_ref()
                .zip(entry)
                .map_or(Ok(now.is_none() && entry.is_none()), |(now, entry)| repo.holds(path, now, entry.id))
        };
        let new = change.new.map(|entry| repo.read(path, entry.id)).transpose()?;
        let wanted = match (&now, new) {
            (_, new) if now == new => return Ok(None),
            (_, new) if is(change.old)? => new,
            (Some(now), Some(new)) if store.merges_by_line(path, now) => {
                Some(index_merge::merge(&repo.read_entry(path, change.old)?, now, &new))
            }
            (Some(now), Some(new)) => match git::merge_text(&repo.read_entry(path, change.old)?, now, &new) {
                None => return leave("has changed meanwhile"),
                merged => merged,
            },
            _ => return leave("has changed meanwhile"),
        };
        match write(store, path, now, wanted.as_deref(), change.new.is_some_and(Entry::is_executable))? {
            Written::Raced => {}
            Written::Done(swapped) => return Ok(swapped),
        }
    }
    leave("keeps changing")
}

enum Written {
    Done(Option<Swapped>),
    Raced,
}

fn write(
    store: &StoreRepo,
    path: &str,
    now: Option<Vec<u8>>,
    wanted: Option<&[u8]>,
    is_executable: bool,
) -> Result<Written> {
    let file = store.repo.root.join(path);
    Ok(match (now, wanted) {
        (Some(expected), _) => swap::replace(&file, wanted)?.map_or(Written::Raced, |displaced| {
            Written::Done(Some(Swapped { path: path.to_string(), expected, displaced }))
        }),
        (None, Some(bytes)) if !swap::create(&file, bytes, is_executable)? => Written::Raced,
        (None, _) => Written::Done(None),
    })
}

/// Brings back whatever was written to a file between our last read of it and the swap.
fn settle(store: &StoreRepo, mut swapped: Vec<Swapped>) -> Result<()> {
    for round in 1.. {
        if swapped.is_empty() {
            break;
        }
        std::thread::sleep(GRACE);
        for Swapped { path, expected, displaced } in std::mem::take(&mut swapped) {
            let late = displaced.read()?;
            if late != expected {
                saved::bytes(store, &path, &late, "Save what was written during a landing")?;
                match round {
                    ..MOST_ROUNDS => swapped.extend(bring_back(store, &path, &expected, &late)?),
                    _ => terminal::notice(&format!(
                        "{} keeps changing; its last change is on {}",
                        store.shown(&path),
                        saved::name()
                    )),
                }
            }
            displaced.discard()?;
        }
    }
    Ok(())
}

fn bring_back(store: &StoreRepo, path: &str, expected: &[u8], late: &[u8]) -> Result<Option<Swapped>> {
    let now = read(store, path).ok().flatten();
    let list = now.as_ref().filter(|_| store.merges_by_line(path, late));
    // Another swap would race with a writer that keeps appending; appending too does not.
    if let Some(added) = late
        .strip_prefix(expected)
        .filter(|_| expected.ends_with(b"\n") && list.is_some_and(|list| list.ends_with(b"\n")))
    {
        return swap::append(&store.repo.root.join(path), added).map(|()| None);
    }
    let wanted = list.map_or_else(|| late.to_vec(), |list| index_merge::merge(expected, list, late));
    Ok(match write(store, path, now, Some(&wanted), false)? {
        Written::Done(again) => again,
        Written::Raced => None,
    })
}
