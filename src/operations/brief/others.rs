//! What the other notes say, since a newer one may have overtaken this one.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::Sources;
use crate::audit::Audit;
use crate::clock::Clock;
use crate::store::Page;
use crate::text::{self, words::Bag};

const LEAST_SHARED_WORDS: usize = 3;
const MOST_NOTES: usize = 4;
const MOST_SENTENCES: usize = 8;

/// A word that more sentences have tells nothing of a subject.
const MOST_USES_OF_RARE_WORD: usize = 24;

pub struct Others<'a> {
    audit: &'a Audit,
    clock: &'a Clock,
    descriptions: Vec<(&'a Page, Bag)>,
    sentences: Vec<(&'a Page, &'a str)>,
    /// For each rare word, the places in `sentences` that have it.
    by_word: HashMap<u32, Vec<usize>>,
}

fn sentences_of(page: &Page) -> impl Iterator<Item = &str> {
    page.sentences().iter().map(|range| &page.text[range.clone()])
}

impl<'a> Others<'a> {
    pub fn of(sources: &'a Sources, clock: &'a Clock) -> Self {
        let audit = &sources.audit;
        let shown = Vec::from_iter(audit.store.open_notes().filter(|note| sources.may_quote(&note.path)));
        let notes = shown.iter().filter(|note| note.loading.is_none());
        let descriptions = notes.map(|note| (*note, Bag::of_all(&[note.stem(), note.description()]))).collect();
        let sentences = Vec::from_iter(shown.iter().flat_map(|&note| sentences_of(note).map(move |own| (note, own))));
        let mut by_word: HashMap<u32, Vec<usize>> = HashMap::default();
        for (place, (_, sentence)) in sentences.iter().enumerate() {
            Bag::of(sentence).hashes().iter().for_each(|word| by_word.entry(*word).or_default().push(place));
        }
        by_word.retain(|_, places| places.len() <= MOST_USES_OF_RARE_WORD);
        Self { audit, clock, descriptions, sentences, by_word }
    }

    fn changed(&self, page: &Page) -> Option<i64> {
        self.audit.evidence.records.of(page).changed
    }

    fn row(&self, other: &Page, words: &str) -> (String, String) {
        let day = self.changed(other).map(|time| format!(" ({})", self.clock.day_of(time))).unwrap_or_default();
        (other.path.clone(), format!("{}{day}: {}", other.path, text::shorten(words, 240)))
    }

    pub fn on_subject_of(&self, page: &Page) -> Vec<(String, String)> {
        let (own, store) = (Bag::of_all(&[page.stem(), page.description()]), &self.audit.store);
        let is_beside =
            |other: &Page| other.path != page.path && store.scope_of(&other.path) == store.scope_of(&page.path);
        let others = self.descriptions.iter().filter(|(other, _)| is_beside(other));
        let mut alike = Vec::from_iter(others.map(|(other, words)| (own.shared(words), *other)));
        alike.retain(|(shared, _)| *shared >= LEAST_SHARED_WORDS);
        alike.sort_by_key(|(shared, _)| Reverse(*shared));
        alike.iter().take(MOST_NOTES).map(|(_, other)| self.row(other, other.description())).collect()
    }

    /// Those that share the most rare words with one sentence of the page, and are no copy of it.
    pub fn newer_sentences(&self, page: &Page) -> Vec<(String, String)> {
        let (since, mut alike) = (self.audit.evidence.first_written(page).map(|written| written.time), Vec::new());
        let is_newer = |other: &Page| other.path != page.path && self.changed(other) > since;
        for own in sentences_of(page) {
            let words = Bag::of(own);
            let mut places = Vec::from_iter(words.hashes().iter().filter_map(|word| self.by_word.get(word)).flatten());
            places
                .retain(|place| is_newer(self.sentences[**place].0) && self.sentences[**place].1.trim() != own.trim());
            places.sort_unstable();
            let best = places.chunk_by(PartialEq::eq).max_by_key(|same| same.len());
            let best = best.filter(|same| same.len() >= LEAST_SHARED_WORDS);
            alike.extend(best.map(|same| (Reverse(same.len() * 100 / (words.len() + 4)), *same[0])));
        }
        alike.sort_unstable();
        alike.dedup_by_key(|(_, place)| *place);
        let found = alike.iter().take(MOST_SENTENCES).map(|(_, place)| self.sentences[*place]);
        found.map(|(other, sentence)| self.row(other, sentence)).collect()
    }
}
