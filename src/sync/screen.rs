//! What may come in, and what may go out.

use crate::clock::Clock;
use crate::decision::Drafter;
use crate::error::{Error, Exit, Result};
use crate::git::{self, Commit, Entry, Id, Upstream};
use crate::review::committer::Committer;
use crate::review::trailers::Trailers;
use crate::review::{StoreRepo, leaks};
use crate::rules;
use crate::store::Store;
use crate::store::note::Note;
use crate::terminal;
use crate::text::paths;

/// Quarantines each note that `merged` would spoil, on top of it. Returns the new tip and the notes held back.
pub fn hold_back_bad_notes(store: &StoreRepo, clock: &Clock, seen: Id, merged: Id) -> Result<(Id, Vec<String>)> {
    let (repo, tree) = (&store.repo, store.repo.commit(merged)?.tree);
    let error_in = |path: &str, bytes: &[u8]| {
        rules::first_error(&Note::from_bytes(store.shown(path), bytes), &store.place.settings)
    };
    let mut bad = Vec::new();
    for change in store
        .changes(Some(seen), Some(tree))?
        .into_iter()
        .filter(|change| change.new.is_some_and(|new| new.is_file()) && store.is_memory(&change.path))
    {
        let Some(error) = error_in(&change.path, &repo.read_entry(&change.path, change.new)?) else { continue };
        let ours = change.old.map(|old| repo.read_entry(&change.path, Some(old))).transpose()?;
        // A fault that this machine has too did not come in.
        if ours
            .as_ref()
            .and_then(|ours| error_in(&change.path, ours))
            .is_none_or(|known| known.subject != error.subject)
        {
            bad.push((error, ours));
        }
    }
    if bad.is_empty() {
        return Ok((merged, Vec::new()));
    }
    let (mut committer, mut tip, mut held) = (Committer::new(store, seen, tree, &[])?, merged, Vec::new());
    let notes = Store::load(&store.place, &committer.files);
    for (error, ours) in bad {
        let decision = Drafter { store: &notes, files: &committer.files, clock }.hold_back(
            &error.note,
            ours,
            &format!("It came in by sync: {}", error.message),
        )?;
        if let Some(prepared) = committer.prepare(decision, Trailers::default())? {
            tip = committer.commit(prepared, tip)?.id;
        }
        terminal::notice(&format!(
            "{}:{} came in faulty, and is held back in quarantine: {}",
            error.note, error.line, error.message
        ));
        held.push(error.note);
    }
    Ok((tip, held))
}

/// A note that is kept out of git for its secret must be able to take what comes in, or its next snapshot would undo
/// that.
pub fn require_room(store: &StoreRepo, withheld: &[(String, Entry)], seen: Id, wanted: Id) -> Result<()> {
    for (path, on_disk) in withheld {
        let (old, new) = (store.repo.entry(Some(seen), path)?, store.repo.entry(Some(wanted), path)?);
        let sides = [old, Some(*on_disk), new];
        if new.is_some()
            && old != new
            && old != Some(*on_disk)
            && store.merge_lines(path, sides)?.is_none()
            && store.merge_text(path, sides)?.is_none()
        {
            let cause = format!(
                "{} holds a secret here, and has a change coming to the same lines; no note was touched",
                store.shown(path)
            );
            return Err(Error::new(cause, "take the secret out of the note, then sync again").exiting(Exit::Conflict));
        }
    }
    Ok(())
}

/// Whether a commit is about more than the store. Ours may change a diary too.
pub fn is_unrelated(store: &StoreRepo, commit: &Commit) -> Result<bool> {
    let is_ours = store.owns(&Trailers::of(&commit.message));
    let changes = if store.is_hosted() { store.repo.changes_of(commit)? } else { Vec::new() };
    Ok(changes
        .iter()
        .any(|change| store.in_store(&change.path).is_none() && !(is_ours && paths::is_markdown(&change.path))))
}

pub fn require_no_secret(store: &StoreRepo, outgoing: &[Commit], upstream: &Upstream) -> Result<()> {
    let repo = &store.repo;
    for commit in outgoing.iter().rev() {
        terminal::progress::step("Checking what goes out");
        let changes = repo.changes_of(commit)?;
        // What a merge takes from its other parent is that parent's to answer for.
        let other_side = repo.tree_of(commit.parents.get(1).copied())?;
        let known = repo.entries(other_side, changes.iter().map(|change| change.path.as_str()))?;
        let theirs =
            changes.iter().zip(known).map(|(change, old)| git::Change { path: change.path.clone(), old, new: None });
        let changes: Vec<_> = theirs.filter(|change| change.old.is_some()).chain(changes.iter().cloned()).collect();
        let in_message =
            || Some(("its message".to_string(), leaks::new_secret(repo, commit.message.as_bytes(), &[]).ok()??));
        if let Some((path, kind)) = leaks::added_by(repo, &changes)?.or_else(in_message) {
            let (id, root) = (git::short(commit.id), crate::text::safe::argument(&repo.root.to_string_lossy()));
            let rewrite = if commit.parents.is_empty() { "--root".to_string() } else { format!("{id}^") };
            let cause = format!("nothing was pushed to {upstream}: commit {id} adds {kind} to {}", store.shown(&path));
            return Err(Error::new(
                cause,
                format!(
                    "take it out of that commit (git -C {root} rebase -i {rewrite}), rotate the secret, then sync again"
                ),
            )
            .exiting(Exit::Findings));
        }
    }
    Ok(())
}
