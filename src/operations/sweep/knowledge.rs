//! The workspace's knowledge notes, which are swept like the store's and changed as files outside it.

use crate::decision::{Decision, Outside};
use crate::error::Result;
use crate::folders;
use crate::review::Review;
use crate::store::{Files, Page, Store};
use crate::text::paths;

const FOLDER: &str = "05-knowledge";

/// Their paths are from the workspace.
pub fn notes(review: &Review) -> Result<Vec<Page>> {
    let place = &review.store.place;
    if !place.policy.has_own_folder {
        return Ok(Vec::new());
    }
    let folder = place.workspace().join(FOLDER);
    let mut notes = Vec::new();
    for path in Files::on_disk(&folder).list() {
        let file = folder.join(&path);
        let is_own_file = !file.is_symlink() && file.is_file() && !file.starts_with(&place.root);
        if is_own_file && paths::is_markdown(&path) && !place.is_immutable(&path) {
            let note = review.read_outside(&file)?.map(|bytes| Page::from_bytes(&paths::join(FOLDER, &path), &bytes));
            notes.extend(note.filter(|note| !note.is_immutable()));
        }
    }
    Ok(notes)
}

pub fn is_named(note: &Page, name: &str) -> bool {
    let is_below = |folder| paths::below(&note.path, folder).is_some();
    is_below(FOLDER)
        && (paths::ends_with(&note.path, name) || note.stem() == name || is_below(name.trim_end_matches('/')))
}

/// Adds an edit of either kind of note to a decision. Returns whether it changes anything.
pub fn rewrite(
    review: &Review,
    store: &Store,
    note: &Page,
    decision: &mut Decision,
    edit: impl FnOnce(&[u8]) -> Result<Vec<u8>>,
) -> Result<bool> {
    let outside = store.page(&note.path).is_none().then(|| folders::real(&store.place.workspace().join(&note.path)));
    let before = match &outside {
        Some(file) => review.read_outside(file)?.unwrap_or_default(),
        None => review.drafter(store).read(&note.path)?,
    };
    match (edit(&before)?, outside) {
        (after, _) if after == before => return Ok(false),
        (after, Some(file)) => decision.outside.push(Outside { file, before: Some(before), after }),
        (after, None) => decision.edits.push((note.path.clone(), Some(after))),
    }
    Ok(true)
}
