//! The steps around a sync: the snapshot, the checks before it, and git's merge of a file.

use std::path::Path;

use super::{Context, setup};
use crate::error::{AtPath, Result};
use crate::folders;
use crate::git::{self, Commit, Repo};
use crate::review::{StoreRepo, snapshot, usage};
use crate::store::index::is_index_like;
use crate::store::{index_merge, locate};
use crate::text::{encoding, paths};

/// Commits what the agent wrote, and keeps each note's last use.
pub fn take_snapshot(context: &Context, store: &StoreRepo, session: Option<&str>) -> Result<Option<Commit>> {
    let (_, commit) = snapshot::take(store, session.filter(|session| !session.is_empty()))?;
    usage::update(store, &context.clock)?;
    Ok(commit)
}

pub fn prepare(store: &StoreRepo) -> Result<()> {
    if !store.place.policy.is_ours_to_keep {
        return Ok(());
    }
    // A wiped store must not wipe the other machines.
    if !locate::has_notes(&store.place.root) && store.place.has_lost_its_notes()? {
        return Err(store.place.emptiness());
    }
    setup::install_merge_driver(&store.repo)
}

/// An index merges entry by entry; a note as any text.
/// Writes the result to `our_file`, and returns whether it is free of conflicts. `path` is from the repository.
pub fn merge(base_file: &Path, our_file: &Path, their_file: &Path, path: &str) -> Result<bool> {
    let read = |file: &Path| std::fs::read(file).at(file);
    let sides = [read(base_file)?, read(our_file)?, read(their_file)?];
    let place = locate::place_at(&folders::real(format!("./{}", paths::folder(path)).as_ref()), None).ok();
    let is_log = place.as_ref().is_some_and(|place| place.settings.enforce_log == paths::name(path));
    let has_index = place.is_none_or(|place| place.agent.has_index);
    let merge = |[base, ours, theirs]: [Vec<u8>; 3]| {
        let is_index = has_index && [&ours, &theirs].iter().any(|side| is_index_like(path, &encoding::plain(side)));
        (is_log || is_index).then(|| index_merge::merge(&base, &ours, &theirs))
    };
    // Git hands over the files as they are stored, so those of a filter come encrypted.
    let merged = match Repo::around(&folders::real(".".as_ref()))? {
        Some(repo) => repo.through_filter(path, sides, merge)?,
        None => merge(sides),
    };
    match merged {
        Some(merged) => std::fs::write(our_file, merged).at(our_file).map(|()| true),
        None => git::run_merge_file(base_file, our_file, their_file),
    }
}
