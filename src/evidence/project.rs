//! The project as it is today.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use foldhash::HashMap;
use rayon::prelude::*;

use super::by_name::ByName;
use super::past::Past;
use super::source::{self, MOST_SOURCE_BYTES};
use super::verdict::Proof;
use crate::error::Result;
use crate::folders;
use crate::git::{Commit, Id, Repo};
use crate::locate::{self, Place};
use crate::store::files::{Files, read_regular};
use crate::text::paths;

/// The most files that are listed in a project without git, which may be a whole home folder.
const MOST_UNTRACKED: usize = 100_000;

pub struct Project {
    /// The root of the checkout; every path here is relative to it.
    pub root: PathBuf,
    pub repo: Option<Repo>,
    pub head: Option<Id>,
    /// Sorted.
    pub files: Vec<String>,
    /// Each file's content, where the project is a commit and not the disk.
    blobs: Option<HashMap<String, Id>>,
    submodules: Vec<String>,
    /// The store's own path, where it lies in the project.
    pub store: Option<String>,
    /// Why history cannot prove anything, if so.
    pub limit: Option<String>,
    by_name: OnceCell<ByName>,
    past: OnceCell<Past>,
    reader: Cell<Option<JoinHandle<Past>>>,
    merges: OnceCell<Vec<Commit>>,
}

impl Project {
    /// The project as it is on disk.
    pub fn open(place: &Place) -> Option<Self> {
        let folder = place.project.as_ref()?;
        let mut project = match Repo::around(folder)
            .and_then(|repo| repo.map(|repo| Self::of(place, repo.head(), repo, true)).transpose())
        {
            Ok(Some(project)) => project,
            Ok(None) => Self::untracked(place, folder, Some("the project is not under git".to_string())),
            Err(cause) => Self::untracked(place, folder, Some(cause.to_string())),
        };
        if project.head.is_none() {
            project.files = Files::on_disk(&project.root).list_at_most(MOST_UNTRACKED);
        }
        Some(project)
    }

    /// The project as one commit has it, whatever is on disk.
    pub fn at(place: &Place, repo: Repo, commit: Id) -> Result<Self> {
        let blobs =
            repo.files(repo.tree_of(Some(commit))?)?.into_iter().map(|(path, entry)| (path, entry.id)).collect();
        Ok(Self { blobs: Some(blobs), ..Self::of(place, Some(commit), repo, false)? })
    }

    fn of(place: &Place, head: Option<Id>, repo: Repo, reads_ahead: bool) -> Result<Self> {
        let limit = repo
            .is_shallow()
            .then(|| "the project is a shallow clone (`git fetch --unshallow` gets its history)".to_string());
        let limit = limit.or_else(|| repo.is_partial().then(|| "the project is a partial clone".to_string()));
        // Nearly every audit needs the history, and git reads it while we read the notes.
        let read_past =
            |(repo, head): (Repo, Id)| std::thread::Builder::new().spawn(move || Past::read(&repo, head)).ok();
        let reader = repo.reopen().ok().zip(head).filter(|_| limit.is_none() && reads_ahead).and_then(read_past);
        let tracked = repo.files(repo.tree_of(head)?)?;
        let submodules =
            tracked.iter().filter(|(_, entry)| entry.is_submodule()).map(|(path, _)| path.clone()).collect();
        let bare = Self { reader: Cell::new(reader), ..Self::untracked(place, &repo.root, limit) };
        Ok(Self {
            repo: Some(repo),
            head,
            files: tracked.into_iter().map(|(path, _)| path).collect(),
            submodules,
            ..bare
        })
    }

    fn untracked(place: &Place, root: &Path, limit: Option<String>) -> Self {
        let (store, root) = (folders::relative(&place.root, root), root.to_path_buf());
        Self {
            root,
            repo: None,
            head: None,
            files: Vec::new(),
            blobs: None,
            submodules: Vec::new(),
            store,
            limit,
            by_name: OnceCell::new(),
            past: OnceCell::new(),
            reader: Cell::new(None),
            merges: OnceCell::new(),
        }
    }

    pub fn is_on_disk(&self) -> bool {
        self.blobs.is_none()
    }

    /// Looks at the bytes of many files, on every core.
    pub fn in_each<'p, Answer: Send>(
        &self,
        paths: &[&'p str],
        look: impl Fn(&'p str, &[u8]) -> Answer + Sync,
    ) -> Vec<Answer> {
        let root = &self.root;
        match self.repo.as_ref().zip(self.blobs.as_ref()) {
            Some((repo, blobs)) => repo.in_parallel(paths, |repo, path| {
                look(
                    path,
                    &blobs.get(*path).and_then(|blob| repo.read_small(*blob, MOST_SOURCE_BYTES)).unwrap_or_default(),
                )
            }),
            None => {
                paths.par_iter().map(|path| look(path, &read_regular(&root.join(path)).unwrap_or_default())).collect()
            }
        }
    }

    /// History, read on first use; empty where there is none to be had.
    pub fn past(&self) -> &Past {
        self.past.get_or_init(|| match (&self.repo, self.head, &self.limit) {
            (Some(repo), Some(head), None) => {
                self.reader.take().and_then(|reader| reader.join().ok()).unwrap_or_else(|| Past::read(repo, head))
            }
            _ => Past::default(),
        })
    }

    /// The latest merges, newest first.
    pub fn merges(&self) -> &[Commit] {
        let list = |(repo, head): (&Repo, Id)| repo.list(&["--merges", "-2000", &head.to_string(), "--"]).ok();
        self.merges.get_or_init(|| self.repo.as_ref().zip(self.head).and_then(list).unwrap_or_default())
    }

    /// Why the history could not be read, if it was needed.
    pub fn failure(&self) -> Option<String> {
        self.past.get()?.failure.clone()
    }

    pub fn commit_of(&self, proof: &Proof) -> Option<Commit> {
        self.repo.as_ref()?.commit(proof.commit.as_ref()?.parse().ok()?).ok()
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }

    /// The tracked files whose path starts with this text.
    pub fn starting_with(&self, start: &str) -> &[String] {
        let rest = &self.files[self.files.partition_point(|file| file.as_str() < start)..];
        &rest[..rest.partition_point(|file| file.starts_with(start))]
    }

    pub fn has_folder(&self, path: &str) -> bool {
        !self.starting_with(&format!("{path}/")).is_empty()
    }

    pub fn tracks(&self, path: &str) -> bool {
        self.has_file(path) || self.has_folder(path)
    }

    /// Whether it is on disk. A folder that holds only what git ignores is a leftover, such as `__pycache__`.
    pub fn has_on_disk(&self, path: &str) -> bool {
        if !self.is_on_disk() && !self.ignores(path) {
            return false;
        }
        let file = self.root.join(path);
        let is_used =
            |entry: std::fs::DirEntry| !self.ignores(&paths::join(path, &entry.file_name().to_string_lossy()));
        file.symlink_metadata().is_ok_and(|about| {
            !about.is_dir() || self.ignores(path) || file.read_dir().into_iter().flatten().flatten().any(is_used)
        })
    }

    pub fn ending_with<'a, 'b>(&'a self, tail: &'b str) -> impl Iterator<Item = &'a str> + use<'a, 'b> {
        self.by_name.get_or_init(|| ByName::of(self.files.iter().map(String::as_str))).ending_with(tail)
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.repo.as_ref().is_some_and(|repo| repo.ignores(path))
    }

    pub fn is_in_submodule(&self, path: &str) -> bool {
        self.submodules.iter().any(|submodule| paths::below(path, submodule).is_some())
    }

    /// Notes are not evidence for themselves.
    pub fn is_memory(&self, path: &str) -> bool {
        let in_store =
            self.store.as_deref().is_some_and(|store| !store.is_empty() && paths::below(path, store).is_some());
        in_store || (paths::is_markdown(path) && locate::looks_like_memory(path))
    }

    /// Whether a file is the project's own code.
    pub fn is_source(&self, path: &str) -> bool {
        source::is_source(path) && !self.is_memory(path)
    }

    /// The text of a file today.
    pub fn text_of(&self, path: &str) -> Option<String> {
        match self.repo.as_ref().zip(self.blobs.as_ref()) {
            Some((repo, blobs)) => {
                repo.read_raw(*blobs.get(path)?).ok().map(|bytes| crate::text::encoding::plain(&bytes))
            }
            None => crate::store::files::read_text(&self.root.join(path)),
        }
    }
}
