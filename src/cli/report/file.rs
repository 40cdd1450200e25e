//! Saves a report. It replaces an earlier one only if that is ours and nobody has edited it.

use std::path::{Path, PathBuf};

use crate::disk::read_text;
use crate::error::{AtPath, Error, Result};
use crate::folders;
use crate::review::{StoreRepo, privacy};
use crate::store::Place;
use crate::text::{count, digest, safe};

const SEAL: &str = "\n<!-- git memtriage ";

fn sealed(report: &str) -> String {
    format!("{report}{SEAL}{} -->\n", digest(&[report], 7))
}

/// `name`, then `name` with `-2`, `-3` and so on.
pub fn names(file: &Path) -> impl Iterator<Item = PathBuf> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    std::iter::once(file.to_path_buf())
        .chain((2..).map(move |number| file.with_file_name(format!("{stem}-{number}.md"))))
}

/// Returns the file that was written. A relative `name` must stay in `folder`, also through links.
pub fn save(place: &Place, folder: &Path, name: &str, report: &str, may_replace: bool) -> Result<PathBuf> {
    let wanted = folder.join(folders::expand_home(name));
    let report = &without_hidden_notes(place, &wanted, report)?;
    let parent = wanted.parent().unwrap_or(folder);
    if crate::text::paths::stays_inside(name) && !folders::real(parent).starts_with(folders::real(folder)) {
        return Err(Error::new(
            format!("{} is a link out of {}, and no write follows one", parent.display(), folder.display()),
            "put a real folder there",
        ));
    }
    let is_untouched = |file: &Path| {
        read_text(file).is_some_and(|text| text.rsplit_once(SEAL).is_some_and(|(report, _)| sealed(report) == text))
    };
    let file = names(&wanted)
        .find(|file| file.symlink_metadata().is_err() || (may_replace && is_untouched(file)))
        .unwrap_or_default();
    std::fs::create_dir_all(parent).at(parent)?;
    crate::disk::write(&file, sealed(report).as_bytes())?;
    Ok(file)
}

/// Each line of a report names the notes that it quotes.
fn without_hidden_notes(place: &Place, file: &Path, report: &str) -> Result<String> {
    let hidden = StoreRepo::find(place, &crate::cli::terminal::Terminal)?
        .map(|store| privacy::hidden_from(&store, file))
        .transpose()?
        .unwrap_or_default();
    let names: Vec<String> = hidden.iter().map(|note| safe::markdown(note)).collect();
    let (left_out, shown): (Vec<&str>, Vec<&str>) =
        report.split_inclusive('\n').partition(|line| names.iter().any(|name| line.contains(name)));
    Ok(match left_out.len() {
        0 => shown.concat(),
        lines => format!(
            "{}\nLeft out, since git encrypts or ignores their notes: {}.\n",
            shown.concat(),
            count(lines, "line")
        ),
    })
}
