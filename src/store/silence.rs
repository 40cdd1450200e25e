//! The parts of a page that its comments ask us to leave alone.

use std::ops::Range;

use super::page::Page;
use crate::text::markdown::{self, covering};
use crate::text::{self, pattern};

impl Page {
    /// In order and apart.
    pub fn silenced(&self) -> &[Range<usize>] {
        self.silenced.get_or_init(|| silenced_in(self))
    }

    pub fn is_silenced_at(&self, offset: usize) -> bool {
        covering(self.silenced(), offset).is_some()
    }

    /// By `ignore-file`, or by the setting `exclude`.
    pub fn is_all_silenced(&self) -> bool {
        self.silenced().first().is_some_and(|first| first.start == 0 && first.end > self.text.len())
    }
}

fn silenced_in(page: &Page) -> Vec<Range<usize>> {
    let all = Vec::from_iter(std::iter::once(0..page.text.len() + 1));
    if page.is_excluded {
        return all;
    }
    let mut silenced: Vec<Range<usize>> = Vec::new();
    if !pattern!("(?i-u)memtriage").is_match(&page.text) {
        return silenced;
    }
    let directive = pattern!(r"(?i)^\s*<!--\s*memtriage\s*:\s*ignore(-file)?(?:[\s:,][^>]*)?-->$");
    for comment in &page.outline().comments {
        let Some(groups) = directive.captures(&page.text[comment.clone()]) else { continue };
        if groups.get(1).is_some() {
            return all;
        }
        let block = block_for(page, comment);
        match silenced.last_mut() {
            Some(last) if last.end >= block.start => last.end = last.end.max(block.end),
            _ => silenced.push(block),
        }
    }
    silenced
}

/// The next block; or the comment's own line, where it has other words too.
fn block_for(page: &Page, comment: &Range<usize>) -> Range<usize> {
    let (first, last) = (text::line_around(&page.text, comment.start), text::line_around(&page.text, comment.end));
    let beside = [&page.text[first.start..comment.start], &page.text[comment.end..last.end]];
    if beside.iter().any(|words| words.contains(char::is_alphabetic)) {
        return first.start..last.end;
    }
    let line_above = page.text[..first.start].trim_end().rsplit('\n').next().unwrap_or_default();
    let is_among_items = markdown::is_list_item(line_above) && !page.text[..first.start].ends_with("\n\n");
    first.start..last.end + markdown::end_of_first_block(&page.text[last.end..], is_among_items)
}

#[test]
fn a_comment_silences_one_block() {
    let cases = [
        ("One.\n\n§\nTwo\nlines.\n\nThree.\n", "Two lines."),
        ("§\n\n- a\n- b\n\nAfter.\n", "- a - b"),
        ("- a\n§\n- b\n- c\n", "- b"),
        ("- a\n  §\n  - b\n- c\n", "- b"),
        ("§\n```\na\n\nb\n```\nAfter.\n", "``` a b ```"),
        ("One. §\nTwo.\n", "One."),
        ("`§`\nOne.\n", ""),
    ];
    for (text, wanted) in cases {
        let comment = "<!-- memtriage: ignore -->";
        let page = Page::from_bytes("a.md", text.replace('§', comment).as_bytes());
        let silenced: String =
            page.silenced().iter().map(|range| page.text[range.clone()].replace(comment, "")).collect();
        assert_eq!(text::shorten(&silenced, 100), wanted, "{text}");
    }
    assert!(Page::from_bytes("a.md", b"One.\n\n<!--memtriage:ignore-file-->\n").is_all_silenced());
}
