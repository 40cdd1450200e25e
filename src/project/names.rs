//! Symbols, flags and environment variables: one pass over today's tree, then one over history for the few that are
//! missing.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

pub use super::source::NameKind;
use super::source::{self, Around, MOST_SOURCE_BYTES, Names};
use super::{Project, cache};
use crate::clock::Stopwatch;
use crate::git::{FileChange, Id, Repo};

/// How many old file versions are searched, newest first. Beyond them only deleted files are.
const MOST_VERSIONS: usize = 20_000;

pub enum Found {
    In(String),
    /// By this commit, from this file.
    Removed(String, String),
}

type Wanted<'a> = [(&'a str, NameKind)];

/// What is known of each name. `cited` are the files that the notes name: most names are found there, which spares the
/// rest of the tree.
pub fn find<'a>(
    project: &Project,
    wanted: BTreeMap<&'a str, NameKind>,
    cited: &HashSet<String>,
) -> HashMap<&'a str, Found> {
    let (mut found, mut missing) = (HashMap::default(), Vec::from_iter(wanted));
    let (first, rest): (Vec<&str>, Vec<&str>) = project.sources().partition(|path| cited.contains(*path));
    let borrowed = project.submodule_files().unwrap_or_default().iter().filter(|path| source::is_source(path));
    for files in [first, rest, borrowed.map(String::as_str).collect()] {
        found.extend(
            find_today(project, &missing, &files).into_iter().map(|(name, path)| (name, Found::In(path.into()))),
        );
        missing.retain(|(name, _)| !found.contains_key(name));
    }
    if missing.is_empty() {
        return found;
    }
    // A module, a test or a script goes by the name of its file.
    let stems = project
        .sources()
        .flat_map(|path| path.split('/').filter_map(move |part| Some((part.split('.').next()?, path))));
    let (stems, mut removals): (HashMap<&str, &str>, _) = (stems.collect(), removals(project, &missing));
    for (name, _) in missing {
        let removed = removals.remove(name).flatten().map(|(commit, path)| Found::Removed(commit, path));
        found.extend(stems.get(name).map(|path| Found::In(path.to_string())).or(removed).map(|answer| (name, answer)));
    }
    found
}

/// The first of the files that has each name.
fn find_today<'a, 'p>(project: &Project, wanted: &Wanted<'a>, files: &[&'p str]) -> HashMap<&'a str, &'p str> {
    let mut spellings: BTreeMap<String, Vec<(&str, NameKind)>> = BTreeMap::new();
    for &(name, kind) in wanted {
        // A parser may derive `--dry-run` from a field `dry_run` or `dryRun`.
        let forms = match name.strip_prefix("--") {
            Some(bare) => {
                vec![bare.into(), bare.replace('-', "_"), camel_case(bare), bare.trim_start_matches("no-").into()]
            }
            None => vec![name.to_string()],
        };
        forms.into_iter().for_each(|form| spellings.entry(form).or_default().push((name, kind)));
    }
    let spellings = Vec::from_iter(spellings);
    let names = Names::new(spellings.iter().map(|(form, _)| form.as_str()));
    let found = project.in_each(if wanted.is_empty() { &[] } else { files }, |path, text| {
        let mut here = HashMap::default();
        names.each(text, |spelling, start| {
            let (form, meant) = &spellings[spelling];
            for (name, kind) in meant {
                if !here.contains_key(name)
                    && (*kind != NameKind::Symbol || !Around::at(text, start, form.len()).is_comment())
                {
                    here.insert(*name, path);
                }
            }
        });
        here
    });
    found.into_iter().rev().flatten().collect()
}

fn camel_case(dashed: &str) -> String {
    let mut words = dashed.split('-');
    words.next().map(String::from).into_iter().chain(words.map(crate::text::words::capitalized)).collect()
}

/// The commit and the file that each name was removed from, if any.
type Removals = BTreeMap<String, Option<(String, String)>>;

fn removals(project: &Project, missing: &Wanted) -> Removals {
    let (Some(repo), Some(head), None) = (&project.repo, project.head, &project.limit) else { return Removals::new() };
    let topic = project.past().topic("names");
    let cached = cache::read(&project.root, &topic).filter(|(tip, _)| *tip == head);
    let mut known: Removals = cached.and_then(|(_, bytes)| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
    let unknown: Vec<_> = missing.iter().copied().filter(|(name, _)| !known.contains_key(*name)).collect();
    if !unknown.is_empty() {
        let watch = Stopwatch::start();
        known.extend(search_history(project, repo, &unknown));
        if watch.has_run(cache::WORTH_IT) && project.past().failure.is_none() {
            cache::write(&project.root, &topic, head, serde_json::to_vec(&known).unwrap_or_default());
        }
    }
    known
}

/// A name is dead if the project once defined it. The proof is the newest commit that took a definition away.
fn search_history(project: &Project, repo: &Repo, wanted: &Wanted) -> Removals {
    let edits = project.past().changes.iter().filter(|change| change.old.is_some() && project.is_source(&change.path));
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
        names.each(&old, |number, start| {
            if !defined.contains(&number) && source::defines(&old, start, length(number), wanted[number].1) {
                defined.insert(number);
            }
        });
        let new = if defined.is_empty() { None } else { read(change.new) }?;
        names.each(&new, |number, start| {
            if !Around::at(&new, start, length(number)).is_comment() {
                defined.remove(&number);
            }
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
