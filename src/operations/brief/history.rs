//! The commits on a note's subject since it was written.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::sheet::Exhibit;
use crate::clock::Clock;
use crate::git::{self, Id};
use crate::project::Project;
use crate::store::{Page, trailers};
use crate::text::words::Bag;
use crate::text::{self, secrets};

/// Of the newest commits, how many are searched.
const MOST_COMMITS: usize = 3000;
const MOST_SUBJECTS: usize = 5;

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

    /// Those with the most of the note's rare words.
    pub fn about(&self, page: &Page, written: Option<i64>, clock: &Clock) -> Vec<Exhibit> {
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
        let mut ranked = Vec::from_iter(later.map(|entry| (weight(entry), entry)).filter(|(weight, _)| *weight > 0));
        ranked.sort_by_key(|(weight, _)| Reverse(*weight));
        ranked
            .into_iter()
            .take(MOST_SUBJECTS)
            .map(|(_, entry)| Exhibit { name: "commits".into(), text: entry.row(clock) })
            .collect()
    }
}

impl Subject {
    fn row(&self, clock: &Clock) -> String {
        format!("{} {} {}", git::short(self.id), clock.day_of(self.time), self.subject)
    }
}
