//! The commit that took each missing name away: one pass over history.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::source::{self, MOST_SOURCE_BYTES, NameKind, Names};
use super::{Project, cache, comments};
use crate::cache::hash;
use crate::git::{FileChange, Id, Repo};
use crate::text;

/// How many old file versions are searched, newest first. Beyond them only deleted files are.
const MOST_VERSIONS: usize = 20_000;

/// How many versions of one file a core reads in a row.
const LONGEST_RUN: usize = 50;

/// In bytes.
const SMALL: usize = 256 << 10;

/// The commit and the file that each name was removed from, if any. By the name's hash, since its note may be encrypted.
#[derive(Default)]
pub struct Removals(HashMap<u64, Option<Removal>>);

type Removal = (String, String);

impl Removals {
    pub fn of(&self, name: &str) -> Option<&Removal> {
        self.0.get(&hash(name))?.as_ref()
    }
}

/// Searches on the other cores while this one does `meanwhile`.
pub fn find(project: &Project, missing: &BTreeMap<&str, NameKind>, meanwhile: impl FnOnce()) -> Removals {
    let repo = project.repo.as_ref().filter(|_| project.limit.is_none() && !missing.is_empty());
    let Some((repo, newest)) = repo.and_then(|repo| Some((repo, project.past().changes.first()?))) else {
        meanwhile();
        return Removals::default();
    };
    let (changes, topic) = (&project.past().changes[..], project.past().topic("names"));
    let (tip, bytes) = cache::read(&project.root, &topic).unwrap_or((newest.commit, Vec::new()));
    let (searched, mut known): (usize, HashMap<u64, _>) = serde_json::from_slice(&bytes).unwrap_or_default();
    // After new commits, only those are searched for the names that are known.
    let (newer, older) = changes.split_at(changes.len().saturating_sub(searched));
    let is_grown = older.len() == searched && older.first().is_some_and(|newest| newest.commit == tip);
    // What defines a name depends on its kind, so a flag's answer is none for a symbol.
    let key = |name: &str| hash((name, missing.get(name)));
    let wanted = HashSet::from_iter(missing.keys().map(|name| key(name)));
    known.retain(|name, _| is_grown && (newer.is_empty() || wanted.contains(name)));
    let (old_names, new_names): (Vec<_>, Vec<_>) =
        missing.iter().map(|(name, kind)| (*name, *kind)).partition(|(name, _)| known.contains_key(&key(name)));
    let searches = [Search::of(project, &old_names, newer), Search::of(project, &new_names, changes)];
    known.extend(new_names.iter().map(|(name, _)| (key(name), None)));
    let runs = Vec::from_iter(searches.iter().flat_map(|search| search.runs().map(move |run| (search, run))));
    let mut lost = repo.in_parallel(&runs, |repo, (search, run)| search.lost_in(repo, run), meanwhile).concat();
    lost.sort_unstable_by_key(|(age, ..)| Reverse(*age));
    for (_, name, change) in lost {
        known.insert(key(name), Some((change.commit.to_string(), change.path.clone())));
    }
    if project.past().is_worth_caching() && !(newer.is_empty() && new_names.is_empty()) {
        let bytes = serde_json::to_vec(&(changes.len(), &known)).unwrap_or_default();
        cache::write(&project.root, &topic, newest.commit, bytes);
    }
    Removals(missing.keys().map(|name| (hash(name), known.remove(&key(name)).flatten())).collect())
}

/// A name is dead if the project once defined it. The proof is the newest commit that took a definition away.
struct Search<'a> {
    /// The names that have each spelling, such as `--init` and `init`.
    wanted: Vec<Vec<(&'a str, NameKind)>>,
    names: Names<'a>,
    /// Each with its age. The versions of one file stand in a row, oldest first: that is most often the end of their
    /// chain of deltas, and unpacking it leaves the others in git2's cache.
    changes: Vec<(usize, &'a FileChange)>,
}

impl<'a> Search<'a> {
    fn of(project: &Project, names: &[(&'a str, NameKind)], changes: &'a [FileChange]) -> Self {
        let mut wanted: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        names.iter().for_each(|name| wanted.entry(name.0.trim_start_matches("--")).or_default().push(*name));
        let mut known = HashMap::default();
        let may_define = |path: &str| project.is_source(path) && !source::is_mostly_data(path);
        let (edits, added): (Vec<_>, Vec<_>) = changes
            .iter()
            .filter(|edit| !names.is_empty() && *known.entry(&edit.path).or_insert_with(|| may_define(&edit.path)))
            .partition(|edit| edit.old.is_some());
        // A file that only moved has lost nothing.
        let added = HashSet::from_iter(added.into_iter().map(|added| (added.commit, added.new)));
        let edits = edits.into_iter().filter(|edit| edit.new.is_some() || !added.contains(&(edit.commit, edit.old)));
        let mut changes =
            Vec::from_iter(edits.enumerate().filter(|(age, change)| *age < MOST_VERSIONS || change.new.is_none()));
        changes.sort_unstable_by_key(|(age, change)| (&change.path, Reverse(*age)));
        Self { names: Names::new(wanted.keys().copied()), wanted: wanted.into_values().collect(), changes }
    }

    fn runs(&self) -> impl Iterator<Item = &[(usize, &'a FileChange)]> {
        let files = self.changes.chunk_by(|(_, one), (_, other)| one.path == other.path);
        files.flat_map(|versions| versions.chunks(LONGEST_RUN))
    }

    /// What cannot be read proves no removal.
    fn lost_in(&self, repo: &Repo, run: &[(usize, &'a FileChange)]) -> Vec<(usize, &'a str, &'a FileChange)> {
        // Asking for a size costs a quarter of the read, and a file that was small a commit before seldom is huge.
        let was_small = Cell::new(false);
        let read = |blob: Option<Id>| {
            let Some(blob) = blob else { return Some(Vec::new()) };
            let bytes = if was_small.get() {
                repo.read_raw(blob).ok()
            } else {
                repo.read_small(blob, MOST_SOURCE_BYTES).ok()?
            };
            was_small.set(bytes.as_ref().is_some_and(|bytes| bytes.len() < SMALL));
            bytes.filter(|bytes| bytes.len() <= MOST_SOURCE_BYTES)
        };
        let mut versions = run.iter().filter_map(|&(age, change)| Some((age, change, read(change.old)?))).peekable();
        let mut lost = Vec::new();
        while let Some((age, change, old)) = versions.next() {
            if !self.names.may_be_in(&old) {
                continue;
            }
            // The next version is most often this change's new side, and a lost name is not in both.
            let next = versions.peek().filter(|(_, next, _)| next.old == change.new).map(|(.., new)| new);
            let parts = text::unshared(&old, next.map_or(&[], Vec::as_slice));
            let mut defined = self.defined_in(&change.path, &old, parts);
            if let Some(new) = if defined.is_empty() { None } else { next.cloned().or_else(|| read(change.new)) } {
                let bare = comments::blanked(&change.path, &new, source::is_test(&change.path));
                self.names
                    .each(&bare, |number, _| self.wanted[number].iter().for_each(|(name, _)| _ = defined.remove(name)));
                lost.extend(defined.into_iter().map(|name| (age, name, change)));
            }
        }
        lost
    }

    fn defined_in(&self, path: &str, text: &[u8], parts: Vec<Range<usize>>) -> HashSet<&'a str> {
        let (bare, mut defined) =
            (std::cell::LazyCell::new(|| comments::blanked(path, text, false)), HashSet::default());
        let mut visit = |number: usize, start: usize| {
            for &(name, kind) in &self.wanted[number] {
                let defines = |kind| source::defines(text, start, name.trim_start_matches("--").len(), kind);
                // A tool of an MCP server is written like a symbol, and registered like a subcommand.
                let may_be_tool = kind == NameKind::Symbol && name.contains('_') && text[..start].ends_with(b"\"");
                let is_tool = || may_be_tool && !source::is_test(path) && defines(NameKind::Subcommand);
                if !defined.contains(name) && (defines(kind) || is_tool()) && bare[start] != b' ' {
                    defined.insert(name);
                }
            }
        };
        for part in parts {
            self.names.each(&text[part.clone()], |number, offset| visit(number, part.start + offset));
        }
        defined
    }
}
