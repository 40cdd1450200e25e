//! The store as git would commit it now, as a tree.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{SAVED, StoreRepo, leaks};
use crate::disk::{Unreadable, read_unlinked};
use crate::error::Result;
use crate::git::{Change, Entry, Id, Mark};
use crate::text::{encoding, paths};

/// How many deleted notes are searched for a secret that a new note may only have taken over.
const MOST_DELETED: usize = 100;

/// What editors, the agent's clean-up and our own landing leave about.
fn is_passing(path: &str) -> bool {
    let name = paths::name(path);
    [".consolidate-lock", ".DS_Store"].contains(&name)
        || name.starts_with(".#")
        || name.contains(".md.tmp")
        || path.split('/').any(|part| part == "node_modules" || part.ends_with(".tmp"))
        || [".swp", "~"].iter().any(|end| name.ends_with(end))
}

#[derive(Clone)]
pub struct Scan {
    /// HEAD's tree, with the store's files as they are on disk.
    pub tree: Id,
    /// Files that were left out for a secret.
    pub withheld: Vec<(String, Entry)>,
    /// Files that git does not take from the disk.
    pub marked: HashMap<String, Mark>,
    /// Every other file whose bytes on disk are not in `tree`, and why.
    pub left_out: BTreeMap<String, String>,
}

/// A file that differs from HEAD; `bytes` is `None` where it is gone.
struct Differing {
    path: String,
    old: Option<Entry>,
    bytes: Option<Vec<u8>>,
}

impl Scan {
    /// As if the disk held this tree and nothing else.
    pub fn of_tree(tree: Id) -> Self {
        Self { tree, withheld: Vec::new(), marked: HashMap::default(), left_out: BTreeMap::new() }
    }

    pub fn of(store: &StoreRepo) -> Result<Self> {
        let (repo, head) = (&store.repo, store.head_tree()?);
        let mut scan = Self { marked: repo.marked(&store.prefix)?, ..Self::of_tree(Id::ZERO_SHA1) };
        // Instruction files are committed by the project's people, and never by a snapshot.
        if !store.place.policy.has_own_folder {
            let changed = repo.uncommitted("")?.into_iter().filter(|file| store.is_memory(&file.path));
            scan.left_out.extend(changed.map(|file| (file.path, "has uncommitted changes".to_string())));
            return Ok(Self { tree: repo.tree_with(head, &[])?, ..scan });
        }
        let mut differing = scan.read_differing(store, head)?;
        differing.extend(scan.newly_filtered(store, head, &differing)?);
        differing.sort_by(|one, other| one.path.cmp(&other.path));
        let deleted = differing.iter().filter(|file| file.bytes.is_none()).take(MOST_DELETED);
        let deleted: Vec<_> = deleted.map(|file| (file.path.as_str(), file.old)).collect();
        let mut changes = Vec::new();
        repo.in_one_pack(differing.len(), || {
            for Differing { path, old, bytes } in &differing {
                let new = match bytes {
                    Some(bytes) => scan.store_file(store, path, *old, bytes, &deleted)?,
                    None => None,
                };
                changes.push(Change { path: path.clone(), old: *old, new });
            }
            Ok(())
        })?;
        store.save_files(&scan.withheld, "Save notes that hold a secret")?;
        Ok(Self { tree: repo.tree_with(head, &changes)?, ..scan })
    }

    fn read_differing(&mut self, store: &StoreRepo, head: Option<Id>) -> Result<Vec<Differing>> {
        let repo = &store.repo;
        let mut files = repo.uncommitted(&store.prefix)?;
        files.retain(|file| !file.path.contains('\u{fffd}') && paths::stays_inside(&file.path));
        let outside_cone = repo.outside_cone(files.iter().map(|file| file.path.as_str()))?;
        let committed = repo.entries(head, files.iter().map(|file| file.path.as_str()))?;
        let mut differing = Vec::new();
        for (file, old) in files.into_iter().zip(committed) {
            let (path, name) = (file.path.clone(), store.shown(&file.path));
            let is_ours = old.map_or(!is_passing(name) && store.place.is_worth_tracking(name), Entry::is_file);
            if let Some(mark) = self.marked.get(&path) {
                store.ui.notice(&format!("{name} {mark}, so it is left out of git"));
            } else if is_ours && outside_cone.contains(&path) {
                self.leave_out(store, &path, "lies outside the sparse checkout".into());
            } else if is_ours {
                match if file.is_wanted { read_unlinked(&repo.root.join(&path)) } else { Err(Unreadable::Missing) } {
                    Ok(bytes) => differing.push(Differing { path, old, bytes: Some(bytes) }),
                    Err(Unreadable::Missing) => differing.extend(old.map(|_| Differing { path, old, bytes: None })),
                    Err(Unreadable::NotAFile) if old.is_none() => {}
                    // It stays as git has it: what cannot be read is not deleted.
                    Err(cause) => self.leave_out(store, &path, cause.to_string()),
                }
            }
        }
        Ok(differing)
    }

    /// The files that HEAD has in the clear though they now have a filter. Git sees that only once they are touched.
    fn newly_filtered(&self, store: &StoreRepo, head: Option<Id>, known: &[Differing]) -> Result<Vec<Differing>> {
        let (repo, mut found) = (&store.repo, Vec::new());
        if !repo.may_encrypt()? {
            return Ok(found);
        }
        for Change { path, new: committed, .. } in store.changes(None, head)? {
            let is_known = known.iter().any(|file| file.path == path);
            if is_known || self.obstacle(&path).is_some() || repo.cipher_of(&path)?.is_none() {
                continue;
            }
            let (Ok(bytes), Some(entry)) = (read_unlinked(&repo.root.join(&path)), committed) else { continue };
            // Compared first, since that runs no filter.
            let is_as_on_disk = encoding::plain(&repo.read_raw(entry.id)?) == encoding::plain(&bytes);
            if is_as_on_disk && store.is_unfiltered(&path, committed)? {
                found.push(Differing { path, old: committed, bytes: Some(bytes) });
            }
        }
        Ok(found)
    }

    /// The entry that the tree gets for a file on disk.
    fn store_file(
        &mut self,
        store: &StoreRepo,
        path: &str,
        old: Option<Entry>,
        bytes: &[u8],
        deleted: &[(&str, Option<Entry>)],
    ) -> Result<Option<Entry>> {
        let repo = &store.repo;
        let stored = match old {
            Some(entry) if repo.holds(path, bytes, entry.id)? && !store.is_unfiltered(path, old)? => Ok(entry),
            _ => repo.write(path, bytes, old),
        };
        let entry = match stored {
            Ok(entry) => repo.is_executable(path)?.map_or(entry, |is_executable| entry.with_executable(is_executable)),
            Err(cause) if cause.stops_all => return Err(cause),
            Err(cause) => {
                self.leave_out(store, path, format!("is refused ({cause}; {})", cause.next.join("; ")));
                return Ok(old);
            }
        };
        let Some(kind) = leaks::new_secret(store, bytes, &[&[(path, old)], deleted].concat())? else {
            return Ok(Some(entry));
        };
        let name = store.shown(path);
        store.ui.notice(&format!("{name} holds {kind}, so it is left out of git; its text is saved on {SAVED}"));
        self.withheld.push((path.to_string(), entry));
        Ok(old)
    }

    fn leave_out(&mut self, store: &StoreRepo, path: &str, why: String) {
        store.ui.notice(&format!("{} {why}, so it is left out of git", store.shown(path)));
        self.left_out.insert(path.to_string(), why);
    }

    /// Why no decision can be made on what a file holds on disk, if so.
    pub fn obstacle(&self, path: &str) -> Option<String> {
        self.marked.get(path).map(Mark::to_string).or_else(|| self.left_out.get(path).cloned())
    }

    pub fn withholds(&self, path: &str) -> Option<Entry> {
        self.withheld.iter().find(|(known, _)| known == path).map(|(_, entry)| *entry)
    }
}
