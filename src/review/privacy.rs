//! Keeps the words of an encrypted or ignored note out of all that git would show in the clear.

use super::StoreRepo;
use crate::decision::Decision;
use crate::error::{Error, Result};
use crate::git::Id;
use crate::store::{Files, IndexEdit, KEPT, RECEIPTS, Verb};
use crate::text::{encoding, paths, words};

pub const LEFT_OUT: &str = "The evidence is left out here, because a filter encrypts the note.";

/// Refuses a decision that draws on an ignored note.
pub fn require_public(store: &StoreRepo, tree: Id, decision: &Decision) -> Result<()> {
    for note in decision.sources() {
        if store.place.is_memory(note) && store.is_ignored(Some(tree), &store.in_repo(note))? {
            let cause = format!("git ignores {note}, so it is private and no commit speaks of it");
            return Err(Error::new(cause, "change it by hand, or stop ignoring it"));
        }
    }
    Ok(())
}

/// The notes that the tree `then` has in the clear, and that are encrypted, ignored or deleted in the tree `now`.
pub fn made_private(store: &StoreRepo, then: Option<Id>, now: Id) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for change in store.changes(then, Some(now))? {
        if store.is_memory(&change.path) && (change.new.is_none() || store.is_unfiltered(&change.path, change.old)?) {
            notes.push(store.shown(&change.path).to_string());
        }
    }
    Ok(notes)
}

/// Whether a text has a note's path, and not only a longer one that ends in it.
pub fn names(text: &str, note: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || "_-/".contains(character);
    text.match_indices(note).any(|(at, _)| !text[..at].ends_with(is_in_name))
}

/// Leaves out the receipts of an encrypted note where its filter does not cover them. They can quote the note.
pub fn seal_receipts(store: &StoreRepo, decision: &mut Decision) -> Result<()> {
    let Some(note) = decision.notes.first() else { return Ok(()) };
    let Some(cipher) = store.repo.cipher_of(&store.in_repo(note))? else { return Ok(()) };
    let is_receipt = |(path, bytes): &(String, Option<Vec<u8>>)| bytes.is_some() && paths::folder(path) == RECEIPTS;
    let Some((path, _)) = decision.edits.iter().find(|edit| is_receipt(edit)) else { return Ok(()) };
    if store.repo.cipher_of(&store.in_repo(path))?.as_ref() != Some(&cipher) {
        let folder = store.in_repo(RECEIPTS);
        store.ui.notice(&format!("the receipts of {note} are not kept; for that, give {folder}/* filter={cipher}"));
        decision.edits.retain(|edit| !is_receipt(edit));
    }
    Ok(())
}

/// Takes the words of encrypted files out of a decision's message and index lines. `written` are the repository's
/// paths that it gives new text; one that would hold such words in the clear is refused.
pub fn seal(store: &StoreRepo, files: &Files, decision: &mut Decision, written: &[&str]) -> Result<()> {
    let repo = &store.repo;
    if !repo.has_filters()? {
        return Ok(());
    }
    for (index, edit) in &mut decision.index_edits {
        let IndexEdit::Add(listing) = edit else { continue };
        let note = paths::normalize(&paths::join(paths::folder(index), &listing.path)).unwrap_or_default();
        let cipher = repo.cipher_of(&store.in_repo(&note))?;
        if cipher.is_some() && cipher != repo.cipher_of(&store.in_repo(index))? {
            (listing.title, listing.description) = (paths::stem(&note).to_string(), String::new());
        }
    }
    let mut sources: Vec<String> = decision.sources().map(|note| store.in_repo(note)).collect();
    let mut outside = Vec::new();
    for edit in &decision.outside {
        outside.extend(store.path_of(&edit.file)?);
    }
    // Text goes from a diary to its note, and a stamp or a restored note stays what it was.
    let givers = match decision.verb {
        Verb::Debt => outside.clone(),
        Verb::Stamp | Verb::Restore => Vec::new(),
        Verb::Fix if !outside.is_empty() => outside.clone(),
        _ => sources.clone(),
    };
    let takes_text = |path: &&&str| {
        let is_own_text = decision.rule.is_some() && matches!(decision.verb, Verb::Verify | Verb::Fix | Verb::Edit);
        let stays = is_own_text && decision.notes.iter().any(|note| store.shown(path) == note);
        // A keep holds no word of its note, and receipts were sealed before.
        !stays && [KEPT, RECEIPTS].iter().all(|records| paths::below(store.shown(path), records).is_none())
    };
    for giver in &givers {
        let Some(cipher) = repo.cipher_of(giver)? else { continue };
        for path in written.iter().filter(takes_text) {
            if repo.cipher_of(path)?.as_ref() != Some(&cipher) {
                let (giver, shown) = (store.shown(giver), store.shown(path));
                let cause = format!("the filter {cipher} encrypts {giver}, but not {shown}, which would get its words");
                return Err(Error::new(cause, format!("give {path} filter={cipher} in .gitattributes")));
            }
        }
    }
    sources.extend(outside);
    let mut secret_text = None::<String>;
    for source in &sources {
        if repo.cipher_of(source)?.is_some() {
            let text = files.read(store.shown(source)).map(|bytes| encoding::plain(&bytes));
            secret_text.get_or_insert_default().extend(text);
        }
    }
    if let Some(text) = secret_text {
        blank_message(decision, &text);
    }
    Ok(())
}

/// File names stay, since git shows them anyway. So does a reason of the user's that shares no word with the note.
fn blank_message(decision: &mut Decision, text: &str) {
    let subject = match &decision.notes[..] {
        _ if decision.verb == Verb::Stamp => return,
        [note] => format!("{:?} {note}", decision.verb),
        _ => format!("{:?} the notes", decision.verb),
    };
    let is_by_name = decision.rule.is_none() && decision.subject == subject;
    let known: foldhash::HashSet<String> = words::all(text).into_iter().collect();
    let is_harmless = |reason: &String| is_by_name && !words::all(reason).iter().any(|word| known.contains(word));
    if !decision.reasons.iter().all(is_harmless) {
        decision.reasons = vec![LEFT_OUT.to_string()];
    }
    decision.subject = subject;
    decision.receipts.clear();
    // Only the index's text names a note that is missing.
    decision.assumes.retain(|(_, is_there)| *is_there);
}

/// The notes whose words must not stand in a file at `file`, since git would show it in the clear.
pub fn hidden_from(store: &StoreRepo, file: &std::path::Path) -> Result<Vec<String>> {
    let mut hidden = Vec::new();
    let own = match store.path_of(file)? {
        Some(target) => store.repo.cipher_of(&target)?,
        None if crate::git::checkout_around(file).is_some_and(|checkout| checkout != store.repo.root) => None,
        None => return Ok(hidden),
    };
    let head = store.head_tree()?;
    for note in Files::on_disk(&store.place.root).list().into_iter().filter(|path| store.place.is_memory(path)) {
        let cipher = store.repo.cipher_of(&store.in_repo(&note))?;
        if (cipher.is_some() && cipher != own) || store.is_ignored(head, &store.in_repo(&note))? {
            hidden.push(note);
        }
    }
    Ok(hidden)
}
