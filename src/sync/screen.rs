//! What may come in, and what stops a push.

use crate::agents::instructions;
use crate::clock::Clock;
use crate::decision::Drafter;
use crate::disk::read_unlinked;
use crate::error::{Error, Exit, Result};
use crate::git::{self, Commit, Id, Mark, RemoteBranch};
use crate::review::committer::Committer;
use crate::review::{INSTRUCTION_FILES, Scan, StoreRepo, leaks};
use crate::rules::Finding;
use crate::store::{KEPT, RECORDS, Store, Trailers, trailers};
use crate::text::paths;

/// Quarantines each note that `merged` would spoil, on top of it. Returns the new tip and the notes held back.
pub fn hold_back_bad_notes(store: &StoreRepo, clock: &Clock, scan: &Scan, merged: Id) -> Result<(Id, Vec<String>)> {
    let (repo, tree) = (&store.repo, store.repo.commit(merged)?.tree);
    let mut bad = Vec::new();
    for git::Change { path, old, new } in store.changes(Some(scan.tree), Some(tree))? {
        let Some(theirs) = repo.read_if_there(&path, new.filter(|new| new.is_file() && store.is_memory(&path)))? else {
            continue;
        };
        // A note and the keep that excuses it may come together.
        let comes_too =
            |name: &str| matches!(repo.entry(Some(tree), &store.in_repo(&paths::join(KEPT, name))), Ok(Some(_)));
        let (Some(error), ours) =
            (store.first_error_unless(&path, &theirs, comes_too), repo.read_if_there(&path, old)?)
        else {
            continue;
        };
        // A fault that this machine has too did not come in.
        let known = ours.as_ref().and_then(|ours| store.first_error(&path, ours));
        if known.is_none_or(|known| known.subject != error.subject) {
            bad.push((error, ours));
        }
    }
    if bad.is_empty() {
        return Ok((merged, Vec::new()));
    }
    let (mut committer, mut tip, mut held) =
        (Committer::new(store, &Scan::of_tree(scan.tree), tree)?, merged, Vec::new());
    let notes = Store::load(&store.place, &committer.files)?;
    for (error, ours) in bad {
        let (drafter, Finding { note, line, message, .. }) =
            (Drafter { store: &notes, files: &committer.files, clock }, &error);
        let decision = drafter.hold_back(note, ours, &format!("It came in by sync: {message}"))?;
        if let Some(prepared) = committer.prepare(decision, Trailers::default())? {
            tip = committer.commit(prepared, tip)?.id;
        }
        store.ui.notice(&format!("{note}:{line} came in faulty, and is held back in quarantine: {message}"));
        held.push(error.note);
    }
    Ok((tip, held))
}

/// What is on disk and kept out of git must be able to take what comes, or the next snapshot would publish it, or
/// undo the change.
pub fn require_room(store: &StoreRepo, scan: &Scan, seen: Id, wanted: Id) -> Result<()> {
    let (repo, changes) = (&store.repo, store.repo.changes(Some(seen), Some(wanted))?);
    let is_within = changes.iter().all(|change| store.in_store(&change.path).is_some());
    let marked = if is_within { scan.marked.clone() } else { repo.marked("")? };
    for git::Change { path, old, new } in changes {
        let refusal = |why: &str, next: &str| {
            let cause = format!("{} {why}; no note was touched", store.shown(&path));
            Err(Error::new(cause, format!("{next}, then run the command again")).exiting(Exit::Conflict))
        };
        let is_own_text = || match read_unlinked(&repo.root.join(&path)) {
            Ok(bytes) => old.or(new).map_or(Ok(false), |entry| repo.holds(&path, &bytes, entry.id).map(|holds| !holds)),
            Err(_) => Ok(false),
        };
        if let Some(on_disk) = scan.withholds(&path).filter(|on_disk| new.is_some() && old != Some(*on_disk)) {
            let sides = [old, Some(on_disk), new];
            if store.merge_lines(&path, sides)?.is_none() && store.merge_text(&path, sides)?.is_none() {
                return refusal(
                    "holds a secret here, and has a change coming to the same lines",
                    "take the secret out",
                );
            }
        }
        if old.is_some() && new.is_some() && store.is_instruction_file(&path) && is_own_text()? {
            let now = read_unlinked(&repo.root.join(&path)).unwrap_or_default();
            if store.merge_on_disk(&path, old, &now, repo.read_entry(&path, new)?)?.is_none() {
                return refusal("has uncommitted changes to the same words", "commit or stash them");
            }
        }
        match marked.get(&path) {
            Some(Mark::Unmerged) => return refusal(&Mark::Unmerged.to_string(), "resolve it"),
            Some(mark) if new.is_none() && is_own_text()? => {
                return refusal(&format!("{mark} and has changes of yours, but is to be removed"), "move it away");
            }
            None if old.is_none()
                && (!is_within && store.in_store(&path).is_none() || repo.ignores(&path)?)
                && is_own_text()? =>
            {
                return refusal("is not in git here, and a file of that name is coming", "move yours away");
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether a commit is about more than memory. Ours may change a diary too, or be another store's.
pub fn is_unrelated(store: &StoreRepo, commit: &Commit) -> Result<bool> {
    let ours = Trailers::of(&commit.message);
    let owners = Vec::from_iter(ours.all(trailers::STORE).filter(|folder| !folder.is_empty()));
    let is_by_us = ours.get(trailers::ACTION).is_some();
    // Only a store screens its own notes. And a person's commit to an instruction file is theirs to pull and to push.
    let is_decision_on_files = is_by_us && owners == [INSTRUCTION_FILES];
    if !store.place.policy.is_ours_to_keep && !is_decision_on_files {
        return Ok(true);
    }
    let is_of_owner = |path: &str, owner: &str| match owner {
        INSTRUCTION_FILES => paths::below(path, RECORDS).is_some() || instructions::loading_of(path).is_some(),
        folder => paths::below(path, folder).is_some(),
    };
    let is_memory = |path: &str| {
        store.in_store(path).is_some()
            || (is_by_us && owners.iter().any(|owner| paths::is_markdown(path) || is_of_owner(path, owner)))
    };
    let changes = if store.is_hosted() { own_changes(store, commit)? } else { Vec::new() };
    Ok(changes.iter().any(|change| !is_memory(&change.path)))
}

pub fn count_unrelated(store: &StoreRepo, commits: &[Commit]) -> Result<usize> {
    commits.iter().map(|commit| is_unrelated(store, commit).map(usize::from)).sum()
}

/// What a merge takes from another parent is that parent's to answer for.
pub fn own_changes(store: &StoreRepo, commit: &Commit) -> Result<Vec<git::Change>> {
    let mut changes = store.repo.changes_of(commit)?;
    for parent in commit.parents.iter().skip(1) {
        let theirs =
            store.repo.entries(store.repo.tree_of(Some(*parent))?, changes.iter().map(|change| &*change.path))?;
        let mut theirs = theirs.into_iter();
        changes.retain(|change| theirs.next() != Some(change.new));
    }
    Ok(changes)
}

/// `sent` are the commits that the remote lacks.
pub fn require_no_secret(store: &StoreRepo, sent: &[Commit], target: &RemoteBranch) -> Result<()> {
    let repo = &store.repo;
    for commit in sent.iter().rev() {
        store.ui.step("Checking what goes out");
        let in_message =
            leaks::secrets_in(commit.message.as_bytes()).first().map(|(kind, _)| ("its message".into(), *kind));
        if let Some((path, kind)) = leaks::added_by(store, commit, &own_changes(store, commit)?)?.or(in_message) {
            let (id, git) = (git::short(commit.id), repo.as_typed());
            let rewrite = if commit.parents.is_empty() { "--root".to_string() } else { format!("{id}^") };
            let cause = format!("nothing was pushed to {target}: commit {id} adds {kind} to {}", store.shown(&path));
            let next =
                format!("take it out of that commit ({git} rebase -i {rewrite}), rotate the secret, then sync again");
            return Err(Error::new(cause, next).exiting(Exit::Findings));
        }
    }
    Ok(())
}
