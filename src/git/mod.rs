//! The only module that speaks to git, by two routes: git2 for objects, trees and refs, and the `git` program for
//! all that the user's set-up decides. A question that fails is an error, never a "no".

mod attributes;
mod batch;
mod commits;
mod complaint;
mod config;
mod content;
mod dialogue;
mod file_changes;
#[cfg(test)]
pub mod fixture;
mod history;
mod listing;
mod objects;
mod program;
mod refs;
mod reftable;
mod remote;
pub mod saved_id;
mod scratch;
mod shared;
mod staging;
#[cfg(test)]
mod tests;
mod trees;
mod version;
mod worktree;

use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use commits::Commit;
pub use content::merge_text;
pub use file_changes::FileChange;
pub use git2::Oid as Id;
pub use history::{Rename, Renames};
pub use listing::Listed;
pub use objects::{is_id_of, parse_id};
pub use program::{has_remote_ref, run_merge_file, user_program};
pub use refs::Move;
pub use remote::{Destination, Place, Pushed, RemoteBranch};
pub use scratch::Staged;
pub use shared::SharedRepo;
pub use trees::{Change, Entry};
pub use version::require_recent;
pub use worktree::Mark;

use crate::error::{AtPath, Error, Result};
use crate::{disk, folders};

pub struct Repo {
    inner: git2::Repository,
    pub root: PathBuf,
    /// This worktree's git directory, and the one that all worktrees share.
    own: PathBuf,
    shared: PathBuf,
    has_reftable: bool,
    /// Shared with the handles that are reopened from this one.
    config: Arc<OnceLock<config::Config>>,
    identity: OnceCell<(String, String)>,
    /// Objects that are not on disk yet, during [`Repo::in_one_pack`].
    batch: RefCell<Option<batch::Batch>>,
    attributes: RefCell<attributes::Lookup>,
    ignore_rules: RefCell<Option<dialogue::Dialogue>>,
    /// Whether a partial clone may fetch an object that it lacks.
    pub may_fetch: Cell<bool>,
}

/// The nearest folder at or above `path` that has a `.git`. It opens nothing, so it cannot fail.
pub fn checkout_around(path: &Path) -> Option<PathBuf> {
    path.ancestors()
        .find(|folder| folder.join(".git").is_file() || folder.join(".git/HEAD").exists())
        .map(Path::to_path_buf)
}

/// The git directory that a checkout's `.git` file names.
pub fn linked_git_dir(root: &Path) -> Option<PathBuf> {
    let link = std::fs::read_to_string(root.join(".git")).ok()?;
    Some(folders::real(&root.join(link.strip_prefix("gitdir:")?.trim())))
}

/// Whether `git clone` made a git directory, as the first line of its log says.
pub fn is_clone(git_dir: &Path) -> bool {
    if reftable::is_in(git_dir) {
        return reftable::is_clone(git_dir);
    }
    let log = disk::read_text(&git_dir.join("logs/HEAD")).unwrap_or_default();
    log.lines().next().is_some_and(|first| first.contains("\tclone: "))
}

pub fn link_git_dir(root: &Path, git_dir: &Path) -> Result<()> {
    std::fs::create_dir_all(root).at(root)?;
    disk::write(&root.join(".git"), format!("gitdir: {}\n", git_dir.display()).as_bytes())
}

/// Makes a git directory in one step, so that a full disk leaves no half-made one.
pub fn create_git_dir(git_dir: &Path) -> Result<()> {
    let parent = git_dir.parent().unwrap_or(git_dir);
    std::fs::create_dir_all(parent).at(parent)?;
    let draft = tempfile::Builder::new().suffix(".tmp").tempdir_in(parent).at(parent)?;
    let git = || {
        let mut command = program::clean();
        command.current_dir(draft.path());
        command
    };
    let branch = program::text(git().args(["config", "--default=main", "--get", "init.defaultBranch"]), &[])?;
    program::output(git().args(["init", "--quiet", "--initial-branch", &branch]), &[])?;
    // A note must come back with the line ends that it had.
    program::output(git().args(["config", "--local", "core.autocrlf", "false"]), &[])?;
    std::fs::rename(draft.path().join(".git"), git_dir).at(git_dir)
}

/// Makes a folder a repository with no history, in which `git grep` and `git ls-files` see all of its files.
pub fn init_without_history(folder: &Path) -> Result<()> {
    let git = || {
        let mut command = program::clean();
        command.current_dir(folder);
        command
    };
    program::output(git().args(["init", "--quiet", "--template="]), &[])?;
    program::output(git().args(["-c", "core.safecrlf=false", "add", "--all", "--force", "--intent-to-add"]), &[])
        .map(drop)
}

/// Keeps a command from being pointed at the repository that a hook of git's runs in.
pub fn leave_repository(command: &mut std::process::Command) {
    for variable in program::INHERITED {
        command.env_remove(variable);
    }
}

impl Repo {
    /// The repository whose working tree holds `path`.
    pub fn around(path: &Path) -> Result<Option<Self>> {
        checkout_around(path).map(|root| Self::open(&root.join(".git"), &root)).transpose()
    }

    /// Works even when `root` has been wiped, as long as `git_dir` lies elsewhere.
    pub fn open(git_dir: &Path, root: &Path) -> Result<Self> {
        // Checking each object's hash again on every read doubles the cost of a search through history.
        git2::opts::strict_hash_verification(false);
        // A partial clone lacks some of the blobs that a new tree keeps.
        git2::opts::strict_object_creation(false);
        let linked = if git_dir.is_file() { git_dir.parent().and_then(linked_git_dir) } else { None };
        let own = linked.unwrap_or_else(|| folders::real(git_dir));
        let shared = folders::real(&own.join(disk::read_text(&own.join("commondir")).unwrap_or_default().trim()));
        let has_reftable = reftable::is_in(&shared);
        let flags = git2::RepositoryOpenFlags::NO_SEARCH | git2::RepositoryOpenFlags::NO_DOTGIT;
        let inner = match has_reftable {
            true => reftable::open_objects(&own, &shared, root)?,
            false => git2::Repository::open_ext(git_dir, flags, std::iter::empty::<&Path>())
                .map_err(|cause| complaint::cannot_open(root, &cause))?,
        };
        Ok(Self {
            inner,
            own,
            shared,
            has_reftable,
            root: root.to_path_buf(),
            config: Arc::default(),
            identity: OnceCell::new(),
            batch: RefCell::default(),
            attributes: RefCell::default(),
            ignore_rules: RefCell::default(),
            may_fetch: Cell::new(false),
        })
    }

    pub fn reopen(&self) -> Result<Self> {
        Ok(Self { config: self.config.clone(), ..Self::open(&self.own, &self.root)? })
    }

    /// The git directory that all worktrees share.
    pub fn shared_dir(&self) -> PathBuf {
        self.shared.clone()
    }

    fn is_linked_worktree(&self) -> bool {
        self.own != self.shared
    }

    /// The main checkout, where this is a linked worktree.
    pub fn main_checkout(&self) -> PathBuf {
        let shared = self.shared_dir();
        match shared.parent() {
            Some(main) if self.is_linked_worktree() && shared.ends_with(".git") => main.to_path_buf(),
            _ => self.root.clone(),
        }
    }

    /// The bare repository that this is a worktree of.
    pub fn bare_home(&self) -> Option<PathBuf> {
        let shared = self.shared_dir();
        (self.is_linked_worktree() && !shared.ends_with(".git")).then_some(shared)
    }

    /// Git's name for this worktree; `None` in the main one.
    pub fn worktree_name(&self) -> Option<String> {
        let name = self.own.file_name()?.to_string_lossy().into_owned();
        self.is_linked_worktree().then_some(name)
    }

    /// The names of the repository's other worktrees, as [`Self::worktree_name`] gives them.
    pub fn other_worktrees(&self) -> Result<Vec<Option<String>>> {
        let mut names = vec![None];
        for folder in folders::subfolders(&self.shared.join("worktrees")) {
            // One whose folder was deleted is gone, though git has not pruned it yet.
            if disk::read_text(&folder.join("gitdir")).is_some_and(|link| folder.join(link.trim()).exists()) {
                names.push(folder.file_name().map(|name| name.to_string_lossy().into_owned()));
            }
        }
        names.retain(|name| *name != self.worktree_name());
        Ok(names)
    }

    pub fn is_shallow(&self) -> bool {
        self.shared.join("shallow").metadata().is_ok_and(|list| list.len() > 0)
    }

    /// The merge, rebase or the like that the user is in the middle of.
    pub fn unfinished_operation(&self) -> Option<&'static str> {
        let signs = [
            ("rebase-apply/applying", "am"),
            ("rebase-apply", "rebase"),
            ("rebase-merge", "rebase"),
            ("MERGE_HEAD", "merge"),
            ("REVERT_HEAD", "revert"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("BISECT_LOG", "bisect"),
        ];
        // A reftable holds two of them as refs. One that cannot be read counts as there.
        let is_ref =
            |sign: &str| self.has_reftable && sign.ends_with("_HEAD") && !matches!(self.target(sign), Ok(None));
        signs.into_iter().find(|(sign, _)| self.own.join(sign).exists() || is_ref(sign)).map(|(_, name)| name)
    }
}

/// The first seven digits of a commit's name.
pub fn short(id: impl ToString) -> String {
    id.to_string().chars().take(7).collect()
}

fn scratch_folder() -> Result<tempfile::TempDir, Error> {
    tempfile::tempdir().at(&std::env::temp_dir())
}
