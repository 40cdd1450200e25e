//! The steps around a sync: the snapshot, the checks before it, and git's merge of a file.

use std::path::Path;

use super::{Context, setup, trunk};
use crate::error::{AtPath, Result};
use crate::folders;
use crate::git::{self, Commit, Repo};
use crate::review::{Branch, StoreRepo, snapshot, split, usage};
use crate::store::index::is_index_like;
use crate::store::{index_merge, locate};
use crate::sync::{self, Outcome, Plan};
use crate::text::{encoding, paths};

/// Commits what the agent wrote, and keeps each note's last use.
pub fn take_snapshot(context: &Context, store: &StoreRepo, session: Option<&str>) -> Result<Option<Commit>> {
    let (_, commit) = snapshot::take(store, session.filter(|session| !session.is_empty()))?;
    usage::update(store, &context.clock)?;
    Ok(commit)
}

/// One sync of one part.
pub struct Step<'a> {
    pub context: &'a Context,
    plan: Plan,
    /// It lands, and neither fetches nor pushes.
    pub is_local: bool,
}

/// What a sync of these parts does, in order. With `asks_for_files` the user has named the instruction files.
pub fn steps<'a>(parts: &'a [Context], plan: &Plan, asks_for_files: bool) -> Result<Vec<Step<'a>>> {
    let whole = |context| Step { context, plan: plan.clone(), is_local: false };
    let local = |context| Step { context, plan: Plan { pulls: false, pushes: false, ..plan.clone() }, is_local: true };
    match parts {
        [files] if !files.is_store() && !asks_for_files => {
            Ok(Vec::from_iter((files.has_something_to_land()? || files.has_just_landed()?).then(|| whole(files))))
        }
        [notes, files] if plan.lands_review && notes.shares_repository_with(files)? => {
            // The store lands a shared branch whole, and screens all that is pushed.
            let own_branch = Branch::find(&files.open_repo()?)?;
            if !files.has_something_to_land()? || own_branch.is_some_and(|branch| branch.notes_owner().is_some()) {
                return Ok(vec![whole(notes)]);
            }
            Ok(vec![Step { plan: Plan { pushes: false, ..plan.clone() }, ..whole(notes) }, local(files), whole(notes)])
        }
        [notes, files] if plan.lands_review => {
            let is_pushed = plan.allowed.code;
            let has_work = files.has_something_to_land()? || (is_pushed && files.has_just_landed()?);
            if !has_work {
                return Ok(vec![whole(notes)]);
            }
            let has_history = notes.find_repo()?.is_some() && StoreRepo::require_changeable(&notes.place).is_ok();
            let of_files = if is_pushed { whole(files) } else { local(files) };
            Ok(has_history.then(|| whole(notes)).into_iter().chain([of_files]).collect())
        }
        _ => Ok(parts.iter().take(1).map(whole).collect()),
    }
}

impl Step<'_> {
    pub fn is_on(&self, part: &Context) -> bool {
        self.context.place.root == part.place.root
    }

    pub fn run(&self, outcome: &mut Outcome) -> Result<()> {
        let (context, store) = (self.context, self.context.writable()?);
        prepare(&store)?;
        if self.plan.lands_review {
            // The instruction files cannot land the notes of a shared branch.
            if context.beside.is_none() || !context.is_store() {
                split::if_shared(&store, &context.clock)?;
            }
            trunk::drop_unproven(context, &store)?;
        }
        sync::run(&store, &context.clock, &self.plan, outcome)
    }
}

fn prepare(store: &StoreRepo) -> Result<()> {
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
