//! Passes over many of the project's files.

use std::hash::Hash;

use aho_corasick::{AhoCorasick, MatchKind};
use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Project;
use super::source::MOST_SOURCE_BYTES;
use crate::cache::{self, Memo};
use crate::disk::{Unreadable, read_in_passing};
use crate::git::{Id, Repo};

impl Project {
    /// Those of the file names, folders and slash commands that the code has in quotes.
    pub fn quoted_in_source(&self, names: Vec<String>, memo: &Memo) -> HashSet<String> {
        // Only a leftmost search runs on vector instructions, and few files have any of the names.
        let any = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(&names).ok();
        let finders = AhoCorasick::new(&names).ok().zip(any).filter(|_| !names.is_empty());
        let Some((finder, any)) = finders else { return HashSet::from_iter(names) };
        let quoted = self.ask_each(self.sources(), memo, ("quoted", &names), |_, text| {
            if !any.is_match(text) {
                return Vec::new();
            }
            let is_quoted = |found: &aho_corasick::Match| {
                text[..found.start()].last().is_some_and(|byte| b"\"'`/".contains(byte))
                    && text
                        .get(found.end())
                        .is_some_and(|byte| b"\"'`/".contains(byte) || (*byte == b' ' && text[found.start()] == b'/'))
            };
            Vec::from_iter(finder.find_overlapping_iter(text).filter(is_quoted).map(|found| found.pattern().as_usize()))
        });
        quoted.into_iter().flat_map(|(_, found)| found).map(|name| names[name].clone()).collect()
    }

    /// As [`Self::in_each`], from the memo where it can. A file that was read before is not read only to recall that.
    pub(super) fn ask_each<'p, Answer: Send + Serialize + DeserializeOwned>(
        &self,
        paths: impl Iterator<Item = &'p str>,
        memo: &Memo,
        question: impl Hash,
        look: impl Fn(&str, &[u8]) -> Answer + Sync,
    ) -> Vec<(&'p str, Answer)> {
        let (question, mut answers, mut open) = (cache::hash(question), Vec::new(), Vec::new());
        for path in paths {
            match self.digest_of(path).and_then(|digest| memo.answer_to((question, path, Some(digest)))) {
                Some(answer) => answers.push((path, answer)),
                None => open.push(path),
            }
        }
        let ask = |path: &'p str, text: &[u8]| {
            // What is no regular file looks empty.
            let digest = (!text.is_empty()).then(|| cache::hash(text));
            (path, digest, memo.recall((question, path, digest), || look(path, text)))
        };
        for (path, digest, answer) in self.in_each(&open, ask) {
            digest.inspect(|digest| self.note_digest(path, *digest));
            answers.push((path, answer));
        }
        answers
    }

    /// Looks at the bytes of many files, on every core. What is not on disk is read from HEAD.
    pub fn in_each<'p, Answer: Send>(
        &self,
        paths: &[&'p str],
        look: impl Fn(&'p str, &[u8]) -> Answer + Sync,
    ) -> Vec<Answer> {
        let (root, is_on_disk) = (&self.root, self.is_on_disk);
        let from_disk = |path: &&'p str| match is_on_disk.then(|| read_in_passing(&root.join(path)))? {
            Ok(bytes) => Some(look(path, &bytes)),
            Err(Unreadable::NotAFile | Unreadable::TooLarge) => Some(look(path, &[])),
            Err(_) => None,
        };
        let mut answers: Vec<Option<Answer>> = paths.par_iter().map(from_disk).collect();
        let rest = (0..paths.len()).filter(|&at| answers[at].is_none());
        let rest: Vec<_> =
            rest.filter_map(|at| Some((at, self.entry_of(paths[at]).filter(|entry| entry.is_file())?.id))).collect();
        let from_head = |repo: &Repo, &(at, blob): &(usize, Id)| {
            Some((at, look(paths[at], &repo.read_small(blob, MOST_SOURCE_BYTES).ok()?.unwrap_or_default())))
        };
        // Whatever has no answer after this counts as unread.
        let found = self.repo.iter().flat_map(|repo| repo.in_parallel(&rest, from_head, || ()));
        found.flatten().for_each(|(at, answer)| answers[at] = Some(answer));
        let unread = paths.iter().zip(&answers).filter(|(_, answer)| answer.is_none());
        self.unread.borrow_mut().extend(unread.map(|(path, _)| path.to_string()));
        answers.into_iter().flatten().collect()
    }
}
