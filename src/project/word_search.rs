//! Finds many whole words in one pass over a text.

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};
use foldhash::HashMap;

use crate::error::OrLog;

/// With more words, the quickest automaton takes too long to build and too much memory.
const MOST_WORDS_OF_DFA: usize = 5000;

pub struct WordSearch {
    automaton: AhoCorasick,
    /// For each distinct word, its places in the list that is searched for.
    places: Vec<Vec<usize>>,
}

pub struct Hit {
    /// The word's place in the list that is searched for.
    pub word: usize,
    pub start: usize,
    /// A dash joins it to another word, as `force` in `force-sync`.
    pub is_in_compound: bool,
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

impl WordSearch {
    pub fn for_words(words: &[&str]) -> Option<Self> {
        let kind = if words.len() <= MOST_WORDS_OF_DFA { Some(AhoCorasickKind::DFA) } else { None };
        let (mut distinct, mut places, mut numbers) = (Vec::new(), Vec::<Vec<usize>>::new(), HashMap::default());
        for (place, word) in words.iter().enumerate().filter(|(_, word)| !word.is_empty()) {
            let number = *numbers.entry(word).or_insert(distinct.len());
            if number == distinct.len() {
                distinct.push(word);
                places.push(Vec::new());
            }
            places[number].push(place);
        }
        // A search for overlapping matches cannot skip ahead, and takes several times as long.
        let automaton = AhoCorasick::builder().kind(kind).match_kind(MatchKind::LeftmostLongest).build(distinct);
        Some(Self { automaton: automaton.or_log()?, places })
    }

    /// Of two words that start at one place, such as `dry` and `dry-run`, the longer is found.
    pub fn hits_in(&self, text: &[u8]) -> impl Iterator<Item = Hit> {
        let after_word = |start: usize| start + text[start..].iter().take_while(|byte| is_in_word(byte)).count().max(1);
        let next = move |from: usize| self.automaton.find(Input::new(text).range(from..));
        let matches = std::iter::successors(next(0), move |last| next(after_word(last.start())));
        let is_whole = |found: &aho_corasick::Match| {
            !text[..found.start()].last().is_some_and(is_in_word) && !text.get(found.end()).is_some_and(is_in_word)
        };
        matches.filter(is_whole).flat_map(move |found| {
            let is_in_compound = matches!(&text[..found.start()], [.., last, b'-'] if is_in_word(last))
                || matches!(&text[found.end()..], [b'-', next, ..] if is_in_word(next));
            self.places[found.pattern()].iter().map(move |&word| Hit { word, start: found.start(), is_in_compound })
        })
    }
}

#[test]
fn only_whole_words_are_found() {
    let search = WordSearch::for_words(&["cart_total", "dry"]).unwrap();
    let hits = search.hits_in("é --dry-run xcart_total cart_total".as_bytes());
    let found = Vec::from_iter(hits.map(|hit| (hit.word, hit.start, hit.is_in_compound)));
    assert_eq!(found, [(1, 5, true), (0, 25, false)]);
}
