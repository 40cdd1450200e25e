//! Reads a saved audit report: ours, or the old script's.

use std::path::{Path, PathBuf};

use crate::advice;
use crate::disk::read_regular;
use crate::error::{Error, Result};
use crate::folders;
use crate::rules::Category;
use crate::text::{self, encoding, links, markdown, paths, pattern};

/// In the order of [`Category::SECTIONS`].
pub const HEADINGS: [&str; 4] = ["1. Validator Findings", "2. Stale", "3. Duplicate Suspects", "4. Broken References"];

#[derive(Debug, PartialEq)]
pub struct Entry {
    pub category: Category,
    /// As the report spells it: a path, a file name or a bare stem.
    pub note: String,
    /// The other note of a duplicate in the old script's table.
    pub other: Option<String>,
    pub reason: String,
}

/// Reads `file`; where that is a folder or `None`, the newest report there or in `audit_folder`.
pub fn open(file: Option<&Path>, audit_folder: &Path) -> Result<(PathBuf, Vec<Entry>)> {
    let fail = |cause| {
        Error::new(
            cause,
            format!("save one with `{audit}`, or leave out --report", audit = advice::command("audit --save")),
        )
    };
    let folder = file.unwrap_or(audit_folder);
    let file = match file {
        Some(file) if !file.is_dir() => file.to_path_buf(),
        _ => latest(folder).ok_or_else(|| fail(format!("no audit report found in {}", folder.display())))?,
    };
    let bytes = read_regular(&file).map_err(|cause| fail(format!("the report {} {cause}", file.display())))?;
    let entries = read(&encoding::plain(&bytes))
        .ok_or_else(|| fail(format!("{} has none of an audit report's sections", file.display())))?;
    Ok((file, entries))
}

/// Where there are weekly reports, only they count.
fn latest(folder: &Path) -> Option<PathBuf> {
    let newest = |files: Vec<PathBuf>| {
        let dated = files.into_iter().filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)));
        dated.max().map(|(_, file)| file)
    };
    let is_week = |folder: &PathBuf| {
        folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(|first: char| first.is_ascii_digit()))
    };
    let is_report = |name: &str| {
        let is_final = !name.starts_with("semantic-") && !name.ends_with(".draft.md");
        is_final && paths::is_markdown(name) && text::dates::read(name).is_some()
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let daily = entries.filter(|entry| is_report(&entry.file_name().to_string_lossy()));
    let weekly = folders::subfolders(folder).into_iter().filter(is_week).map(|week| week.join("REPORT.md"));
    newest(weekly.collect()).or_else(|| newest(daily.map(|entry| entry.path()).collect()))
}

/// `None` if the text has none of a report's sections.
pub fn read(report: &str) -> Option<Vec<Entry>> {
    let (mut entries, mut category, mut is_report) = (Vec::new(), None, false);
    for line in report.lines() {
        match markdown::heading(line.trim_start()) {
            Some((..=2, title)) => {
                let title = title.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
                let number = HEADINGS.iter().position(|heading| title.starts_with(&heading.to_lowercase()));
                category = number.map(|number| Category::SECTIONS[number]);
                is_report |= category.is_some();
            }
            _ => entries.extend(category.and_then(|category| bullet(category, line).or_else(|| row(category, line)))),
        }
    }
    is_report.then_some(entries)
}

fn bullet(category: Category, line: &str) -> Option<Entry> {
    if line.starts_with("  ") {
        return None;
    }
    let item = markdown::item_text(line)?.trim();
    let link = pattern!(r"^\[(?:\\.|[^\]\\])*\]\((?:<([^>]*)>|([^)]*))\)");
    let (note, rest) = if let Some(groups) = link.captures(item) {
        let target = percent_encoding::percent_decode_str(groups.get(1).or(groups.get(2))?.as_str());
        (target.decode_utf8_lossy().into_owned(), &item[groups.get_match().end()..])
    } else if let Some((name, rest)) = item.strip_prefix('`').and_then(|quoted| quoted.split_once('`')) {
        (name.to_string(), rest)
    } else {
        let (name, rest) = item.split_once([' ', '\t']).unwrap_or((item, ""));
        let name = Some(name.trim_matches(['*', ':'])).filter(|name| !name.is_empty() && !name.starts_with('('))?;
        (name.to_string(), rest)
    };
    let escaped = rest.trim_start_matches([' ', '\t', '—', '–', '-', ':']);
    let reason = pattern!(r"\\([\\`*\[\]<>|])").replace_all(escaped, "$1").into_owned();
    let other = if category == Category::Duplicate { links::local(rest).pop().map(|link| link.target) } else { None };
    Some(Entry { category, note, other, reason })
}

fn row(category: Category, line: &str) -> Option<Entry> {
    let mut cells = line.trim().strip_prefix('|')?.split('|').map(str::trim).filter(|cell| !cell.is_empty());
    let (one, other) = cells.next()?.split_once(" / ")?;
    let [note, other] = [one, other].map(|name| name.trim().trim_matches('`').to_string());
    let reason = format!("may repeat {other} ({})", cells.collect::<Vec<_>>().join("; "));
    Some(Entry { category, note, other: Some(other), reason })
}
