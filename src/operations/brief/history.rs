//! What has happened since a note was written: the commits on its subject, and the hunks in its files.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::code::Cited;
use crate::clock::Clock;
use crate::git::{self, Id};
use crate::project::Project;
use crate::store::{Page, trailers};
use crate::text::words::Bag;
use crate::text::{self, secrets};

/// Of the newest commits, how many are searched.
const MOST_COMMITS: usize = 3000;
const MOST_SUBJECTS: usize = 24;
const MOST_LINES_OF_HUNK: usize = 16;
const MOST_HUNKS: usize = 4;

struct Subject {
    id: Id,
    time: i64,
    subject: String,
    words: Bag,
}

/// Newest first.
pub struct Log {
    entries: Vec<Subject>,
    /// In how many subjects each word stands.
    frequency: HashMap<u32, usize>,
}

impl Log {
    pub fn of(project: Option<&Project>) -> Self {
        let list = |project: &Project| {
            project.repo()?.list(&["-n", &MOST_COMMITS.to_string(), &project.head?.to_string(), "--"]).ok()
        };
        let commits =
            project.and_then(list).into_iter().flatten().filter(|commit| !commit.message.contains(trailers::ACTION));
        let entries = Vec::from_iter(commits.map(|commit| Subject {
            id: commit.id,
            time: commit.time,
            words: Bag::of(commit.subject()),
            subject: text::shorten(&secrets::mask(commit.subject()), 140),
        }));
        let mut frequency = HashMap::default();
        entries
            .iter()
            .flat_map(|entry| entry.words.hashes())
            .for_each(|word| *frequency.entry(*word).or_default() += 1);
        Self { entries, frequency }
    }

    /// The newest few, and those with the most of the note's rare words.
    pub fn about(&self, page: &Page, written: Option<i64>, clock: &Clock) -> Vec<(String, String)> {
        let (words, title) = (Bag::of(&page.text), Bag::of_all(&[page.stem(), page.description()]));
        let rarity = |word: &u32| (self.entries.len() / self.frequency.get(word).unwrap_or(&1)).max(1).ilog2();
        let weight = |entry: &Subject| {
            let times = |word: &u32| {
                [&words, &title].iter().filter(|bag| bag.hashes().binary_search(word).is_ok()).count() as u32
            };
            entry.words.hashes().iter().map(|word| rarity(word) * times(word)).sum::<u32>() * 10
                / (entry.words.len() as u32 + 4)
        };
        let later = self.entries.iter().filter(|entry| written.is_none_or(|written| entry.time >= written));
        let mut ranked =
            Vec::from_iter(later.enumerate().map(|(age, entry)| (age >= 3, Reverse(weight(entry)), age, entry)));
        ranked.sort_by_key(|(is_older, weight, age, _)| (*is_older, *weight, *age));
        let chosen = ranked.into_iter().filter(|(is_older, weight, ..)| !is_older || weight.0 > 0).take(MOST_SUBJECTS);
        chosen.map(|(.., entry)| ("commits".to_string(), entry.row(clock))).collect()
    }

    /// For each cited file, its commits since, and the hunks that share the most words with the note.
    pub fn changes(&self, cited: &Cited, clock: &Clock) -> Vec<(String, String)> {
        let (project, words) = (cited.project, Bag::of(&cited.page.text));
        let of_file = |path: &&str| {
            let blob = project.earlier(cited.written_at?, path)?;
            let (old, new) = (project.code_of(path, Some(blob))?, project.code(path)?);
            let since = project.history.changes_to(path).take_while(|change| change.new != Some(blob));
            let commits =
                since.take(5).filter_map(|change| self.entries.iter().find(|entry| entry.id == change.commit));
            let mut part = format!("--- {path}\n");
            part.extend(commits.map(|entry| entry.row(clock) + "\n"));
            let (old, new) = (secrets::mask(&old.text), secrets::mask(&new.text));
            let (old, new) = text::differing_lines(&old, &new);
            let hunk = |(_, lines): (String, Vec<similar::Change<&str>>)| -> String {
                let lines = lines.iter().filter(|line| !line.value().trim().is_empty());
                lines
                    .take(MOST_LINES_OF_HUNK)
                    .map(|line| format!("{} {}\n", line.tag(), text::shorten(line.value(), 160)))
                    .collect()
            };
            let deadline = crate::clock::deadline_in(std::time::Duration::from_millis(200));
            let mut hunks = Vec::from_iter(text::diff::hunks(old, new, 1, deadline).into_iter().map(hunk));
            hunks.sort_by_cached_key(|hunk| Reverse(Bag::of(hunk).shared(&words)));
            part.extend(hunks.iter().take(MOST_HUNKS).map(|hunk| format!("@@\n{hunk}")));
            Some((path.to_string(), part))
        };
        cited.files.iter().take(8).filter_map(of_file).collect()
    }
}

impl Subject {
    fn row(&self, clock: &Clock) -> String {
        format!("{} {} {}", git::short(self.id), clock.day_of(self.time), self.subject)
    }
}
