//! The git directory of a store that the agent may wipe. It lies in the user's data folder, under a name made from the
//! store's path, so it must follow a store that moves and never serve two.

use std::path::{Path, PathBuf};

use crate::agents::claude;
use crate::error::{AtPath, Result};
use crate::{folders, git};

pub fn home_of(root: &Path) -> PathBuf {
    folders::real(&folders::data_of(root).join("git"))
}

/// Where a store's `.git` file leads, if we made it.
fn linked_from(root: &Path) -> Option<PathBuf> {
    let is_ours =
        |dir: &PathBuf| dir.ends_with("git") && dir.ancestors().nth(2).is_some_and(|data| data.ends_with("memtriage"));
    git::linked_git_dir(root).filter(is_ours)
}

/// The other stores of the agent that link to a git directory.
fn other_users(git_dir: &Path, root: &Path) -> Vec<PathBuf> {
    let stores =
        folders::subfolders(&claude::projects_dir()).into_iter().map(|folder| folders::real(&folder.join("memory")));
    stores.filter(|store| store != root && linked_from(store).as_deref() == Some(git_dir)).collect()
}

pub enum Kept {
    /// By a git directory of ours.
    At(PathBuf),
    /// Its link is a copy of another store's, or leads nowhere.
    NoLonger,
    /// It has no link of ours: git's usual search applies.
    AsGitFinds,
}

pub fn find(root: &Path) -> Kept {
    let (home, linked) = (home_of(root), linked_from(root));
    if linked.is_none() && root.join(".git").exists() {
        return Kept::AsGitFinds;
    }
    let is_there = |dir: &Path| dir.join("HEAD").exists();
    let is_original = |dir: &PathBuf| *dir == home || other_users(dir, root).iter().all(|other| home_of(other) != *dir);
    match linked {
        Some(dir) if is_there(&dir) && is_original(&dir) => Kept::At(dir),
        _ if is_there(&home) && other_users(&home, root).is_empty() => Kept::At(home),
        Some(_) => Kept::NoLonger,
        None => Kept::AsGitFinds,
    }
}

/// Brings a store's git directory to where it is found after a wipe, and links it again after one.
pub fn settle(root: &Path) -> Result<()> {
    if git::is_clone(&root.join(".git")) {
        move_out(root)?;
    }
    let (Kept::At(dir), home) = (find(root), home_of(root)) else { return Ok(()) };
    if dir != home {
        // Any copy of the store would lose its link, so the directory stays until each has a history of its own.
        if !other_users(&dir, root).is_empty() {
            return Ok(());
        }
        vacate(root)?;
        move_dir(&dir, &home)?;
    }
    if linked_from(root) == Some(home.clone()) { Ok(()) } else { git::link_git_dir(root, &home) }
}

/// Moves the git directory of a store that the agent may wipe out of that store, and leaves a link.
pub fn move_out(root: &Path) -> Result<()> {
    let inside = root.join(".git");
    // A linked worktree finds its repository by that path.
    let can_move = inside.is_dir() && !inside.is_symlink() && !inside.join("worktrees").exists();
    if !claude::is_managed(root) || !can_move {
        return Ok(());
    }
    vacate(root)?;
    move_dir(&inside, &home_of(root))?;
    git::link_git_dir(root, &home_of(root))
}

/// Gives a store a new history.
pub fn create(root: &Path) -> Result<()> {
    if !claude::is_managed(root) && linked_from(root).is_none() {
        return git::create_git_dir(&root.join(".git"));
    }
    vacate(root)?;
    git::create_git_dir(&home_of(root))?;
    git::link_git_dir(root, &home_of(root))
}

/// Frees a store's place in the data folder. What lies there goes to the store that uses it, or is set aside.
fn vacate(root: &Path) -> Result<()> {
    let home = home_of(root);
    if !home.exists() {
        return Ok(());
    }
    let user = other_users(&home, root).pop();
    let place = user.as_deref().map_or(home.clone(), home_of);
    if place.exists() {
        let mut names = (2..).map(|number| place.with_file_name(format!("git-{number}")));
        move_dir(&place, &names.find(|name| !name.exists()).unwrap_or_default())?;
    }
    match user {
        Some(user) => move_dir(&home, &place).and_then(|()| git::link_git_dir(&user, &place)),
        None => Ok(()),
    }
}

fn move_dir(from: &Path, to: &Path) -> Result<()> {
    let parent = to.parent().unwrap_or(to);
    std::fs::create_dir_all(parent).at(parent)?;
    match std::fs::rename(from, to) {
        Err(cause) if cause.kind() == std::io::ErrorKind::CrossesDevices => {
            // By way of a draft, so that a full disk leaves no half of it in place.
            let draft = tempfile::Builder::new().suffix(".tmp").tempdir_in(parent).at(parent)?;
            copy_dir(from, &draft.path().join("git"))?;
            std::fs::rename(draft.path().join("git"), to).at(to)?;
            std::fs::remove_dir_all(from).at(from)
        }
        moved => moved.at(from),
    }
}

fn copy_dir(from: &Path, to: &Path) -> Result<()> {
    std::fs::create_dir(to).at(to)?;
    for entry in from.read_dir().at(from)? {
        let name = entry.at(from)?.file_name();
        let (from, to) = (from.join(&name), to.join(&name));
        if from.is_dir() {
            copy_dir(&from, &to)?;
        } else {
            std::fs::copy(&from, &to).at(&from)?;
        }
    }
    Ok(())
}
