//! Decisions about notes and findings that the user names.

use crate::advice;
use crate::audit::Audit;
use crate::decision::{self, Decision, Drafter, rewrite};
use crate::error::{Error, Result};
use crate::review::{Log, Review, log};
use crate::rules::{Action, Finding};
use crate::store::{Files, Page, Store};
use crate::text::{safe, splice};

/// Every name is looked up before the first is decided, so a typo decides nothing.
pub fn paths_of(store: &Store, names: &[String]) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for name in names {
        let is_quarantined = store.quarantined.iter().any(|note| note.path == *name);
        let path = if is_quarantined { name } else { &store.note_named(name)?.path };
        if !paths.contains(path) {
            paths.push(path.clone());
        }
    }
    Ok(paths)
}

/// The decision that changes words which stand exactly once in a note.
pub fn replace(drafter: Drafter, note: &Page, old: &str, new: &str, reason: &str) -> Result<Decision> {
    let path = &note.path;
    let edit = match &note.places_of(old)[..] {
        [only] => note.edit(only.clone(), new),
        [] => {
            return Err(Error::new(
                format!("{path} does not have those words"),
                format!("see its text: {}", advice::command(format!("show {} --format json", safe::argument(path)))),
            ));
        }
        many => {
            return Err(Error::new(
                format!("{path} has those words {} times", many.len()),
                "give more of the words around the place that you mean",
            ));
        }
    };
    let bytes = edit.and_then(|edit| splice::apply(&note.bytes, &note.bytes, &[edit]));
    let cause = format!("those words of {path} stand between secrets or bytes that are not UTF-8");
    drafter.reword(path, bytes.ok_or_else(|| Error::new(cause, "change the file by hand"))?, reason)
}

/// The decision that gives a note a whole new text. No open decision on the note is taken back without a word.
pub fn rewrite(review: &Review, store: &Store, note: &Page, given: &[u8], reason: &str) -> Result<Decision> {
    let (path, ui) = (&note.path, review.store.ui);
    // A note that the review brings back is not on disk.
    let on_disk = Files::on_disk(&store.place.root).read(path).unwrap_or_else(|_| note.bytes.clone());
    let rewritten = rewrite::with_open_changes(&on_disk, &note.bytes, rewrite::in_form_of(note, given));
    if rewritten.was_merged {
        ui.notice(&format!("the open review's change to {path} is made in your text too; `drop` takes it out"));
    }
    if rewritten.overrides {
        ui.notice(&format!("your text replaces words of {path} that the open review had changed; see `diff`"));
    }
    review.drafter(store).reword(path, rewritten.bytes, reason)
}

pub fn quarantine(review: &mut Review, names: &[String], reason: &str) -> Result<()> {
    let (store, ui) = (Store::load(&review.store.place, review.files())?, review.store.ui);
    let is_held = |name: &String| {
        store.note_named(name).is_err()
            && review.drafter(&store).put_away(name).is_ok_and(|found| store.place.is_quarantined(&found.path))
    };
    let (held, open): (Vec<String>, Vec<String>) = names.iter().cloned().partition(is_held);
    held.iter().for_each(|name| ui.notice(&format!("{name} is in quarantine already")));
    for path in paths_of(&store, &open)? {
        review.commit(review.drafter(&store).quarantine(&path, reason)?)?;
        if store.note(&path).is_some_and(|note| !note.secrets.is_empty()) {
            ui.notice("a secret that was once committed stays in git's history: rotate it");
        }
    }
    Ok(())
}

pub fn restore(review: &mut Review, names: &[String], reason: &str) -> Result<()> {
    let log = Log::read(review.store)?;
    for name in names {
        let store = Store::load(&review.store.place, review.files())?;
        let drafter = review.drafter(&store);
        let found = drafter.put_away(name)?;
        let old_indexes =
            log::indexes_before(review.store, review.decisions.iter().rev().chain(log.commits()), &found.origin)?;
        review.commit(drafter.restore(found, old_indexes, reason)?)?;
    }
    Ok(())
}

/// Silences each finding that a note has now.
pub fn keep(review: &Review, audit: &Audit, path: &str, reason: &str) -> Result<Decision> {
    review.drafter(&audit.store).require_changeable(path)?;
    let mut fingerprints = Vec::new();
    for finding in audit.findings_of(path).chain(audit.waiting.iter().filter(|finding| finding.note == path)) {
        if finding.is_guarded() {
            review.store.ui.notice(&format!(
                "not kept: {path}:{}: {}; {}",
                finding.line,
                finding.message,
                way_to_keep(finding)
            ));
        } else {
            fingerprints.push(finding.fingerprint());
        }
    }
    fingerprints.extend(audit.store.note(path).map(Audit::fingerprint_of_note));
    Ok(decision::keep(path, &fingerprints, reason))
}

fn way_to_keep(finding: &Finding) -> String {
    format!("if it is a false alarm, say why: {}", advice::command(format!("keep {} --reason TEXT", finding.id)))
}

/// The decision that takes an action on a finding, with the user's reason first.
pub fn answer(
    review: &Review,
    audit: &Audit,
    finding: &Finding,
    action: Action,
    reason: Option<&str>,
) -> Result<Decision> {
    if action == Action::Keep && finding.is_guarded() && reason.is_none_or(|reason| reason.trim().is_empty()) {
        return Err(Error::new(
            format!("a finding of `{}` is kept only with a reason", finding.rule),
            way_to_keep(finding),
        ));
    }
    let mut decision = review.drafter(&audit.store).answer(audit, finding, action)?;
    decision.reasons.splice(..0, reason.map(String::from));
    Ok(decision)
}

/// The finding with this id, and the action to take: the wanted one, or its first.
pub fn choose<'a>(audit: &'a Audit, id: &str, wanted: Option<Action>) -> Result<(&'a Finding, Action)> {
    if let Some((finding, trunk)) = audit.waiting.iter().find(|finding| finding.id == id).zip(audit.trunk.as_ref()) {
        if let Some(action @ (Action::Keep | Action::Edit)) = wanted {
            return Ok((finding, action));
        }
        let cause =
            format!("finding {id} must wait: {} does not prove it, and all branches share this store", trunk.name);
        return Err(Error::new(
            cause,
            format!("merge the change first, or use `{edit}`", edit = advice::command("edit")),
        ));
    }
    let mut found = audit.findings.iter().filter(|finding| finding.id == id);
    let next = format!(
        "`{audit}` lists the ids; `{status}` shows what is decided",
        audit = advice::command("audit --hints"),
        status = advice::command("status")
    );
    let finding = found.next().ok_or_else(|| Error::new(format!("no open finding has the id {id}"), next))?;
    if found.next().is_some() {
        let next = format!("name the note instead, or use `{review}`", review = advice::command("review"));
        return Err(Error::new(format!("more than one finding has the id {id}"), next));
    }
    if finding.actions.is_empty() {
        let cause = format!("{} is ignored by git or managed by its agent, so no commit can change it", finding.note);
        return Err(Error::new(cause, "change the file by hand"));
    }
    let offered = finding.actions.iter().map(|action| action.name()).collect::<Vec<_>>().join(", ");
    // Any note can be verified or put away; the other actions belong to some findings only.
    match wanted.or(finding.actions.first().copied()) {
        Some(action @ (Action::Archive | Action::Quarantine | Action::Verify | Action::Edit)) => Ok((finding, action)),
        Some(Action::Keep) if finding.is_guarded() => Ok((finding, Action::Keep)),
        Some(action) if finding.actions.contains(&action) => Ok((finding, action)),
        _ => Err(Error::new(format!("finding {id} does not have that action"), format!("it has: {offered}"))),
    }
}
