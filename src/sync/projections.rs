//! Brings files outside the repository in line with the records that the branch has.

use super::swap;
use crate::advice;
use crate::decision::projection::{FOLDER, Hunk, Projection};
use crate::disk::read_if_there;
use crate::error::{Error, Result};
use crate::git::Entry;
use crate::review::{StoreRepo, approvals, branch};
use crate::text::paths;

/// Takes back what the branch no longer records, and writes what is new and approved. Returns the files changed.
pub fn reconcile(store: &StoreRepo, approves_all: bool) -> Result<Vec<String>> {
    let repo = &store.repo;
    let changes =
        repo.changes(approvals::written(store)?, repo.subtree(store.head_tree()?, &store.in_repo(FOLDER))?)?;
    let read = |name: &str, record: Entry| {
        repo.read_entry(&store.in_repo(&paths::join(FOLDER, name)), Some(record)).map(|bytes| Projection::read(&bytes))
    };
    let mut changed = Vec::new();
    for (name, record) in changes.iter().rev().filter_map(|change| Some((&change.path, change.old?))) {
        if is_another_branchs(store, &store.in_repo(&paths::join(FOLDER, name)))? {
            continue;
        }
        if let Some(projection) = read(name, record)? {
            changed.extend(edit(store, &projection, |now| now.map_or(Some(None), |now| projection.take_back(now)))?);
        }
        approvals::set_written(store, name, None)?;
    }
    for (name, record) in changes.iter().filter_map(|change| Some((&change.path, change.new?))) {
        let Some(projection) = read(name, record)? else { continue };
        if !approvals::is_approved(store, record.id)? {
            if !approves_all {
                announce(store, &projection);
                continue;
            }
            approvals::approve(store, &[record.id])?;
        }
        changed.extend(edit(store, &projection, |now| projection.apply(now.unwrap_or_default()).map(Some))?);
        approvals::set_written(store, name, Some(record))?;
    }
    changed.dedup();
    Ok(changed)
}

/// Whether this branch merely lacks a record that another has, and has not taken it back.
fn is_another_branchs(store: &StoreRepo, record: &str) -> Result<bool> {
    let repo = &store.repo;
    if repo.head()?.is_some() && !repo.list(&["-1", "--full-history", "HEAD", "--", record])?.is_empty() {
        return Ok(false);
    }
    for name in repo.refs_under("refs/heads/")?.into_iter().filter(|name| !branch::is_review(name)) {
        if repo.entry(repo.tree_of(repo.target(&name)?)?, record)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn announce(store: &StoreRepo, projection: &Projection) {
    let file = &projection.file;
    store.ui.notice(&format!(
        "an edit to {file} came from another machine; to write it here: {sync}",
        sync = advice::command("sync --approve")
    ));
    projection.hunks.iter().flat_map(Hunk::lines).for_each(|line| store.ui.detail(&line));
}

/// `change` gives `None` where the lines that it needs are gone.
fn edit(
    store: &StoreRepo,
    projection: &Projection,
    change: impl Fn(Option<&[u8]>) -> Option<Option<Vec<u8>>>,
) -> Result<Option<String>> {
    let file = projection.path();
    let now = read_if_there(&file)?;
    let Some(wanted) = change(now.as_deref()) else {
        store.ui.notice(&format!(
            "the lines to change in {} have been edited since, so it stays as it is",
            projection.file
        ));
        return Ok(None);
    };
    if wanted == now {
        return Ok(None);
    }
    let name = format!("outside/{}", paths::name(&projection.file));
    match (&now, &wanted) {
        (None, Some(bytes)) if !swap::create(&file, bytes, false)? => {
            let cause = format!("{} appeared just now, or is a link that leads nowhere", file.display());
            return Err(Error::new(cause, format!("check it, then run `{sync}`", sync = advice::command("sync"))));
        }
        (None, _) => {}
        (Some(_), _) => {
            if let Some(displaced) = swap::replace(&file, wanted.as_deref())? {
                store.save_bytes(&name, &displaced.read()?, &format!("Save {} before changing it", projection.file))?;
                displaced.discard()?;
            }
        }
    }
    Ok(Some(projection.file.clone()))
}
