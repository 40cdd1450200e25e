//! Puts the store under git, and installs the hooks. Each part keeps what the user has, and can be done again.

pub mod agent_hooks;
pub mod hooks;

use super::Context;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::review::scaffold::MERGE_DRIVER;
use crate::review::{Review, StoreRepo};
use crate::store::git_dir;
use crate::sync::Landing;
use hooks::Installed;

pub fn put_under_git(context: &Context) -> Result<StoreRepo> {
    if context.find_repo()?.is_none() {
        git_dir::create(&context.place.root)?;
    }
    git_dir::move_out(&context.place.root)?;
    let store = context.writable()?;
    if !store.is_hosted() {
        let mut review = Review::begin(&store, &context.clock)?;
        let (from, to) = (store.repo.head()?, review.base()?);
        Landing { seen: review.scan.tree, wanted: store.repo.commit(to)?.tree, from, to }.carry_out(&store)?;
    }
    Ok(store)
}

/// The merge driver, and the hook that checks staged notes.
pub fn install_checks(store: &StoreRepo) -> Result<Installed> {
    install_merge_driver(&store.repo)?;
    hooks::install_pre_commit(&store.repo, "pre-commit", Some(if store.is_hosted() { &store.prefix } else { "." }))
}

pub fn install_impact_hook(context: &Context) -> Result<Installed> {
    let place = &context.place;
    let repo = place.project.as_deref().map(Repo::around).transpose()?.flatten();
    let repo = repo.ok_or_else(|| Error::new("the store has no project under git", "name it with --project DIR"))?;
    let store = place.prefix_in_project().unwrap_or_else(|| place.root.to_string_lossy().into_owned());
    hooks::install_pre_commit(&repo, "impact", place.policy.has_own_folder.then_some(&store))
}

/// Tells git how to merge an index. A clone has the attribute, but not this setting.
pub fn install_merge_driver(repo: &Repo) -> Result<()> {
    // Without the program git's own merge runs, so a conflict is never hidden.
    let driver = format!(
        "m=git-memtriage; command -v $m >/dev/null || m={}; if command -v \"$m\" >/dev/null; then \"$m\" \
            merge-driver %O %A %B %P; else git merge-file %A %O %B; fi",
        program().replace('%', "%%"),
    );
    repo.set_config(&format!("merge.{MERGE_DRIVER}.name"), "git memtriage: merges an index entry by entry")?;
    repo.set_config(&format!("merge.{MERGE_DRIVER}.driver"), &driver)
}

/// This program's path as a shell word, for where it is not on PATH.
fn program() -> String {
    let path = std::env::current_exe().map_or("git-memtriage".into(), |path| path.to_string_lossy().replace('\\', "/"));
    shell_words::quote(&path).into_owned()
}
