//! Finds a project's instruction files: those that an agent loads by their name, and what they import.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use super::files::Files;
use super::page::Page;
use super::records::RECORDS;
use crate::agents::instructions::{IMPORTED, INCLUDED, Loading, loading_of};
use crate::error::Result;
use crate::folders;
use crate::git::Repo;
use crate::settings::Settings;
use crate::text::{paths, pattern};

const MOST_HOPS: usize = 4;
const MOST_FILES_OUTSIDE_GIT: usize = 20_000;

/// Loaded also where git ignores it, as it usually does.
const PERSONAL: &str = "CLAUDE.local.md";

#[derive(Clone)]
pub struct Instructions {
    pub files: BTreeMap<String, &'static Loading>,
    /// Our own records beside them.
    pub records: Vec<String>,
    /// The user's personal file, where git ignores it.
    pub ignored: Option<String>,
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
        known.sort_unstable();
        settings.check_globs(|| known.clone());
        let is_included = |path: &str| paths::is_markdown(path) && settings.selection.include.has(path);
        let loading_of = |path: &str| loading_of(path).or(is_included(path).then_some(&INCLUDED));
        // A link stands for its target, so that one file under two names is one file.
        let target_of = |path: &str| folders::relative(&folders::real(&root.join(path)), root);
        let mut files = BTreeMap::new();
        for (path, loading) in known.iter().filter_map(|path| Some((path, loading_of(path)?))) {
            let path = target_of(path).filter(|target| root.join(target).is_file()).unwrap_or(path.clone());
            if on_disk.exists(&path) && !root.join(&path).is_dir() {
                files.insert(path.clone(), loading_of(&path).unwrap_or(loading));
            }
        }
        let importers = files.iter().filter(|(_, loading)| loading.has_imports);
        let mut waiting: Vec<String> = importers.map(|(path, _)| path.clone()).collect();
        for _ in 0..MOST_HOPS {
            for page in std::mem::take(&mut waiting).iter().map(|path| Page::read(path, on_disk.read_dated(path))) {
                let named = imports_in(&page).map(|range| paths::join(paths::folder(&page.path), &page.text[range]));
                for path in named.filter_map(|path| target_of(&path)).filter(|path| paths::is_markdown(path)) {
                    if known.binary_search(&path).is_ok() && on_disk.exists(&path) && !files.contains_key(&path) {
                        files.insert(path.clone(), &IMPORTED);
                        waiting.push(path);
                    }
                }
            }
        }
        // A link stands for its target, which git may well track.
        let ignored = target_of(PERSONAL)
            .filter(|_| is_ignored)
            .filter(|target| target == PERSONAL || known.binary_search(target).is_err());
        known.retain(|path| paths::below(path, RECORDS).is_some());
        Ok(Self { files, records: known, ignored })
    }
}

/// Where a page spells the path of each `@path`, outside code.
pub fn imports_in(page: &Page) -> impl Iterator<Item = Range<usize>> {
    let pattern = page.text.contains('@').then(|| pattern!(r"(?:^|\s)@([\w./~-]*[\w/])"));
    let found = pattern.into_iter().flat_map(|pattern| pattern.captures_iter(&page.text));
    let ranges = found.filter_map(|groups| Some(groups.get(1)?.range()));
    ranges.filter(|range| range.start > page.body_start && !page.outline().is_literal(range.start))
}
