//! Finds many whole words in one pass over a text.

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::error::OrLog;

/// With more words, the quickest automaton takes too long to build and too much memory.
const MOST_WORDS_OF_DFA: usize = 5000;

pub struct WordSearch(AhoCorasick);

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
        AhoCorasick::builder().kind(kind).build(words).or_log().map(Self)
    }

    pub fn hits_in(&self, text: &[u8]) -> impl Iterator<Item = Hit> {
        self.0.find_overlapping_iter(text).filter_map(|found| {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            if found.is_empty() || before.last().is_some_and(is_in_word) || after.first().is_some_and(is_in_word) {
                return None;
            }
            let is_in_compound = matches!(before, [.., last, b'-'] if is_in_word(last))
                || matches!(after, [b'-', next, ..] if is_in_word(next));
            Some(Hit { word: found.pattern().as_usize(), start: found.start(), is_in_compound })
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
