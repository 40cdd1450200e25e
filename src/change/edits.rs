//! A change as the files that it touches, each with its text before and after.

use foldhash::HashSet;

use crate::disk::read_unlinked;
use crate::error::{OrLog, Result};
use crate::git::{Change, Entry, Id, Repo};
use crate::project::{Project, source};
use crate::text::{FileKind, Role, encoding};

/// Of a larger change, the other files count by their paths alone.
pub const MOST_READ: usize = 400;

/// A larger file is data, or generated.
const MOST_BYTES: usize = 512 << 10;

pub struct Diff {
    pub edits: Vec<Edit>,
    /// How many commits it is made of.
    pub commits: usize,
}

pub struct Edit {
    pub path: String,
    /// `None` where there is no such file. Empty where its text weighs nothing, or was not read.
    pub old: Option<String>,
    pub new: Option<String>,
}

/// A file that differs, before it is read. A side is `None` where there is no such file.
pub struct Touched {
    pub path: String,
    pub old: Option<Version>,
    pub new: Option<Version>,
}

pub enum Version {
    Committed(Entry),
    OnDisk,
    /// What was on disk earlier; `None` where that was not read.
    Remembered(Option<String>),
}

impl Version {
    /// `None` for a file whose text says nothing of the project: a lock, data, credentials, or the memory itself.
    pub fn text(&self, project: &Project, path: &str) -> Option<String> {
        let role = FileKind::of(path).role;
        let is_telling = (project.is_source(path) && role != Role::Data) || role == Role::Prose;
        if !is_telling || source::is_installed(path) || path.contains("lock.") || !project.may_show(path) {
            return None;
        }
        let bytes = match self {
            Self::Remembered(text) => return text.clone(),
            Self::Committed(entry) if entry.is_file() => {
                project.repo()?.read_small(entry.id, MOST_BYTES).or_log()??
            }
            Self::Committed(_) => return None,
            Self::OnDisk => read_unlinked(&project.root.join(path)).ok()?,
        };
        (bytes.len() <= MOST_BYTES && !bytes.contains(&0)).then(|| encoding::plain(&bytes))
    }

    fn blob(&self) -> Option<Id> {
        if let Self::Committed(entry) = self { Some(entry.id) } else { None }
    }
}

impl Diff {
    /// From one commit to another. `project` is at the later one.
    pub fn between(project: &Project, repo: &Repo, before: Option<Id>, after: Id, commits: usize) -> Result<Self> {
        let changes = repo.changes(repo.tree_of(before)?, repo.tree_of(Some(after))?)?;
        let touched = |Change { path, old, new }| Touched {
            path,
            old: old.map(Version::Committed),
            new: new.map(Version::Committed),
        };
        Ok(Self::of(project, changes.into_iter().map(touched).collect(), commits))
    }

    pub fn of(project: &Project, mut files: Vec<Touched>, commits: usize) -> Self {
        let old_blobs = HashSet::from_iter(files.iter().filter_map(|file| file.old.as_ref()?.blob()));
        let new_blobs = HashSet::from_iter(files.iter().filter_map(|file| file.new.as_ref()?.blob()));
        let moved = &old_blobs & &new_blobs;
        files.retain(|file| !project.is_memory(&file.path));
        // The code comes first, and what was there before it.
        files.sort_by_key(|file| (source::is_test(&file.path), file.old.is_none()));
        let (mut edits, mut read) = (Vec::new(), 0);
        for Touched { path, old, new } in files {
            let has_only_moved =
                [&old, &new].into_iter().flatten().all(|side| side.blob().is_some_and(|blob| moved.contains(&blob)));
            let text_of =
                |side: &Option<Version>| side.as_ref().map_or(Some(String::new()), |side| side.text(project, &path));
            // With one side unread, all of the other would look changed.
            let texts = if read < MOST_READ && !has_only_moved { text_of(&old).zip(text_of(&new)) } else { None };
            read += usize::from(texts.is_some());
            let (old_text, new_text) = texts.unwrap_or_default();
            edits.push(Edit { path, old: old.and(Some(old_text)), new: new.and(Some(new_text)) });
        }
        edits.retain(|edit| edit.old != edit.new);
        Self { edits, commits }
    }
}
