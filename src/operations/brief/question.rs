//! What a judge is asked of one page: all of it, or some of its statements.

use std::ops::Range;

use crate::claims::marks;
use crate::decision::verdict::{Extent, MOST_BYTES_READ, version_of};
use crate::git::Id;
use crate::operations::due::{Doubt, Standing, State};
use crate::rules::secret;
use crate::settings::Settings;
use crate::store::Page;

pub struct Question<'a> {
    pub page: &'a Page,
    pub extent: Extent,
    pub doubts: Vec<Doubt>,
    /// The statements in doubt that do not fit. They stay due.
    pub left_over: Vec<Range<usize>>,
    /// The commits of the project between which the code under the doubts has changed.
    pub between: Option<(Id, Id)>,
}

impl<'a> Question<'a> {
    /// Of a lapsed note only the statements in doubt are asked about, unless the user `wants_all` of it.
    pub fn of(page: &'a Page, standing: Option<&Standing>, wants_all: bool, head: Option<Id>) -> Self {
        let (lapsed, statements) =
            (standing.filter(|standing| standing.state == State::Lapsed), marks::own_statements(page));
        let mut doubts = match lapsed {
            Some(standing) => standing.doubts.clone(),
            None => {
                statements.iter().map(|statement| Doubt { span: statement.span.clone(), because: Vec::new() }).collect()
            }
        };
        let between = lapsed.and_then(|standing| standing.read_at.zip(head));
        let is_all_in_doubt = doubts.len() == statements.len();
        if (wants_all || is_all_in_doubt) && page.text.len() <= MOST_BYTES_READ {
            return Self { page, extent: Extent::Whole, doubts, left_over: Vec::new(), between };
        }
        // The headings and the space between the statements take room too.
        let mut room = MOST_BYTES_READ * 3 / 4;
        let fitting = doubts
            .iter()
            .take_while(|doubt| room.checked_sub(doubt.span.len()).map(|rest| room = rest).is_some())
            .count();
        let left_over =
            doubts.split_off(fitting.max(1).min(doubts.len())).into_iter().map(|doubt| doubt.span).collect();
        Self { page, extent: Extent::Due, doubts, left_over, between }
    }

    pub fn version(&self) -> String {
        self.extent.version(&version_of(self.page))
    }

    pub fn covers(&self, offset: usize) -> bool {
        self.extent == Extent::Whole || self.doubts.iter().any(|doubt| doubt.span.contains(&offset))
    }

    /// The words to judge, masked. An excerpt has the headings of its statements, and `[…]` where words are left out.
    pub fn text(&self, settings: &Settings) -> String {
        let page = self.page;
        if self.extent == Extent::Whole {
            return secret::masked_text(page, settings);
        }
        let with_headings =
            |doubt: &Doubt| page.outline().headings_over(doubt.span.start).into_iter().chain([doubt.span.clone()]);
        let mut spans = Vec::from_iter(self.doubts.iter().flat_map(with_headings));
        spans.sort_by_key(|span| span.start);
        let (mut excerpt, mut end) = (String::new(), 0);
        for span in spans.into_iter().chain(std::iter::once(page.text.len()..page.text.len())) {
            let gap = &page.text[end..span.start.max(end)];
            excerpt += if gap.contains(char::is_alphanumeric) { "\n[…]\n" } else { gap };
            excerpt += &page.text[span.start.max(end)..span.end.max(end)];
            end = end.max(span.end);
        }
        let masked = secret::masked_text(&Page::from_bytes(&page.path, excerpt.trim_start().as_bytes()), settings);
        crate::text::first_characters(&masked, MOST_BYTES_READ / 4 * 3).to_string()
    }
}
