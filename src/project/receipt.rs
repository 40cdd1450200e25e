//! Evidence that a reader cites, in a form that can be checked without a reader.

use std::cell::{OnceCell, RefCell};

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::Project;
use crate::error::OrLog;
use crate::git::{self, Id};
use crate::text::{self, FileKind, Role, paths, secrets};

/// A shorter quotation is in any file.
const SHORTEST: usize = 3;
const LONGEST: usize = 2000;

/// Words in this many files are all over a project of any size.
const MANY_FILES: usize = 25;

/// And in this many, if that is most of them.
const SEVERAL_FILES: usize = 4;

/// This is a stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Receipt {
    Quote {
        path: String,
        quote: String,
    },
    Absent {
        absent: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        path: Option<String>,
    },
    Commit {
        commit: String,
    },
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Quote { path, quote } => write!(f, "{path} has \"{}\"", text::shorten(quote, 120)),
            Self::Absent { absent, path } => {
                write!(
                    f,
                    "nothing in {} has \"{}\"",
                    path.as_deref().unwrap_or("the project"),
                    text::shorten(absent, 120)
                )
            }
            Self::Commit { commit } => write!(f, "commit {} is in the history", git::short(text::shorten(commit, 40))),
        }
    }
}

/// Why a receipt does not hold.
pub struct Lapse {
    pub why: String,
    pub path: Option<String>,
    pub commit: Option<Id>,
}

/// Checks many receipts with one reading of each file.
pub struct Examiner<'a> {
    project: &'a Project,
    unspaced: RefCell<HashMap<String, Option<String>>>,
    quotes: Vec<String>,
    files_with_quote: OnceCell<HashMap<String, usize>>,
    /// The files that have each of the words that are said to be absent; `None` where some file could not be searched.
    present: Option<HashMap<String, Vec<&'a str>>>,
}

impl<'a> Examiner<'a> {
    pub fn of<'r>(project: &'a Project, receipts: impl Iterator<Item = &'r Receipt>) -> Self {
        let (mut absent, mut quotes) = (Vec::new(), Vec::new());
        for receipt in receipts {
            match receipt {
                Receipt::Absent { absent: words, .. } => absent.push(words.trim()),
                Receipt::Quote { quote, .. } => quotes.push(quote.trim().to_string()),
                Receipt::Commit { .. } => {}
            }
        }
        absent.retain(|words| (SHORTEST..=LONGEST).contains(&words.len()));
        quotes.retain(|words| (SHORTEST..=LONGEST).contains(&words.len()));
        quotes.sort();
        quotes.dedup();
        let present = files_with(project, &absent);
        Self { project, unspaced: RefCell::default(), quotes, files_with_quote: OnceCell::new(), present }
    }

    pub fn check(&self, receipt: &Receipt) -> Result<(), Lapse> {
        let lapse = |why: &str| Err(Lapse { why: why.to_string(), path: None, commit: None });
        match receipt {
            Receipt::Quote { quote: words, .. } | Receipt::Absent { absent: words, .. }
                if !(SHORTEST..=LONGEST).contains(&words.trim().len()) =>
            {
                lapse(&format!("its words must have {SHORTEST} to {LONGEST} bytes"))
            }
            Receipt::Quote { path, quote } => {
                self.check_quote(paths::normalize(path).as_deref().unwrap_or(path), quote)
            }
            Receipt::Absent { absent, path } => self.check_absence(absent.trim(), path.as_deref().unwrap_or_default()),
            Receipt::Commit { commit } => {
                let is_id = commit.len() >= 7 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
                let id = if is_id { self.project.repo().and_then(|repo| repo.resolve(commit)) } else { None };
                if id.is_some_and(|id| self.project.history.commit(id).is_some()) {
                    Ok(())
                } else {
                    lapse("it is not in the history of HEAD")
                }
            }
        }
    }

    /// Whether words stand all over the project, so that they tell nothing of any one file.
    pub fn is_everywhere(&self, words: &str) -> bool {
        let files = self.files_with_quote.get_or_init(|| count_files_with(self.project, &self.quotes));
        let (having, all) = (files.get(words.trim()).copied().unwrap_or(0), self.project.sources().count());
        having >= MANY_FILES || (having >= SEVERAL_FILES && having * 2 > all)
    }

    fn check_quote(&self, path: &str, quote: &str) -> Result<(), Lapse> {
        let project = self.project;
        let lapse = |why: &str, commit| Err(Lapse { why: why.to_string(), path: Some(path.to_string()), commit });
        if !project.may_quote(path) {
            let removal = project.history.changes_to(path).next().filter(|change| change.new.is_none());
            return lapse(
                "the file is not committed, is encrypted, holds credentials, or is a note",
                removal.map(|change| change.commit),
            );
        }
        // Masked, so that a receipt cannot be used to guess at a secret.
        let read = || Some(text::unspaced(&secrets::mask(&project.text_of(path)?)));
        let mut known = self.unspaced.borrow_mut();
        match known.entry(path.to_string()).or_insert_with(read) {
            Some(text) if text::has_whole(text, &text::unspaced(quote)) => Ok(()),
            Some(_) => lapse(
                "the file does not have those words",
                project.commit_that_ended(path, |code| code.has_quote(quote)),
            ),
            None => lapse("the file cannot be read", None),
        }
    }

    fn check_absence(&self, words: &str, folder: &str) -> Result<(), Lapse> {
        let lapse = |why: String, path: Option<&str>| Err(Lapse { why, path: path.map(String::from), commit: None });
        let Some(folder) = paths::normalize(folder)
            .filter(|inside| !paths::is_absolute(folder) && (inside.is_empty() || self.project.tracks(inside)))
        else {
            return lapse("its path is not in the project".into(), None);
        };
        let Some(present) = &self.present else { return lapse("some files cannot be searched".into(), None) };
        let named = self.project.ending_with(words.trim_matches('/')).filter(|path| !self.project.is_memory(path));
        let mut files = present.get(words).into_iter().flatten().copied().chain(named);
        // Prose is no source, unless the receipt names the file.
        let is_in_named = || {
            self.project.may_quote(&folder)
                && self.project.text_of(&folder).is_none_or(|text| secrets::mask(&text).contains(words))
        };
        match files.find(|path| paths::is_within(path, &folder)).or_else(|| is_in_named().then_some(&folder)) {
            Some(path) => lapse(format!("{path} has it"), Some(path)),
            None => Ok(()),
        }
    }
}

/// The source files that have each of some texts; `None` where a file could not be searched.
fn files_with<'a>(project: &'a Project, texts: &[&str]) -> Option<HashMap<String, Vec<&'a str>>> {
    let mut files = HashMap::<String, Vec<&str>>::default();
    if texts.is_empty() {
        return Some(files);
    }
    let finder = AhoCorasick::new(texts).or_log()?;
    let in_file = |_, text: &[u8]| HashSet::from_iter(finder.find_overlapping_iter(text).map(|found| found.pattern()));
    for file in project.in_each(&Vec::from_iter(project.sources()), in_file) {
        // A link and a submodule have no text of their own.
        let may_hold_source = project.entry_of(file.path).is_none_or(|entry| entry.is_file())
            && FileKind::of(file.path).role != Role::Data;
        if file.answer.is_none() && may_hold_source {
            return None;
        }
        for pattern in file.answer.into_iter().flatten() {
            files.entry(texts[pattern].to_string()).or_default().push(file.path);
        }
    }
    Some(files)
}

/// How many source files have each of some distinct texts.
fn count_files_with(project: &Project, texts: &[String]) -> HashMap<String, usize> {
    let mut counts = HashMap::default();
    let Some(finder) = AhoCorasick::new(texts).or_log() else { return counts };
    let in_file = |_, text: &[u8]| HashSet::from_iter(finder.find_overlapping_iter(text).map(|found| found.pattern()));
    for file in project.in_each(&Vec::from_iter(project.sources()), in_file) {
        for pattern in file.answer.into_iter().flatten() {
            *counts.entry(texts[pattern].clone()).or_default() += 1;
        }
    }
    counts
}
