//! Words and sentences, in any script.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;

use super::Cue;

/// Scripts that are written without spaces, or that glue endings onto words.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{0e00}'..='\u{0eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// Calls `visit` with each word in lower case. Unspaced scripts give overlapping pairs of characters.
pub fn each(text: &str, mut visit: impl FnMut(&str)) {
    // Most text is ASCII, which is several times quicker by its bytes.
    if text.is_ascii() {
        let (mut lower, mut start) = (text.to_ascii_lowercase(), 0);
        if lower.contains('\'') {
            lower = lower.replace('\'', "");
        }
        for (at, _) in lower.bytes().chain([b' ']).enumerate().filter(|(_, byte)| !byte.is_ascii_alphanumeric()) {
            if start < at {
                visit(&lower[start..at]);
            }
            start = at + 1;
        }
        return;
    }
    let mut word = String::new();
    let (mut previous, mut run) = (' ', 0);
    for (at, character) in text.char_indices().chain([(text.len(), ' ')]) {
        // Hiragana spells particles and endings, which two writers of one rule choose differently. A denial counts.
        if matches!(character, '\u{3041}'..='\u{309f}') {
            if ["ない", "ません"].iter().any(|denial| text[at..].starts_with(denial)) {
                visit("ない");
            }
            continue;
        }
        let unspaced = !character.is_ascii() && is_unspaced(character);
        if !unspaced && run > 0 {
            if run == 1 {
                visit(previous.encode_utf8(&mut [0; 4]));
            }
            run = 0;
        }
        if character.is_ascii_alphanumeric() {
            word.push(character.to_ascii_lowercase());
        } else if !unspaced && character.is_alphanumeric() {
            word.extend(character.to_lowercase());
        } else if !word.is_empty() && !matches!(character, '\'' | '’') {
            visit(&word);
            word.clear();
        }
        if unspaced {
            if run > 0 {
                visit(&String::from_iter([previous, character]));
            }
            (previous, run) = (character, run + 1);
        }
    }
}

pub fn all(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each(text, |word| words.push(word.to_string()));
    words
}

/// The whole text in pieces: each run of characters that are in a word, and each other character.
pub fn chunks(text: &str, is_in_word: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut chunks, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
        let (chunk, after) = rest.split_at(word.max(first.len_utf8()));
        chunks.push(chunk);
        rest = after;
    }
    chunks
}

/// "maxTries" becomes "max Tries".
pub fn with_humps_split(text: &str) -> String {
    let (mut spaced, mut previous) = (String::with_capacity(text.len() + 8), ' ');
    for letter in text.chars() {
        if previous.is_ascii_lowercase() && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
        previous = letter;
    }
    spaced
}

pub fn capitalized(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Words that turn a statement round.
static NEGATIONS: LazyLock<HashSet<&str>> = LazyLock::new(|| Cue::Negation.words());
static WITHOUT_ROOT: LazyLock<HashSet<&str>> = LazyLock::new(|| &Cue::Filler.words() | &Cue::Negation.words());

pub fn is_negation(word: &str) -> bool {
    NEGATIONS.contains(word)
}

/// The root of a word that carries meaning.
pub fn root(word: &str) -> Option<&str> {
    if WITHOUT_ROOT.contains(word) {
        return None;
    }
    let ending = match word.as_bytes() {
        [_, _, _, .., b'i', b'n', b'g'] => 3,
        [_, _, _, .., b'e', b'd' | b's'] => 2,
        [_, _, _, .., b's' | b'e'] => 1,
        _ => 0,
    };
    // "committing" is "commit".
    let root = &word[..word.len() - ending];
    Some(match root.as_bytes() {
        [_, _, .., one, other] if one == other && one.is_ascii_lowercase() => &root[..root.len() - 1],
        _ => root,
    })
}

/// The meaningful words of a text, as a sorted set of hashes.
#[derive(Clone, Default, PartialEq)]
pub struct Bag(Vec<u32>);

impl Bag {
    pub fn of(text: &str) -> Self {
        Self::of_all(&[text])
    }

    pub fn of_all(texts: &[&str]) -> Self {
        let mut hashes = Vec::with_capacity(texts.iter().map(|text| text.len() / 6).sum());
        texts.iter().for_each(|text| each(text, |word| hashes.extend(root(word).map(hash))));
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn has(&self, word: &str) -> bool {
        root(word).is_some_and(|root| self.0.binary_search(&hash(root)).is_ok())
    }

    pub fn hashes(&self) -> &[u32] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn shared(&self, other: &Self) -> usize {
        if self.len() * 8 < other.len() {
            return self.0.iter().filter(|hash| other.0.binary_search(hash).is_ok()).count();
        }
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let Some((one, other)) = self.0.get(ours).zip(other.0.get(theirs)) {
            shared += usize::from(one == other);
            (ours, theirs) = (ours + usize::from(one <= other), theirs + usize::from(other <= one));
        }
        shared
    }

    /// The share of this bag's words that `other` has too.
    pub fn covered_by(&self, other: &Self) -> f64 {
        self.shared(other) as f64 / self.len().max(1) as f64
    }

    /// Shared words over all words.
    pub fn likeness(&self, other: &Self) -> f64 {
        let shared = self.shared(other);
        shared as f64 / (self.len() + other.len() - shared).max(1) as f64
    }
}

/// The same for sentences that differ only in their order, negations and numbers. `None` for one of a word or two.
pub fn topic(sentence: &str) -> Option<u64> {
    let (mut sum, mut count) = (0, 0);
    each(sentence, |word| {
        if let Some(root) = root(word).filter(|root| !root.starts_with(|first: char| first.is_ascii_digit())) {
            (sum, count) = (sum + u64::from(hash(root)), count + 1);
        }
    });
    (count >= 3).then_some(sum)
}

fn hash(word: &str) -> u32 {
    foldhash::quality::FixedState::default().hash_one(word) as u32
}

/// The sentences of a text. A line break ends one only before a blank line, a bullet, a row or a heading.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    each_sentence(text).collect()
}

/// As [`sentences`], reading no further than is asked.
pub fn each_sentence(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let all = std::iter::from_fn(move || {
        let sentence = start..start + first_sentence_length(text, start);
        start = sentence.end;
        (!sentence.is_empty()).then_some(sentence)
    });
    all.filter(|range| !text[range.clone()].trim().is_empty())
}

fn first_sentence_length(text: &str, start: usize) -> usize {
    let ends = |&(at, character): &(usize, char)| {
        let (before, after) = (|| &text[..start + at], || &text[start + at + 1..]);
        match character {
            '.' | '!' | '?' => {
                let shorts = ["e.g", "i.e", " vs", " cf", " z", "z. B", "z.B", " p", "p. ej"];
                after().trim_start_matches(['*', ')', '"']).starts_with([' ', '\n'])
                    && !shorts.iter().any(|short| before().ends_with(short))
            }
            '。' | '！' | '？' => true,
            '\n' => {
                let next = after().trim_start_matches([' ', '\t']);
                next.starts_with(['\n', '|', '#'])
                    || super::markdown::is_list_item(next.split('\n').next().unwrap_or(""))
                    || before()[start..].trim_start().starts_with('#')
            }
            _ => false,
        }
    };
    text[start..].char_indices().find(ends).map_or(text.len() - start, |(at, last)| at + last.len_utf8())
}
