//! Where things are in a Markdown text.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// Byte ranges, each list in order.
#[derive(Clone, Default)]
pub struct Outline {
    /// Inline code, with its backticks.
    pub code: Vec<Range<usize>>,
    pub fences: Vec<Range<usize>>,
    pub struck: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
    pub headings: Vec<(usize, Range<usize>)>,
}

impl Outline {
    /// Reads `text` from `start`, which skips the frontmatter.
    pub fn of(text: &str, start: usize) -> Self {
        let mut outline = Self::default();
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        for (event, range) in Parser::new_ext(&text[start..], options).into_offset_iter() {
            let range = range.start + start..range.end + start;
            match event {
                Event::Code(_) => outline.code.push(range),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => outline.fences.push(range),
                // Indented bullets under a line of prose parse as code, and are not.
                Event::Start(Tag::CodeBlock(_)) if !is_list_item(&text[range.clone()]) => outline.fences.push(range),
                // A single tilde is "about" or a home folder.
                Event::Start(Tag::Strikethrough) if text[range.clone()].starts_with("~~") => outline.struck.push(range),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)
                    if text[range.clone()].trim_start().starts_with("<!--") =>
                {
                    let end = text[range.clone()].find("-->").map_or(range.end, |end| range.start + end + 3);
                    outline.comments.push(range.start..end);
                }
                Event::Start(Tag::Heading { level, .. }) => outline.headings.push((level as usize, range)),
                _ => {}
            }
        }
        outline
    }

    /// Whether Markdown shows the offset as it is written, so that a link there is no link.
    pub fn is_literal(&self, offset: usize) -> bool {
        [&self.code, &self.fences, &self.comments].into_iter().any(|ranges| covering(ranges, offset).is_some())
    }

    /// The headings above an offset, innermost first.
    pub fn headings_over(&self, offset: usize) -> Vec<Range<usize>> {
        let mut depth = usize::MAX;
        let before = &self.headings[..self.headings.partition_point(|(_, range)| range.start <= offset)];
        let enclosing = before.iter().rev().filter(|(level, _)| {
            let encloses = *level < depth;
            depth = depth.min(*level);
            encloses
        });
        enclosing.map(|(_, range)| range.clone()).collect()
    }
}

/// Where the first block of a text ends. With `is_among_items`, a list's first item is a block.
pub fn end_of_first_block(text: &str, is_among_items: bool) -> usize {
    let mut events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    let first = events.find(|(event, _)| !(is_among_items && matches!(event, Event::Start(Tag::List(_)))));
    first.map_or(0, |(_, range)| text[..range.end].trim_end().len())
}

/// The kinds of a text's blocks and spans, in order. Two texts with the same list parse to the same structure.
pub fn structure(text: &str) -> Vec<(std::mem::Discriminant<Event<'static>>, Option<TagEnd>)> {
    let events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let marked = events.filter(|event| !matches!(event, Event::Text(_) | Event::SoftBreak)).map(Event::into_static);
    marked
        .map(|event| (std::mem::discriminant(&event), if let Event::End(tag) = event { Some(tag) } else { None }))
        .collect()
}

/// Follows the code fences of a text, for code that works a line at a time.
#[derive(Default)]
pub struct Fences {
    /// The mark of the fence that is open, and how often it is repeated.
    open: Option<(char, usize)>,
}

impl Fences {
    /// Takes the next line. Returns whether it is in a fence, or opens or closes one.
    pub fn cover(&mut self, line: &str) -> bool {
        let was_open = self.is_open();
        let text = if was_open { line } else { item_text(line).unwrap_or(line) }.trim();
        if let Some(mark) = text.chars().next().filter(|first| matches!(first, '`' | '~')) {
            let rest = text.trim_start_matches(mark);
            let length = text.len() - rest.len();
            match self.open {
                Some((own, least)) if own == mark && length >= least && rest.is_empty() => self.open = None,
                None if length >= 3 && !rest.contains(mark) => self.open = Some((mark, length)),
                _ => {}
            }
        }
        was_open || self.is_open()
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }
}

/// Each line that is not part of a fence, with its number from 0.
pub fn outside_fences<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (usize, &'a str)> {
    let mut fences = Fences::default();
    lines.enumerate().filter(move |(_, line)| !fences.cover(line))
}

/// The range that holds an offset, of ranges that are in order and apart.
pub fn covering(ranges: &[Range<usize>], offset: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= offset)).filter(|range| range.contains(&offset))
}

/// The text of a list item after its bullet or number.
pub fn item_text(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let numbered = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let rest = if numbered.len() < line.len() {
        numbered.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+', '•'])
    };
    rest.filter(|rest| rest.starts_with([' ', '\t'])).map(str::trim_start)
}

pub fn is_list_item(line: &str) -> bool {
    item_text(line).is_some()
}

/// The level and text of a `#` heading.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start().trim_start_matches('#');
    let level = line.trim_start().len() - text.len();
    ((1..=6).contains(&level) && text.starts_with([' ', '\t'])).then(|| (level, text.trim()))
}

/// The words of a heading of either form.
pub fn title_of(block: &str) -> &str {
    let line = block.lines().next().unwrap_or_default();
    heading(line).map_or(line.trim(), |(_, title)| title)
}

/// A heading's anchor, as GitHub makes it: "Use `src/a.rs`" is `use-srcars`.
pub fn anchor(heading: &str) -> String {
    let shown = super::pattern!(r"\]\([^()]*\)").replace_all(heading, "").to_lowercase();
    let kept = shown.trim().chars().filter(|character| character.is_alphanumeric() || " _-".contains(*character));
    kept.map(|character| if character == ' ' { '-' } else { character }).collect()
}
