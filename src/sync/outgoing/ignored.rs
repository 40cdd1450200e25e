//! A note that the user has ignored since a snapshot added it. Git goes on tracking it, though nobody asked it to.

use crate::error::Result;
use crate::git::{Change, Commit};
use crate::review::StoreRepo;
use crate::store::{Trailers, Verb};
use crate::text::safe;

/// Takes such notes out of the staging area, if no remote has them. The next snapshot then records them as withdrawn.
pub fn untrack(store: &StoreRepo) -> Result<()> {
    let repo = &store.repo;
    let mut ignored = repo.tracked_against_rules(&store.prefix)?;
    ignored.retain(|path| store.is_memory(path) || store.place.is_put_away(store.shown(path)));
    if ignored.is_empty() || !store.place.policy.is_ours_to_keep {
        return Ok(());
    }
    let unsent = repo.commits_beyond(repo.head()?.as_slice(), &store.last_seen_on_remotes()?)?;
    let mut removals = Vec::new();
    for path in ignored {
        if adder_of(store, &unsent, &path)?.is_some_and(|commit| Trailers::of(&commit.message).is(Verb::Snapshot)) {
            let add = format!("{} add -f {}", repo.as_typed(), safe::argument(&path));
            let note = store.shown(&path);
            store
                .ui
                .notice(&format!("{note} is ignored now, so it is taken out of git; to share it, commit it: {add}"));
            removals.push(Change { path, old: None, new: None });
        }
    }
    repo.stage(&removals, |_| None)
}

/// The newest of the commits that added a file.
fn adder_of<'a>(store: &StoreRepo, commits: &'a [Commit], path: &str) -> Result<Option<&'a Commit>> {
    let repo = &store.repo;
    for commit in commits.iter().filter(|commit| commit.parents.len() < 2) {
        let before = repo.tree_of(commit.parents.first().copied())?;
        if repo.entry(Some(commit.tree), path)?.is_some() && repo.entry(before, path)?.is_none() {
            return Ok(Some(commit));
        }
    }
    Ok(None)
}
