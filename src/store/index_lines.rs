//! The lines of an index that link to a note, and how one link is taken out of them.

use std::ops::Range;

use crate::text::links::{self, Link};
use crate::text::{Document, markdown, pattern};

/// Whether the line is a list item or a row that leads with this link, and so is about its target.
pub fn is_entry(line: &str, link: &Link) -> bool {
    let lead = &line[..link.range.start];
    let is_short = |lead: &str| lead.split_whitespace().count() <= 6;
    markdown::item_text(lead).is_some_and(is_short)
        || lead.trim_start().starts_with('|')
        || !lead.contains(char::is_alphanumeric)
}

pub(super) fn remove(index: &mut Document, target: &str) {
    for number in lines_with(index, target).into_iter().rev() {
        remove_from_line(index, number, target);
    }
}

/// The lines that link to a target, outside code fences.
pub fn lines_with(index: &Document, target: &str) -> Vec<usize> {
    let has_link = |line: &str| {
        (line.contains(target) || line.contains(['%', '\\']))
            && links::local(line).iter().any(|link| link.target == target)
    };
    markdown::outside_fences(index.lines()).filter(|(_, line)| has_link(line)).map(|(number, _)| number).collect()
}

fn remove_from_line(index: &mut Document, number: usize, target: &str) {
    let mut line = index.line(number).unwrap_or_default().to_string();
    let found = links::local(&line);
    if found.iter().all(|link| link.target == target) && found.first().is_some_and(|link| is_entry(&line, link)) {
        let depth = |line: &str| line.len() - line.trim_start().len();
        let wraps = |next: &&str| {
            depth(next) > depth(&line)
                && !next.trim().is_empty()
                && !markdown::is_list_item(next)
                && links::local(next).is_empty()
        };
        let wrapped = index.lines().skip(number + 1).take_while(wraps).count();
        return (0..=wrapped).for_each(|_| index.remove(number));
    }
    for _ in 0..found.len() {
        let Some(link) = links::local(&line).into_iter().find(|link| link.target == target) else { break };
        let (range, replacement) = without_link(&line, &link);
        line.replace_range(range, &replacement);
    }
    index.replace(number, &line);
}

/// A link in a row of links goes with one separator; a link in a sentence leaves its words.
fn without_link(line: &str, link: &Link) -> (Range<usize>, String) {
    let (before, after) = (&line[..link.range.start], &line[link.range.end..]);
    if let Some(separator) = pattern!(r"^ *[,;·•/、] *(?:\[)").find(after) {
        return (link.range.start..link.range.end + separator.end() - 1, String::new());
    }
    let ends_item = after.trim_start().chars().next().is_none_or(|next| "|.,;·".contains(next));
    match pattern!(r" *[,;·•/、] *$").find(before) {
        Some(separator) if ends_item => (separator.start()..link.range.end, String::new()),
        _ => (link.range.clone(), line[link.label.clone()].to_string()),
    }
}
