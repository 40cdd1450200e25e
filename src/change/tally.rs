//! What a change does to each term that the memory has.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::edits::{Diff, Edit};
use super::index::Index;
use super::terms::{self, Form};
use crate::project::{Code, Project, code, source};
use crate::text::{FileKind, Role, paths, words};

/// A definition of at most this many lines is a value.
const MOST_LINES_OF_VALUE: usize = 2;

/// Of one file, how many changed lines are traced to their definitions.
const MOST_TRACED: usize = 60;

/// A term that more statements have is the memory's everyday word, and is not looked for in the code.
const MOST_STATEMENTS_OF_SEARCHED: usize = 60;
const MOST_SEARCHED: usize = 600;

/// A place in the code.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub path: Arc<str>,
    pub line: usize,
}

#[derive(Clone, Default)]
pub struct Tally {
    /// How often it is taken out of the code, and put in.
    pub removed: usize,
    pub added: usize,
    /// The same in comments, documents and tests.
    pub removed_aside: usize,
    pub added_aside: usize,
    /// Where it names a definition or a key: the share of its lines that change.
    pub share_of_definition: f64,
    /// Where it names a value: the terms that the value had, and has no more.
    pub old_values: Vec<usize>,
    /// The same share, where it names a file.
    pub share_of_file: f64,
    /// It names a file or a folder that the change removes, and no other.
    pub is_gone_path: bool,
    /// How many files of the code have it afterwards; `None` where that was not looked up.
    pub files: Option<usize>,
    /// Where to look.
    pub place: Option<Place>,
}

/// By the term's number in the index.
pub type Tallies = HashMap<usize, Tally>;

pub struct Counted {
    pub tallies: Tallies,
    /// In how many files the code changes, apart from tests, comments and layout.
    pub changed_files: usize,
}

/// `project` is the code after the change, apart from the files that it touches.
pub fn of(index: &Index, Diff { edits, .. }: &Diff, project: &Project) -> Counted {
    let (mut tallies, mut changed_files) = (Tallies::default(), 0);
    for own in edits.par_iter().map(|edit| in_text(index, edit)).collect::<Vec<_>>() {
        own.tallies.into_iter().for_each(|(term, tally)| tallies.entry(term).or_default().add(tally));
        changed_files += own.changed_files;
    }
    in_paths(index, edits, project, &mut tallies);
    count_files(index, edits, project, &mut tallies);
    Counted { tallies, changed_files }
}

impl Tally {
    fn add(&mut self, other: Self) {
        let tells_more = |tally: &Self| {
            (tally.share_of_definition > 0.0 || tally.removed > tally.added, tally.removed + tally.added > 0)
        };
        if self.place.is_none() || tells_more(&other) > tells_more(self) {
            self.place = other.place;
        }
        self.removed += other.removed;
        self.added += other.added;
        self.removed_aside += other.removed_aside;
        self.added_aside += other.added_aside;
        self.old_values.extend(other.old_values);
        self.share_of_definition = self.share_of_definition.max(other.share_of_definition);
        self.share_of_file = self.share_of_file.max(other.share_of_file);
    }
}

/// Collects the tallies of one file.
struct Counter<'a> {
    index: &'a Index<'a>,
    path: Arc<str>,
    tallies: Tallies,
}

impl Counter<'_> {
    /// Calls `count` for each term of a text that the memory has.
    fn count(&mut self, text: &str, line: usize, mut count: impl FnMut(&mut Tally, Form)) {
        terms::each(text, |term| {
            if let Some(number) = self.index.number_of(term.text) {
                let tally = self.tallies.entry(number).or_default();
                tally.place.get_or_insert_with(|| Place { path: self.path.clone(), line });
                count(tally, term.form);
            }
        });
    }

    /// The same for each way to name a file or a folder.
    fn count_path(&mut self, path: &str, line: usize, mut count: impl FnMut(&mut Tally, &str)) {
        for tail in terms::tails_of(path) {
            if let Some(number) = self.index.number_of(&tail.to_ascii_lowercase()) {
                let tally = self.tallies.entry(number).or_default();
                tally.place.get_or_insert_with(|| Place { path: self.path.clone(), line });
                count(tally, tail);
            }
        }
    }
}

/// The lines of a text, from 1, that the other does not have as often, wherever they stand and however indented.
fn only_in<'a>(text: &'a str, other: &str) -> Vec<(usize, &'a str)> {
    let mut left: HashMap<&str, usize> = HashMap::default();
    other.lines().for_each(|line| *left.entry(line.trim()).or_default() += 1);
    let is_own = |(_, line): &(usize, &str)| match left.get_mut(line.trim()) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => !line.trim().is_empty(),
    };
    (1..).zip(text.lines()).filter(is_own).collect()
}

fn in_text(index: &Index, edit: &Edit) -> Counted {
    let mut counter = Counter { index, path: edit.path.as_str().into(), tallies: Tallies::default() };
    let read = |text: &Option<String>| Code::read(&edit.path, text.clone().unwrap_or_default());
    let (Some(old), Some(new)) = (read(&edit.old), read(&edit.new)) else {
        return Counted { tallies: counter.tallies, changed_files: 0 };
    };
    let is_code = FileKind::of(&edit.path).role != Role::Prose && !source::is_test(&edit.path);
    let [old_code, new_code] = [&old, &new].map(|version| if is_code { version.without_comments() } else { "" });
    let (removed, added) = (only_in(old_code, new_code), only_in(new_code, old_code));
    let tokens = |lines: &[(usize, &str)]| String::from_iter(lines.iter().flat_map(|(_, line)| code::tokens(line)));
    let has_changed = tokens(&removed) != tokens(&added);
    if has_changed {
        // In a file that comes or goes, no definition changes.
        if edit.old.is_some() && edit.new.is_some() {
            trace(&mut counter, &new, &added, None);
            trace(&mut counter, &old, &removed, Some(&added));
        }
        let first = added.first().or(removed.first()).map_or(1, |(line, _)| *line);
        let share = removed.len().max(added.len()) as f64 / old_code.lines().count().max(added.len()) as f64;
        counter.count_path(&edit.path, first, |tally, _| tally.share_of_file = share);
        added.iter().for_each(|(line, text)| counter.count(text, *line, |tally, _| tally.added += 1));
        removed.iter().for_each(|(line, text)| counter.count(text, *line, |tally, _| tally.removed += 1));
    }
    let is_aside = |version: &Code, line: usize| !is_code || version.without_comments_at(line).trim().is_empty();
    for (line, text) in only_in(&old.text, &new.text).into_iter().filter(|(line, _)| is_aside(&old, *line)) {
        counter.count(text, line, |tally, _| tally.removed_aside += 1);
    }
    for (line, text) in only_in(&new.text, &old.text).into_iter().filter(|(line, _)| is_aside(&new, *line)) {
        counter.count(text, line, |tally, _| tally.added_aside += 1);
    }
    Counted { tallies: counter.tallies, changed_files: usize::from(has_changed) }
}

/// Counts the definitions that some changed lines lie in. Where those were removed, `added` took their place.
fn trace(counter: &mut Counter, version: &Code, changed: &[(usize, &str)], added: Option<&[(usize, &str)]>) {
    for &(line, text) in changed.iter().take(MOST_TRACED) {
        for (name, definition) in version.around_line(line) {
            let lines = definition.line..=definition.last_line;
            let (own, all) = (changed.iter().filter(|(line, _)| lines.contains(line)).count(), lines.count().max(1));
            let new_line =
                added.into_iter().flatten().find(|(_, new)| all <= MOST_LINES_OF_VALUE && new.contains(name));
            let old_values = new_line.map(|(_, new)| terms_only_in(counter.index, text, new)).unwrap_or_default();
            let is_one_word = words::all(&words::with_humps_split(name)).len() == 1;
            counter.count(name, line, |tally, form| {
                if form != Form::Word || is_one_word {
                    tally.share_of_definition = tally.share_of_definition.max(own as f64 / all as f64);
                    tally.old_values.extend(&old_values);
                }
            });
        }
    }
}

/// The terms of the memory that one line has and another lacks.
fn terms_only_in(index: &Index, line: &str, other: &str) -> Vec<usize> {
    let mut found = Vec::new();
    terms::each(line, |term| found.extend(index.number_of(term.text)));
    terms::each(other, |term| found.retain(|known| index.terms[*known].text != term.text));
    found
}

fn in_paths(index: &Index, edits: &[Edit], project: &Project, tallies: &mut Tallies) {
    let gone = HashSet::from_iter(edits.iter().filter(|edit| edit.new.is_none()).map(|edit| edit.path.as_str()));
    let come = edits.iter().filter(|edit| edit.old.is_none()).map(|edit| edit.path.as_str());
    let come = HashSet::from_iter(come.flat_map(|path| paths::ancestors(path).chain([path])).flat_map(terms::tails_of));
    let stays = |path: &str| {
        (project.has_file(path) && !gone.contains(path))
            || project.starting_with(&format!("{path}/")).iter().any(|file| !gone.contains(file.as_str()))
    };
    let mut counter = Counter { index, path: "".into(), tallies: std::mem::take(tallies) };
    let mut seen = HashSet::default();
    for edit in edits.iter().filter(|edit| edit.old.is_none() != edit.new.is_none()) {
        counter.path = edit.path.as_str().into();
        if edit.new.is_some() {
            counter.count(&edit.path, 1, |tally, _| tally.added += 1);
        } else {
            for path in paths::ancestors(&edit.path).chain([edit.path.as_str()]).filter(|path| seen.insert(*path)) {
                counter.count_path(path, 1, |tally, tail| {
                    tally.is_gone_path |= !come.contains(tail) && !project.ending_with(tail).any(stays)
                });
            }
            counter.count(&edit.path, 1, |tally, _| tally.removed += 1);
        }
    }
    *tallies = counter.tallies;
}

/// One pass over the code says how rare each term is there, and which are lost.
fn count_files(index: &Index, edits: &[Edit], project: &Project, tallies: &mut Tallies) {
    let is_searched = |term: &usize, tally: &Tally| {
        let known = &index.terms[*term];
        let is_taken_out = tally.removed + tally.removed_aside > tally.added + tally.added_aside;
        let is_telling =
            known.form == Form::Code || (known.form != Form::Pair && (is_taken_out || tally.share_of_definition > 0.0));
        is_telling && known.text.len() > 2 && known.statements <= MOST_STATEMENTS_OF_SEARCHED
    };
    let mut searched =
        Vec::from_iter(tallies.iter().filter(|(term, tally)| is_searched(term, tally)).map(|(term, _)| *term));
    searched.sort_by_key(|term| (tallies[term].added >= tallies[term].removed, index.terms[*term].statements, *term));
    searched.truncate(MOST_SEARCHED);
    let texts = Vec::from_iter(searched.iter().map(|term| index.terms[*term].text.as_str()));
    // On disk, a file that was deleted would be read from the last commit.
    let gone = HashSet::from_iter(edits.iter().filter(|edit| edit.new.is_none()).map(|edit| edit.path.as_str()));
    let files =
        Vec::from_iter(project.sources().filter(|path| !gone.contains(path) && FileKind::of(path).role != Role::Data));
    for (term, files) in searched.iter().zip(project.count_files_having(&files, &texts).unwrap_or_default()) {
        tallies.entry(*term).or_default().files = Some(files);
    }
}
