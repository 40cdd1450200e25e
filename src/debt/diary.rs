//! Reads the proposals in a diary, and ticks one off.

use crate::text::words::Bag;
use crate::text::{Document, markdown, pattern};

/// What a paste from a web page puts between words.
const NO_BREAK_SPACE: char = '\u{a0}';

#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// Numbered from 0.
    pub line: usize,
    /// Free text has none.
    pub has_box: bool,
    pub text: String,
    pub target: Option<String>,
}

/// Each line under one of the headings, and whether free text counts there.
fn in_sections(diary: &str) -> impl Iterator<Item = (usize, &str, bool)> {
    let (mut section, mut fences): (Option<(usize, bool)>, _) = (None, markdown::Fences::default());
    diary.lines().enumerate().filter(move |(_, line)| !fences.cover(line)).filter_map(move |(number, line)| {
        if let Some((level, title)) = markdown::heading(line) {
            section = match crate::text::words::all(title).join(" ").as_str() {
                title if title.starts_with("suggested memory update") => Some((level, false)),
                "memory" | "memory debt" => Some((level, true)),
                _ => section.filter(|(own, _)| *own < level),
            };
            return None;
        }
        section.map(|(_, has_free_text)| (number, line, has_free_text))
    })
}

/// The proposals that are not ticked.
pub fn read(diary: &str) -> Vec<Proposal> {
    let (mut proposals, mut last): (Vec<(Proposal, bool)>, Option<usize>) = (Vec::new(), None);
    let (indent, mut depth) = (|line: &str| line.len() - line.trim_start().len(), 0);
    for (number, line, has_free_text) in in_sections(&diary.replace(NO_BREAK_SPACE, " ")) {
        let item = markdown::item_text(line);
        let content = item.unwrap_or(line).trim();
        let boxed = item.and_then(|_| pattern!(r"^\[([ xX~-]?)\](?:\s+|$)").captures(content));
        let is_prose =
            !content.is_empty() && !content.starts_with(['|', '<', '>']) && content.contains(char::is_alphanumeric);
        let wraps = item.is_none() && is_prose && last.is_some_and(|last| last + 1 == number);
        let is_detail = item.is_some() && last.is_some_and(|last| last + 1 == number) && indent(line) > depth;
        let (has_box, text, is_ticked) = match (boxed, proposals.last_mut()) {
            (Some(boxed), _) => (true, &content[boxed.get_match().end()..], !boxed[1].trim().is_empty()),
            (None, Some((above, _))) if wraps || is_detail => {
                above.text += &if wraps { format!(" {content}") } else { format!("\n{}", line.trim()) };
                last = Some(number);
                continue;
            }
            _ if has_free_text && is_prose && !content.ends_with(':') && Bag::of(content).len() >= 3 => {
                (false, content, false)
            }
            _ => continue,
        };
        proposals.push((Proposal { line: number, has_box, text: text.to_string(), target: None }, is_ticked));
        (last, depth) = (Some(number), indent(line));
    }
    proposals
        .into_iter()
        .filter(|(_, is_ticked)| !is_ticked)
        .map(|(proposal, _)| with_target(proposal))
        .filter(|proposal| !proposal.text.is_empty())
        .collect()
}

fn with_target(mut proposal: Proposal) -> Proposal {
    if let Some(groups) = pattern!(r"(?i) *\( *target *: *([^)]*)\)").captures(&proposal.text) {
        let (target, range) = (
            groups[1]
                .trim_matches(|character: char| character.is_whitespace() || "`\"'<>[]".contains(character))
                .to_string(),
            groups.get_match().range(),
        );
        proposal.target = Some(target).filter(|target| !target.is_empty());
        proposal.text.replace_range(range, "");
    }
    Proposal { text: proposal.text.trim().to_string(), ..proposal }
}

/// Ticks the box, and sets the status cell of the proposal's row if a table has one. Nothing else changes.
pub fn settle(diary: &mut Document, proposal: &Proposal, status: &str) {
    let text = diary.text();
    if let Some((lead, boxed)) =
        diary.line(proposal.line).filter(|_| proposal.has_box).and_then(|line| line.split_once('['))
        && let Some((_, rest)) = boxed.split_once(']')
    {
        diary.replace(proposal.line, &format!("{lead}[x]{rest}"));
    }
    let (wanted, mut column) = (Bag::of(&proposal.text), None);
    let rows = text.lines().enumerate().filter_map(|(number, line)| {
        let cells: Vec<&str> = line.split('|').collect();
        let header = cells.iter().position(|cell| cell.trim_matches([' ', '*', '\t']).eq_ignore_ascii_case("status"));
        column = header.or(column).filter(|_| line.trim_start().starts_with('|'));
        let likeness = cells
            .iter()
            .map(|cell| Bag::of(cell))
            .filter(|cell| cell.len() >= wanted.len().min(2) && cell.covered_by(&wanted) >= 0.8)
            .map(|cell| cell.shared(&wanted))
            .max()?;
        column
            .filter(|column| header.is_none() && *column < cells.len())
            .map(|column| (likeness, number, column, cells))
    });
    let debt_rows: Vec<usize> = in_sections(&text).map(|(number, ..)| number).collect();
    if let Some((_, number, column, mut cells)) =
        rows.filter(|(_, number, ..)| debt_rows.contains(number)).max_by_key(|(likeness, ..)| *likeness)
    {
        let old = cells[column].trim();
        let cell = if old.is_empty() { format!(" {status} ") } else { cells[column].replacen(old, status, 1) };
        cells[column] = &cell;
        diary.replace(number, &cells.join("|"));
    }
}
