//! A store together with the repository that keeps it.

use std::cell::OnceCell;
use std::path::Path;

use super::lock::Lock;
use crate::advice;
use crate::agents::Layout;
use crate::error::{Error, OrLog, Result};
use crate::folders;
use crate::git::{Change, Entry, Id, Repo};
use crate::rules::{self, Finding};
use crate::store::index::is_index_like;
use crate::store::page::Fault;
use crate::store::{Page, Place, RECORDS, Trailers, Verb, locate, trailers};
use crate::text::{encoding, line_ends, paths, splice};
use crate::ui::Ui;

/// What trailers and refs call a project's instruction files, in place of a store's path.
pub const INSTRUCTION_FILES: &str = ".";

pub struct StoreRepo {
    pub place: Place,
    pub repo: Repo,
    /// The store's path in the repository; empty where the repository is the store's own.
    pub prefix: String,
    pub ui: &'static dyn Ui,
    pub(super) filters: super::filters::Known,
    /// The instruction files of the repository around a store.
    instruction_files: OnceCell<Option<Place>>,
    lock: Option<Lock>,
}

impl StoreRepo {
    pub fn find(place: &Place, ui: &'static dyn Ui) -> Result<Option<Self>> {
        let Some((repo, prefix)) = place.repository()? else { return Ok(None) };
        Ok(Some(Self {
            place: place.clone(),
            repo,
            prefix,
            ui,
            filters: Default::default(),
            instruction_files: OnceCell::new(),
            lock: None,
        }))
    }

    pub fn open(place: &Place, ui: &'static dyn Ui) -> Result<Self> {
        let cause = format!("the store {} is not under git, so a change could not be taken back", place.root.display());
        let next = if !place.policy.has_own_folder {
            "put the project under git".to_string()
        } else {
            format!("run this once: {init}", init = advice::command("init"))
        };
        Self::find(place, ui)?.ok_or_else(|| Error::new(cause, next))
    }

    pub fn require_changeable(place: &Place) -> Result<()> {
        if place.agent.layout != Layout::LookOnly {
            return Ok(());
        }
        let cause = format!("{} manages this store itself, so it is only looked at", place.agent.name);
        Err(Error::new(cause, format!("give the findings of `{audit}` to the agent", audit = advice::command("audit"))))
    }

    /// Takes the lock, and checks that commits can be made.
    pub fn lock(mut self) -> Result<Self> {
        self.lock = Some(Lock::take(&self.repo.shared_dir(), self.place.settings.lock_timeout, self.ui)?);
        [super::private::FOLDER, super::branch::FOLDER].iter().for_each(|folder| self.repo.clear_ref_locks(folder));
        Ok(self)
    }

    /// The branch that reviews land on.
    pub fn current_branch(&self) -> Result<String> {
        let (root, git) = (self.repo.root.display(), self.repo.as_typed());
        if let Some(operation) = self.repo.unfinished_operation() {
            let next = format!(
                "finish it, or give it up: {git} {operation} {}",
                if operation == "bisect" { "reset" } else { "--abort" }
            );
            return Err(Error::new(format!("a {operation} is in progress in {root}"), next));
        }
        match self.repo.branch()? {
            Some(branch) if super::branch::is_review(&branch) => Err(Error::new(
                format!("the review branch is checked out in {root}"),
                format!("go back to your own branch: {git} switch -"),
            )),
            Some(branch) => Ok(branch),
            None => Err(Error::new(
                format!("HEAD is detached in {root}"),
                format!("switch to a branch: {git} switch <branch>"),
            )),
        }
    }

    /// Whether the store lies inside a code repository.
    pub fn is_hosted(&self) -> bool {
        !self.name().is_empty()
    }

    /// What tells this store from others in the repository, in trailers and refs.
    pub fn name(&self) -> &str {
        if !self.place.policy.has_own_folder { INSTRUCTION_FILES } else { &self.prefix }
    }

    pub fn in_repo(&self, path: &str) -> String {
        paths::join(&self.prefix, path)
    }

    pub fn in_store<'a>(&self, path: &'a str) -> Option<&'a str> {
        let is_code =
            !self.place.policy.has_own_folder && !self.place.is_memory(path) && paths::below(path, RECORDS).is_none();
        if is_code { None } else { paths::below(path, &self.prefix) }
    }

    /// How a message names a path of the repository.
    pub fn shown<'a>(&self, path: &'a str) -> &'a str {
        self.in_store(path).unwrap_or(path)
    }

    pub fn is_memory(&self, path: &str) -> bool {
        self.in_store(path).is_some_and(|path| self.place.is_memory(path))
    }

    /// Whether a path of the repository is one of the project's instruction files.
    pub fn is_instruction_file(&self, path: &str) -> bool {
        if !self.place.policy.has_own_folder {
            return self.place.is_memory(path);
        }
        let find = || locate::instructions(Some(&self.repo.root)).or_log().flatten();
        self.in_store(path).is_none()
            && self.instruction_files.get_or_init(find).as_ref().is_some_and(|files| files.is_memory(path))
    }

    /// Another store of the same repository, by its name in trailers. Whoever holds this one's lock holds that one's.
    pub fn housemate(&self, name: &str) -> Result<Self> {
        Self::open(&locate::place_at(&self.repo.root.join(name), self.place.project.clone())?, self.ui)
    }

    /// The first error in the bytes of a note or an index. UTF-16 without a BOM is passed on as it is.
    pub fn first_error(&self, path: &str, bytes: &[u8]) -> Option<Finding> {
        self.first_error_unless(path, bytes, |_| false)
    }

    /// `also_keeps` knows the names of keeps that are not on disk yet.
    pub fn first_error_unless(&self, path: &str, bytes: &[u8], also_keeps: impl Fn(&str) -> bool) -> Option<Finding> {
        let note = self
            .is_memory(path)
            .then(|| Page::from_bytes(self.shown(path), bytes).loaded_as(self.place.loading_of(path)))?;
        if note.fault == Some(Fault::Wide) {
            return None;
        }
        rules::errors(&note, &self.place.settings, |name| self.place.keeps(name) || also_keeps(name)).into_iter().next()
    }

    /// The repository's path for a file, if a commit can hold it.
    pub fn path_of(&self, file: &Path) -> Result<Option<String>> {
        let file = folders::real(file);
        let is_ours = crate::git::checkout_around(&file).is_none_or(|checkout| checkout == self.repo.root);
        match folders::relative(&file, &self.repo.root).filter(|path| is_ours && paths::stays_inside(path)) {
            Some(path) if !self.is_ignored(self.head_tree()?, &path)? => Ok(Some(path)),
            _ => Ok(None),
        }
    }

    /// Whether git ignores a path that `tree` does not have.
    pub fn is_ignored(&self, tree: Option<Id>, path: &str) -> Result<bool> {
        Ok(self.repo.ignores(path)? && self.repo.entry(tree, path)?.is_none())
    }

    pub fn trailers(&self, verb: Verb) -> Trailers {
        Trailers::doing(verb).with(trailers::STORE, self.is_hosted().then_some(self.name()))
    }

    pub fn owns(&self, trailers: &Trailers) -> bool {
        // A squashed review may have two owners.
        let is_named = trailers.all(trailers::STORE).any(|owner| owner == self.name());
        trailers.get(trailers::ACTION).is_some()
            && (is_named || (!self.is_hosted() && trailers.get(trailers::STORE).is_none()))
    }

    pub fn head_tree(&self) -> Result<Option<Id>> {
        self.repo.tree_of(self.repo.head()?)
    }

    /// What differs within the store.
    pub fn changes(&self, old: Option<Id>, new: Option<Id>) -> Result<Vec<Change>> {
        let changes =
            self.repo.changes(self.repo.subtree(old, &self.prefix)?, self.repo.subtree(new, &self.prefix)?)?;
        let changes = changes.into_iter().map(|change| Change { path: self.in_repo(&change.path), ..change });
        Ok(changes.filter(|change| self.in_store(&change.path).is_some()).collect())
    }

    /// Indexes, logs, reports and diaries are lists, and two sets of changes to one always merge. A note is not.
    pub fn merges_by_line(&self, path: &str, bytes: &[u8]) -> bool {
        let place = &self.place;
        let is_list = matches!(paths::extension(path), Some("md" | "tsv"))
            || [".gitattributes", ".ignore"].contains(&paths::name(path));
        match self.in_store(path) {
            _ if !place.policy.has_own_folder || encoding::plain(bytes).contains('\0') => false,
            Some(path) if place.is_memory(path) && place.agent.layout == Layout::FixedFiles => false,
            Some(path) if place.is_memory(path) => is_index_like(path, &encoding::plain(bytes)),
            Some(path) => is_list && (paths::name(path).starts_with('.') || place.is_record(path)),
            None if self.is_instruction_file(path) => false,
            // Another store's notes are no lists either.
            None if crate::agents::looks_like_memory(path) => is_list && is_index_like(path, &encoding::plain(bytes)),
            None => is_list,
        }
    }

    /// The line-wise merge of three versions, where the file is a list.
    pub fn merge_lines(&self, path: &str, [base, ours, theirs]: [Option<Entry>; 3]) -> Result<Option<Entry>> {
        if ![ours, theirs].iter().all(|side| side.is_some_and(Entry::is_file)) {
            return Ok(None);
        }
        let read = |entry| self.repo.read_entry(path, entry);
        let (our_bytes, their_bytes) = (read(ours)?, read(theirs)?);
        if !self.merges_by_line(path, &our_bytes) && !self.merges_by_line(path, &their_bytes) {
            return Ok(None);
        }
        self.repo.write(path, &crate::store::index_merge::merge(&read(base)?, &our_bytes, &their_bytes), ours).map(Some)
    }

    /// What a file that holds `now` becomes when `old` turns into `new`; `None` where the two changes clash.
    pub fn merge_on_disk(&self, path: &str, old: Option<Entry>, now: &[u8], new: Vec<u8>) -> Result<Option<Vec<u8>>> {
        if old.map_or(Ok(false), |old| self.repo.holds(path, now, old.id))? {
            return Ok(Some(new));
        }
        let [base, new] = [self.repo.read_entry(path, old)?, new].map(|text| line_ends::like(now, text));
        if self.merges_by_line(path, now) {
            return Ok(Some(crate::store::index_merge::merge(&base, now, &new)));
        }
        match crate::git::merge_text(&base, now, &new)? {
            // Git sees a conflict in neighbouring lines, too.
            None if self.is_instruction_file(path) => Ok(splice::apply(&base, now, &splice::between(&base, &new))),
            merged => Ok(merged),
        }
    }

    /// Git's own merge of three versions, where it is clean.
    pub fn merge_text(&self, path: &str, sides: [Option<Entry>; 3]) -> Result<Option<Entry>> {
        if !sides.iter().all(|side| side.is_some_and(Entry::is_file)) {
            return Ok(None);
        }
        let [base, ours, theirs] = sides.map(|entry| self.repo.read_entry(path, entry));
        crate::git::merge_text(&base?, &ours?, &theirs?)?
            .map(|merged| self.repo.write(path, &merged, sides[1]))
            .transpose()
    }
}
