//! The only module that speaks to git: git2 for objects and refs, the `git` program for the rest.

mod commits;
mod content;
mod delta;
mod history;
mod index_file;
mod pack;
mod program;
mod refs;
mod remote;
mod scratch;
mod staging;
#[cfg(test)]
mod tests;
mod touches;
mod trees;
mod unpack;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use commits::Commit;
pub use content::{blob_id, merge_text};
pub use git2::Oid as Id;
pub use history::Renames;
pub use program::{has_remote_ref, run_merge_file, user_program};
pub use remote::{Pushed, Upstream};
pub use touches::Touch;
pub use trees::{Change, Entry};

use crate::error::{AtPath, Error, Result};
use crate::folders;

pub struct Repo {
    inner: git2::Repository,
    pub root: PathBuf,
    config: OnceCell<HashMap<String, String>>,
    identity: OnceCell<(String, String)>,
    /// Objects that are not on disk yet, during [`Repo::in_one_pack`].
    pending: RefCell<Option<pack::Pack>>,
    /// Only in the handles of a pass over history, which write nothing.
    unpacker: Option<RefCell<unpack::Unpacker>>,
}

impl From<git2::Error> for Error {
    fn from(cause: git2::Error) -> Self {
        let next = match cause.code() {
            git2::ErrorCode::Locked => {
                "if no other git command is running, remove the .lock file named above and run the command again"
            }
            git2::ErrorCode::Modified => "another program moved the branch; run the command again",
            git2::ErrorCode::NotFound => "run `git fsck` to see what the repository lacks",
            _ => "check that the disk has room and the repository can be written, then run the command again",
        };
        Self::git(cause.message(), next)
    }
}

/// The nearest folder at or above `path` that has a `.git`. It opens nothing, so it cannot fail.
pub fn checkout_around(path: &Path) -> Option<PathBuf> {
    path.ancestors()
        .find(|folder| folder.join(".git").is_file() || folder.join(".git/HEAD").exists())
        .map(Path::to_path_buf)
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
        let flags = git2::RepositoryOpenFlags::NO_SEARCH | git2::RepositoryOpenFlags::NO_DOTGIT;
        let inner = git2::Repository::open_ext(git_dir, flags, std::iter::empty::<&Path>())
            .map_err(|cause| cannot_open(root, &cause))?;
        if root.is_dir() {
            inner.set_workdir(root, false)?;
        }
        Ok(Self {
            inner,
            root: root.to_path_buf(),
            config: OnceCell::new(),
            identity: OnceCell::new(),
            pending: RefCell::new(None),
            unpacker: None,
        })
    }

    /// Makes a repository for `root`, with its git directory at `git_dir` if given.
    pub fn create(root: &Path, git_dir: Option<&Path>) -> Result<Self> {
        let mut command = program::clean();
        let branch = program::user_setting("init.defaultBranch").unwrap_or_else(|| "main".into());
        // git2 reads neither SHA-256 nor reftable, whatever the user's defaults are.
        command.env("GIT_DEFAULT_HASH", "sha1").env("GIT_DEFAULT_REF_FORMAT", "files");
        command.args(["init", "--quiet", "--initial-branch", &branch]);
        if let Some(git_dir) = git_dir {
            let parent = git_dir.parent().unwrap_or(git_dir);
            std::fs::create_dir_all(parent).at(parent)?;
            command.arg("--separate-git-dir").arg(git_dir);
        }
        program::output(command.arg("--").arg(root), &[])?;
        let repo = Self::open(&root.join(".git"), root)?;
        // A note must come back with the line ends that it had.
        repo.set_config("core.autocrlf", "false")?;
        Ok(repo)
    }

    /// Writes the `.git` file again after the folder was wiped, so that plain git works there.
    pub fn relink(&self) -> Result<()> {
        let link = self.root.join(".git");
        if !link.exists() {
            std::fs::create_dir_all(&self.root).at(&self.root)?;
            std::fs::write(&link, format!("gitdir: {}\n", self.shared_dir().display())).at(&link)?;
            self.inner.set_workdir(&self.root, false)?;
        }
        Ok(())
    }

    /// The git directory that all worktrees share.
    pub fn shared_dir(&self) -> PathBuf {
        folders::real(self.inner.commondir())
    }

    /// The main checkout, where this is a linked worktree.
    pub fn main_checkout(&self) -> PathBuf {
        let shared = self.shared_dir();
        match shared.parent() {
            Some(main) if self.inner.is_worktree() && shared.ends_with(".git") => main.to_path_buf(),
            _ => self.root.clone(),
        }
    }

    pub fn is_shallow(&self) -> bool {
        self.inner.is_shallow()
    }

    /// Whether old versions of files were left out of the clone. Leaving out only large files takes no proof away.
    pub fn is_partial(&self) -> bool {
        let spares_source = |filter: &str| {
            filter
                .strip_prefix("blob:limit=")
                .and_then(|size| git2::Config::parse_i64(size).ok())
                .is_some_and(|size| size >= 100_000)
        };
        let mut is_partial = false;
        let look = |config: git2::Config| {
            config.entries(Some(r"remote\..*\.partialclonefilter"))?.for_each(|filter| {
                is_partial |= !spares_source(&String::from_utf8_lossy(if filter.has_value() {
                    filter.value_bytes()
                } else {
                    b""
                }))
            })
        };
        self.inner.config().and_then(look).is_ok() && is_partial
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.inner.is_path_ignored(path).unwrap_or(false)
    }

    /// The merge, rebase or the like that the user is in the middle of.
    pub fn unfinished_operation(&self) -> Option<&'static str> {
        use git2::RepositoryState as State;
        match self.inner.state() {
            State::Clean => None,
            State::Merge => Some("merge"),
            State::Revert | State::RevertSequence => Some("revert"),
            State::CherryPick | State::CherryPickSequence => Some("cherry-pick"),
            State::Bisect => Some("bisect"),
            State::ApplyMailbox => Some("am"),
            _ => Some("rebase"),
        }
    }

    /// A setting as the `git` program sees it: git2 misses some includes and the environment.
    pub fn config(&self, key: &str) -> Option<&str> {
        let all = self.config.get_or_init(|| {
            let listing = self.run(&["config", "--list", "-z"]).unwrap_or_default();
            let pairs = program::fields(&listing).map(|pair| match pair.split_once('\n') {
                Some((key, value)) => (key.to_string(), value.to_string()),
                None => (pair.to_string(), "true".to_string()),
            });
            pairs.collect()
        });
        all.get(key).map(String::as_str)
    }

    pub fn config_is_on(&self, key: &str) -> bool {
        self.config(key).is_some_and(|value| git2::Config::parse_bool(value).unwrap_or(false))
    }

    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        if self.config(key) != Some(value) {
            self.inner.config()?.open_level(git2::ConfigLevel::Local)?.set_str(key, value)?;
        }
        Ok(())
    }
}

fn cannot_open(root: &Path, cause: &git2::Error) -> Error {
    let message = cause.message();
    let (cause, next) = if message.contains("sha256") || message.contains("objectformat") {
        ("it uses SHA-256 object names, which libgit2 cannot read", "keep the notes in a SHA-1 repository")
    } else if message.contains("refstorage") {
        (
            "it keeps its refs in a reftable, which libgit2 cannot read",
            "convert it with `git refs migrate --ref-format=files`",
        )
    } else {
        (message, "run `git status` there and repair what it reports")
    };
    Error::new(format!("cannot open the repository at {}: {cause}", root.display()), next)
}

/// The first seven digits of a commit's name.
pub fn short(id: impl ToString) -> String {
    id.to_string().chars().take(7).collect()
}
