//! A fixed list that every word of every note is looked up in.

use std::sync::OnceLock;

use foldhash::HashSet;

pub struct WordList {
    spaced: &'static str,
    words: OnceLock<HashSet<&'static str>>,
    /// Whether any of the words has this [`shape`]. It spares nearly all lookups.
    shapes: [bool; SHAPES],
}

const SHAPES: usize = 1 << 12;

/// A word's length and its first and last bytes, as a number below [`SHAPES`].
const fn shape(word: &[u8]) -> usize {
    match word {
        [first, .., last] => (word.len() * 677 + *first as usize * 26 + *last as usize) % SHAPES,
        _ => 0,
    }
}

impl WordList {
    /// The words stand between spaces.
    pub const fn of(spaced: &'static str) -> Self {
        let (mut shapes, mut rest, mut length) = ([false; SHAPES], spaced.as_bytes(), 0);
        while length < rest.len() {
            length += 1;
            if length == rest.len() || rest[length] == b' ' {
                shapes[shape(rest.split_at(length).0)] = true;
                (rest, length) = (rest.split_at(length).1.trim_ascii_start(), 0);
            }
        }
        Self { spaced, words: OnceLock::new(), shapes }
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        self.shapes[shape(word.as_bytes())]
            && self.words.get_or_init(|| self.spaced.split(' ').collect()).contains(word)
    }
}

#[test]
fn a_list_has_its_words_and_no_others() {
    let list = WordList::of("a not нет never");
    assert!(["a", "not", "нет", "never"].iter().all(|word| list.has(word)));
    assert!(!["", "i", "nut", "no", "not нет"].iter().any(|word| list.has(word)));
}
