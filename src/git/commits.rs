//! Reads and writes commits.

use super::{Change, Id, Repo, parse_id, program};
use crate::clock;
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    pub message: String,
    /// When it was written, in Unix seconds.
    pub time: i64,
    /// When it was put on its branch.
    pub committed: i64,
    author: String,
    committer: String,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

impl Repo {
    pub fn commit(&self, id: Id) -> Result<Commit> {
        self.flush_if_batched(id)?;
        let commit = self.inner.find_commit(id)?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ok(Commit {
            id,
            tree: commit.tree_id(),
            parents: if self.has_reftable && self.is_cut_off(id) { Vec::new() } else { commit.parent_ids().collect() },
            message: text(commit.message_bytes()),
            time: commit.author().when().seconds(),
            committed: commit.time().seconds(),
            author: text(&commit.header_field_bytes("author")?),
            committer: text(&commit.header_field_bytes("committer")?),
        })
    }

    pub fn tree_of(&self, commit: Option<Id>) -> Result<Option<Id>> {
        commit.map(|id| self.commit(id).map(|commit| commit.tree)).transpose()
    }

    /// What a commit changed against its first parent.
    pub fn changes_of(&self, commit: &Commit) -> Result<Vec<Change>> {
        self.changes(self.tree_of(commit.parents.first().copied())?, Some(commit.tree))
    }

    /// The author and committer lines that git would write.
    pub fn identity(&self) -> Result<&(String, String)> {
        if let Some(identity) = self.identity.get() {
            return Ok(identity);
        }
        let ask = |variable| {
            program::text(self.git().args(["var", variable]), &[]).map_err(|cause| {
                Error::new(
                    format!("git does not know who you are, so nothing can be committed ({cause})"),
                    "git config --global user.name \"Your Name\"",
                )
                .or("git config --global user.email you@example.com")
                .stopping_all(true)
            })
        };
        let identity = (ask("GIT_AUTHOR_IDENT")?, ask("GIT_COMMITTER_IDENT")?);
        Ok(self.identity.get_or_init(|| identity))
    }

    /// A commit in the user's name, signed if their settings say so. It moves no ref.
    pub fn write_commit(&self, tree: Id, parents: &[Id], message: &str) -> Result<Id> {
        let (author, committer) = self.identity()?;
        self.write_as(author, committer, tree, parents, message)
    }

    /// As [`Self::write_commit`], without reading the commit back.
    pub fn commit_as_user(&self, tree: Id, parent: Id, message: String) -> Result<Commit> {
        let id = self.write_commit(tree, &[parent], &message)?;
        Ok(Commit {
            id,
            tree,
            parents: vec![parent],
            message,
            time: clock::unix_now(),
            committed: clock::unix_now(),
            author: self.identity()?.0.clone(),
            committer: self.identity()?.1.clone(),
        })
    }

    /// The same author and message on another tree and parent.
    pub fn rewrite_commit(&self, commit: &Commit, tree: Id, parent: Id) -> Result<Commit> {
        let id = self.write_as(&commit.author, &self.identity()?.1, tree, &[parent], &commit.message)?;
        Ok(Commit { id, tree, parents: vec![parent], ..commit.clone() })
    }

    /// A commit in place of another, with its people and its times. Made again, it gets the same id.
    pub fn amend_commit(&self, commit: &Commit, tree: Id, parents: &[Id], message: &str) -> Result<Id> {
        self.write_as(&commit.author, &commit.committer, tree, parents, message)
    }

    fn write_as(&self, author: &str, committer: &str, tree: Id, parents: &[Id], message: &str) -> Result<Id> {
        if !self.config()?.is_on("commit.gpgsign") {
            return self.write_unsigned(author, committer, tree, parents, message);
        }
        let mut command = self.git();
        for (role, person) in [("AUTHOR", author), ("COMMITTER", committer)] {
            if let Some((name, rest)) = person.split_once(" <")
                && let Some((email, date)) = rest.split_once("> ")
            {
                command.env(format!("GIT_{role}_NAME"), name);
                command.env(format!("GIT_{role}_EMAIL"), email);
                command.env(format!("GIT_{role}_DATE"), format!("@{date}"));
            }
        }
        command.args(["commit-tree", "-S", &tree.to_string()]);
        for parent in parents {
            command.args(["-p", &parent.to_string()]);
        }
        let answer = program::text(&mut command, message.as_bytes()).map_err(|cause| {
            Error::new(
                format!("cannot sign the commit: {cause}"),
                "check user.signingkey and gpg.format, and that the key is unlocked",
            )
        })?;
        parse_id(&answer)
    }

    /// A commit for a ref that never leaves this machine. It needs no identity and no key, so saving cannot fail on
    /// them.
    pub fn write_private_commit(&self, tree: Id, parents: &[Id], message: &str) -> Result<Id> {
        let us = format!("git memtriage <memtriage@localhost> {} +0000", clock::unix_now());
        self.write_unsigned(&us, &us, tree, parents, message)
    }

    fn write_unsigned(&self, author: &str, committer: &str, tree: Id, parents: &[Id], message: &str) -> Result<Id> {
        let parents: String = parents.iter().map(|parent| format!("parent {parent}\n")).collect();
        let raw = format!("tree {tree}\n{parents}author {author}\ncommitter {committer}\n\n{message}");
        self.write_object(git2::ObjectType::Commit, raw.as_bytes(), "")
    }
}
