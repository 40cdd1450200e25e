//! A run of characters that may be a claim, and its place in the page.

use super::claim::{About, Claim, Setting};
use super::sentence::{self, Around};
use crate::store::Page;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub page: &'a Page,
    pub text: &'a str,
    /// Its offset in the page's text.
    pub start: usize,
    pub setting: Setting,
}

impl<'a> Word<'a> {
    pub fn at(page: &'a Page, range: std::ops::Range<usize>, setting: Setting) -> Self {
        Self { page, start: range.start, text: &page.text[range], setting }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The claim that this word makes.
    pub fn claim(self, about: About) -> Claim {
        Claim { about, range: self.range(), part: self.range(), setting: self.setting, is_guess: false }
    }

    /// All of the page's text before the word.
    pub fn before(self) -> &'a str {
        &self.page.text[..self.start]
    }

    pub fn after(self) -> &'a str {
        &self.page.text[self.start + self.text.len()..]
    }

    pub fn around(self) -> Around {
        sentence::around(self.page, &self.range())
    }

    /// Whether it is a name in backticks with one of these words next to it on its line,
    /// as in "branch `x`" and "the `x` skill".
    pub fn is_called(self, words: &[&str]) -> bool {
        let (Some(before), Some(after)) = (self.before().strip_suffix('`'), self.after().strip_prefix('`')) else {
            return false;
        };
        let is_name = self.text.starts_with(char::is_alphanumeric)
            && self.text.chars().all(|character| character.is_alphanumeric() || "-_./".contains(character))
            && !crate::text::paths::extension(self.text).is_some_and(|end| end.starts_with(char::is_alphabetic));
        let before = before.trim_end_matches([' ', ':', '*']).rsplit([' ', '\n', '(', '*']).next();
        let after = after.trim_start_matches([' ', '*']).split([' ', '\n', '.', ',', ')', ';', ':']).next();
        let is_cue = |neighbour: &str| words.iter().any(|word| word.eq_ignore_ascii_case(neighbour));
        is_name && self.setting == Setting::Code && [before, after].into_iter().flatten().any(is_cue)
    }

    /// `part` is a slice of this word's text.
    pub fn narrowed(self, part: &'a str) -> Self {
        Self { text: part, start: self.start + (part.as_ptr().addr() - self.text.as_ptr().addr()), ..self }
    }

    pub fn split(self, is_gap: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.text.split(is_gap).filter(|part| part.len() > 1).map(move |part| self.narrowed(part))
    }

    /// Without the punctuation of the sentence around it.
    pub fn trimmed(self) -> Self {
        let mut text = self.text;
        if text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric) {
            return self;
        }
        loop {
            let mut inner = text.trim_end_matches(['.', ':', '!', '?']).trim_start_matches([':', '!', '&']);
            if self.setting == Setting::Prose {
                inner = if inner.starts_with("*.") { inner } else { inner.trim_start_matches('*') };
                inner = if inner.ends_with("/*") { inner } else { inner.trim_end_matches('*') };
                if inner.starts_with('~') || inner.ends_with('~') {
                    inner = inner.trim_start_matches("~~").trim_end_matches("~~");
                }
            }
            for (open, close) in [('(', ')'), ('[', ']')] {
                if !inner.starts_with(open) && !inner.ends_with(close) {
                    continue;
                }
                let count = |bracket: char| inner.chars().filter(|character| *character == bracket).count();
                let surplus = count(open).cmp(&count(close));
                inner = match (inner.strip_prefix(open), inner.strip_suffix(close)) {
                    (Some(rest), Some(_)) if surplus.is_eq() => rest.strip_suffix(close).unwrap_or(rest),
                    (Some(rest), _) if surplus.is_gt() => rest,
                    (_, Some(rest)) if surplus.is_lt() => rest,
                    _ => inner,
                };
            }
            if inner.len() == text.len() {
                return self.narrowed(inner);
            }
            text = inner;
        }
    }
}
