//! The unit in which a page speaks: a sentence, an item of a list, a row of a table or a line of a fence.

use std::ops::Range;

use super::page::Page;
use crate::text::markdown::covering;
use crate::text::{self, words};

/// A longer run of lines without a full stop is cut into its lines.
const MOST_LINES: usize = 6;

/// How far above a row its table's header is looked for, in lines.
const LONGEST_TABLE: usize = 500;

#[derive(Clone)]
pub struct Statement<'a> {
    pub page: &'a Page,
    pub span: Range<usize>,
}

pub struct Cell<'a> {
    /// Its offset in the page's text.
    pub start: usize,
    pub text: &'a str,
    /// The title of its column.
    pub header: &'a str,
}

impl Page {
    /// The description, then those of the body. They are in order and apart.
    pub fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        self.statement_spans().iter().map(|span| Statement::at(self, span.clone()))
    }

    pub fn statement_at(&self, offset: usize) -> Option<Statement<'_>> {
        Some(Statement::at(self, covering(self.statement_spans(), offset)?.clone()))
    }

    fn statement_spans(&self) -> &[Range<usize>] {
        self.statements.get_or_init(|| spans_of(self))
    }
}

fn spans_of(page: &Page) -> Vec<Range<usize>> {
    let mut spans = Vec::from_iter(page.description_range());
    let mut prose_start = page.body_start;
    for line in lines_in(&page.text, page.body_start..page.text.len()) {
        let first = line.end - page.text[line.clone()].trim_start().len();
        if page.text[first..line.end].starts_with('|') || covering(&page.outline().fences, first).is_some() {
            spans.extend(spans_in_prose(&page.text, prose_start..line.start));
            prose_start = line.end;
            spans.push(line);
        }
    }
    spans.extend(spans_in_prose(&page.text, prose_start..page.text.len()));
    let trimmed = |span: Range<usize>| {
        let words = &page.text[span.clone()];
        let start = span.end - words.trim_start().len();
        words.contains(char::is_alphanumeric).then(|| start..start + words.trim().len())
    };
    spans.into_iter().filter_map(trimmed).collect()
}

fn spans_in_prose(text: &str, prose: Range<usize>) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for sentence in words::each_sentence(&text[prose.clone()]) {
        let sentence = prose.start + sentence.start..prose.start + sentence.end;
        match text[sentence.clone()].trim().lines().count() > MOST_LINES {
            true => spans.extend(lines_in(text, sentence)),
            false => spans.push(sentence),
        }
    }
    spans
}

fn lines_in(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    text[range].split_inclusive('\n').map(move |line| {
        start += line.len();
        start - line.len()..start
    })
}

impl<'a> Statement<'a> {
    pub fn at(page: &'a Page, span: Range<usize>) -> Self {
        Self { page, span }
    }

    pub fn text(&self) -> &'a str {
        &self.page.text[self.span.clone()]
    }

    /// Stays the same while its words do, however they are wrapped. Keeps and receipts store it.
    pub fn digest(&self) -> String {
        text::digest(&[&text::unspaced(self.text())], 12)
    }

    /// A range of its own text, as one of the page's.
    pub fn in_page(&self, range: Range<usize>) -> Range<usize> {
        self.span.start + range.start..self.span.start + range.end
    }

    /// Those of some things of the page that start in it. They are in the order of their `start`.
    pub fn among<'t, Thing>(&self, things: &'t [Thing], start: impl Fn(&Thing) -> usize) -> &'t [Thing] {
        let from = &things[things.partition_point(|thing| start(thing) < self.span.start)..];
        &from[..from.partition_point(|thing| start(thing) < self.span.end)]
    }

    pub fn is_row(&self) -> bool {
        self.text().starts_with('|') && covering(&self.page.outline().fences, self.span.start).is_none()
    }

    /// Empty unless it is a row under a table's header.
    pub fn cells(&self) -> Vec<Cell<'a>> {
        if !self.is_row() {
            return Vec::new();
        }
        let above = self.page.text[..text::line_around(&self.page.text, self.span.start).start].lines().rev();
        let header = above.take(LONGEST_TABLE).map(str::trim_start).take_while(|row| row.starts_with('|')).last();
        let mut start = self.span.start;
        let cell = |(text, header): (&'a str, &'a str)| {
            let cell = Cell { start, text, header };
            start += text.len() + 1;
            cell
        };
        self.text().split('|').zip(header.into_iter().flat_map(|header| header.split('|'))).map(cell).collect()
    }

    pub fn cell_at(&self, offset: usize) -> Option<Cell<'a>> {
        self.cells().into_iter().find(|cell| (cell.start..cell.start + cell.text.len()).contains(&offset))
    }
}

#[test]
fn a_page_falls_into_sentences_items_rows_and_lines() {
    let text = "---\ndescription: About it\n---\n# Tax\n\nOne is\nwrapped. Two.\n- Three\n\n| A | B |\n|---|---|\n| Four. Four | 4 |\n\n```sh\nmake a\nmake b\n```\n";
    let page = Page::from_bytes("a.md", text.as_bytes());
    let found = Vec::from_iter(page.statements().map(|statement| statement.text()));
    let wanted = [
        "About it",
        "# Tax",
        "One is\nwrapped.",
        "Two.",
        "- Three",
        "| A | B |",
        "| Four. Four | 4 |",
        "```sh",
        "make a",
        "make b",
    ];
    assert_eq!(found, wanted);
}
