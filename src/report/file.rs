//! Saves a report. It replaces an earlier one only if that is ours and nobody has edited it.

use std::path::{Path, PathBuf};

use crate::error::{AtPath, Error, Result};
use crate::folders;
use crate::store::files::read_text;
use crate::text::digest;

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
pub fn save(folder: &Path, name: &str, report: &str, may_replace: bool) -> Result<PathBuf> {
    let wanted = folder.join(folders::expand_home(name));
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
    crate::whole_file::write(&file, sealed(report).as_bytes())?;
    Ok(file)
}
