//! The `edit` action: a note in the user's editor, checked before it becomes a decision.

use super::*;
use crate::cli::terminal::editor::Draft;
use crate::review::SAVED;
use crate::store::Store;
use crate::text::paths;

/// Whatever is tried on one note, the third failure is the last.
pub const MOST_FAILURES: usize = 3;

pub enum Edited {
    Saved,
    Skipped,
    Quit,
}

pub fn note(review: &mut Review, store: &Store, path: &str) -> Result<Edited> {
    let drafter = review.drafter(store);
    drafter.require_changeable(path)?;
    let before = drafter.read(path)?;
    let draft = Draft::new(paths::name(path), &before)?;
    let outcome = edit_until_valid(review, store, path, &draft, &before);
    match draft.read() {
        Ok(text) if text != before && !matches!(outcome, Ok(Edited::Saved)) => {
            let file = draft.file.display();
            terminal::notice(&format!("your edit was not applied; its text is in {file}, and on {SAVED}"));
            review.store.save_bytes(&review.store.in_repo(path), &text, "Save an edit that was not applied")?;
        }
        _ => draft.discard(),
    }
    outcome
}

fn edit_until_valid(review: &mut Review, store: &Store, path: &str, draft: &Draft, before: &[u8]) -> Result<Edited> {
    for attempt in 1..=MOST_FAILURES {
        draft.edit(&review.store.repo.root)?;
        let text = draft.read()?;
        if text == before {
            say("The note is unchanged.");
            return Ok(Edited::Skipped);
        }
        let drafter = review.drafter(store);
        match drafter.require_valid(path, &text) {
            Ok(()) => return review.commit(drafter.edit(path, &text)?).map(|_| Edited::Saved),
            Err(cause) => terminal::notice(&format!("the edit is invalid: {cause}")),
        }
        match (attempt < MOST_FAILURES).then(|| prompt::choose("Then?", &[('r', "retry"), prompt::SKIP])) {
            Some('s') => return Ok(Edited::Skipped),
            Some('q') => return Ok(Edited::Quit),
            _ => {}
        }
    }
    Err(Error::new(format!("three edits of {path} were invalid"), "correct it by hand, or quarantine it")
        .exiting(Exit::Findings))
}
