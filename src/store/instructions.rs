//! Finds a project's instruction files: those that an agent loads by their name, and what they import.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::path::Path;

use super::files::Files;
use super::page::Page;
use super::records::RECORDS;
use crate::agents::instructions::{IMPORTED, INCLUDED, Loading, is_skill_folder, loading_of};
use crate::agents::{kiro, opencode};
use crate::error::Result;
use crate::folders;
use crate::git::Repo;
use crate::settings::Settings;
use crate::text::{paths, pattern};

const MOST_FILES_OUTSIDE_GIT: usize = 20_000;

/// Loaded also where git ignores it, as it usually does.
const PERSONAL: &str = "CLAUDE.local.md";

#[derive(Clone)]
pub struct Instructions {
    pub files: BTreeMap<String, &'static Loading>,
    /// Those that an agent looks for by name.
    pub by_own_name: Vec<Named>,
    /// Our own records beside them.
    pub records: Vec<String>,
    /// The user's personal file, where git ignores it.
    pub ignored: Option<String>,
}

#[derive(Clone)]
pub struct Named {
    pub path: String,
    pub loading: &'static Loading,
    /// Its path among `files`, which differs for a link.
    pub target: String,
}

impl Instructions {
    pub fn of(root: &Path, settings: &mut Settings) -> Result<Self> {
        let on_disk = Files::on_disk(root);
        let mut known: Vec<String> = match Repo::around(root)? {
            Some(repo) => repo.known_files("", true)?.into_keys().collect(),
            None => on_disk.list_at_most(MOST_FILES_OUTSIDE_GIT).0,
        };
        let is_ignored = known.iter().all(|path| path != PERSONAL);
        known.extend(is_ignored.then(|| PERSONAL.to_string()));
        // Git lists a link to a skill's folder, and not the files in it.
        let linked = known.iter().filter(|path| is_skill_folder(path)).map(|folder| format!("{folder}/SKILL.md"));
        let linked = Vec::from_iter(linked);
        known.sort_unstable();
        settings.check_globs(|| known.clone());
        let is_included = |path: &str| paths::is_markdown(path) && settings.selection.include.has(path);
        let of_opencode = opencode::named_in(root);
        let is_named = |path: &str| paths::is_markdown(path) && of_opencode.iter().any(|glob| glob.is_match(path));
        let loading_of = |path: &str| {
            loading_of(path).or(is_named(path).then_some(&opencode::NAMED)).or(is_included(path).then_some(&INCLUDED))
        };
        // A link stands for its target, so that one file under two names is one file.
        let target_of = |path: &str| folders::relative(&folders::real(&root.join(path)), root);
        let is_tracked = |path: &String| known.binary_search(path).is_ok();
        let linked = linked.iter().filter(|path| target_of(path).is_some_and(|target| is_tracked(&target)));
        let (mut files, mut by_own_name) = (BTreeMap::new(), Vec::new());
        for (path, loading) in known.iter().chain(linked).filter_map(|path| Some((path, loading_of(path)?))) {
            let target = target_of(path).filter(|target| root.join(target).is_file()).unwrap_or(path.clone());
            if on_disk.exists(&target) && !root.join(&target).is_dir() {
                files.insert(target.clone(), loading_of(&target).unwrap_or(loading));
                by_own_name.push(Named { path: path.clone(), loading, target });
            }
        }
        let is_steering = |loading: &Loading| kiro::AGENT.instructions.iter().any(|own| own.glob == loading.glob);
        let importers = files.iter().filter(|(_, loading)| loading.has_imports || is_steering(loading));
        let mut waiting = VecDeque::from_iter(importers.map(|(path, loading)| (path.clone(), loading.most_hops)));
        while let Some((importer, hops_left)) = waiting.pop_front() {
            let page = Page::read(&importer, on_disk.read_dated(&importer));
            let from_folder = imports_in(&page).map(|range| paths::join(paths::folder(&page.path), &page.text[range]));
            let named = from_folder.chain(kiro_imports_in(&page).map(|range| page.text[range].to_string()));
            for path in named.filter_map(|path| target_of(&path)).filter(|path| paths::is_markdown(path)) {
                if is_tracked(&path) && on_disk.exists(&path) && !files.contains_key(&path) {
                    files.insert(path.clone(), &IMPORTED);
                    waiting.extend((hops_left > 1).then_some((path, hops_left - 1)));
                }
            }
        }
        // A link stands for its target, which git may well track.
        let ignored = target_of(PERSONAL)
            .filter(|_| is_ignored)
            .filter(|target| target == PERSONAL || known.binary_search(target).is_err());
        known.retain(|path| paths::below(path, RECORDS).is_some());
        Ok(Self { files, by_own_name, records: known, ignored })
    }
}

/// Where a page spells the path of each `@path`, outside code.
pub fn imports_in(page: &Page) -> impl Iterator<Item = Range<usize>> {
    let pattern = page.text.contains('@').then(|| pattern!(r"(?:^|\s)@([\w./~-]*[\w/])"));
    let found = pattern.into_iter().flat_map(|pattern| pattern.captures_iter(&page.text));
    let ranges = found.filter_map(|groups| Some(groups.get(1)?.range()));
    ranges.filter(|range| range.start > page.body_start && !page.outline().is_literal(range.start))
}

/// Where a page spells the path of each `#[[file:path]]`.
pub fn kiro_imports_in(page: &Page) -> impl Iterator<Item = Range<usize>> {
    let starts = page.text.match_indices("#[[file:").map(|(at, sign)| at + sign.len());
    let ranges = starts.filter_map(|start| Some(start..start + page.text[start..].find([']', '\n'])?));
    ranges.filter(|range| !page.outline().is_literal(range.start))
}
