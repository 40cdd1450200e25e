//! What the agent or a program makes is missing until it is made again.

use super::procedure::{file_of, is_code};
use crate::claims::kinds::path;
use crate::claims::wording::halves;
use crate::claims::{Checked, Verdict};
use crate::store::Page;
use crate::text::{Cue, paths};

const FOLDERS: [&str; 12] = [
    "out",
    "output",
    "outputs",
    "build",
    "dist",
    "generated",
    "results",
    "reports",
    "logs",
    "tmp",
    "temp",
    "artifacts",
];

/// A bare or a personal file of data, a file among outputs, or what the page has the agent make.
pub(super) fn is_one(page: &Page, all: &[Checked], checked: &Checked, is_procedure: bool) -> bool {
    // A procedure makes its documents anew, wherever the last ones went.
    let is_lost = |checked: &Checked, old: &str| {
        checked.verdict() == Verdict::Gone || (is_procedure && checked.verdict().is_false() && !is_code(old))
    };
    let Some(old) = file_of(checked).filter(|old| is_lost(checked, old)) else { return false };
    let holds_it =
        |other: &&Checked| file_of(other).is_some_and(|made| is_lost(other, made) && paths::is_within(old, made));
    (path::is_data(old) && (!checked.claim.key.contains('/') || old.contains(".local.")))
        || (!path::is_program_text(old) && old.split('/').any(|folder| FOLDERS.contains(&folder)))
        || all.iter().filter(holds_it).any(|other| Cue::Making.is_in(&halves(page, &other.claim.range).0))
}
