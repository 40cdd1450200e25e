//! Reads, compares and builds trees. `None` stands for the empty tree throughout.
//!
//! Trees are handled as raw bytes: git2's diff visits equal subtrees, and its builder looks up every
//! entry again, which a review pays for once per decision.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Id, Repo, complaint};
use crate::error::{Error, Result};
use crate::text::paths;

const FOLDER: u32 = 0o040000;
const FILE: u32 = 0o100644;
const EXECUTABLE: u32 = 0o100755;
const LINK: u32 = 0o120000;
const SUBMODULE: u32 = 0o160000;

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
            let (mode, id) = (u32::from_str_radix(parts.get(side)?, 8).ok()?, parts.get(side + 2)?.parse().ok()?);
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

    /// A file that becomes a folder is two changes.
    fn is_of_folder(&self) -> bool {
        self.old.or(self.new).is_some_and(Entry::is_folder)
    }
}

#[derive(Clone, Copy)]
struct Row<'a> {
    name: &'a [u8],
    entry: Entry,
    raw: &'a [u8],
}

fn rows(mut raw: &[u8]) -> impl Iterator<Item = Row<'_>> {
    std::iter::from_fn(move || {
        let space = raw.iter().position(|&byte| byte == b' ')?;
        let end = memchr::memchr(0, raw)?;
        let mode = raw[..space].iter().fold(0u32, |mode, digit| mode.wrapping_shl(3) | u32::from(digit & 7));
        let (row, rest) = raw.split_at_checked(end + 21)?;
        raw = rest;
        Some(Row {
            name: row.get(space + 1..end)?,
            entry: Entry { id: Id::from_bytes(&row[end + 1..]).ok()?, mode },
            raw: row,
        })
    })
}

/// The length of the whole rows that two trees start with in common.
fn shared_rows_length(one: &[u8], other: &[u8]) -> usize {
    let (shared, mut length) = (crate::text::shared_start(one, other), 0);
    if shared == one.len() {
        return shared;
    }
    while let Some(name) = memchr::memchr(0, &one[length..]).filter(|name| length + name + 21 <= shared) {
        length += name + 21;
    }
    length
}

/// Git sorts a folder as if its name ended in a slash.
fn sort_key(name: &[u8], entry: Entry) -> Cow<'_, [u8]> {
    if entry.is_folder() { [name, b"/"].concat().into() } else { name.into() }
}

/// The files and folders that differ between two versions of one folder.
fn changed_rows(folder: &str, mut old: &[u8], mut new: &[u8]) -> Vec<Change> {
    let mut changes = Vec::new();
    loop {
        let shared = shared_rows_length(old, new);
        (old, new) = (&old[shared..], &new[shared..]);
        let (before, after) = (rows(old).next(), rows(new).next());
        let order = match (before, after) {
            (None, None) => return changes,
            (Some(old), Some(new)) => sort_key(old.name, old.entry).cmp(&sort_key(new.name, new.entry)),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        let (before, after) = (if order.is_le() { before } else { None }, if order.is_ge() { after } else { None });
        old = &old[before.map_or(0, |row| row.raw.len())..];
        new = &new[after.map_or(0, |row| row.raw.len())..];
        let (old, new) = (before.map(|row| row.entry), after.map(|row| row.entry));
        if let Some(row) = before.or(after).filter(|_| old != new) {
            changes.push(Change { path: paths::join(folder, &String::from_utf8_lossy(row.name)), old, new });
        }
    }
}

/// The trees of a commit's parents, and its own.
type Step = (Vec<Option<Id>>, Option<Id>);

impl Repo {
    fn raw_tree(&self, tree: Option<Id>) -> Result<Vec<u8>> {
        tree.map_or_else(|| Ok(Vec::new()), |tree| self.read_raw(tree))
    }

    pub fn entry(&self, tree: Option<Id>, path: &str) -> Result<Option<Entry>> {
        let mut found = tree.map(|id| Entry { id, mode: FOLDER });
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let Some(folder) = found.filter(|entry| entry.is_folder()) else { return Ok(None) };
            found = rows(&self.read_raw(folder.id)?).find(|row| row.name == name.as_bytes()).map(|row| row.entry);
        }
        Ok(found)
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
        Ok(self.entry(tree, folder)?.filter(|entry| entry.is_folder()).map(|entry| entry.id))
    }

    /// Everything but folders, by path.
    pub fn files(&self, tree: Option<Id>) -> Result<Vec<(String, Entry)>> {
        Ok(self.changes(None, tree)?.into_iter().filter_map(|change| Some((change.path, change.new?))).collect())
    }

    /// What differs between two trees, file by file, without rename detection.
    pub fn changes(&self, old: Option<Id>, new: Option<Id>) -> Result<Vec<Change>> {
        Ok(self.changes_of_each(vec![(vec![old], new)])?.pop().unwrap_or_default())
    }

    /// The same for each tree against its first parent, with only the files that differ from every parent.
    /// It goes folder by folder, since git stores one version of a folder against the next.
    pub(super) fn changes_of_each(&self, steps: Vec<Step>) -> Result<Vec<Vec<Change>>> {
        let (mut changes, id) = (vec![Vec::new(); steps.len()], |entry: Option<Entry>| entry.map(|entry| entry.id));
        let mut folders = vec![(String::new(), Vec::from_iter(steps.into_iter().enumerate()))];
        while let Some((folder, steps)) = folders.pop() {
            let (mut deeper, mut last) = (HashMap::<String, Vec<_>>::default(), (None, Vec::new()));
            for (number, (parents, new)) in steps.into_iter().filter(|(_, (parents, new))| !parents.contains(new)) {
                let raw = self.raw_tree(new)?;
                let against = |old: Option<Id>| match old == last.0 {
                    true => Ok(changed_rows(&folder, &last.1, &raw)),
                    false => self.raw_tree(old).map(|old| changed_rows(&folder, &old, &raw)),
                };
                let by_name = |other: &Option<Id>| {
                    let rows = against(*other)?.into_iter();
                    Ok(HashMap::from_iter(rows.map(|row| ((row.is_of_folder(), row.path), id(row.old)))))
                };
                let others = parents.iter().skip(1).map(by_name).collect::<Result<Vec<_>>>()?;
                for change in against(parents.first().copied().flatten())? {
                    let theirs =
                        others.iter().map(|rows| rows.get(&(change.is_of_folder(), change.path.clone())).copied());
                    match std::iter::once(Some(id(change.old))).chain(theirs).collect() {
                        Some(parents) if change.is_of_folder() => {
                            deeper.entry(change.path).or_default().push((number, (parents, id(change.new))))
                        }
                        Some(_) => changes[number].push(change),
                        None => {}
                    }
                }
                last = (new, raw);
            }
            folders.extend(deeper);
        }
        changes.iter_mut().for_each(|own| own.sort_by(|one, other| one.path.cmp(&other.path)));
        Ok(changes)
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
        let raw = self.raw_tree(tree)?;
        let mut here: BTreeMap<&[u8], Option<Entry>> = BTreeMap::new();
        let mut deeper: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (path, entry) in edits {
            match path.split_once('/') {
                Some((folder, rest)) => deeper.entry(folder).or_default().push((rest, entry)),
                None => drop(here.insert(path.as_bytes(), entry)),
            }
        }
        for (folder, edits) in deeper {
            let old = rows(&raw).find(|row| row.name == folder.as_bytes()).map(|row| row.entry);
            let new = self.edit_tree(folder, old.filter(|old| old.is_folder()).map(|old| old.id), edits)?;
            match new {
                Some(id) => drop(here.insert(folder.as_bytes(), Some(Entry { id, mode: FOLDER }))),
                None if old.is_some_and(Entry::is_folder) => drop(here.entry(folder.as_bytes()).or_insert(None)),
                None => {}
            }
        }
        let edited = splice(&raw, &here);
        (!edited.is_empty()).then(|| self.write_object(git2::ObjectType::Tree, &edited, name)).transpose()
    }
}

fn splice(raw: &[u8], edits: &BTreeMap<&[u8], Option<Entry>>) -> Vec<u8> {
    let mut added: Vec<_> =
        edits.iter().filter_map(|(name, entry)| entry.map(|entry| (sort_key(name, entry), *name, entry))).collect();
    added.sort_by(|one, other| one.0.cmp(&other.0));
    let mut added = added.into_iter().peekable();
    let mut edited = Vec::with_capacity(raw.len() + 128);
    let write = |edited: &mut Vec<u8>, (_, name, entry): (Cow<[u8]>, &[u8], Entry)| {
        edited.extend([format!("{:o} ", entry.mode).as_bytes(), name, &[0], entry.id.as_bytes()].concat());
    };
    for row in rows(raw).filter(|row| !edits.contains_key(row.name)) {
        while let Some(next) = added.next_if(|next| next.0 < sort_key(row.name, row.entry)) {
            write(&mut edited, next);
        }
        edited.extend(row.raw);
    }
    added.for_each(|next| write(&mut edited, next));
    edited
}
