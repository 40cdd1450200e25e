//! Rows in columns that line up, also with wide characters and in a narrow terminal.

use super::{Line, columns, say};

const GAP: usize = 2;
const INDENT: &str = "    ";

/// One long name does not push every other row aside.
const WIDEST_PADDING: usize = 56;

/// Where the rows do not fit the terminal, the last cell of each goes below the others.
pub fn print(rows: Vec<Vec<Line>>) {
    let cells = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |cell: usize| rows.iter().filter_map(|row| row.get(cell)).map(Line::width).max().unwrap_or(0);
    let mut widths: Vec<usize> = (0..cells.saturating_sub(1)).map(|cell| widest(cell).min(WIDEST_PADDING)).collect();
    let lead: usize = widths.iter().map(|width| width + GAP).sum();
    let narrow = columns().filter(|columns| lead + widest(widths.len()) > *columns);
    if narrow.is_some_and(|columns| lead > columns + GAP) {
        widths.fill(0);
    }
    for mut row in rows {
        let last = row.pop().unwrap_or_default();
        let is_beside = narrow.is_none() && last.width() > 0;
        let count = row.len();
        let padded = row.into_iter().zip(&widths).enumerate().map(|(number, (cell, width))| {
            let width = cell.width().max(*width) + GAP;
            if is_beside || number + 1 < count { cell.padded(width) } else { cell }
        });
        let line = padded.fold(Line::default(), Line::then);
        match narrow {
            None => say(line.then(last)),
            Some(_) => {
                say(line);
                indented(INDENT, &last);
            }
        }
    }
}

/// Wraps a line to the terminal, with `indent` before each part.
pub fn indented(indent: &str, line: &Line) {
    let parts = columns().map_or(vec![line.clone()], |columns| line.wrapped(columns.saturating_sub(indent.len())));
    parts.into_iter().for_each(|part| say(Line::from(indent).then(part)));
}
