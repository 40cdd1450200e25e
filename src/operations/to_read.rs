//! The statements that a change bears on, as a command lists them.

use serde::Serialize;

use crate::change::{Bearing, Because, MOST_LIKELY};
use crate::rules::injection;
use crate::store::{Page, Store};
use crate::text::shorten;

pub const MOST_LISTED: usize = 30;
const MOST_CHARACTERS: usize = 400;

#[derive(Clone, Serialize)]
pub struct ToRead {
    pub note: String,
    pub line: usize,
    pub end_line: usize,
    /// Empty where the note holds a secret or an injection.
    pub text: String,
    pub score: f64,
    pub likely: bool,
    pub because: Vec<Because>,
    /// Which of the stores has it.
    #[serde(skip)]
    pub part: usize,
    #[serde(skip)]
    pub digest: String,
}

/// The best of some bearings, which are of the pages of these stores. Only the first few can be likely.
pub fn list<'a>(bearings: impl Iterator<Item = Bearing<'a>>, stores: &[&Store]) -> Vec<ToRead> {
    let entry = |(rank, Bearing { statement, score, is_likely, mut because }): (usize, Bearing)| {
        let (page, part) = (statement.page, part_of(statement.page, stores));
        let is_quoted = may_be_quoted(page, stores[part]);
        if !is_quoted {
            because.iter_mut().for_each(|place| place.words.clear());
        }
        ToRead {
            note: page.path.clone(),
            line: page.line_at(statement.span.start),
            end_line: page.line_at(statement.span.end),
            text: if is_quoted { shorten(statement.text(), MOST_CHARACTERS) } else { String::new() },
            score: (score * 100.0).round() / 100.0,
            likely: is_likely && rank < MOST_LIKELY,
            because,
            part,
            digest: statement.digest(),
        }
    };
    bearings.take(MOST_LISTED).enumerate().map(entry).collect()
}

/// Which of the stores a page is of.
pub fn part_of(page: &Page, stores: &[&Store]) -> usize {
    stores.iter().position(|store| store.page(&page.path).is_some_and(|own| std::ptr::eq(own, page))).unwrap_or(0)
}

/// Whether a page's words may be put before an agent in our name.
pub fn may_be_quoted(page: &Page, store: &Store) -> bool {
    page.secrets.is_empty() && (page.loading.is_some() || injection::check(page, &store.place.settings).is_empty())
}

impl ToRead {
    /// "scripts/fees.py:5 (shipping_fee), src/cart.py:9 (fee)".
    pub fn places(&self) -> String {
        let place = |Because { path, line, words }: &Because| match words.is_empty() {
            true => format!("{path}:{line}"),
            false => format!("{path}:{line} ({})", shorten(&words.join(", "), 80)),
        };
        Vec::from_iter(self.because.iter().map(place)).join(", ")
    }
}
