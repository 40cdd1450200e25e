//! Symbols, flags and environment variables: one pass over today's tree, then one over history for the few that are
//! missing.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::verdict::Ruling;
use super::{Kind, Proof, Verdict};
use crate::clock::Stopwatch;
use crate::git::{Id, Repo, Touch};
use crate::project::past::WORTH_CACHING;
use crate::project::source::{self, Around, MOST_SOURCE_BYTES, Names};
use crate::project::{Project, cache};

/// How many old file versions are searched, newest first. Beyond them only deleted files are.
const MOST_VERSIONS: usize = 20_000;

const LARGE_TREE: usize = 10_000;

/// The commit and the file that a name was removed from.
type Removal = Option<(String, String)>;

/// `cited` are the files that the notes name: most names are found there, which spares the rest of the tree.
pub fn check(project: &Project, wanted: &HashMap<String, Kind>, cited: &HashSet<&str>) -> HashMap<String, Ruling> {
    let mut rulings = HashMap::default();
    let sources = project.files.iter().map(String::as_str).filter(|path| project.is_source(path));
    let (first, rest): (Vec<&str>, Vec<&str>) = sources.partition(|path| cited.contains(path));
    let borrowed = project.submodule_files().unwrap_or_default().iter().filter(|path| source::is_source(path));
    for files in [first, rest, borrowed.map(String::as_str).collect()] {
        let missing: Vec<_> = wanted.iter().filter(|(name, _)| !rulings.contains_key(*name)).collect();
        rulings.extend(
            recall_or_find(project, &missing, &files).into_iter().map(|(name, path)| (name, Ruling::holds_at(&path))),
        );
    }
    let missing: Vec<_> = wanted.iter().filter(|(name, _)| !rulings.contains_key(*name)).collect();
    let removals = removals(project, &missing);
    // A module, a test or a script goes by the name of its file.
    let files = project.files.iter().filter(|_| !missing.is_empty());
    let stems = files.flat_map(|path| path.split('/').filter_map(move |part| Some((part.split('.').next()?, path))));
    let living: HashMap<&str, &String> =
        stems.filter(|(stem, path)| wanted.contains_key(*stem) && project.is_source(path)).collect();
    for (name, _) in &missing {
        let ruling = match removals.get(*name).cloned().flatten() {
            _ if living.contains_key(name.as_str()) => Ruling::holds_at(living[name.as_str()]),
            Some((_, path)) if project.may_hide_what_left(&path) => {
                Ruling::doubtful(format!("has left {path}, and may be in a file or submodule that cannot be read"))
            }
            Some((commit, path)) => Ruling::new(Verdict::Gone, Proof { commit: Some(commit), ..Proof::at(&path) }),
            None if project.limit.is_some() => Ruling::doubtful("is not in the project"),
            None => Ruling::unverifiable("was never defined by the project"),
        };
        rulings.insert(name.to_string(), ruling);
    }
    rulings
}

/// Asking when each file last changed costs a third of reading it, so a large tree's answer is kept until one does.
fn recall_or_find(project: &Project, wanted: &[(&String, &Kind)], files: &[&str]) -> BTreeMap<String, String> {
    let find = || {
        find_today(project, wanted, files).into_iter().map(|(name, path)| (name.clone(), path.to_string())).collect()
    };
    let Some(head) = project.head.filter(|_| !wanted.is_empty() && files.len() >= LARGE_TREE && project.is_on_disk)
    else {
        return find();
    };
    let names: BTreeMap<&String, &str> = wanted.iter().map(|(name, kind)| (*name, kind.name())).collect();
    let Some(state) = cache::state_of(&project.root, files).map(|state| format!("{state} {names:?}")) else {
        return find();
    };
    let cached = cache::read(&project.root, "tree")
        .filter(|(tip, _)| *tip == head)
        .and_then(|(_, bytes)| serde_json::from_slice::<(String, _)>(&bytes).ok());
    cached.filter(|(known, _)| *known == state).map(|(_, found)| found).unwrap_or_else(|| {
        let found = find();
        if project.has_read_all() {
            cache::write(&project.root, "tree", head, serde_json::to_vec(&(state, &found)).unwrap_or_default());
        }
        found
    })
}

fn find_today<'a>(
    project: &Project,
    wanted: &[(&'a String, &Kind)],
    files: &[&'a str],
) -> HashMap<&'a String, &'a str> {
    if wanted.is_empty() {
        return HashMap::default();
    }
    // A parser may derive `--dry-run` from a field `dry_run` or `dryRun`.
    let mut spellings: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (number, (name, _)) in wanted.iter().enumerate() {
        let bare = name.trim_start_matches("--");
        let forms = if bare.len() < name.len() {
            vec![bare.to_string(), bare.replace('-', "_"), camel_case(bare), bare.trim_start_matches("no-").to_string()]
        } else {
            vec![bare.to_string()]
        };
        forms.into_iter().for_each(|form| spellings.entry(form).or_default().push(number));
    }
    let spellings: Vec<_> = spellings.into_iter().collect();
    let names = Names::new(spellings.iter().map(|(form, _)| form.as_str()).zip(0..));
    let found = project.in_each(files, |path, text| {
        let mut here = HashSet::default();
        names.each(text, |spelling, start| {
            let (form, numbers) = &spellings[spelling];
            for &number in numbers {
                if !here.contains(&number)
                    && (*wanted[number].1 != Kind::Symbol || !Around::at(text, start, form.len()).is_comment())
                {
                    here.insert(number);
                }
            }
        });
        here.into_iter().map(|number| (wanted[number].0, path)).collect::<Vec<_>>()
    });
    found.into_iter().flatten().rev().collect()
}

fn camel_case(dashed: &str) -> String {
    dashed
        .split('-')
        .enumerate()
        .map(|(number, word)| if number == 0 { word.to_string() } else { crate::text::words::capitalized(word) })
        .collect()
}

fn removals(project: &Project, missing: &[(&String, &Kind)]) -> BTreeMap<String, Removal> {
    let (Some(repo), Some(head), None, false) = (&project.repo, project.head, &project.limit, missing.is_empty())
    else {
        return BTreeMap::new();
    };
    let cached = cache::read(&project.root, &project.past().topic("names")).filter(|(tip, _)| *tip == head);
    let mut known: BTreeMap<String, Removal> =
        cached.and_then(|(_, bytes)| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
    let unknown: Vec<_> = missing.iter().copied().filter(|(name, _)| !known.contains_key(*name)).collect();
    if !unknown.is_empty() {
        let watch = Stopwatch::start();
        known.extend(search_history(project, repo, &unknown));
        if watch.has_run(WORTH_CACHING) && project.past().failure.is_none() {
            cache::write(
                &project.root,
                &project.past().topic("names"),
                head,
                serde_json::to_vec(&known).unwrap_or_default(),
            );
        }
    }
    known
}

/// A name is dead if the project once defined it. The proof is the newest commit that took a definition away.
fn search_history(project: &Project, repo: &Repo, wanted: &[(&String, &Kind)]) -> Vec<(String, Removal)> {
    let changed = project.past().touches.iter().filter(|touch| touch.old.is_some() && project.is_source(&touch.path));
    let mut touches: Vec<(usize, &Touch)> =
        changed.enumerate().filter(|(age, touch)| *age < MOST_VERSIONS || touch.new.is_none()).collect();
    // The versions of one file are deltas of each other, and cheap to read in a row.
    touches.sort_by_key(|(age, touch)| (&touch.path, *age));
    let names = Names::new(wanted.iter().map(|(name, _)| name.as_str()).zip(0..));
    let length = |number: usize| wanted[number].0.trim_start_matches("--").len();
    let lost = repo.in_parallel(&touches, |repo, &(age, touch)| {
        let read =
            |blob: Option<Id>| blob.map_or(Some(Vec::new()), |blob| repo.read_small(blob, MOST_SOURCE_BYTES).ok()?);
        let (old, mut defined) = (read(touch.old).unwrap_or_default(), HashSet::default());
        names.each(&old, |number, start| {
            let kind = wanted[number].1;
            if !defined.contains(&number)
                && (Around::at(&old, start, length(number)).defines(match kind {
                    Kind::Flag => source::NameKind::Flag,
                    Kind::Variable => source::NameKind::Variable,
                    _ => source::NameKind::Symbol,
                }) || (*kind != Kind::Flag && source::is_in_type_definition(&old, start)))
            {
                defined.insert(number);
            }
        });
        if !defined.is_empty() {
            let Some(new) = read(touch.new) else { return Vec::new() };
            names.each(&new, |number, start| {
                if !Around::at(&new, start, length(number)).is_comment() {
                    defined.remove(&number);
                }
            });
        }
        defined.into_iter().map(|number| (number, age, touch)).collect()
    });
    // What cannot be read proves no removal.
    let mut newest: Vec<Option<(usize, &Touch)>> = vec![None; wanted.len()];
    for (number, age, touch) in lost.unwrap_or_default().into_iter().flatten() {
        newest[number] = newest[number].filter(|(known, _)| *known < age).or(Some((age, touch)));
    }
    // A file that is only no longer tracked still has its names.
    let removal =
        |touch: &Touch| (!project.ignores(&touch.path)).then(|| (touch.commit.to_string(), touch.path.clone()));
    wanted
        .iter()
        .zip(newest)
        .map(|((name, _), found)| (name.to_string(), found.and_then(|(_, touch)| removal(touch))))
        .collect()
}
