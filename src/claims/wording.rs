//! What a page says of itself as a whole.

use std::cell::OnceCell;

use super::mark_syntax;
use super::sentence::plain;
use crate::store::Page;
use crate::text::{self, Cue, pattern};

/// A page, read once for all of its claims.
pub struct Wording<'a> {
    page: &'a Page,
    is_english: OnceCell<bool>,
    has_banner: OnceCell<bool>,
}

impl<'a> Wording<'a> {
    pub fn of(page: &'a Page) -> Self {
        Self { page, is_english: OnceCell::new(), has_banner: OnceCell::new() }
    }

    /// Whether a line is English that tells of no change, so that its words can be taken as they stand.
    pub fn is_plainly_present(&self, offset: usize) -> bool {
        let text = &self.page.text;
        let line = plain(&text[text::line_around(text, offset)]);
        let common_words = [" the ", " and ", " for ", " with ", " in ", " a ", "If ", "Run ", "Before "];
        *self.is_english.get_or_init(|| common_words.iter().filter(|word| text.contains(**word)).count() >= 2)
            && !Cue::Change.is_in(&line)
            && !line.contains(|character: char| character.is_alphabetic() && !character.is_ascii())
    }

    fn opens_with(&self, cue: Cue) -> bool {
        let lines =
            self.page.body().lines().filter(|line| !line.trim().is_empty() && !mark_syntax::is_banner(line)).take(2);
        let fields = ["description", "status"].into_iter().filter_map(|key| self.page.front.get(key));
        lines.chain(fields).any(|line| cue.is_in(&plain(line)))
    }

    /// Whether the page opens by calling its matter settled.
    pub fn is_settled(&self) -> bool {
        self.opens_with(Cue::SettledBanner)
    }

    /// Whether the page opens by calling itself a record.
    pub fn has_banner(&self) -> bool {
        let is_named_so = || pattern!(r"(?i-u)(?:^|[_-])(?:history|changelog|archived?)$").is_match(self.page.stem());
        *self.has_banner.get_or_init(|| is_named_so() || self.opens_with(Cue::Banner))
    }
}
