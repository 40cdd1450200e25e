//! Evidence that a reader cites, in a form that can be checked without a reader.

use std::cell::RefCell;

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Project;
use crate::git::{self, Id};
use crate::text::{self, paths, secrets};

/// A shorter quotation is in any file.
const SHORTEST: usize = 3;
const LONGEST: usize = 2000;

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
    /// The files that have each of the words that are said to be absent; `None` where some file could not be searched.
    present: Option<HashMap<String, Vec<&'a str>>>,
}

impl<'a> Examiner<'a> {
    pub fn of<'r>(project: &'a Project, receipts: impl Iterator<Item = &'r Receipt>) -> Self {
        let absent =
            receipts.filter_map(
                |receipt| if let Receipt::Absent { absent, .. } = receipt { Some(absent.trim()) } else { None },
            );
        let absent: Vec<&str> = absent.filter(|words| (SHORTEST..=LONGEST).contains(&words.len())).collect();
        let files = Vec::from_iter(project.sources().filter(|_| !absent.is_empty()));
        let present = AhoCorasick::new(&absent).ok().and_then(|finder| {
            let found = project.in_each(&files, |path, text| {
                let mut patterns = Vec::from_iter(finder.find_overlapping_iter(text).map(|found| found.pattern()));
                patterns.dedup();
                (path, patterns)
            });
            let (mut present, is_whole) =
                (HashMap::<String, Vec<&str>>::default(), found.len() + project.submodules.len() >= files.len());
            for (path, pattern) in
                found.iter().flat_map(|(path, patterns)| patterns.iter().map(move |pattern| (path, pattern)))
            {
                present.entry(absent[*pattern].to_string()).or_default().push(path);
            }
            is_whole.then_some(present)
        });
        Self { project, unspaced: RefCell::default(), present }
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
                let id = self.project.repo.as_ref().filter(|_| is_id).and_then(|repo| repo.resolve(commit));
                if id.is_some_and(|id| self.project.has_commit(id)) {
                    Ok(())
                } else {
                    lapse("it is not in the history of HEAD")
                }
            }
        }
    }

    fn check_quote(&self, path: &str, quote: &str) -> Result<(), Lapse> {
        let project = self.project;
        let lapse = |why: &str, commit| Err(Lapse { why: why.to_string(), path: Some(path.to_string()), commit });
        if !project.may_quote(path) {
            let removal = project.past().changes_to(path).next().filter(|change| change.new.is_none());
            return lapse(
                "the file is not tracked, is encrypted, holds credentials, or is a note",
                removal.map(|change| change.commit),
            );
        }
        // Masked, so that a receipt cannot be used to guess at a secret.
        let read = || Some(text::unspaced(&secrets::mask(&project.text_of(path)?)));
        let mut known = self.unspaced.borrow_mut();
        match known.entry(path.to_string()).or_insert_with(read) {
            Some(text) if text.contains(&text::unspaced(quote)) => Ok(()),
            Some(_) => {
                lapse("the file does not have those words", project.last_to_end(path, |code| code.has_quote(quote)))
            }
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

impl Project {
    /// Whether a file's text may go into a brief or a receipt. A link may lead anywhere.
    pub fn may_quote(&self, path: &str) -> bool {
        let is_plain = self.repo.as_ref().is_some_and(|repo| matches!(repo.cipher_of(path), Ok(None)));
        let is_instructions = crate::agents::instructions::loading_of(path).is_some();
        self.entry_of(path).is_some_and(|entry| entry.is_file())
            && !self.is_memory(path)
            && !is_instructions
            && !path.contains(crate::store::RECORDS)
            && crate::folders::real(&self.root.join(path)) == self.root.join(path)
            && !holds_credentials(path)
            && is_plain
    }

    /// Whether a commit is in the history of HEAD.
    pub fn has_commit(&self, commit: Id) -> bool {
        self.commits.get_or_init(|| self.history().iter().map(|listed| listed.id).collect()).contains(&commit)
    }
}

/// By its name. A secret of an unknown shape would pass the mask.
fn holds_credentials(path: &str) -> bool {
    let name = paths::name(path);
    text::pattern!(r"(?i-u)^(?:\.env(?:\.|$)|\.n(?:et|pm)rc$|id_[a-z0-9]+$)|\.(?:env|pem|key)$|(?:credentials|secrets)\.(?:json|ya?ml|toml|ini)$")
        .is_match(name)
        && !text::pattern!("example|sample|template|dist").is_match(name)
}
