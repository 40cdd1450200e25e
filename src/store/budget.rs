//! How much of an index the agent loads.

use std::ops::Range;

use super::page::Page;
use crate::agents::claude::{MOST_INDEX_LINES, MOST_INDEX_UNITS};

const MOST_ENTRIES: usize = 50;

pub struct Budget {
    /// Lines and UTF-16 units that count: the frontmatter and blocks of HTML comments only for a subagent.
    pub lines: usize,
    pub units: usize,
    /// Links to other files.
    pub entries: usize,
    /// The offset of the first line that the agent never sees.
    pub cut: Option<usize>,
}

impl Budget {
    pub fn of(index: &Page) -> Self {
        let (text, comments) =
            if index.is_subagents { (&*index.text, &[][..]) } else { (index.body(), &index.outline().comments[..]) };
        // A comment in the middle of a line is loaded.
        let is_block = |comment: &&Range<usize>| {
            index.text[..comment.start].trim_end_matches(' ').ends_with('\n') || comment.start == 0
        };
        let mut comments = comments.iter().filter(is_block).peekable();
        let mut budget = Self { lines: 0, units: 0, entries: index.links.len(), cut: None };
        let mut start = index.text.len() - text.trim_start().len();
        for line in text.trim().split_inclusive('\n') {
            let end = start + line.len();
            while comments.next_if(|comment| comment.end <= start).is_some() {}
            let hidden = comments.clone().take_while(|comment| comment.start < end);
            let hidden: Vec<&str> =
                hidden.map(|comment| &index.text[comment.start.max(start)..comment.end.min(end)]).collect();
            let all_hidden =
                !hidden.is_empty() && hidden.iter().map(|part| part.trim().len()).sum::<usize>() >= line.trim().len();
            if !all_hidden {
                budget.lines += 1;
                budget.units += units(line) - hidden.into_iter().map(units).sum::<usize>();
                let without_end = budget.units.saturating_sub(usize::from(line.ends_with('\n')));
                if budget.lines > MOST_INDEX_LINES || without_end > MOST_INDEX_UNITS {
                    budget.cut.get_or_insert(start);
                }
            }
            start = end;
        }
        budget
    }

    pub fn needs_compacting(&self) -> bool {
        !self.has_room() || self.entries > MOST_ENTRIES
    }

    /// Whether a tenth of the limit is free for the next notes.
    pub fn has_room(&self) -> bool {
        self.percent() <= 90
    }

    /// The share of the tighter limit that is used, in percent.
    pub fn percent(&self) -> usize {
        (self.lines * 100).div_ceil(MOST_INDEX_LINES).max((self.units * 100).div_ceil(MOST_INDEX_UNITS))
    }
}

fn units(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}
