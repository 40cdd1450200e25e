//! Reports on disk. A new one replaces an earlier one only if that is ours and nobody has edited it.

pub mod saved;
pub mod sweep;

use std::path::{Path, PathBuf};

use super::Context;
use crate::disk::{self, read_text};
use crate::error::{AtPath, Error, Result};
use crate::folders;
use crate::review::privacy;
use crate::text::{count, digest, paths, safe};

const SEAL: &str = "\n<!-- git memtriage ";

fn sealed(report: &str) -> String {
    format!("{report}{SEAL}{} -->\n", digest(&[report], 7))
}

/// `name`, then `name` with `-2`, `-3` and so on.
pub fn names(file: &Path) -> impl Iterator<Item = PathBuf> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(move |number| file.with_file_name(format!("{stem}-{number}.md")));
    std::iter::once(file.to_path_buf()).chain(numbered)
}

/// Returns the file that was written. A relative `name` must stay in `folder`, also through links.
pub fn save(context: &Context, folder: &Path, name: &str, report: &str, may_replace: bool) -> Result<PathBuf> {
    let wanted = folder.join(folders::expand_home(name));
    let report = &without_hidden_notes(context, &wanted, report)?;
    let parent = wanted.parent().unwrap_or(folder);
    if paths::stays_inside(name) && !folders::real(parent).starts_with(folders::real(folder)) {
        let cause = format!("{} is a link out of {}, and no write follows one", parent.display(), folder.display());
        return Err(Error::new(cause, "put a real folder there"));
    }
    let is_untouched = |file: &Path| {
        read_text(file).is_some_and(|text| text.rsplit_once(SEAL).is_some_and(|(report, _)| sealed(report) == text))
    };
    let is_free = |file: &PathBuf| file.symlink_metadata().is_err() || (may_replace && is_untouched(file));
    let file = names(&wanted).find(is_free).unwrap_or_default();
    std::fs::create_dir_all(parent).at(parent)?;
    disk::write(&file, sealed(report).as_bytes())?;
    Ok(file)
}

/// Each line of a report names the notes that it quotes.
fn without_hidden_notes(context: &Context, file: &Path, report: &str) -> Result<String> {
    let Some(store) = context.find_repo()? else { return Ok(report.to_string()) };
    let names: Vec<String> = privacy::hidden_from(&store, file)?.iter().map(|note| safe::markdown(note)).collect();
    let (left_out, shown): (Vec<&str>, Vec<&str>) =
        report.split_inclusive('\n').partition(|line| names.iter().any(|name| line.contains(name)));
    let mut shown = shown.concat();
    if !left_out.is_empty() {
        shown +=
            &format!("\nLeft out, since git encrypts or ignores their notes: {}.\n", count(left_out.len(), "line"));
    }
    Ok(shown)
}

/// A heading with a bullet for each item, whose text is safe already.
pub fn section(heading: &str, items: impl Iterator<Item = String>) -> String {
    let bullets: String = items.map(|item| format!("- {item}\n")).collect();
    format!("\n## {heading}\n\n{}", if bullets.is_empty() { "(none)\n" } else { &bullets })
}

pub fn table<const CELLS: usize>(header: [&str; CELLS], rows: impl Iterator<Item = [String; CELLS]>) -> String {
    let rows: String = rows.map(|row| format!("| {} |\n", row.map(|cell| safe::markdown(&cell)).join(" | "))).collect();
    format!("| {} |\n|{}\n{rows}", header.join(" | "), "---|".repeat(CELLS))
}
