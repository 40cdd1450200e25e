//! A read-only snapshot of the project: the working tree, or one commit. The staging area is read as a commit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::by_name::ByName;
use super::config::ReadFiles;
use super::manifests::Manifests;
use super::renames::RenameLog;
use super::{Code, History, source};
use crate::disk::read_regular;
use crate::error::{OrLog, Result};
use crate::git::{Entry, Id, Repo, SharedRepo};
use crate::once_map::OnceMap;
use crate::store::{Files, Place};
use crate::text::{encoding, paths};
use crate::{agents, folders};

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
    pub head: Option<Id>,
    /// Sorted.
    pub files: Vec<String>,
    pub history: Arc<History>,
    /// False where the project is one commit, whatever is on disk.
    pub is_on_disk: bool,
    /// Why history cannot prove anything, if so.
    pub limit: Option<String>,
    /// The path of the store, where it lies in the project.
    store: Option<String>,
    pub(super) git: Option<Arc<SharedRepo>>,
    /// What HEAD has for each of the files.
    pub(super) entries: Vec<Entry>,
    pub(super) submodules: Vec<String>,
    /// The files of all submodules; `None` where one is not checked out.
    pub submodule_files: Option<Vec<String>>,
    sources: Vec<String>,
    by_name: ByName,
    pub(super) read: ReadSoFar,
}

/// What is too large to read for every file. Each answer is read once, and never changes.
#[derive(Default)]
pub(super) struct ReadSoFar {
    today: OnceMap<String, Option<Arc<Code>>>,
    by_blob: OnceMap<(Id, String), Option<Arc<Code>>>,
    ignored: OnceMap<String, bool>,
    pub ids: OnceMap<(Id, String), Option<Id>>,
    pub config: ReadFiles,
    pub manifests: Manifests,
    pub renames: RenameLog,
}

impl Project {
    /// The project as it is on disk.
    pub fn open(place: &Place) -> Option<Self> {
        let folder = place.project.as_ref()?;
        let open = |repo: Repo| Self::of(place, repo.head()?, repo, true);
        let limit = match Repo::around(folder).and_then(|repo| repo.map(open).transpose()) {
            Ok(Some(project)) => return Some(project),
            Ok(None) => "the project is not under git".to_string(),
            Err(cause) => cause.to_string(),
        };
        let project =
            Self { limit: Some(limit), submodule_files: Some(Vec::new()), ..Self::empty(place, folder, true) };
        Some(project.with_files(Files::on_disk(folder).list_at_most(MOST_UNTRACKED).0))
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

    /// The project as one commit has it, whatever is on disk.
    pub fn at(place: &Place, repo: Repo, commit: Id) -> Result<Self> {
        Self::of(place, Some(commit), repo, false)
    }

    /// The files on disk, for a look that must be quick and proves nothing.
    pub fn without_history(place: &Place, repo: Repo) -> Result<Self> {
        Self { head: repo.head()?, ..Self::empty(place, &repo.root, true) }.with_tree(repo)
    }

    fn of(place: &Place, head: Option<Id>, repo: Repo, is_on_disk: bool) -> Result<Self> {
        let mut project = Self { head, ..Self::empty(place, &repo.root, is_on_disk) };
        if let Some(head) = head {
            project.read_history(&repo, head)?;
        }
        project.with_tree(repo)
    }

    fn with_tree(self, repo: Repo) -> Result<Self> {
        let mut project = self;
        let files = match project.head {
            Some(head) => {
                let (files, entries): (Vec<String>, _) = repo.files(repo.tree_of(Some(head))?)?.into_iter().unzip();
                project.entries = entries;
                files
            }
            None => Files::on_disk(&repo.root).list_at_most(MOST_UNTRACKED).0,
        };
        let submodules = files.iter().zip(&project.entries).filter(|(_, entry)| entry.is_submodule());
        project.submodules = submodules.map(|(path, _)| path.clone()).collect();
        project.submodule_files = project.list_submodules();
        project.git = Some(Arc::new(SharedRepo::of(repo)));
        Ok(project.with_files(files))
    }

    fn empty(place: &Place, root: &Path, is_on_disk: bool) -> Self {
        let store = folders::relative(&place.root, root).filter(|store| !store.is_empty());
        Self { root: root.to_path_buf(), store, is_on_disk, ..Self::default() }
    }

    fn with_files(self, files: Vec<String>) -> Self {
        let sources = files.iter().filter(|path| self.is_source(path)).cloned().collect();
        Self { by_name: ByName::of(files.iter().map(String::as_str)), sources, files, ..self }
    }

    fn read_history(&mut self, repo: &Repo, head: Id) -> Result<()> {
        if repo.is_shallow() {
            self.limit = Some("the project is a shallow clone (`git fetch --unshallow` gets its history)".to_string());
        } else if repo.is_partial()? {
            self.limit = Some("the project is a partial clone".to_string());
        }
        let history =
            if self.limit.is_some() { History::without_changes(repo, head) } else { History::read(repo, head) };
        match history {
            Ok(history) => self.history = Arc::new(history),
            Err(cause) => self.limit = Some(format!("the project's history cannot be read ({cause})")),
        }
        Ok(())
    }

    fn list_submodules(&self) -> Option<Vec<String>> {
        let mut files = Vec::new();
        for submodule in &self.submodules {
            let root = self.root.join(submodule);
            let known = Repo::open(&root.join(".git"), &root).and_then(|repo| repo.known_files("", false)).or_log()?;
            files.extend(known.into_keys().map(|path| paths::join(submodule, &path)));
        }
        files.sort();
        Some(files)
    }

    /// `None` for a project that is not under git.
    pub fn repo(&self) -> Option<&Repo> {
        self.git.as_ref()?.get().or_log()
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

    pub(super) fn entry_of(&self, path: &str) -> Option<Entry> {
        self.entries.get(self.files.binary_search_by(|file| file.as_str().cmp(path)).ok()?).copied()
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }

    /// The tracked files whose path starts with this text.
    pub fn starting_with(&self, start: &str) -> &[String] {
        let rest = &self.files[self.files.partition_point(|file| file.as_str() < start)..];
        &rest[..rest.partition_point(|file| file.starts_with(start))]
    }

    /// The tracked files in a folder, each by its path from there.
    pub fn files_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.starting_with(folder).iter().filter_map(move |path| paths::below(path, folder))
    }

    /// The tracked files and folders whose last components are `tail`.
    pub fn ending_with<'a, 'b>(&'a self, tail: &'b str) -> impl Iterator<Item = &'a str> + use<'a, 'b> {
        self.by_name.ending_with(tail)
    }

    pub fn has_folder(&self, path: &str) -> bool {
        !self.starting_with(&format!("{path}/")).is_empty()
    }

    pub fn tracks(&self, path: &str) -> bool {
        self.has_file(path) || self.has_folder(path)
    }

    /// Whether it is on disk. A folder that holds only what git ignores is a leftover, such as `__pycache__`.
    pub fn has_on_disk(&self, path: &str) -> bool {
        let file = self.root.join(path);
        let Ok(about) = file.symlink_metadata() else { return false };
        if !self.is_on_disk {
            return self.ignores(path);
        }
        let is_used =
            |entry: std::fs::DirEntry| !self.ignores(&paths::join(path, &entry.file_name().to_string_lossy()));
        !about.is_dir() || self.ignores(path) || file.read_dir().into_iter().flatten().flatten().any(is_used)
    }

    /// True also where git cannot say, since nothing is proven of an ignored path.
    pub fn ignores(&self, path: &str) -> bool {
        let Some(git) = &self.git else { return false };
        self.read.ignored.get_or(path, || git.get().and_then(|repo| repo.ignores(path)).or_log().unwrap_or(true))
    }

    /// True also where git cannot say.
    pub fn may_encrypt(&self, path: &str) -> bool {
        self.git.as_ref().is_some_and(|git| git.get().and_then(|repo| repo.cipher_of(path)).or_log() != Some(None))
    }

    pub fn is_in_submodule(&self, path: &str) -> bool {
        self.submodules.iter().any(|submodule| paths::below(path, submodule).is_some())
    }

    /// Notes are not evidence for themselves.
    pub fn is_memory(&self, path: &str) -> bool {
        let is_in_store = self.store.as_deref().is_some_and(|store| paths::below(path, store).is_some());
        is_in_store || (paths::is_markdown(path) && agents::looks_like_memory(path))
    }

    /// Whether a file is the project's own code.
    pub fn is_source(&self, path: &str) -> bool {
        source::is_source(path) && !self.is_memory(path)
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().map(String::as_str)
    }

    /// The text of a file today; `None` where it cannot be read. What is not on disk is read from HEAD.
    pub fn text_of(&self, path: &str) -> Option<String> {
        if self.is_on_disk
            && let Ok(bytes) = read_regular(&self.root.join(path))
        {
            return Some(encoding::plain(&bytes));
        }
        let blob = self.entry_of(path).filter(|entry| entry.is_file())?.id;
        Some(encoding::plain(&self.repo()?.read_raw(blob).or_log()?))
    }

    /// Where a tracked link leads, from its folder.
    pub fn target_of_link(&self, path: &str) -> Option<String> {
        let blob = self.entry_of(path).filter(|entry| entry.is_link())?.id;
        if self.is_on_disk {
            return Some(self.root.join(path).read_link().ok()?.to_string_lossy().replace('\\', "/"));
        }
        self.version(blob)
    }

    /// The text of an old version; `None` where it cannot be read, or is too large to be source.
    pub fn version(&self, blob: Id) -> Option<String> {
        Some(encoding::plain(&self.repo()?.read_small(blob, source::MOST_SOURCE_BYTES).or_log()??))
    }

    /// A file today.
    pub fn code(&self, path: &str) -> Option<Arc<Code>> {
        self.read.today.get_or(path, || Code::read(path, self.text_of(path)?).map(Arc::new))
    }

    /// An old version of a file.
    pub fn code_of(&self, path: &str, blob: Option<Id>) -> Option<Arc<Code>> {
        let blob = blob?;
        self.read.by_blob.get_or(&(blob, path.to_string()), || Code::read(path, self.version(blob)?).map(Arc::new))
    }
}
