//! Reads, compares and builds trees. `None` stands for the empty tree throughout.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Id, Repo, complaint, parse_id};
use crate::error::{Error, Result};
use crate::text::paths;

const FOLDER: u32 = 0o040000;
const FILE: u32 = 0o100644;
const EXECUTABLE: u32 = 0o100755;
const LINK: u32 = 0o120000;
const SUBMODULE: u32 = 0o160000;

/// About what a mode, a name and an id take in a tree.
const BYTES_PER_ROW: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: Id,
    pub(super) mode: u32,
}

impl Entry {
    /// A regular file that keeps the mode of the one that it replaces.
    pub fn file(id: Id, replaces: Option<Self>) -> Self {
        Self { id, mode: replaces.filter(|old| old.is_file()).map_or(FILE, |old| old.mode) }
    }

    /// The old and the new side of a row of `diff --raw`.
    pub(super) fn sides_of(row: &str) -> Result<(Option<Self>, Option<Self>)> {
        let parts: Vec<&str> = row.trim_start_matches(':').split(' ').collect();
        let side = |side: usize| {
            let (mode, id) = (u32::from_str_radix(parts.get(side)?, 8).ok()?, parse_id(parts.get(side + 2)?).ok()?);
            Some((mode != 0).then_some(Self { id, mode }))
        };
        side(0).zip(side(1)).ok_or_else(|| complaint::error(&format!("cannot follow {row}")))
    }

    pub fn with_executable(self, is_executable: bool) -> Self {
        Self { mode: if is_executable { EXECUTABLE } else { FILE }, ..self }
    }

    pub fn is_file(self) -> bool {
        !matches!(self.mode, FOLDER | LINK | SUBMODULE)
    }

    pub fn is_folder(self) -> bool {
        self.mode == FOLDER
    }

    pub fn is_link(self) -> bool {
        self.mode == LINK
    }

    pub fn is_executable(self) -> bool {
        self.mode == EXECUTABLE
    }

    pub fn is_submodule(self) -> bool {
        self.mode == SUBMODULE
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub path: String,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Change {
    pub fn reversed(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }
}

fn entry_of(row: &git2::TreeEntry) -> Entry {
    Entry { id: row.id(), mode: row.filemode().cast_unsigned() }
}

fn folder_in(entry: Option<Entry>) -> Option<Id> {
    entry.filter(|entry| entry.is_folder()).map(|folder| folder.id)
}

impl Repo {
    fn find_tree<'a>(&self, objects: &'a git2::Repository, tree: Option<Id>) -> Result<Option<git2::Tree<'a>>> {
        let Some(tree) = tree else { return Ok(None) };
        self.fetch_if_missing(tree)?;
        Ok(Some(objects.find_tree(tree)?))
    }

    pub fn entry(&self, tree: Option<Id>, path: &str) -> Result<Option<Entry>> {
        self.with_objects(|objects| {
            let mut found = tree.map(|id| Entry { id, mode: FOLDER });
            for name in path.split('/').filter(|name| !name.is_empty()) {
                let Some(folder) = self.find_tree(objects, folder_in(found))? else { return Ok(None) };
                found = folder.get_name_bytes(name.as_bytes()).as_ref().map(entry_of);
            }
            Ok(found)
        })
    }

    /// The entry of each path, in order. For many paths the tree is listed once.
    pub fn entries<'a>(
        &self,
        tree: Option<Id>,
        paths: impl ExactSizeIterator<Item = &'a str>,
    ) -> Result<Vec<Option<Entry>>> {
        if paths.len() < 50 {
            return paths.map(|path| self.entry(tree, path)).collect();
        }
        let all: HashMap<String, Entry> = self.files(tree)?.into_iter().collect();
        Ok(paths.map(|path| all.get(path).copied()).collect())
    }

    pub fn subtree(&self, tree: Option<Id>, folder: &str) -> Result<Option<Id>> {
        Ok(folder_in(self.entry(tree, folder)?))
    }

    /// Everything but folders, by path.
    pub fn files(&self, tree: Option<Id>) -> Result<Vec<(String, Entry)>> {
        Ok(self.changes(None, tree)?.into_iter().filter_map(|change| Some((change.path, change.new?))).collect())
    }

    /// What differs between two trees, file by file, without rename detection.
    pub fn changes(&self, old: Option<Id>, new: Option<Id>) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        // Git2's own diff walks the folders that are the same on both sides too, and a review compares once per decision.
        let mut folders = vec![(String::new(), old, new)];
        while let Some((folder, old, new)) = folders.pop() {
            for change in self.changes_in_folder(&folder, old, new)? {
                let (old_folder, new_folder) = (folder_in(change.old), folder_in(change.new));
                if old_folder != new_folder {
                    folders.push((change.path.clone(), old_folder, new_folder));
                }
                // A file that becomes a folder is a change to that file, and one to each file in the folder.
                let [old, new] = [change.old, change.new].map(|side| side.filter(|entry| !entry.is_folder()));
                if old != new {
                    changes.push(Change { path: change.path, old, new });
                }
            }
        }
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(changes)
    }

    /// The files and folders that differ between two versions of one folder.
    fn changes_in_folder(&self, folder: &str, old: Option<Id>, new: Option<Id>) -> Result<Vec<Change>> {
        self.with_objects(|objects| {
            let (old, new) = (self.find_tree(objects, old)?, self.find_tree(objects, new)?);
            let old_rows: Vec<git2::TreeEntry> = old.iter().flatten().collect();
            let mut unmatched: HashMap<&[u8], Entry> =
                old_rows.iter().map(|row| (row.name_bytes(), entry_of(row))).collect();
            let path_of = |name: &[u8]| paths::join(folder, &String::from_utf8_lossy(name));
            let mut changes = Vec::new();
            for row in new.iter().flatten() {
                let (old, new) = (unmatched.remove(row.name_bytes()), Some(entry_of(&row)));
                if old != new {
                    changes.push(Change { path: path_of(row.name_bytes()), old, new });
                }
            }
            for (name, old) in unmatched {
                changes.push(Change { path: path_of(name), old: Some(old), new: None });
            }
            Ok(changes)
        })
    }

    /// `tree` with the new side of each change.
    pub fn tree_with(&self, tree: Option<Id>, changes: &[Change]) -> Result<Id> {
        if let Some(change) =
            changes.iter().find(|change| !paths::stays_inside(&change.path) || change.path.contains('\u{fffd}'))
        {
            return Err(Error::new(
                format!("{}: this name is not UTF-8, or is not safe to write", change.path),
                "rename the file with `git mv`",
            ));
        }
        let edits = changes.iter().map(|change| (change.path.as_str(), change.new)).collect();
        match self.edit_tree("", tree, edits)? {
            Some(tree) => Ok(tree),
            None => self.write_object(git2::ObjectType::Tree, &[], ""),
        }
    }

    fn edit_tree(&self, name: &str, tree: Option<Id>, edits: Vec<(&str, Option<Entry>)>) -> Result<Option<Id>> {
        if edits.is_empty() {
            return Ok(tree);
        }
        let mut here: BTreeMap<&str, Option<Entry>> = BTreeMap::new();
        let mut deeper: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (path, entry) in edits {
            match path.split_once('/') {
                Some((folder, rest)) => deeper.entry(folder).or_default().push((rest, entry)),
                None => drop(here.insert(path, entry)),
            }
        }
        for (folder, edits) in deeper {
            let old = self.subtree(tree, folder)?;
            match self.edit_tree(folder, old, edits)? {
                Some(id) => drop(here.insert(folder, Some(Entry { id, mode: FOLDER }))),
                // A file may be taking the folder's place.
                None if old.is_some() => drop(here.entry(folder).or_insert(None)),
                None => {}
            }
        }
        let written = self.with_objects(|objects| {
            let mut builder = objects.treebuilder(self.find_tree(objects, tree)?.as_ref())?;
            for (name, entry) in here {
                match entry {
                    Some(entry) => drop(builder.insert(name, entry.id, entry.mode.cast_signed())?),
                    None if builder.get(name)?.is_some() => builder.remove(name)?,
                    None => {}
                }
            }
            if builder.is_empty() { Ok(None) } else { Ok(Some((builder.write()?, builder.len()))) }
        })?;
        let Some((id, rows)) = written else { return Ok(None) };
        self.count_in_batch(id, name, rows * BYTES_PER_ROW)?;
        Ok(Some(id))
    }
}
