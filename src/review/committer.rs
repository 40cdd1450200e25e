//! The one place that turns a decision into a commit. It builds trees, so no checkout is touched and no ref moves.

use std::collections::BTreeMap;

use super::{Scan, StoreRepo, leaks, outside, privacy};
use crate::advice;
use crate::decision::{Decision, anchors, open_text, projection};
use crate::error::{Error, Exit, Result};
use crate::git::{Change, Commit, Id, Mark};
use crate::store::{Files, RECEIPTS, Trailers, Verb, index, trailers};
use crate::text::{Document, paths, safe};

/// Of one key.
const MOST_TRAILERS: usize = 100;

/// The new bytes of each path in the repository; `None` removes it.
type Written = BTreeMap<String, Option<Vec<u8>>>;

pub struct Committer<'a> {
    store: &'a StoreRepo,
    /// The store as it is after the commits so far.
    pub files: Files,
    pub tree: Id,
    scan: Scan,
}

/// A decision's tree and message, before it has a parent.
pub struct Prepared {
    tree: Id,
    message: String,
    written: Written,
    /// The records of its edits outside the repository.
    pub projections: Vec<Id>,
}

impl<'a> Committer<'a> {
    pub fn new(store: &'a StoreRepo, scan: &Scan, tree: Id) -> Result<Self> {
        let mut files = Files::on_disk(&store.place.root);
        for change in store.changes(Some(scan.tree), Some(tree))? {
            files.lay_over(store.shown(&change.path), store.repo.read_if_there(&change.path, change.new)?);
        }
        Ok(Self { store, files, tree, scan: scan.clone() })
    }

    /// `None` where the decision would change nothing.
    pub fn prepare(&self, mut decision: Decision, more: Trailers) -> Result<Option<Prepared>> {
        let (store, repo) = (self.store, &self.store.repo);
        if matches!(decision.verb, Verb::Fix | Verb::Judge | Verb::Edit) {
            anchors::follow(&mut decision, &store.place, &self.files, |note| self.can_change(note))?;
        }
        self.place_receipts(&mut decision)?;
        privacy::seal_receipts(store, &mut decision)?;
        let mut written: Written =
            decision.edits.drain(..).map(|(path, bytes)| (store.in_repo(&path), bytes)).collect();
        let mut records = 0;
        for edit in &decision.outside {
            let (path, bytes) = outside::file_for(store, self.tree, edit, &mut records)?;
            written.insert(path, Some(bytes));
        }
        let withheld = written.keys().filter_map(|path| Some(format!("{} {path}", self.scan.withholds(path)?.id)));
        let withheld: Vec<String> = withheld.collect();
        self.check(&decision, &mut written, !withheld.is_empty())?;
        privacy::require_public(store, self.tree, &decision)?;
        let with_text = written.iter().filter(|(_, bytes)| bytes.is_some()).map(|(path, _)| path.as_str());
        privacy::seal(store, &self.files, &mut decision, &Vec::from_iter(with_text))?;
        self.edit_indexes(&decision, &mut written)?;
        let (mut changes, mut projections) = (Vec::new(), Vec::new());
        for ((path, bytes), old) in
            written.iter().zip(repo.entries(Some(self.tree), written.keys().map(String::as_str))?)
        {
            let new = match (bytes, old) {
                // A filter may never give the same blob twice.
                (Some(bytes), Some(old)) if repo.cipher_of(path)?.is_some() && repo.holds(path, bytes, old.id)? => {
                    continue;
                }
                _ => bytes.as_ref().map(|bytes| repo.write(path, bytes, old)).transpose()?,
            };
            let is_record = paths::below(store.shown(path), projection::FOLDER).is_some();
            projections.extend(new.filter(|_| is_record).map(|record| record.id));
            changes.extend((old != new).then(|| Change { path: path.clone(), old, new }));
        }
        let assumed =
            decision.assumes.iter().map(|(path, is_there)| format!("{}{path}", if *is_there { '+' } else { '-' }));
        let trailers = store
            .trailers(decision.verb)
            .with(trailers::NOTE, decision.notes.iter().take(MOST_TRAILERS))
            .with(trailers::RULE, decision.rule)
            .with(trailers::PROOF, &decision.proof)
            .with(trailers::RECEIPT, decision.receipts.iter().take(MOST_TRAILERS))
            .with(trailers::PROPOSAL, &decision.proposals)
            .with(trailers::ASSUMES, assumed.take(MOST_TRAILERS))
            .with(trailers::WITHHELD, withheld);
        let (tree, message) = (
            repo.tree_with(Some(self.tree), &changes)?,
            trailers.and(more).message(&decision.subject, &decision.reasons),
        );
        Ok((!changes.is_empty()).then_some(Prepared { tree, message, written, projections }))
    }

    pub fn commit(&mut self, prepared: Prepared, parent: Id) -> Result<Commit> {
        let commit = self.store.repo.commit_as_user(prepared.tree, parent, prepared.message)?;
        self.tree = prepared.tree;
        for (path, bytes) in prepared.written {
            if let Some(path) = self.store.in_store(&path) {
                self.files.lay_over(path, bytes);
            }
        }
        Ok(commit)
    }

    /// A pattern such as `*.json` is not meant for receipts, so they take another ending. Where their folder is ignored,
    /// the verdict stands without them.
    fn place_receipts(&self, decision: &mut Decision) -> Result<()> {
        let is_ignored = |path: &str| self.store.is_ignored(Some(self.tree), &self.store.in_repo(path));
        for (path, bytes) in std::mem::take(&mut decision.edits) {
            let other_name = format!("{}.receipt", paths::without_extension(&path));
            if paths::folder(&path) != RECEIPTS || !is_ignored(&path)? {
                decision.edits.push((path, bytes));
            } else if !is_ignored(&other_name)? {
                decision.edits.push((other_name, bytes));
            } else {
                self.store
                    .ui
                    .notice(&format!("git ignores {RECEIPTS}, so receipts are not kept, and what was read stays due"));
            }
        }
        Ok(())
    }

    /// Commits made from trees run no hook, so the hook's checks run here.
    fn check(&self, decision: &Decision, written: &mut Written, was_withheld: bool) -> Result<()> {
        let (store, repo) = (self.store, &self.store.repo);
        let paths: Vec<String> = written.keys().cloned().collect();
        let paths = || paths.iter().map(String::as_str);
        let known: Vec<_> = paths().zip(repo.entries(Some(self.tree), paths())?).collect();
        for ((path, bytes), (_, old)) in written.iter_mut().zip(&known) {
            self.require_writable(path)?;
            let (Some(bytes), name) = (bytes, store.shown(path)) else { continue };
            let refusal = |why: &str| {
                Error::new(format!("{name}: {why}"), "correct the text, then decide again").exiting(Exit::Findings)
            };
            if let Some(kind) = leaks::new_secret(store, bytes, &known)? {
                if !was_withheld || !matches!(decision.verb, Verb::Quarantine | Verb::Archive) {
                    return Err(refusal(&format!("it holds {kind}, which is never committed")));
                }
                *bytes = leaks::masked(&open_text(name, bytes)?);
                let check = format!("check it with `{diff}` before you sync", diff = advice::command("diff"));
                store.ui.notice(&format!("{name} gets a copy with the secret's paragraph masked; {check}"));
            }
            // A fault that the note had before is not this decision's.
            if let Some(error) = store.first_error(path, bytes)
                && (old.is_none() || store.first_error(path, &repo.read_entry(path, *old)?).is_none())
            {
                return Err(refusal(&error.message));
            }
        }
        Ok(())
    }

    /// Whether git would commit a change to this note.
    pub fn can_change(&self, note: &str) -> Result<bool> {
        match self.require_writable(&self.store.in_repo(note)) {
            Err(cause) if cause.stops_all => Err(cause),
            answer => Ok(answer.is_ok()),
        }
    }

    /// Refuses what git would not commit.
    fn require_writable(&self, path: &str) -> Result<()> {
        match self.scan.obstacle(path) {
            Some(why) => Err(self.left_alone(path, &why)),
            None => self.require_committable(path),
        }
    }

    fn left_alone(&self, path: &str, why: &str) -> Error {
        if !self.store.place.policy.is_ours_to_keep {
            return Error::new(format!("{path} {why}"), "commit or stash them, then run the command again");
        }
        let cause = format!("{} {why}, so git would not commit a change to it", self.store.shown(path));
        Error::new(cause, "let git take the file again, or change it by hand")
    }

    fn require_committable(&self, path: &str) -> Result<()> {
        let mut parts = std::iter::once(path).chain(paths::ancestors(path));
        if let Some(link) = parts.find(|part| self.store.repo.root.join(part).is_symlink()) {
            let cause = format!("{} is a symbolic link, and no write follows one", self.store.shown(link));
            return Err(Error::new(cause, "put the file itself there, or change it by hand"));
        }
        if self.store.is_ignored(Some(self.tree), path)? {
            let cause = format!("git ignores {}, so a change to it could not be taken back", self.store.shown(path));
            let next = format!(
                "change it by hand, or stop ignoring it; see `{} check-ignore -v {}`",
                self.store.repo.as_typed(),
                safe::argument(path)
            );
            return Err(Error::new(cause, next));
        }
        Ok(())
    }

    fn edit_indexes(&self, decision: &Decision, written: &mut Written) -> Result<()> {
        let mut indexes: BTreeMap<String, Document> = BTreeMap::new();
        for (path, edit) in &decision.index_edits {
            let path = self.store.in_repo(path);
            if !indexes.contains_key(&path) {
                // The edit is made to the committed text, so what a marked index has only on disk stays there.
                if self.scan.marked.get(&path) == Some(&Mark::Unmerged) {
                    return Err(self.left_alone(&path, &Mark::Unmerged.to_string()));
                }
                self.require_committable(&path)?;
                let committed = || self.store.repo.read_entry(&path, self.store.repo.entry(Some(self.tree), &path)?);
                let bytes = written.remove(&path).flatten().map_or_else(committed, Ok)?;
                indexes.insert(path.clone(), open_text(self.store.shown(&path), &bytes)?);
            }
            indexes.entry(path).and_modify(|listing| index::apply(listing, edit));
        }
        written.extend(indexes.into_iter().map(|(path, listing)| (path, Some(listing.bytes()))));
        Ok(())
    }
}
