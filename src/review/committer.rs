//! The one place that turns a decision into a commit. It builds trees, so no checkout is touched and no ref moves.

use std::collections::BTreeMap;

use super::{Scan, StoreRepo, leaks, outside, privacy};
use crate::decision::{Decision, projection};
use crate::error::{Error, Exit, Result};
use crate::git::{Change, Commit, Id, Mark};
use crate::rules;
use crate::store::index::Index;
use crate::store::{Files, Page, Trailers, Verb, trailers};
use crate::text::{paths, safe};

pub struct Committer<'a> {
    store: &'a StoreRepo,
    /// The store as it is after the commits so far.
    pub files: Files,
    pub tree: Id,
    scan: Scan,
    /// The indexes at `tree`, kept open: a large one is edited by every decision of a prune.
    indexes: BTreeMap<String, Index>,
}

/// A decision's tree and message, before it has a parent.
pub struct Prepared {
    tree: Id,
    message: String,
    written: Vec<(String, Option<Vec<u8>>)>,
    /// The records of its edits outside the repository.
    pub projections: Vec<Id>,
}

impl<'a> Committer<'a> {
    pub fn new(store: &'a StoreRepo, scan: &Scan, tree: Id) -> Result<Self> {
        let mut files = Files::on_disk(&store.place.root);
        for change in store.changes(Some(scan.tree), Some(tree))? {
            files.lay_over(
                store.shown(&change.path),
                change.new.map(|entry| store.repo.read_entry(&change.path, Some(entry))).transpose()?,
            );
        }
        Ok(Self { store, files, tree, scan: scan.clone(), indexes: BTreeMap::new() })
    }

    /// `None` where the decision would change nothing. One that is refused leaves no trace.
    pub fn prepare(&mut self, decision: Decision, more: Trailers) -> Result<Option<Prepared>> {
        self.try_prepare(decision, more).inspect_err(|_| self.indexes.clear())
    }

    fn try_prepare(&mut self, mut decision: Decision, more: Trailers) -> Result<Option<Prepared>> {
        let store = self.store;
        let mut written: Vec<_> =
            decision.edits.iter().map(|(path, bytes)| (store.in_repo(path), bytes.clone())).collect();
        let mut records = 0;
        for edit in &decision.outside {
            let (path, bytes) = outside::file_for(store, self.tree, edit, &mut records)?;
            written.push((path, Some(bytes)));
        }
        let withheld: Vec<_> =
            written.iter().filter_map(|(path, _)| Some((path.clone(), self.scan.withholds(path)?))).collect();
        self.check(&decision, &mut written, !withheld.is_empty())?;
        privacy::require_public(store, self.tree, &decision)?;
        let with_text: Vec<&str> =
            written.iter().filter(|(_, bytes)| bytes.is_some()).map(|(path, _)| &**path).collect();
        privacy::seal(store, &self.files, &mut decision, &with_text)?;
        written.iter().for_each(|(path, _)| drop(self.indexes.remove(path)));
        self.edit_indexes(&decision, &mut written)?;
        let mut changes = Vec::new();
        for ((path, bytes), old) in
            written.iter().zip(store.repo.entries(Some(self.tree), written.iter().map(|(path, _)| path.as_str()))?)
        {
            let new = match (bytes, old) {
                // A filter may never give the same blob twice.
                (Some(bytes), Some(old))
                    if store.repo.cipher_of(path)?.is_some() && store.repo.holds(path, bytes, old.id)? =>
                {
                    continue;
                }
                _ => bytes.as_ref().map(|bytes| store.repo.write(path, bytes, old)).transpose()?,
            };
            changes.extend((old != new).then(|| Change { path: path.clone(), old, new }));
        }
        let trailers = store
            .trailers(decision.verb)
            .with(trailers::NOTE, decision.notes.iter().take(100))
            .with(trailers::RULE, decision.rule)
            .with(trailers::PROOF, &decision.proof)
            .with(trailers::PROPOSAL, &decision.proposals)
            .with(
                trailers::ASSUMES,
                decision
                    .assumes
                    .iter()
                    .take(100)
                    .map(|(path, is_there)| format!("{}{path}", if *is_there { '+' } else { '-' })),
            )
            .with(trailers::WITHHELD, withheld.iter().map(|(path, entry)| format!("{} {path}", entry.id)));
        let records =
            changes.iter().filter(|change| paths::below(store.shown(&change.path), projection::FOLDER).is_some());
        let projections = records.filter_map(|change| change.new).map(|entry| entry.id).collect();
        let (tree, message) = (
            store.repo.tree_with(Some(self.tree), &changes)?,
            trailers.and(more).message(&decision.subject, &decision.reasons),
        );
        Ok((!changes.is_empty()).then_some(Prepared { tree, message, written, projections }))
    }

    pub fn commit(&mut self, prepared: Prepared, parent: Id) -> Result<Commit> {
        let commit = self.store.repo.commit_as_user(prepared.tree, parent, prepared.message)?;
        self.tree = prepared.tree;
        for (path, bytes) in prepared.written {
            self.store.in_store(&path).inspect(|path| self.files.lay_over(path, bytes));
        }
        Ok(commit)
    }

    /// Commits made from trees run no hook, so the hook's checks run here.
    fn check(&self, decision: &Decision, written: &mut [(String, Option<Vec<u8>>)], was_withheld: bool) -> Result<()> {
        let (store, repo) = (self.store, &self.store.repo);
        let paths: Vec<String> = written.iter().map(|(path, _)| path.clone()).collect();
        let known: Vec<_> = paths
            .iter()
            .map(String::as_str)
            .zip(repo.entries(Some(self.tree), paths.iter().map(String::as_str))?)
            .collect();
        for ((path, bytes), (_, old)) in written.iter_mut().zip(&known) {
            self.require_writable(path)?;
            let Some(bytes) = bytes else { continue };
            let refusal = |cause: String| {
                Err(Error::new(format!("{}: {cause}", store.shown(path)), "correct the text, then decide again")
                    .exiting(Exit::Findings))
            };
            match leaks::new_secret(repo, bytes, &known)? {
                Some(_) if was_withheld && matches!(decision.verb, Verb::Quarantine | Verb::Archive) => {
                    store.ui.notice(&format!(
                        "{} gets a copy with the secret's paragraph masked; check it with `git memtriage diff` \
                            before you sync",
                        store.shown(path)
                    ));
                    *bytes = leaks::masked(bytes);
                }
                Some(kind) => return refusal(format!("it holds {kind}, which is never committed")),
                None => {}
            }
            let error_in = |bytes: &[u8]| {
                rules::first_error(&Page::from_bytes(store.shown(path), bytes), &store.place.settings)
                    .filter(|_| store.is_memory(path))
            };
            // A fault that the note had before is not this decision's.
            if let Some(error) = error_in(bytes)
                && (old.is_none() || error_in(&repo.read_entry(path, *old)?).is_none())
            {
                return refusal(error.message);
            }
        }
        Ok(())
    }

    /// Refuses what git would not commit.
    pub fn require_writable(&self, path: &str) -> Result<()> {
        match self.scan.obstacle(path) {
            Some(why) => Err(self.left_alone(path, &why)),
            None => self.require_committable(path),
        }
    }

    fn left_alone(&self, path: &str, why: &str) -> Error {
        let cause = format!("{} {why}, so git would not commit a change to it", self.store.shown(path));
        Error::new(cause, "let git take the file again, or change it by hand")
    }

    fn require_committable(&self, path: &str) -> Result<()> {
        let (repo, shown) = (&self.store.repo, self.store.shown(path));
        if let Some(link) =
            std::iter::once(path).chain(paths::ancestors(path)).find(|part| repo.root.join(part).is_symlink())
        {
            return Err(Error::new(
                format!("{} is a symbolic link, and no write follows one", self.store.shown(link)),
                "put the file itself there, or change it by hand",
            ));
        }
        if self.store.is_ignored(Some(self.tree), path)? {
            return Err(Error::new(
                format!("git ignores {shown}, so a change to it could not be taken back"),
                format!(
                    "change it by hand, or stop ignoring it; `git check-ignore -v {}` names the rule",
                    safe::argument(path)
                ),
            ));
        }
        Ok(())
    }

    fn edit_indexes(&mut self, decision: &Decision, written: &mut Vec<(String, Option<Vec<u8>>)>) -> Result<()> {
        let mut edited = Vec::new();
        for (path, edit) in &decision.index_edits {
            let path = self.store.in_repo(path);
            if !self.indexes.contains_key(&path) {
                let old = self.store.repo.entry(Some(self.tree), &path)?;
                // The edit is made to the committed text, so what a marked index has only on disk stays there.
                if self.scan.marked.get(&path) == Some(&Mark::Unmerged) {
                    return Err(self.left_alone(&path, &Mark::Unmerged.to_string()));
                }
                self.require_committable(&path)?;
                let own = written.iter().position(|(known, _)| *known == path).and_then(|at| written.remove(at).1);
                self.indexes.insert(
                    path.clone(),
                    Index::open(&own.map_or_else(|| self.store.repo.read_entry(&path, old), Ok)?),
                );
            }
            self.indexes.entry(path.clone()).and_modify(|index| index.apply(edit));
            edited.push(path);
        }
        edited.sort();
        edited.dedup();
        written.extend(
            edited
                .into_iter()
                .filter_map(|path| Some((self.indexes.get(&path)?.bytes(), path)))
                .map(|(bytes, path)| (path, Some(bytes))),
        );
        Ok(())
    }
}
