//! A store: its notes, its indexes and the links between them.

mod budget;
pub mod census;
mod files;
mod follow;
pub mod frontmatter;
pub mod git_dir;
pub mod index;
pub mod index_merge;
pub mod locate;
pub mod page;
mod place;
mod tracking;
pub mod trailers;

use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

pub use crate::agents::{INDEX, is_index};
use crate::error::Result;
use crate::text::paths;
pub use budget::Budget;
pub use files::Files;
pub use follow::Target;
pub use index::IndexEdit;
pub use page::{Page, Type};
pub use place::{Place, QUARANTINED};
pub use trailers::{Trailers, Verb};

/// Where our own tracked records lie in a store.
pub const RECORDS: &str = ".memtriage";
pub const KEPT: &str = ".memtriage/kept";

pub struct Store {
    pub place: Place,
    /// Sorted by path. Immutable notes are here too, as link targets.
    pub notes: Vec<Page>,
    pub indexes: Vec<Page>,
    pub quarantined: Vec<Page>,
    /// Every file, notes or not, sorted.
    pub files: Vec<String>,
    pub tracking: tracking::Tracking,
    /// The place in `notes` of each path.
    numbers: HashMap<String, usize>,
    /// The place in `files` of each folded path.
    by_folded_path: HashMap<String, usize>,
    /// What a wikilink may call a note, to its place in `notes`.
    by_wiki_name: OnceLock<HashMap<String, Vec<usize>>>,
    /// The place in `files` of each stem, for wikilinks to what is no note.
    by_stem: OnceLock<HashMap<String, usize>>,
    /// For each file that is listed, the indexes that list it, each with its link's target.
    listings: OnceLock<HashMap<String, Vec<(String, String)>>>,
    /// The folders whose indexes an agent loads: the root, or one for each subagent.
    pub scopes: Vec<String>,
}

impl Store {
    pub fn load(place: &Place, source: &Files) -> Result<Self> {
        let (files, closed) = source.list_at_most(usize::MAX);
        let read = |path: &&String| Page::read(path, source.read_dated(path));
        let (indexes, notes): (Vec<&String>, Vec<&String>) = files
            .par_iter()
            .filter(|path| place.is_memory(path))
            .partition(|path| place.agent.has_index && is_index(path));
        let look_up = || {
            let numbers = notes.iter().map(|path| path.to_string()).zip(0..).collect();
            (numbers, files.iter().map(|path| paths::fold(path).into_owned()).zip(0..).collect())
        };
        // An index may take as long as thousands of notes, so it is begun first.
        let ((indexes, (numbers, by_folded_path), tracking), notes): ((Vec<Page>, _, _), Vec<Page>) = rayon::join(
            || (indexes.iter().map(read).collect(), look_up(), tracking::Tracking::of(place, &files)),
            || notes.par_iter().with_max_len(64).map(read).collect(),
        );
        let scopes = scopes_of(&notes, &indexes, place);
        let quarantined = files
            .iter()
            .filter(|path| place.is_quarantined(path))
            .map(|path| Page::read(path, source.read_dated(path)))
            .collect();
        let mut tracking = tracking?;
        tracking.unread.extend(closed);
        Ok(Self {
            tracking,
            place: place.clone(),
            notes,
            indexes,
            quarantined,
            files,
            numbers,
            by_folded_path,
            by_wiki_name: OnceLock::new(),
            by_stem: OnceLock::new(),
            listings: OnceLock::new(),
            scopes,
        })
    }

    /// An empty or wrong folder is an error, never "healthy".
    pub fn require_notes(&self) -> Result<()> {
        if self.notes.is_empty()
            && self.indexes.iter().all(|index| index.text.trim().is_empty() && index.fault.is_none())
        {
            return Err(self.place.emptiness());
        }
        Ok(())
    }

    pub fn note(&self, path: &str) -> Option<&Page> {
        self.number_of(path).map(|number| &self.notes[number])
    }

    pub fn number_of(&self, path: &str) -> Option<usize> {
        self.numbers.get(path).copied()
    }

    /// A note or an index.
    pub fn page(&self, path: &str) -> Option<&Page> {
        self.note(path).or_else(|| self.indexes.iter().find(|index| index.path == path))
    }

    /// The notes that may be checked and changed.
    pub fn open_notes(&self) -> impl Iterator<Item = &Page> {
        self.notes.iter().filter(|note| !note.is_immutable())
    }

    /// The indexes, then the notes that may be checked and changed.
    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.indexes.iter().filter(|index| !index.is_immutable()).chain(self.open_notes())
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

    /// The indexes and sub-indexes that list a file, each with the target of its link.
    pub fn listings_of(&self, path: &str) -> &[(String, String)] {
        let listings = self.listings.get_or_init(|| {
            let mut listings: HashMap<String, Vec<(String, String)>> = HashMap::new();
            for page in self.pages().filter(|page| self.is_listing(page)) {
                for link in &page.links {
                    if let Target::File(file) = self.follow(&page.path, link) {
                        listings.entry(file.to_string()).or_default().push((page.path.clone(), link.target.clone()));
                    }
                }
            }
            listings
        });
        listings.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn unlisted(&self) -> impl Iterator<Item = &Page> {
        self.open_notes().filter(|note| self.listings_of(&note.path).is_empty())
    }

    /// Whether the user has turned down the proposal with this fingerprint.
    pub fn keeps(&self, fingerprint: &str) -> bool {
        self.files.binary_search(&paths::join(KEPT, fingerprint)).is_ok()
    }

    /// The files that a page names in plain text or in backticks, which an agent follows like a link.
    pub fn named_in<'a>(&'a self, page: &'a Page) -> impl Iterator<Item = &'a str> {
        let is_in_link = |at: usize| {
            page.links
                .get(page.links.partition_point(|link| link.range.end <= at))
                .is_some_and(|link| link.range.contains(&at))
        };
        let dots = memchr::memchr_iter(b'.', page.text.as_bytes());
        dots.filter(move |&end| page.text[end..].starts_with(".md") && !is_in_link(end)).filter_map(|end| {
            let word = page.text[..end + 3]
                .rsplit(|character: char| !character.is_alphanumeric() && !"_-./".contains(character))
                .next()?;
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

    /// The index that should list a file, whether or not it exists yet.
    pub fn index_path_for(&self, path: &str) -> String {
        let scope = self.scope_of(path);
        self.index_in(scope).map_or_else(|| paths::join(scope, INDEX), |index| index.path.clone())
    }

    /// The file at a path, in any letter case or Unicode form.
    pub fn file(&self, path: &str) -> Option<&str> {
        let alike = &self.files[*self.by_folded_path.get(paths::fold(path).as_ref())?];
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

/// Without an index at the root, subfolders that have their own are separate agents' stores.
fn scopes_of(notes: &[Page], indexes: &[Page], place: &Place) -> Vec<String> {
    let depth = |page: &Page| page.path.matches('/').count();
    let is_family = indexes.iter().all(|index| depth(index) > 0)
        && (indexes.iter().any(|index| depth(index) == 1) || place.holds_subagents());
    if !is_family {
        return vec![String::new()];
    }
    let mut scopes: Vec<String> =
        notes.iter().chain(indexes).filter_map(|page| Some(page.path.split_once('/')?.0.to_string())).collect();
    scopes.sort();
    scopes.dedup();
    scopes
}
