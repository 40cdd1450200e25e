//! The project as it is today.

mod ahead;
mod authorship;
mod by_name;
mod cache;
mod comments;
pub mod definitions;
pub mod manifests;
mod mentions;
mod past;
mod quotable;
pub mod receipt;
pub mod removals;
mod search;
pub mod source;
pub mod successor;
mod trunk;
mod versions;

use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use foldhash::HashSet;

use crate::disk::read_regular;
use crate::error::Result;
use crate::git::{Commit, Entry, Id, Listed, Repo};
use crate::store::{Files, Place};
use crate::text::paths;
use crate::{agents, folders};
pub use authorship::{Authorship, SLACK_SECONDS, Written};
use by_name::ByName;
pub use mentions::{Mention, Mentions};
use past::Past;
pub use past::Removal;
use source::MOST_SOURCE_BYTES;
pub use trunk::Trunk;

/// The most files that are listed in a project without git, which may be a whole home folder.
const MOST_UNTRACKED: usize = 100_000;

/// Where people keep their checkouts. `/srv/shop` is a server's copy, whatever it is called.
const HOMES: [&str; 7] = ["~/", "/Users/", "/home/", "/root/", "/mnt/", "/workspace", "/c/"];

/// Looks without opening. A network path is not even looked at.
pub fn is_on_this_machine(path: &str) -> bool {
    !["//", "/net/", "/afs/"].iter().any(|remote| path.starts_with(remote))
        && folders::expand_home(path).symlink_metadata().is_ok()
}

#[derive(Default)]
pub struct Project {
    /// The root of the checkout; every path here is relative to it.
    pub root: PathBuf,
    pub repo: Option<Repo>,
    pub head: Option<Id>,
    /// Sorted.
    pub files: Vec<String>,
    /// What HEAD has for each of the files.
    entries: Vec<Entry>,
    /// False where the project is one commit, whatever is on disk.
    pub is_on_disk: bool,
    /// The files that were wanted and could not be read.
    unread: RefCell<HashSet<String>>,
    submodule_files: OnceCell<Option<Vec<String>>>,
    submodules: Vec<String>,
    /// The store's own path, where it lies in the project.
    pub store: Option<String>,
    /// Why history cannot prove anything, if so.
    pub limit: Option<String>,
    /// Their places in `files`.
    sources: OnceCell<Vec<usize>>,
    by_name: OnceCell<ByName>,
    past: OnceCell<Past>,
    reader: Cell<Option<JoinHandle<Past>>>,
    /// The commits of a clone whose history proves nothing else.
    listed: OnceCell<Vec<Listed>>,
    manifests: OnceCell<Option<Vec<(String, String)>>>,
    own_manifests: OnceCell<Vec<(String, String)>>,
    commits: OnceCell<HashSet<Id>>,
    ignored: RefCell<foldhash::HashMap<String, bool>>,
    dependencies: RefCell<foldhash::HashMap<String, bool>>,
    versions: versions::Versions,
}

impl Project {
    /// The project as it is on disk.
    pub fn open(place: &Place) -> Option<Self> {
        let (store, folder) = (&place.root, place.project.as_ref()?);
        let open = |repo: Repo| Self::of(store, repo.head()?, repo, true);
        let mut project = match Repo::around(folder).and_then(|repo| repo.map(open).transpose()) {
            Ok(Some(project)) => project,
            Ok(None) => Self::untracked(store, folder, Some("the project is not under git".to_string())),
            Err(cause) => Self::untracked(store, folder, Some(cause.to_string())),
        };
        if project.head.is_none() {
            project.files = Files::on_disk(&project.root).list_at_most(MOST_UNTRACKED).0;
        }
        Some(project)
    }

    /// The project as its last commit has it; as it is on disk where it has no commit.
    pub fn committed(place: &Place) -> Result<Option<Self>> {
        if let Some(Ok(Some(repo))) = place.project.as_deref().map(Repo::around)
            && let Some(head) = repo.head()?
        {
            return Self::at(place, repo, head).map(Some);
        }
        Ok(Self::open(place))
    }

    /// The same for a checkout's own instruction files, before they are known. `None` where git has no commit there.
    pub fn of_instructions(root: &Path) -> Option<Self> {
        let repo = Repo::around(root).ok()??;
        Self::of(root, Some(repo.head().ok()??), repo, true).ok()
    }

    /// The project as one commit has it, whatever is on disk.
    pub fn at(place: &Place, repo: Repo, commit: Id) -> Result<Self> {
        Self::of(&place.root, Some(commit), repo, false)
    }

    fn of(store: &Path, head: Option<Id>, repo: Repo, is_on_disk: bool) -> Result<Self> {
        let (bare, is_shallow) = (Self::untracked(store, &repo.root, None), repo.is_shallow());
        // Nearly every audit needs the history, and git reads it while we read the notes.
        let (ahead, keeps_notes) = (repo.reopen()?, bare.store.is_some());
        let read_past = |head| std::thread::Builder::new().spawn(move || Past::read(&ahead, head, keeps_notes)).ok();
        let reader = if is_on_disk && !is_shallow { head.and_then(read_past) } else { None };
        let shallow = is_shallow.then_some("the project is a shallow clone (`git fetch --unshallow` gets its history)");
        let limit = shallow.or(repo.is_partial()?.then_some("the project is a partial clone")).map(String::from);
        let (files, entries): (Vec<String>, Vec<Entry>) = repo.files(repo.tree_of(head)?)?.into_iter().unzip();
        let submodules = files.iter().zip(&entries).filter(|(_, entry)| entry.is_submodule());
        let submodules = submodules.map(|(path, _)| path.clone()).collect();
        Ok(Self {
            repo: Some(repo),
            head,
            files,
            entries,
            is_on_disk,
            submodules,
            limit,
            reader: Cell::new(reader),
            ..bare
        })
    }

    fn untracked(store: &Path, root: &Path, limit: Option<String>) -> Self {
        let (store, root) = (folders::relative(store, root), root.to_path_buf());
        Self { root, store, limit, is_on_disk: true, ..Self::default() }
    }

    /// The path within the project that an absolute one names, on this machine or another.
    pub fn path_of(&self, path: &str) -> Option<String> {
        if let Some(rest) = folders::relative(&folders::expand_home(path), &self.root) {
            return Some(rest);
        }
        let is_in_a_home = HOMES.iter().any(|home| path.starts_with(home)) || path.get(1..3) == Some(":/");
        let name = format!("/{}/", self.root.file_name()?.to_string_lossy().to_ascii_lowercase());
        let (root, rest) = path.split_at(path.to_ascii_lowercase().find(&name)? + name.len());
        // A folder of that name that is here too is another checkout, with a state of its own.
        (is_in_a_home && !is_on_this_machine(root)).then(|| rest.to_string())
    }

    fn entry_of(&self, path: &str) -> Option<Entry> {
        self.entries.get(self.files.binary_search_by(|file| file.as_str().cmp(path)).ok()?).copied()
    }

    /// Whether what left `file` may now stand in a file of its kind that could not be read.
    pub fn may_hide_what_left(&self, file: &str) -> bool {
        let is_encrypted = self.repo.as_ref().is_some_and(|repo| !matches!(repo.cipher_of(file), Ok(None)));
        is_encrypted
            || self.submodule_files().is_none()
            || self.unread.borrow().iter().any(|unread| paths::extension(unread) == paths::extension(file))
    }

    /// The files of all submodules; `None` where one is not checked out.
    pub fn submodule_files(&self) -> Option<&[String]> {
        let files_of = |submodule: &String| {
            let root = self.root.join(submodule);
            let files = Repo::open(&root.join(".git"), &root).ok()?.known_files("", false).ok()?;
            Some(files.into_keys().map(|path| paths::join(submodule, &path)).collect::<Vec<_>>())
        };
        let list = || {
            let mut files = self.submodules.iter().map(files_of).collect::<Option<Vec<_>>>()?.concat();
            files.sort();
            Some(files)
        };
        self.submodule_files.get_or_init(list).as_deref()
    }

    /// History, read on first use; empty where there is none to be had.
    pub fn past(&self) -> &Past {
        self.past.get_or_init(|| match (&self.repo, self.head, &self.limit) {
            (Some(repo), Some(head), None) => self
                .reader
                .take()
                .and_then(|reader| reader.join().ok())
                .unwrap_or_else(|| Past::read(repo, head, self.store.is_some())),
            _ => Past::default(),
        })
    }

    /// Newest first.
    pub fn history(&self) -> &[Listed] {
        let list = || self.repo.as_ref()?.history(None, self.head?).ok();
        match &self.past().commits[..] {
            [] => self.listed.get_or_init(|| list().unwrap_or_default()),
            commits => commits,
        }
    }

    /// Whether a commit is in the history of HEAD.
    pub fn has_commit(&self, commit: Id) -> bool {
        self.commits.get_or_init(|| self.history().iter().map(|listed| listed.id).collect()).contains(&commit)
    }

    /// Why the history could not be read, if it was needed.
    pub fn failure(&self) -> Option<String> {
        self.past.get()?.failure.clone()
    }

    pub fn commit_of(&self, id: Option<&str>) -> Option<Commit> {
        self.repo.as_ref()?.commit(id?.parse().ok()?).ok()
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
        if !self.is_on_disk && !self.ignores(path) {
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

    /// True also where git cannot say, since nothing is proven of an ignored path.
    pub fn ignores(&self, path: &str) -> bool {
        let ask = || self.repo.as_ref().is_some_and(|repo| repo.ignores(path).unwrap_or(true));
        *self.ignored.borrow_mut().entry(path.to_string()).or_insert_with(ask)
    }

    pub fn is_in_submodule(&self, path: &str) -> bool {
        self.submodules.iter().any(|submodule| paths::below(path, submodule).is_some())
    }

    /// Notes are not evidence for themselves.
    pub fn is_memory(&self, path: &str) -> bool {
        let in_store =
            self.store.as_deref().is_some_and(|store| !store.is_empty() && paths::below(path, store).is_some());
        in_store || (paths::is_markdown(path) && agents::looks_like_memory(path))
    }

    /// Whether a file is the project's own code.
    pub fn is_source(&self, path: &str) -> bool {
        source::is_source(path) && !self.is_memory(path)
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let places = || (0..self.files.len()).filter(|&at| self.is_source(&self.files[at])).collect();
        self.sources.get_or_init(places).iter().map(|&at| self.files[at].as_str())
    }

    fn bytes_of(&self, path: &str) -> Option<Vec<u8>> {
        let on_disk = self.is_on_disk.then(|| read_regular(&self.root.join(path)).ok()).flatten();
        let in_head = || self.repo.as_ref()?.read_raw(self.entry_of(path).filter(|entry| entry.is_file())?.id).ok();
        on_disk.or_else(in_head)
    }

    /// The text of a file today; `None` where it cannot be read.
    pub fn text_of(&self, path: &str) -> Option<String> {
        self.bytes_once(path).map(|bytes| crate::text::encoding::plain(&bytes))
    }

    /// The text of an old version; `None` where it cannot be read, or is too large to be source.
    pub fn version(&self, blob: Id) -> Option<String> {
        Some(crate::text::encoding::plain(&self.repo.as_ref()?.read_small(blob, MOST_SOURCE_BYTES).ok()??))
    }
}
