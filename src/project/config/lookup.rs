//! Whether the project declares a name today, and if not, the commit that ended it.

use std::sync::Arc;

use super::read::{self, Entry};
use super::table::{Row, fits};
use crate::git::{FileChange, Id};
use crate::once_map::OnceMap;
use crate::project::{Project, source};
use crate::text::paths;

/// How many old versions of a row's files are searched, newest first.
const MOST_VERSIONS: usize = 2000;

type Entries = Option<Arc<Vec<Entry>>>;

#[derive(Default)]
pub struct ReadFiles {
    files: OnceMap<&'static Row, Arc<Vec<String>>>,
    /// By their numbers in the history.
    changes: OnceMap<&'static Row, Arc<Vec<usize>>>,
    entries: OnceMap<(&'static Row, String, Option<Id>), Entries>,
}

pub enum Standing {
    /// By this file.
    Declared(String),
    Ended(Ending),
    /// The project has files of the row, and none is known to have had it.
    Undeclared,
    /// Why nothing is proven.
    Unknown(&'static str),
}

pub struct Ending {
    pub commit: Id,
    pub path: String,
    /// The names that have come in its place.
    pub successors: Vec<String>,
}

impl Project {
    /// Today's files of a row.
    pub fn files_of(&self, row: &'static Row) -> Arc<Vec<String>> {
        self.read.config.files.get_or(&row, || {
            let files = self.files.iter().chain(self.submodule_files.iter().flatten());
            Arc::new(files.filter(|path| row.reads(path)).cloned().collect())
        })
    }

    /// The entries of an old version of a file, or without `blob` of today's. `None` where it cannot be read.
    pub fn entries_in(&self, row: &'static Row, path: &str, blob: Option<Id>) -> Entries {
        self.read.config.entries.get_or(&(row, path.to_string(), blob), || {
            let text = || blob.map_or_else(|| self.text_of(path), |blob| self.version(blob));
            read::entries(row, path, text).map(Arc::new)
        })
    }

    /// `place` is the file or folder that the page names for it. Without one, any part of the project counts.
    /// `since` gives the Unix time before which history is not searched.
    pub fn standing_of(
        &self,
        row: &'static Row,
        name: &str,
        place: Option<&str>,
        since: impl FnOnce() -> i64,
    ) -> Standing {
        let is_meant = |path: &str| place.is_none_or(|place| path == place || paths::folder(path) == place);
        let all = self.files_of(row);
        let own = Vec::from_iter(all.iter().filter(|path| is_meant(path)));
        // Another part's Makefile is not this one's, but a file of another name may be included from anywhere.
        let is_namesake = |path: &str| own.iter().any(|own| paths::name(own) == paths::name(path));
        let may_be_included = |path: &&String| row.open.is_some() && !is_meant(path) && !is_namesake(path);
        let mut is_unsure = false;
        for path in own.iter().copied().chain(all.iter().filter(may_be_included)) {
            match self.entries_in(row, path, None) {
                Some(entries) if entries.iter().any(|entry| !entry.only_keeps && keeps(row, entry, name)) => {
                    return Standing::Declared(path.clone());
                }
                Some(entries) => is_unsure |= entries.iter().any(|entry| keeps(row, entry, name)),
                None => is_unsure |= self.text_of(path).is_none_or(|text| text.contains(name)),
            }
        }
        if is_unsure {
            return Standing::Unknown("may be supplied in a way that is not read here");
        }
        let since = since();
        let is_recent =
            |change: &FileChange| self.history.commit(change.commit).is_some_and(|commit| commit.committed >= since);
        match self.last_to_have(row, name, |change| is_meant(&change.path) && is_recent(change)) {
            _ if own.is_empty() && place.is_some() => Standing::Unknown("may be another folder's"),
            Some(change) => {
                self.ending(row, name, change).map_or(Standing::Unknown("may be supplied elsewhere"), Standing::Ended)
            }
            None if own.is_empty() => Standing::Unknown("may be another project's"),
            None => Standing::Undeclared,
        }
    }

    /// The newest change whose old side declares the name.
    fn last_to_have(
        &self,
        row: &'static Row,
        name: &str,
        is_meant: impl Fn(&FileChange) -> bool,
    ) -> Option<&FileChange> {
        // A test's fixture declares nothing for the project.
        let is_wanted = |path: &str| row.reads(path) && !source::is_fixture(path);
        let numbers = self.read.config.changes.get_or(&row, || Arc::new(self.history.numbers_of_changes_to(is_wanted)));
        let changes = numbers.iter().map(|number| &self.history.changes[*number]);
        let mut meant = changes.filter(|change| is_meant(change)).take(MOST_VERSIONS);
        meant.find(|change| self.declared_in(row, name, &change.path, change.old) == Some(true))
    }

    /// `None` where that version cannot be read.
    fn declared_in(&self, row: &'static Row, name: &str, path: &str, blob: Option<Id>) -> Option<bool> {
        let Some(blob) = blob else { return Some(false) };
        let only_starts_program = |entry: &Entry| row.runs_programs && entry.value.split(' ').next() == Some(name);
        let own_name = if row.has_namespaces { name.rsplit(':').next().unwrap_or(name) } else { name };
        let is_named = |entry: &Entry| entry.name.eq_ignore_ascii_case(name) || entry.name == own_name;
        let declares = |entry: &Entry| !entry.only_keeps && is_named(entry) && !only_starts_program(entry);
        Some(self.entries_in(row, path, Some(blob))?.iter().any(declares))
    }

    /// `None` where the change does not prove that the name has ended.
    fn ending(&self, row: &'static Row, name: &str, change: &FileChange) -> Option<Ending> {
        let path = &change.path;
        let is_hidden = self.submodule_files.is_none() || self.may_encrypt(path) || self.ignores(path);
        if is_hidden || self.declared_in(row, name, path, change.new)? {
            return None;
        }
        // A file that is gone may live on under another name in its folder.
        let is_heir =
            |today: &&String| *today == path || (!self.has_file(path) && paths::folder(today) == paths::folder(path));
        for heir in self.files_of(row).iter().filter(is_heir) {
            self.entries_in(row, heir, None)?;
            if let Some(open) = &row.open {
                let (then, today) = (self.version(change.old?)?, self.text_of(heir)?);
                if open.get().find_iter(&today).any(|line| !then.contains(line.as_str())) {
                    return None;
                }
            }
        }
        let successors = if row.needs_successor { self.successors(row, name, change)? } else { Vec::new() };
        Some(Ending { commit: change.commit, path: path.clone(), successors })
    }

    /// `None` where there are none.
    fn successors(&self, row: &'static Row, name: &str, change: &FileChange) -> Option<Vec<String>> {
        let then = self.entries_in(row, &change.path, change.old)?;
        let is_near = |path: &&String| match row.is_value {
            true => **path == change.path,
            false => paths::folder(path) == paths::folder(&change.path),
        };
        let mut names = Vec::new();
        for path in self.files_of(row).iter().filter(is_near) {
            let today = self.entries_in(row, path, None)?;
            let new = today.iter().filter(|entry| !entry.only_keeps && then.iter().all(|old| old.name != entry.name));
            names.extend(new.map(|entry| entry.name.clone()));
        }
        if row.is_value {
            let (then, today) = (self.version(change.old?)?, self.text_of(&change.path)?);
            let places = places_of(name, &then);
            names.retain(|new| places_of(new, &today).iter().any(|place| places.contains(place)));
        }
        names.sort();
        names.dedup();
        (!names.is_empty()).then_some(names)
    }
}

/// For each line with the value, what stands before it and the lines that enclose it: `port: ` and `server: {`.
/// The port of `preview` is no successor to that of `server`.
fn places_of<'a>(value: &str, text: &'a str) -> Vec<Vec<&'a str>> {
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let mut places = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        let Some((before, _)) = line.split_once(value) else { continue };
        let (mut place, mut indent) = (vec![before.trim_start()], indent_of(line));
        for outer in lines[..number].iter().rev() {
            let is_toml_table = outer.starts_with('[');
            if indent_of(outer) < indent || is_toml_table {
                place.push(outer.trim());
                indent = indent_of(outer);
            }
            if is_toml_table {
                break;
            }
        }
        places.push(place);
    }
    places
}

/// Whether a name still works with this entry. Tools differ in how loosely they read a name, so we read it most loosely.
fn keeps(row: &Row, entry: &Entry, name: &str) -> bool {
    let loosely = |name: &str| name.to_lowercase().replace(['_', '.'], "-").replace('/', ":");
    let (declared, name) = (loosely(&entry.name), loosely(name));
    fits(&declared, &name)
        || (row.is_search && declared.contains(&name))
        || (row.has_namespaces && declared.rsplit(':').next() == name.rsplit(':').next())
}
