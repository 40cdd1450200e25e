//! Where a store is, and which of its files are what.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git_dir::{self, Kept};
use super::instructions::Instructions;
use super::policy::Policy;
use super::records::{KEPT, RECORDS};
use crate::advice;
use crate::agents::{Agent, INDEX, Loading, claude, shared};
use crate::disk::read_text;
use crate::error::{Error, Result};
use crate::folders;
use crate::git::Repo;
use crate::settings::Settings;
use crate::text::paths;

/// Folders of raw material that no command reads or changes.
const IMMUTABLE: [&str; 2] = ["sources", "claims"];

/// Added to a quarantined note's name, so that an agent's search for `*.md` passes over it.
pub const QUARANTINED: &str = ".quarantined";

/// Files for people, or rules that the agent loads by other means.
const NOT_NOTES: [&str; 6] = ["README.md", "CLAUDE.md", "AGENTS.md", "CHANGELOG.md", "LICENSE.md", "CONTRIBUTING.md"];

#[derive(Clone)]
pub struct Place {
    pub root: PathBuf,
    pub project: Option<PathBuf>,
    pub agent: &'static Agent,
    pub settings: Settings,
    pub policy: &'static Policy,
    /// Set where the store is a project's instruction files; its root is then the project's.
    pub instructions: Option<Arc<Instructions>>,
}

impl Place {
    pub fn is_shared(&self) -> bool {
        shared::is_shared(self.agent)
    }

    pub fn loading_of(&self, path: &str) -> Option<&'static Loading> {
        self.instructions.as_ref()?.files.get(path).copied()
    }

    /// One subagent's store, or the folder of them all.
    pub fn is_subagents(&self) -> bool {
        self.root.ancestors().take(2).any(claude::holds_subagents)
    }

    pub fn holds_subagents(&self) -> bool {
        claude::holds_subagents(&self.root)
    }

    /// Whether a file is a note or an index.
    pub fn is_memory(&self, path: &str) -> bool {
        if let Some(instructions) = &self.instructions {
            return instructions.files.contains_key(path);
        }
        let settings = &self.settings;
        let elsewhere = [&settings.audit_dir, &settings.sessions_dir, &settings.lessons_dir];
        let name = paths::name(path);
        let is_report = name.contains("memory-hygiene") && crate::text::dates::read(name).is_some();
        let is_never = !paths::is_markdown(path)
            || self.is_put_away(path)
            || self.is_immutable(path)
            || path == settings.enforce_log;
        if is_never || settings.selection.include.has(path) {
            return !is_never;
        }
        (self.agent.is_memory)(path)
            && !path.split('/').any(|part| part.starts_with('.'))
            && !elsewhere.iter().any(|folder| self.is_in(path, folder))
            && !["01-daily", "vault", "memory-graduated"].iter().any(|folder| paths::below(path, folder).is_some())
            && !NOT_NOTES.iter().any(|other| name.eq_ignore_ascii_case(other))
            && !is_report
    }

    /// Whether a keep of this name has landed.
    pub fn keeps(&self, name: &str) -> bool {
        self.root.join(KEPT).join(name).is_file()
    }

    /// Whether a new file belongs in git. Some agents keep their memory beside their settings and chats.
    pub fn is_worth_tracking(&self, path: &str) -> bool {
        let is_ours = [".gitattributes", crate::settings::STORE_FILE].contains(&path)
            || self.is_record(path)
            || self.is_put_away(path);
        is_ours
            || (self.agent.layout == crate::agents::Layout::Notes && !self.agent.has_other_files)
            || (paths::is_markdown(path) && (self.agent.is_memory)(path))
            || self.is_memory(path)
    }

    /// Whether a file is a report, a log or a record of ours.
    pub fn is_record(&self, path: &str) -> bool {
        let folders = [self.settings.audit_dir.as_str(), RECORDS, "01-daily", "vault"];
        folders.iter().any(|folder| self.is_in(path, folder))
            || path == self.settings.enforce_log
            || path.contains("memory-hygiene")
    }

    pub fn is_immutable(&self, path: &str) -> bool {
        self.policy.has_own_folder && paths::folder(path).split('/').any(|part| IMMUTABLE.contains(&part))
    }

    pub fn is_put_away(&self, path: &str) -> bool {
        self.is_in(path, &self.settings.archive_dir) || self.is_in(path, &self.settings.quarantine_dir)
    }

    pub fn is_quarantined(&self, path: &str) -> bool {
        self.is_in(path, &self.settings.quarantine_dir)
            && paths::is_markdown(path.trim_end_matches(QUARANTINED))
            && !paths::name(path).eq_ignore_ascii_case("README.md")
    }

    /// In that folder of the store, or of a subagent's store in it.
    fn is_in(&self, path: &str, folder: &str) -> bool {
        let in_subagent = || path.split_once('/').is_some_and(|(_, rest)| paths::below(rest, folder).is_some());
        self.policy.has_own_folder
            && (paths::below(path, folder).is_some() || (in_subagent() && self.holds_subagents()))
    }

    /// The store's path from the project's root, if it lies in the project.
    pub fn prefix_in_project(&self) -> Option<String> {
        folders::relative(&self.root, self.project.as_ref()?)
    }

    /// A page's path from the root of the checkout that holds it, as a forge names it.
    pub fn path_in_checkout(&self, page: &str) -> Option<String> {
        let root = crate::git::checkout_around(&self.root).unwrap_or_else(|| self.root.clone());
        folders::relative(&self.root.join(page), &root)
    }

    /// The folder for reports and other files that are not memory.
    pub fn workspace(&self) -> PathBuf {
        if !self.settings.workspace.is_empty() {
            return folders::real(&folders::expand_home(&self.settings.workspace));
        }
        let is_workspace =
            |folder: &&Path| ["01-daily", "05-knowledge", "vault"].iter().any(|name| folder.join(name).is_dir());
        let nearby = if self.policy.has_own_folder { self.project.as_deref().or(self.root.parent()) } else { None };
        nearby.filter(is_workspace).map_or_else(|| folders::data_of(&self.root).join("workspace"), Path::to_path_buf)
    }

    /// The user's rules for every project. `~/CLAUDE.md` counts only where it already has the overrides.
    pub fn rules_file(&self) -> PathBuf {
        let in_home = folders::home().join("CLAUDE.md");
        match self.settings.rules_file.as_str() {
            "" if read_text(&in_home).is_some_and(|text| text.contains(claude::OVERRIDES_HEADING)) => in_home,
            "" => claude::config_dir().join("CLAUDE.md"),
            file => folders::expand_home(file),
        }
    }

    /// The name and text of each file of rules that the agent loads beside its memory.
    pub fn standing_rules(&self) -> Vec<(String, String)> {
        let names = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"];
        let of_project =
            self.project.iter().flat_map(|project| names.map(|name| (name.to_string(), project.join(name))));
        let of_user =
            [self.rules_file(), claude::config_dir().join("CLAUDE.md")].map(|file| (folders::abbreviate(&file), file));
        let mut files: Vec<_> = of_project.chain(of_user).collect();
        files.dedup();
        files.into_iter().filter_map(|(name, file)| Some((name, read_text(&file)?))).collect()
    }

    /// The repository that keeps the store, and the store's path in it.
    pub fn repository(&self) -> Result<Option<(Repo, String)>> {
        if !self.policy.has_own_folder {
            return Ok(Repo::around(&self.root)?.map(|repo| (repo, String::new())));
        }
        match git_dir::find(&self.root) {
            Kept::At(git_dir) => return Ok(Some((Repo::open(&git_dir, &self.root)?, String::new()))),
            Kept::NoLonger => return Ok(None),
            Kept::AsGitFinds => {}
        }
        let Some(repo) = Repo::around(&self.root)? else { return Ok(None) };
        let prefix = folders::relative(&self.root, &repo.root).unwrap_or_default();
        if prefix.is_empty() || repo.subtree(repo.tree_of(repo.head()?)?, &prefix)?.is_some() {
            return Ok(Some((repo, prefix)));
        }
        // A repository around an agent's own folder (dotfiles) does not keep a store that it never committed.
        let is_kept = !claude::is_managed(&self.root) && !repo.ignores(&paths::join(&prefix, INDEX))?;
        Ok(is_kept.then_some((repo, prefix)))
    }

    /// For a store that is empty now: whether its last commits had notes.
    pub fn has_lost_its_notes(&self) -> Result<bool> {
        self.had_notes_lately(|_| true)
    }

    /// Whether HEAD has notes, or its parent does and HEAD counts as their loss.
    fn had_notes_lately(&self, is_loss: impl Fn(&crate::git::Commit) -> bool) -> Result<bool> {
        let Some((repo, prefix)) = self.repository()? else { return Ok(false) };
        let Some(last) = repo.head()?.map(|head| repo.commit(head)).transpose()? else { return Ok(false) };
        for commit in [Some(last.id), last.parents.first().copied().filter(|_| is_loss(&last))] {
            if repo.files(repo.subtree(repo.tree_of(commit)?, &prefix)?)?.iter().any(|(path, _)| self.is_memory(path)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The error for a store with nothing in it. `undo` does not bring back what a revert took away.
    pub fn emptiness(&self) -> Error {
        match self.had_notes_lately(|last| !last.subject().starts_with("Revert \"")) {
            Err(cause) => cause,
            Ok(true) => Error::new(
                format!("the store {} has lost all its notes; git still has them", self.root.display()),
                format!("bring them back: {undo}", undo = advice::command("undo")),
            ),
            Ok(false) => Error::new(
                format!("{} holds no notes", self.root.display()),
                "name the folder that has MEMORY.md: git memtriage --store DIR",
            ),
        }
    }
}
