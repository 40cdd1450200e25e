//! Patterns that few texts match. Each is compiled only when a word that it needs is seen, which keeps the hook quick.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::Regex;

/// What it is called, words of which a match holds one, and its pattern.
pub type Sign = (&'static str, &'static [&'static str], &'static str);

pub struct Signs {
    signs: &'static [Sign],
    any_word: Option<AhoCorasick>,
    compiled: Vec<OnceLock<Regex>>,
}

impl Signs {
    pub fn new(signs: &'static [Sign]) -> Self {
        let words = signs.iter().flat_map(|(_, words, _)| *words);
        // Only a leftmost search runs on vector instructions.
        let any_word = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(words).ok();
        Self { signs, any_word, compiled: vec![OnceLock::new(); signs.len()] }
    }

    pub fn may_match(&self, text: &str) -> bool {
        self.any_word.as_ref().is_none_or(|searcher| searcher.is_match(text))
    }

    /// The name and pattern of each sign that has a word in the text.
    pub fn worth_trying(&self, text: &str) -> Vec<(&'static str, &Regex)> {
        if !self.may_match(text) {
            return Vec::new();
        }
        let signs = self.signs.iter().zip(&self.compiled);
        let likely = signs.filter(|((_, words, _), _)| words.iter().any(|word| text.contains(word)));
        likely.map(|((name, _, source), compiled)| (*name, compiled.get_or_init(|| super::compile(source)))).collect()
    }
}
