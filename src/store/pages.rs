//! The pages of one collection, read once: a store's notes and indexes, or a project's instruction files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use super::files::Files;
use super::page::Page;
use super::place::Place;
use super::records::{KEPT, RECEIPTS};
use super::{imported, index, tracking};
use crate::agents::{INDEX, is_index};
use crate::error::{Error, Result};
use crate::text::paths;

pub struct Store {
    pub place: Place,
    /// Sorted by path. Immutable notes are here too, as link targets.
    pub notes: Vec<Page>,
    pub indexes: Vec<Page>,
    pub quarantined: Vec<Page>,
    /// Every file, notes or not, sorted.
    pub files: Vec<String>,
    pub tracking: tracking::Tracking,
    /// The place in `files` of each folded path.
    by_folded_path: HashMap<String, usize>,
    /// What a wikilink may call a note, to its place in `notes`.
    pub(super) by_wiki_name: OnceLock<HashMap<String, Vec<usize>>>,
    /// The place in `files` of each stem, for wikilinks to what is no note.
    pub(super) by_stem: OnceLock<HashMap<String, usize>>,
    /// For each file that is listed, the indexes that list it, each with its link's target.
    pub(super) listings: OnceLock<HashMap<String, Vec<(String, String)>>>,
    /// The notes that an instruction file imports, each with that file; or why that is not known.
    imported: OnceLock<Result<HashMap<String, PathBuf>, String>>,
    /// The folders whose indexes an agent loads: the root, or one for each subagent.
    pub scopes: Vec<String>,
    /// The path and bytes of each file of receipts.
    pub receipts: Vec<(String, Vec<u8>)>,
}

impl Store {
    pub fn load(place: &Place, source: &Files) -> Result<Self> {
        let (files, closed) = match &place.instructions {
            Some(found) => (source.list_among(found.files.keys().chain(&found.records)), Vec::new()),
            None => source.list_at_most(usize::MAX),
        };
        let read = |path: &String| {
            Page::read(path, source.read_dated(path))
                .loaded_as(place.loading_of(path))
                .of_subagent(place.is_subagents())
                .excluded(place.settings.selection.exclude.has(path))
        };
        let pages: Vec<Page> = files.par_iter().filter(|path| place.is_memory(path)).map(read).collect();
        let (indexes, notes): (Vec<Page>, Vec<Page>) =
            pages.into_iter().partition(|page| place.agent.has_index && is_index(&page.path));
        let mut tracking = tracking::Tracking::of(place, &files)?;
        tracking.unread.extend(closed);
        Ok(Self {
            place: place.clone(),
            scopes: scopes_of(&notes, &indexes, place),
            quarantined: files.iter().filter(|path| place.is_quarantined(path)).map(read).collect(),
            receipts: files
                .par_iter()
                .filter(|path| paths::folder(path) == RECEIPTS)
                .filter_map(|path| Some((path.clone(), source.read(path).ok()?)))
                .collect(),
            by_folded_path: files.iter().map(|path| paths::fold(path)).zip(0..).collect(),
            by_wiki_name: OnceLock::new(),
            by_stem: OnceLock::new(),
            listings: OnceLock::new(),
            imported: OnceLock::new(),
            notes,
            indexes,
            files,
            tracking,
        })
    }

    /// An empty or wrong folder is an error, never "healthy".
    pub fn require_notes(&self) -> Result<()> {
        let is_blank = |index: &Page| index.text.trim().is_empty() && index.fault.is_none();
        if self.notes.is_empty() && self.indexes.iter().all(is_blank) { Err(self.place.emptiness()) } else { Ok(()) }
    }

    pub fn note(&self, path: &str) -> Option<&Page> {
        self.notes.get(self.notes.binary_search_by(|note| note.path.as_str().cmp(path)).ok()?)
    }

    /// A note or an index.
    pub fn page(&self, path: &str) -> Option<&Page> {
        self.note(path).or_else(|| self.indexes.iter().find(|index| index.path == path))
    }

    /// The notes that may be checked and changed.
    pub fn open_notes(&self) -> impl Iterator<Item = &Page> {
        self.notes.iter().filter(|note| !note.is_immutable() && !note.is_all_silenced())
    }

    /// The indexes, then the notes that may be checked and changed.
    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.indexes.iter().filter(|index| !index.is_immutable() && !index.is_all_silenced()).chain(self.open_notes())
    }

    /// The pages that the user has excluded or ignores. Only the rules that nothing hides look at them.
    pub fn silenced_pages(&self) -> impl Iterator<Item = &Page> {
        self.indexes.iter().chain(&self.notes).filter(|page| !page.is_immutable() && page.is_all_silenced())
    }

    pub fn is_index(&self, path: &str) -> bool {
        self.place.agent.has_index && is_index(path)
    }

    /// An index, or a note that is little else than a list of notes.
    pub fn is_listing(&self, page: &Page) -> bool {
        let may_list = self.place.agent.has_index
            && !page.links.is_empty()
            && (page.links.len() >= 5 || page.front.get("type").is_none());
        self.is_index(&page.path) || (may_list && index::is_index_like(&page.path, page.body()))
    }

    /// The instruction file that loads a note with `@path`, if any.
    pub fn importer_of(&self, note: &str) -> Result<Option<&Path>> {
        match self.imported.get_or_init(|| imported::notes(&self.place).map_err(|cause| cause.to_string())) {
            Ok(notes) => Ok(notes.get(note).map(PathBuf::as_path)),
            Err(cause) => Err(Error::new(cause, "repair the project's repository, then run the command again")),
        }
    }

    /// Whether the user has turned down the proposal with this fingerprint.
    pub fn keeps(&self, fingerprint: &str) -> bool {
        self.files.binary_search(&paths::join(KEPT, fingerprint)).is_ok()
    }

    /// The files that a page names in plain text or in backticks, which an agent follows like a link.
    pub fn named_in<'a>(&'a self, page: &'a Page) -> impl Iterator<Item = &'a str> {
        let ends = page.text.match_indices(".md").filter(|(at, _)| page.link_at(*at).is_none());
        ends.filter_map(|(at, end)| {
            let is_gap = |character: char| !character.is_alphanumeric() && !"_-./".contains(character);
            let word = page.text[..at + end.len()].rsplit(is_gap).next()?;
            let mut tails = std::iter::once(word).chain(word.match_indices('/').map(|(at, _)| &word[at + 1..]));
            tails.find_map(|tail| self.file(&paths::join(paths::folder(&page.path), tail)))
        })
    }

    /// The folder of the agent that a file belongs to.
    pub fn scope_of(&self, path: &str) -> &str {
        self.scopes.iter().rfind(|scope| paths::below(path, scope).is_some()).map_or("", String::as_str)
    }

    pub fn index_in(&self, folder: &str) -> Option<&Page> {
        self.indexes.iter().find(|index| paths::folder(&index.path) == folder)
    }

    /// The indexes that the agent loads only in part, if they are too long.
    pub fn limited_indexes(&self) -> impl Iterator<Item = &Page> {
        let scopes = if self.place.agent.cuts_index { &self.scopes[..] } else { &[] };
        scopes.iter().filter_map(|scope| self.index_in(scope))
    }

    /// The index that should list a file, whether or not it exists yet.
    pub fn index_path_for(&self, path: &str) -> String {
        let scope = self.scope_of(path);
        self.index_in(scope).map_or_else(|| paths::join(scope, INDEX), |index| index.path.clone())
    }

    /// The file at a path, in any letter case or Unicode form.
    pub fn file(&self, path: &str) -> Option<&str> {
        let alike = &self.files[*self.by_folded_path.get(&paths::fold(path))?];
        // Two files may differ in case alone.
        let exact =
            || self.files.binary_search_by(|file| file.as_str().cmp(path)).ok().map(|number| &self.files[number]);
        Some(if alike == path { alike } else { exact().unwrap_or(alike) })
    }

    pub fn files_under<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let first = self.files.partition_point(|file| *file < prefix);
        self.files[first..].iter().map(String::as_str).take_while(move |file| file.starts_with(&prefix))
    }
}

/// Subfolders are separate agents' stores where the agent says so, or where only they have an index.
fn scopes_of(notes: &[Page], indexes: &[Page], place: &Place) -> Vec<String> {
    let depth = |page: &Page| page.path.matches('/').count();
    let has_own_index = indexes.iter().any(|index| depth(index) == 0);
    if !place.holds_subagents() && (has_own_index || indexes.iter().all(|index| depth(index) != 1)) {
        return vec![String::new()];
    }
    let mut scopes: Vec<String> =
        notes.iter().chain(indexes).filter_map(|page| Some(page.path.split_once('/')?.0.to_string())).collect();
    scopes.extend(has_own_index.then(String::new));
    scopes.sort();
    scopes.dedup();
    scopes
}
