//! The one owner of `refs/memtriage/`: refs that are never pushed, each for one store, worktree or remote.

use super::StoreRepo;
use crate::error::Result;
use crate::git::{Change, Commit, Entry, Id, Repo};
use crate::text::{digest, safe};

pub const FOLDER: &str = "refs/memtriage";
pub const SAVED: &str = "refs/memtriage/saved";

/// The names are a stored format.
pub enum Private<'a> {
    /// Bytes that no branch holds: secrets, displaced edits, discarded reviews.
    Saved,
    /// Each note's last use.
    Usage,
    /// Which edits outside the repository are approved and written on this machine.
    Projections,
    /// Files as they were on disk, by their blob, where git converts line ends.
    LineEnds,
    /// The snapshots of a store in a code repository.
    Sessions,
    /// The reviews that a forge squashed.
    Squashed,
    /// Commits as they were before the screen took out what must not be pushed.
    Originals,
    /// The journal of a landing, while it runs.
    Landing,
    /// An undo, until it has ended well.
    Undo,
    /// The review that a worktree opened; `None` is the main one.
    ReviewOf(Option<String>),
    /// The main worktree's sessions, as another one sees them.
    MainSessions,
    /// A remote's branch as it was just fetched.
    Fetched(&'a str, &'a str),
    /// The last commit that a branch of a remote had in common with us, by URL.
    Exchanged(&'a str, &'a str),
}

pub struct PrivateRef<'a> {
    repo: &'a Repo,
    pub name: String,
}

impl StoreRepo {
    pub fn private(&self, which: Private) -> PrivateRef<'_> {
        self.private_of(self.name(), which)
    }

    /// That of any store of the repository, by its name in trailers.
    pub fn private_of(&self, owner: &str, which: Private) -> PrivateRef<'_> {
        let hashed = |part: &str| format!("-{}", digest(&[part], 7));
        let store = if owner.is_empty() { String::new() } else { hashed(owner) };
        let in_worktree = |name: &str, worktree: Option<String>| {
            format!("{name}{store}{}", worktree.map(|worktree| format!("-in{}", hashed(&worktree))).unwrap_or_default())
        };
        let name = match which {
            Private::Saved => "saved".to_string(),
            Private::Usage => format!("usage{store}"),
            Private::Squashed => format!("squashed{store}"),
            Private::Originals => format!("originals{store}"),
            Private::Projections => format!("projections{store}"),
            Private::LineEnds => in_worktree("line-ends", self.repo.worktree_name()),
            Private::Sessions => in_worktree("sessions", self.repo.worktree_name()),
            Private::Landing => in_worktree("landing", self.repo.worktree_name()),
            Private::Undo => in_worktree("undo", self.repo.worktree_name()),
            Private::ReviewOf(worktree) => in_worktree("review", worktree),
            Private::MainSessions => in_worktree("sessions", None),
            Private::Fetched(remote, branch) => format!("fetched-{}", digest(&[remote, branch], 12)),
            Private::Exchanged(url, branch) => format!("exchanged-{}", digest(&[url, branch], 12)),
        };
        PrivateRef { repo: &self.repo, name: format!("{FOLDER}/{name}") }
    }

    pub fn has_exchanged_before(&self) -> Result<bool> {
        Ok(!self.repo.refs_under(&format!("{FOLDER}/exchanged-"))?.is_empty())
    }

    /// The commits that some remote was last seen with.
    pub fn last_seen_on_remotes(&self) -> Result<Vec<Id>> {
        let mut tips = Vec::new();
        for prefix in ["refs/remotes/".to_string(), format!("{FOLDER}/exchanged-"), format!("{FOLDER}/fetched-")] {
            for name in self.repo.refs_under(&prefix)? {
                tips.extend(self.repo.target(&name)?);
            }
        }
        Ok(tips)
    }

    /// Afterwards `git show refs/memtriage/saved:PATH` gives each file, and `git log` its earlier versions.
    pub fn save_files(&self, files: &[(String, Entry)], why: &str) -> Result<()> {
        self.private(Private::Saved).put(files.iter().map(|(path, entry)| (path.clone(), Some(*entry))), why)
    }

    pub fn save_bytes(&self, path: &str, bytes: &[u8], why: &str) -> Result<()> {
        self.save_files(&[(path.to_string(), Entry::file(self.repo.write_raw(bytes)?, None))], why)
    }

    pub fn save_commit(&self, commit: Id, why: &str) -> Result<()> {
        let saved = self.private(Private::Saved);
        saved.append(self.repo.tree_with(saved.tree()?, &[])?, Some(commit), why)
    }
}

impl PrivateRef<'_> {
    pub fn tip(&self) -> Result<Option<Id>> {
        self.repo.target(&self.name)
    }

    pub fn commit(&self) -> Result<Option<Commit>> {
        self.tip()?.map(|tip| self.repo.commit(tip)).transpose()
    }

    pub fn tree(&self) -> Result<Option<Id>> {
        self.repo.tree_of(self.tip()?)
    }

    pub fn entry(&self, path: &str) -> Result<Option<Entry>> {
        self.repo.entry(self.tree()?, path)
    }

    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.entry(path)?.map(|entry| self.repo.read_raw(entry.id)).transpose()
    }

    pub fn set(&self, commit: Id) -> Result<()> {
        match self.tip()? {
            Some(tip) if tip == commit => Ok(()),
            tip => self.repo.move_ref(&self.name, tip, commit, "record"),
        }
    }

    /// Makes the ref hold nothing but a text, about a commit if one is given.
    pub fn set_text(&self, text: &str, about: Option<Id>) -> Result<()> {
        self.set(self.repo.write_private_commit(self.repo.tree_with(None, &[])?, about.as_slice(), text)?)
    }

    /// Writes or removes files in a new commit, unless that changes nothing.
    pub fn put(&self, files: impl IntoIterator<Item = (String, Option<Entry>)>, why: &str) -> Result<()> {
        let changes: Vec<Change> = files.into_iter().map(|(path, new)| Change { path, old: None, new }).collect();
        if changes.is_empty() {
            return Ok(());
        }
        let before = self.tree()?;
        let after = self.repo.tree_with(before, &changes)?;
        if Some(after) == before { Ok(()) } else { self.append(after, None, why) }
    }

    pub(super) fn append(&self, tree: Id, also: Option<Id>, why: &str) -> Result<()> {
        let parents: Vec<Id> = self.tip()?.into_iter().chain(also).collect();
        self.set(self.repo.write_private_commit(tree, &parents, &format!("{}\n", safe::line(why)))?)
    }

    pub fn delete(&self) -> Result<()> {
        self.repo.delete_ref(&self.name)
    }
}
