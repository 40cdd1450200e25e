//! Passes over many of today's files.

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};
use foldhash::HashSet;
use rayon::prelude::*;

use super::Project;
use super::source::MOST_SOURCE_BYTES;
use crate::disk::{Unreadable, read_in_passing};
use crate::error::OrLog;

/// What a pass found in one file.
pub struct Looked<'a, Answer> {
    pub path: &'a str,
    /// `None` where the file cannot be read.
    pub answer: Option<Answer>,
}

impl Project {
    /// Looks at the bytes of many files, on every core.
    pub fn in_each<'p, Answer: Send>(
        &self,
        paths: &[&'p str],
        look: impl Fn(&'p str, &[u8]) -> Answer + Sync,
    ) -> Vec<Looked<'p, Answer>> {
        let look_at =
            |path: &&'p str| Looked { path, answer: self.bytes_to_search(path).map(|bytes| look(path, &bytes)) };
        paths.par_iter().map(look_at).collect()
    }

    /// What is no regular file, or is too large, looks empty. What is not on disk is read from HEAD.
    fn bytes_to_search(&self, path: &str) -> Option<Vec<u8>> {
        if self.is_on_disk {
            match read_in_passing(&self.root.join(path)) {
                Ok(bytes) => return Some(bytes),
                Err(Unreadable::NotAFile | Unreadable::TooLarge) => return Some(Vec::new()),
                Err(cause) => log::debug!("{path} {cause}"),
            }
        }
        let blob = self.entry_of(path).filter(|entry| entry.is_file())?.id;
        Some(self.repo()?.read_small(blob, MOST_SOURCE_BYTES).or_log()?.unwrap_or_default())
    }

    /// In how many of some files each text stands, in any letter case, and also inside a longer word.
    pub fn count_files_having(&self, paths: &[&str], texts: &[&str]) -> Option<Vec<usize>> {
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::DFA));
        let (finder, mut counts) = (builder.build(texts).or_log()?, vec![0; texts.len()]);
        // Where several start at one place, only the longest is found.
        let starts_of = |long: &&str| Vec::from_iter((0..texts.len()).filter(|short| long.starts_with(texts[*short])));
        let starts = Vec::from_iter(texts.iter().map(starts_of));
        let in_file = |_, bytes: &[u8]| {
            let next = |from: usize| finder.find(Input::new(bytes).range(from..));
            let found = std::iter::successors(next(0), |last| next(last.start() + 1));
            HashSet::from_iter(found.flat_map(|found| &starts[found.pattern()]).copied())
        };
        let files = if texts.is_empty() { Vec::new() } else { self.in_each(paths, in_file) };
        files.into_iter().filter_map(|file| file.answer).flatten().for_each(|text| counts[text] += 1);
        Some(counts)
    }

    /// Those of the file names, folders and slash commands that the code has in quotes. All, if that cannot be learned.
    pub fn quoted_in_source(&self, names: HashSet<String>) -> HashSet<String> {
        if names.is_empty() {
            return names;
        }
        let alternatives = Vec::from_iter(names.iter().map(|name| regex::escape(name))).join("|");
        let Some(any) = regex::bytes::Regex::new(&alternatives).or_log() else { return names };
        let in_file = |_, text: &[u8]| {
            let candidates = if any.is_match(text) { Some(&names) } else { None };
            Vec::from_iter(candidates.into_iter().flatten().filter(|name| is_quoted_in(text, name)))
        };
        let found = self.in_each(&Vec::from_iter(self.sources()), in_file);
        found.into_iter().filter_map(|file| file.answer).flatten().cloned().collect()
    }
}

/// `"users.json"`, `'data/users.json'`, or `"/basket add ITEM"`.
fn is_quoted_in(text: &[u8], name: &str) -> bool {
    let is_edge = |byte: &u8| b"\"'`/".contains(byte);
    memchr::memmem::find_iter(text, name).any(|start| {
        let next = text.get(start + name.len());
        text[..start].last().is_some_and(is_edge)
            && (next.is_some_and(is_edge) || (next == Some(&b' ') && name.starts_with('/')))
    })
}
