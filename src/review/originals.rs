//! Commits that lost a part, or all, to the screen before a push. They stay on a private ref for `log` and `undo`.

use super::{Private, StoreRepo};
use crate::error::Result;
use crate::git::{Commit, Id};

/// `commits` are oldest first.
pub fn keep(store: &StoreRepo, commits: &[Id]) -> Result<()> {
    let record = store.private(Private::Originals);
    for commit in commits {
        record.append(store.repo.tree_with(None, &[])?, Some(*commit), "Keep a commit that was not pushed whole")?;
    }
    Ok(())
}

/// Newest first.
pub fn all(store: &StoreRepo) -> Result<Vec<Commit>> {
    let (mut originals, mut next) = (Vec::new(), store.private(Private::Originals).tip()?);
    while let Some(record) = next {
        let (earlier, original) = match store.repo.commit(record)?.parents[..] {
            [earlier, original] => (Some(earlier), original),
            [original] => (None, original),
            _ => break,
        };
        originals.push(store.repo.commit(original)?);
        next = earlier;
    }
    Ok(originals)
}
