//! Reads the proposals in a diary, and ticks one off.

use crate::store::Page;
use crate::text::words::Bag;
use crate::text::{Edit, markdown, pattern};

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
    let mut section: Option<(usize, bool)> = None;
    markdown::outside_fences(diary.lines()).filter_map(move |(number, line)| {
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
pub fn read(diary: &Page) -> Vec<Proposal> {
    let (mut proposals, mut last): (Vec<(Proposal, bool)>, Option<usize>) = (Vec::new(), None);
    let (indent, mut depth) = (|line: &str| line.len() - line.trim_start().len(), 0);
    for (number, line, has_free_text) in in_sections(&diary.text.replace(NO_BREAK_SPACE, " ")) {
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
    let open = proposals.into_iter().filter(|(_, is_ticked)| !is_ticked).map(|(proposal, _)| with_target(proposal));
    let decodes = |proposal: &Proposal| {
        diary.undecoded.is_empty()
            || !proposal.target.iter().chain([&proposal.text]).any(|text| text.contains('\u{fffd}'))
    };
    open.filter(|proposal| !proposal.text.is_empty() && decodes(proposal)).collect()
}

fn with_target(mut proposal: Proposal) -> Proposal {
    if let Some(groups) = pattern!(r"(?i) *\( *target *: *([^)]*)\)").captures(&proposal.text) {
        let target =
            groups[1].trim_matches(|character: char| character.is_whitespace() || "`\"'<>[]".contains(character));
        proposal.target = (!target.is_empty()).then(|| target.to_string());
        proposal.text.replace_range(groups.get_match().range(), "");
    }
    Proposal { text: proposal.text.trim().to_string(), ..proposal }
}

/// Ticks the box, and sets the status cell of the proposal's row if a table has one. Nothing else changes.
pub fn settle(diary: &Page, proposal: &Proposal, status: &str) -> Vec<Edit> {
    let (text, mut edits) = (&diary.text, Vec::new());
    let start_of = |number: usize| crate::text::start_of_line(text, number);
    let line = text[start_of(proposal.line)..].lines().next().unwrap_or_default();
    if let Some(boxed) = pattern!(r"\[[^\]]*\]").find(line).filter(|_| proposal.has_box) {
        edits.extend(diary.edit(start_of(proposal.line) + boxed.start()..start_of(proposal.line) + boxed.end(), "[x]"));
    }
    let (wanted, mut column) = (Bag::of(&proposal.text), None);
    let rows = in_sections(text).filter_map(|(number, line, _)| {
        let cells: Vec<&str> = line.split('|').collect();
        let header = cells.iter().position(|cell| cell.trim_matches([' ', '*', '\t']).eq_ignore_ascii_case("status"));
        column = if line.trim_start().starts_with('|') { header.or(column) } else { None };
        let is_alike = |cell: &Bag| cell.len() >= wanted.len().min(2) && cell.covered_by(&wanted) >= 0.8;
        let likeness =
            cells.iter().map(|cell| Bag::of(cell)).filter(is_alike).map(|cell| cell.shared(&wanted)).max()?;
        let column = column.filter(|column| header.is_none() && *column < cells.len())?;
        Some((likeness, start_of(number) + cells[..column].join("|").len() + usize::from(column > 0), cells[column]))
    });
    if let Some((_, start, cell)) = rows.max_by_key(|(likeness, ..)| *likeness) {
        let new = if cell.trim().is_empty() { format!(" {status} ") } else { cell.replacen(cell.trim(), status, 1) };
        edits.extend(diary.edit(start..start + cell.len(), &new));
    }
    edits
}
