//! The store as it is on disk, as a tree.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{StoreRepo, leaks, saved};
use crate::error::Result;
use crate::git::{self, Change, Entry, Id};
use crate::store::files::{Files, Unreadable, read_regular};
use crate::terminal;
use crate::text::paths;

/// What editors, the agent's clean-up and our own landing leave about.
fn is_passing(path: &str) -> bool {
    let name = paths::name(path);
    [".consolidate-lock", ".DS_Store"].contains(&name)
        || name.starts_with(".#")
        || name.contains(".md.tmp")
        || [".tmp", ".swp", "~"].iter().any(|end| name.ends_with(end))
}

#[derive(Clone)]
pub struct Scan {
    /// HEAD's tree, with the store's files as they are on disk.
    pub tree: Id,
    /// Files that were left out for a secret.
    pub withheld: Vec<(String, Entry)>,
}

impl Scan {
    /// `named` are files outside the store that a decision changes.
    pub fn of(store: &StoreRepo, named: &BTreeSet<String>) -> Result<Self> {
        let (repo, head) = (&store.repo, store.head_tree()?);
        let mut tracked: BTreeMap<String, Option<Entry>> =
            store.changes(None, head)?.into_iter().map(|change| (change.path, change.new)).collect();
        for path in named {
            tracked.insert(path.clone(), repo.entry(head, path)?);
        }
        for path in Files::on_disk(&store.place.root)
            .list()
            .into_iter()
            .filter(|path| !is_passing(path) && store.place.is_worth_tracking(path))
        {
            tracked.entry(store.in_repo(&path)).or_insert(None);
        }
        let root = &repo.root;
        let readable = tracked.into_iter().filter(|(path, entry)| {
            entry.is_none_or(Entry::is_file) && !path.contains('\u{fffd}') && paths::stays_inside(path)
        });
        let differing: Vec<_> = readable
            .collect::<Vec<_>>()
            .into_par_iter()
            .filter_map(|(path, old)| {
                let file = root.join(&path);
                let bytes = match if file.is_symlink() { Err(Unreadable::NotAFile) } else { read_regular(&file) } {
                    Ok(bytes) => Some(bytes),
                    Err(Unreadable::Missing) => None,
                    // It stays as git has it: what cannot be read is not deleted.
                    Err(_) => return None,
                };
                (bytes.as_deref().and_then(git::blob_id) != old.map(|entry| entry.id)).then_some((path, old, bytes))
            })
            .collect();
        let deleted: Vec<_> = differing
            .iter()
            .filter(|(_, _, bytes)| bytes.is_none())
            .map(|(path, old, _)| (path.as_str(), *old))
            .collect();
        let (mut changes, mut withheld) = (Vec::new(), Vec::new());
        repo.in_one_pack(differing.len(), || {
            for (path, old, bytes) in &differing {
                let new = match (bytes, old) {
                    (Some(bytes), Some(old)) if repo.holds(path, bytes, old.id)? => continue,
                    (Some(_), None) if repo.ignores(path) => continue,
                    (Some(bytes), _) => Some((
                        repo.write(path, bytes, *old)?,
                        leaks::new_secret(
                            repo,
                            bytes,
                            &[&[(path.as_str(), *old)], &deleted[..deleted.len().min(100)]].concat(),
                        )?,
                    )),
                    (None, _) => None,
                };
                match new {
                    Some((entry, Some(kind))) => {
                        terminal::notice_once(&format!(
                            "{} holds {kind}, so it is left out of git; its text is saved on {}",
                            store.shown(path),
                            saved::name()
                        ));
                        withheld.push((path.clone(), entry));
                    }
                    _ => changes.push(Change { path: path.clone(), old: *old, new: new.map(|(entry, _)| entry) }),
                }
            }
            Ok(())
        })?;
        saved::files(store, &withheld, "Save notes that hold a secret")?;
        Ok(Self { tree: repo.tree_with(head, &changes)?, withheld })
    }
}
