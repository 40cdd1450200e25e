//! The commit that took each missing name away: one pass over history.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::source::{self, MOST_SOURCE_BYTES, NameKind, Names};
use super::{Project, cache, comments};
use crate::clock::Stopwatch;
use crate::git::{FileChange, Id, Repo};

/// How many old file versions are searched, newest first. Beyond them only deleted files are.
const MOST_VERSIONS: usize = 20_000;

type Wanted<'a> = [(&'a str, NameKind)];

/// The commit and the file that each name was removed from, if any.
pub type Removals = BTreeMap<String, Option<(String, String)>>;

pub fn find(project: &Project, missing: &Wanted) -> Removals {
    let (Some(repo), Some(head), None) = (&project.repo, project.head, &project.limit) else { return Removals::new() };
    if missing.is_empty() {
        return Removals::new();
    }
    let topic = project.past().topic("names");
    let (tip, bytes) = cache::read(&project.root, &topic).unwrap_or((head, Vec::new()));
    let (searched, mut known): (usize, Removals) = serde_json::from_slice(&bytes).unwrap_or_default();
    // After new commits, only those are searched for the names that are known.
    let changes = &project.past().changes[..];
    let (newer, older) = changes.split_at(changes.len().saturating_sub(searched));
    let is_grown = older.len() == searched && older.first().is_some_and(|newest| newest.commit == tip);
    known.retain(|name, _| is_grown && (newer.is_empty() || missing.iter().any(|(wanted, _)| wanted == name)));
    let (old_names, new_names): (Vec<_>, Vec<_>) =
        missing.iter().copied().partition(|(name, _)| known.contains_key(*name));
    let watch = Stopwatch::start();
    known.extend(search(project, repo, &old_names, newer).into_iter().filter(|(_, removal)| removal.is_some()));
    known.extend(search(project, repo, &new_names, changes));
    if watch.has_run(cache::WORTH_IT) && project.past().failure.is_none() {
        cache::write(
            &project.root,
            &topic,
            changes.first().map_or(head, |newest| newest.commit),
            serde_json::to_vec(&(changes.len(), &known)).unwrap_or_default(),
        );
    }
    known
}

/// A name is dead if the project once defined it. The proof is the newest commit that took a definition away.
fn search(project: &Project, repo: &Repo, wanted: &Wanted, changes: &[FileChange]) -> Removals {
    let edits =
        changes.iter().filter(|change| !wanted.is_empty() && change.old.is_some() && project.is_source(&change.path));
    let mut changes: Vec<(usize, &FileChange)> =
        edits.enumerate().filter(|(age, change)| *age < MOST_VERSIONS || change.new.is_none()).collect();
    // The versions of one file are deltas of each other, and cheap to read in a row.
    changes.sort_by_key(|(age, change)| (&change.path, *age));
    let names = Names::new(wanted.iter().map(|(name, _)| *name));
    let length = |number: usize| wanted[number].0.trim_start_matches("--").len();
    // What cannot be read proves no removal.
    let lost = repo.in_parallel(&changes, |repo, &(age, change)| {
        let read =
            |blob: Option<Id>| blob.map_or(Some(Vec::new()), |blob| repo.read_small(blob, MOST_SOURCE_BYTES).ok()?);
        let (old, mut defined) = (read(change.old)?, HashSet::default());
        let bare = std::cell::LazyCell::new(|| comments::blanked(&change.path, &old, false));
        // A tool of an MCP server is written like a symbol, and registered like a subcommand.
        let defines = |number: usize, start: usize| {
            let ((name, kind), defines) = (wanted[number], |kind| source::defines(&old, start, length(number), kind));
            let may_be_tool = kind == NameKind::Symbol
                && name.contains('_')
                && old[..start].ends_with(b"\"")
                && !source::is_test(&change.path);
            defines(kind) || (may_be_tool && defines(NameKind::Subcommand))
        };
        names.each(&old, |number, start| {
            if !defined.contains(&number) && defines(number, start) && bare[start] != b' ' {
                defined.insert(number);
            }
        });
        let new = if defined.is_empty() { None } else { read(change.new) }?;
        names.each(&comments::blanked(&change.path, &new, source::is_test(&change.path)), |number, _| {
            _ = defined.remove(&number)
        });
        Some(defined.into_iter().map(move |number| (age, number, change)))
    });
    let mut lost: Vec<_> = lost.unwrap_or_default().into_iter().flatten().flatten().collect();
    lost.sort_by_key(|(age, ..)| std::cmp::Reverse(*age));
    let newest: HashMap<usize, &FileChange> = lost.into_iter().map(|(_, number, change)| (number, change)).collect();
    // A file that is only no longer tracked still has its names.
    let proof = |number: usize| newest.get(&number).filter(|change| !project.ignores(&change.path));
    let removal = |number| proof(number).map(|change| (change.commit.to_string(), change.path.clone()));
    wanted.iter().enumerate().map(|(number, (name, _))| (name.to_string(), removal(number))).collect()
}
