//! Brings two machines' histories together in a merge commit, without a checkout and so without markers.

use crate::error::{Error, Exit, Result};
use crate::git::{self, Change, Entry, Id, RemoteBranch};
use crate::review::{StoreRepo, transplant};
use crate::store::{Page, Verb, frontmatter};
use crate::text::{Document, paths, safe};

/// The user's answers to conflicts, by note.
#[derive(Clone, Default)]
pub struct Choices {
    pub mine: Vec<String>,
    pub theirs: Vec<String>,
}

pub fn combine(store: &StoreRepo, ours: Id, theirs: Id, upstream: &RemoteBranch, choices: &Choices) -> Result<Id> {
    let repo = &store.repo;
    let base = repo.merge_base(ours, theirs)?;
    if base == Some(theirs) || base == Some(ours) {
        return Ok(if base == Some(theirs) { ours } else { theirs });
    }
    let (our_tree, their_tree) = (repo.commit(ours)?.tree, repo.commit(theirs)?.tree);
    let (mut changes, mut conflicts, mut survivors) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    let theirs_changed = repo.changes(repo.tree_of(base)?, Some(their_tree))?;
    let current = repo.entries(Some(our_tree), theirs_changed.iter().map(|change| change.path.as_str()))?;
    for (Change { path, old, new }, now) in theirs_changed.into_iter().zip(current) {
        let is_chosen = |names: &[String]| {
            names.iter().any(|name| {
                [path.as_str(), store.shown(&path), paths::name(&path), paths::stem(&path)].contains(&name.as_str())
            })
        };
        let merged = match reconcile(store, &path, [old, now, new])? {
            Some(merged) => merged,
            None if is_chosen(&choices.mine) => now,
            None if is_chosen(&choices.theirs) => new,
            None => {
                conflicts.push(path);
                continue;
            }
        };
        if old.is_some() && merged.is_some() && (now.is_none() || new.is_none()) {
            store.ui.notice(&format!(
                "{} was put away on one machine and changed on the other, so it stays",
                store.shown(&path)
            ));
            survivors[usize::from(now.is_none())].push(path.clone());
        }
        changes.push(Change { path, old: now, new: merged });
    }
    if !conflicts.is_empty() {
        store.save_commit(theirs, "Keep the other side of a conflict")?;
        return Err(conflict(store, &conflicts, theirs, upstream));
    }
    let tree = transplant::relist(store, repo.tree_with(Some(our_tree), &changes)?, our_tree, &survivors[0])?;
    let tree = transplant::relist(store, tree, their_tree, &survivors[1])?;
    repo.write_commit(
        tree,
        &[ours, theirs],
        &store.trailers(Verb::Merge).message(&format!("Merge the notes of {upstream}"), &[]),
    )
}

/// The merged version of one file; `None` is a true conflict.
fn reconcile(store: &StoreRepo, path: &str, sides: [Option<Entry>; 3]) -> Result<Option<Option<Entry>>> {
    let [base, ours, theirs] = sides;
    if ours == theirs || ours == base {
        return Ok(Some(theirs));
    }
    if let Some(merged) =
        store.merge_lines(path, sides)?.map_or_else(|| store.merge_text(path, sides), |merged| Ok(Some(merged)))?
    {
        return Ok(Some(Some(merged)));
    }
    let [base_text, our_text, their_text] = sides.map(|side| {
        side.map(|entry| store.repo.read_entry(path, Some(entry)).map(|bytes| substance(&bytes))).transpose()
    });
    let (base_text, our_text, their_text) = (base_text?, our_text?, their_text?);
    let stamp =
        |entry| store.repo.read_entry(path, entry).map(|bytes| Page::from_bytes(path, &bytes).date("last_verified"));
    // Both texts of a put-away note stay in history, and neither is memory any more.
    let is_put_away = store.in_store(path).is_some_and(|path| store.place.is_put_away(path));
    Ok(match our_text == their_text {
        true => Some(if stamp(theirs)? > stamp(ours)? { theirs } else { ours }),
        _ if our_text == base_text => Some(theirs),
        _ if their_text == base_text => Some(ours),
        _ if ours.is_none() || theirs.is_none() || is_put_away => Some(ours.or(theirs)),
        _ => None,
    })
}

/// A note without the fields that only record when someone looked at it.
fn substance(bytes: &[u8]) -> String {
    let mut note = Document::open(bytes);
    ["last_verified", "confidence"].iter().for_each(|key| frontmatter::remove(&mut note, key));
    note.lines().filter(|line| !["---", "metadata:"].contains(&line.trim_end())).flat_map(|line| [line, "\n"]).collect()
}

fn conflict(store: &StoreRepo, paths: &[String], theirs: Id, upstream: &RemoteBranch) -> Error {
    let names: Vec<&str> = paths.iter().map(|path| store.shown(path)).collect();
    let cause = format!(
        "{} changed here and on {upstream}, in the same lines; no note was touched, and both texts are kept",
        names.join(", ")
    );
    let (git, first) = (store.repo.as_typed(), paths.first().map(|path| safe::argument(path)).unwrap_or_default());
    let choose = |flag: &str| {
        let choices: String = names.iter().map(|name| format!(" {flag} {}", safe::argument(name))).collect();
        crate::advice::command(format!("sync{choices}"))
    };
    Error::new(cause, format!("compare: {git} diff {} -- {first}", git::short(theirs)))
        .or(format!("keep this machine's text (edit it first, to have both): {}", choose("--keep-mine")))
        .or(format!("take the other text: {}", choose("--keep-theirs")))
        .exiting(Exit::Conflict)
}
