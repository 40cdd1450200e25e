//! The commit that took each missing name away: one pass over history.
//!
//! A name is dead if the project once defined it. The pass picks the changes that have fewer lines that look like its
//! definition. Then the parser confirms the newest of them.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::declarations::{Sign, Site};
use super::source::{self, MOST_SOURCE_BYTES};
use super::word_search::WordSearch;
use super::{Code, Name, NameKind, Project, successor};
use crate::cache::{self, Cached};
use crate::error::OrLog;
use crate::git::{FileChange, Id, saved_id};
use crate::text::{FileKind, Role, diff};

/// How many old file versions are searched, newest first. Beyond them only deleted files are.
const MOST_VERSIONS: usize = 20_000;

/// How many versions of one file a core reads in a row.
const LONGEST_RUN: usize = 50;

/// A name with more false leads is a library's, which the project only used.
const MOST_LEADS: usize = 12;

#[derive(Clone, Serialize, Deserialize)]
pub struct Removal {
    pub path: String,
    /// The commit that took the definition away.
    #[serde(with = "saved_id")]
    pub commit: Id,
    /// The commit that took the name out of the file. After a deprecation that is a later one.
    #[serde(with = "saved_id")]
    pub last_commit: Id,
    /// The name that took its place.
    pub new_name: Option<String>,
}

/// By the hash of each name, since its note may be encrypted.
#[derive(Default)]
pub struct Removals(HashMap<u64, Option<Removal>>);

#[derive(Serialize, Deserialize)]
struct Saved {
    replacements: String,
    /// The commit whose history was searched.
    #[serde(with = "saved_id")]
    tip: Id,
    by_name: HashMap<u64, Option<Removal>>,
    /// The old versions that could not be read. Once one can, the search is made again.
    #[serde(with = "saved_id::list")]
    unread: Vec<Id>,
}

impl Cached for Saved {
    const NAME: &str = "removals";
}

/// A change to a source file, with its place among them: 0 is the newest.
#[derive(Clone, Copy)]
struct Edit<'a> {
    age: usize,
    change: &'a FileChange,
}

impl Removals {
    pub fn of(&self, name: &Name) -> Option<&Removal> {
        self.0.get(&cache::hash(name))?.as_ref()
    }

    pub fn find(project: &Project, missing: &BTreeSet<Name>) -> Self {
        let Some(head) = project.head else { return Self::default() };
        if missing.is_empty() || project.limit.is_some() {
            return Self::default();
        }
        let mut saved = read_saved(project, head);
        let wanted: HashSet<u64> = missing.iter().map(cache::hash).collect();
        if saved.tip == head && wanted.iter().all(|name| saved.by_name.contains_key(name)) {
            return Self(saved.by_name);
        }
        let edits = edits_of(project);
        let searched = project.history.ancestors_of(saved.tip);
        let newer = Vec::from_iter(edits.iter().copied().filter(|edit| !searched.contains(&edit.change.commit)));
        if !newer.is_empty() {
            // The other names are not searched for in the newer edits, and the oldest edits are no longer searched.
            let is_in_reach = |removal: &Option<Removal>| removal.is_none() || age_of(removal, &edits) < usize::MAX;
            saved.by_name.retain(|name, removal| wanted.contains(name) && is_in_reach(removal));
        }
        let (known, unknown): (Vec<&Name>, Vec<&Name>) =
            missing.iter().partition(|name| saved.by_name.contains_key(&cache::hash(name)));
        log::info!(
            "searching {} versions for {} names, and {} for {}",
            edits.len(),
            unknown.len(),
            newer.len(),
            known.len()
        );
        for (names, among) in [(known, &newer), (unknown, &edits)] {
            let found = search(project, &names, among, &mut saved.unread);
            for (name, removal) in names.into_iter().zip(found) {
                let best = saved.by_name.entry(cache::hash(name)).or_default();
                if age_of(&removal, &edits) < age_of(best, &edits) {
                    *best = removal;
                }
            }
        }
        saved.tip = head;
        // What is staged is no commit that a later run could start from.
        if project.history.is_worth_caching() && project.is_on_disk {
            cache::write(&project.root, &saved);
        }
        Self(saved.by_name)
    }
}

fn read_saved(project: &Project, head: Id) -> Saved {
    let replacements = project.history.replacements.clone();
    let is_still_unread = |blob: &Id| project.repo().is_some_and(|repo| repo.size_of(*blob).is_err());
    let is_valid = |saved: &Saved| {
        saved.replacements == replacements
            && project.history.commit(saved.tip).is_some()
            && saved.unread.iter().all(is_still_unread)
    };
    let saved = cache::read(&project.root).filter(is_valid);
    saved.unwrap_or(Saved { replacements, tip: head, by_name: HashMap::default(), unread: Vec::new() })
}

/// No removal is older than any.
fn age_of(removal: &Option<Removal>, edits: &[Edit]) -> usize {
    let Some(removal) = removal else { return usize::MAX };
    let is_its_edit = |edit: &&Edit| edit.change.commit == removal.commit && edit.change.path == removal.path;
    edits.iter().find(is_its_edit).map_or(usize::MAX, |edit| edit.age)
}

/// The changes that may have taken a definition away, newest first.
fn edits_of(project: &Project) -> Vec<Edit<'_>> {
    let changes = &project.history.changes;
    let added: HashSet<_> =
        changes.iter().filter(|change| change.old.is_none()).map(|added| (added.commit, added.new)).collect();
    let mut may_define = HashMap::default();
    let edits = changes.iter().filter(|change| {
        let has_only_moved = change.new.is_none() && added.contains(&(change.commit, change.old));
        let is_code = || project.is_source(&change.path) && FileKind::of(&change.path).role != Role::Data;
        change.old.is_some() && !has_only_moved && *may_define.entry(&change.path).or_insert_with(is_code)
    });
    let edits = edits.enumerate().map(|(age, change)| Edit { age, change });
    edits.filter(|edit| edit.age < MOST_VERSIONS || edit.change.new.is_none()).collect()
}

/// The removal of each name, in their order. The blobs that cannot be read are added to `unread`.
fn search(project: &Project, names: &[&Name], edits: &[Edit], unread: &mut Vec<Id>) -> Vec<Option<Removal>> {
    let words = Vec::from_iter(names.iter().map(|name| name.without_dashes()));
    let Some(search) = WordSearch::for_words(&words) else { return vec![None; names.len()] };
    let mut by_file = if names.is_empty() { Vec::new() } else { edits.to_vec() };
    // Git stores one version of a file against the next, so unpacking the oldest leaves the others in its cache.
    by_file.sort_unstable_by_key(|edit| (&edit.change.path, std::cmp::Reverse(edit.age)));
    let files = by_file.chunk_by(|one, other| one.change.path == other.change.path);
    let runs = Vec::from_iter(files.flat_map(|versions| versions.chunks(LONGEST_RUN)));
    let scans: Vec<Scan> = runs.par_iter().map(|run| Scan::of(project, run, names, &search)).collect();
    let mut leads = vec![Vec::new(); names.len()];
    for scan in scans {
        unread.extend(scan.unread);
        scan.leads.into_iter().for_each(|lead| leads[lead.name].push(lead));
    }
    let confirm_newest = |(name, mut leads): (&&Name, Vec<Lead>)| {
        leads.sort_unstable_by_key(|lead| lead.edit.age);
        // The commit that removes a name takes out its many uses too, and those must not crowd out its definition.
        let newest_with = |sign| leads.iter().filter(move |lead| lead.sign == sign).take(MOST_LEADS);
        let mut tried = Vec::from_iter(newest_with(Sign::Likely).chain(newest_with(Sign::Possible)));
        tried.sort_unstable_by_key(|lead| lead.edit.age);
        tried.iter().find_map(|lead| confirmed(project, name, lead.edit.change))
    };
    names.par_iter().zip(leads).map(confirm_newest).collect()
}

/// An edit that may have removed the definition of a name.
#[derive(Clone, Copy)]
struct Lead<'a> {
    /// By its number.
    name: usize,
    /// What the lost line looked like.
    sign: Sign,
    edit: Edit<'a>,
}

/// What the versions of one file show.
#[derive(Default)]
struct Scan<'a> {
    leads: Vec<Lead<'a>>,
    unread: Vec<Id>,
}

impl<'a> Scan<'a> {
    fn of(project: &Project, run: &[Edit<'a>], names: &[&Name], search: &WordSearch) -> Self {
        let mut scan = Self::default();
        let mut previous: Option<(Option<Id>, Vec<u8>)> = None;
        for &edit in run {
            let FileChange { path, old, new, .. } = edit.change;
            // One change's new side is most often the next one's old side.
            let reused = previous.take().filter(|(blob, _)| blob == old).map(|(_, bytes)| bytes);
            let Some(old_text) = reused.or_else(|| scan.read(project, *old)) else { continue };
            let Some(new_text) = scan.read(project, *new) else { continue };
            let (start, end) = diff::shared_lines(&old_text, &new_text);
            let before = count_declarations(path, &old_text, start..old_text.len() - end, names, search);
            if !before.is_empty() {
                let after = count_declarations(path, &new_text, start..new_text.len() - end, names, search);
                let fewer = before.into_iter().filter(|(key, count)| after.get(key).unwrap_or(&0) < count);
                scan.leads.extend(fewer.map(|((name, sign), _)| Lead { name, sign, edit }));
            }
            previous = Some((*new, new_text));
        }
        scan
    }

    /// What cannot be read, or is too large to be source, proves no removal.
    fn read(&mut self, project: &Project, blob: Option<Id>) -> Option<Vec<u8>> {
        let Some(blob) = blob else { return Some(Vec::new()) };
        let read = project.repo().and_then(|repo| repo.read_small(blob, MOST_SOURCE_BYTES).or_log());
        if read.is_none() {
            self.unread.push(blob);
        }
        read?.filter(|bytes| !source::is_binary(bytes))
    }
}

/// How many of some lines of a text look like the definition of each name, by its number and their sign.
fn count_declarations(
    path: &str,
    text: &[u8],
    lines: std::ops::Range<usize>,
    names: &[&Name],
    search: &WordSearch,
) -> HashMap<(usize, Sign), usize> {
    let has_parser = FileKind::of(path).language.is_some();
    let mut counts = HashMap::default();
    for hit in search.hits_in(&text[lines.clone()]) {
        let name = names[hit.word];
        let site = Site::at(text, lines.start + hit.start, name.without_dashes().len());
        if site.is_commented_out() || (hit.is_in_compound && !name.is_identifier()) {
            continue;
        }
        if is_declared_at(&site, name, path) {
            *counts.entry((hit.word, Sign::Likely)).or_default() += 1;
        } else if name.is_identifier() && site.sign(has_parser) == Sign::Possible {
            *counts.entry((hit.word, Sign::Possible)).or_default() += 1;
        }
    }
    counts
}

fn is_declared_at(site: &Site, name: &Name, path: &str) -> bool {
    site.declares(name.kind) || is_tool_at(site, name, path)
}

fn is_tool_at(site: &Site, name: &Name, path: &str) -> bool {
    name.kind == NameKind::Symbol && site.registers_tool() && !source::is_test(path)
}

fn declares(code: &Code, name: &Name, path: &str) -> bool {
    let mut sites = code.sites_of(name.without_dashes());
    match name.kind {
        NameKind::Symbol if code.has_parser() => {
            code.defines(&name.text) || sites.any(|site| is_tool_at(&site, name, path))
        }
        NameKind::Variable if code.has_parser() => {
            sites.any(|site| site.declares(name.kind)) || code.defines(&name.text)
        }
        _ => sites.any(|site| is_declared_at(&site, name, path)),
    }
}

fn confirmed(project: &Project, name: &Name, change: &FileChange) -> Option<Removal> {
    let (path, word) = (&change.path, name.without_dashes());
    // Not through the project, which would keep every version that is tried.
    let old = Code::read(path, project.version(change.old?)?)?;
    let new = Code::read(path, change.new.map_or(Some(String::new()), |blob| project.version(blob))?)?;
    if !declares(&old, name, path) || declares(&new, name, path) {
        return None;
    }
    // A library may have taken it over. If another file of the project did, that one's removal is newer.
    if new.sites_of(word).any(|site| site.is_import()) {
        return None;
    }
    let is_deprecated = name.is_identifier() && new.has(word);
    let last_commit = if is_deprecated { project.commit_that_ended(path, |code| code.has(word)) } else { None };
    Some(Removal {
        path: path.clone(),
        commit: change.commit,
        last_commit: last_commit.unwrap_or(change.commit),
        new_name: if name.is_identifier() { successor::new_name(project, word, change, &old, &new) } else { None },
    })
}
