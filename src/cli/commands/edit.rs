//! `edit`: new words for a note, from the command line or the user's editor, checked before they become a decision.

use std::io::Read;

use super::*;
use crate::cli::terminal::editor::Draft;
use crate::operations;
use crate::review::SAVED;
use crate::store::Store;
use crate::store::page::MOST_NOTE_BYTES;
use crate::text::paths;

/// Whatever is tried on one note, the third failure is the last.
pub const MOST_FAILURES: usize = 3;

pub enum Edited {
    Saved,
    Skipped,
    Quit,
}

#[derive(clap::Args)]
pub struct Args {
    /// The note's path, file name or `name`. With no option, it opens in your editor
    note: String,
    /// Change words that stand exactly once in the note
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], allow_hyphen_values = true, action = clap::ArgAction::Set)]
    replace: Vec<String>,
    /// Take the whole new text from standard input
    #[arg(long, conflicts_with = "replace")]
    stdin: bool,
    /// Why, for the commit message
    #[arg(long, default_value = "The user asked for it.", hide_default_value = true)]
    reason: String,
}

pub fn edit(parts: &[Context], args: &Args) -> Result<Exit> {
    let context = parts::owner_of(parts, &args.note)?;
    let mut given = Vec::new();
    if args.stdin {
        std::io::stdin().take(2 * MOST_NOTE_BYTES as u64).read_to_end(&mut given).at("standard input".as_ref())?;
    }
    deciding(context, |review| {
        let store = context.load(review.files())?;
        let (page, drafter) = (store.note_named(&args.note)?, review.drafter(&store));
        let decision = match &args.replace[..] {
            [old, new] => operations::notes::replace(drafter, page, old, new, &args.reason)?,
            _ if args.stdin => operations::notes::rewrite(review, &store, page, &given, &args.reason)?,
            _ => return note(review, &store, &page.path, 1).map(drop),
        };
        notes::commit(review, decision)
    })
}

/// Opens a note in the editor, at a line.
pub fn note(review: &mut Review, store: &Store, path: &str, line: usize) -> Result<Edited> {
    let drafter = review.drafter(store);
    drafter.require_changeable(path)?;
    let before = drafter.read(path)?;
    let draft = Draft::new(paths::name(path), &before, line)?;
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
