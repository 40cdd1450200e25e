//! Each agent's facts, as data: where it keeps its notes, how much it loads, and what may be moved.

pub mod hooks;
pub mod instructions;

use std::path::{Path, PathBuf};

use crate::git::{self, Repo};
use crate::text::paths;
use hooks::Host;
pub use instructions::Loading;

pub const INDEX: &str = "MEMORY.md";

pub fn is_index(path: &str) -> bool {
    paths::name(path).eq_ignore_ascii_case(INDEX)
}

/// How one agent keeps its notes.
pub struct Agent {
    pub name: &'static str,
    /// Stores that belong to the project, best first. They need not exist.
    pub project_stores: fn(&Search) -> Vec<PathBuf>,
    /// Stores that serve every project.
    pub user_stores: fn() -> Vec<PathBuf>,
    /// Whether a folder is this agent's store.
    pub owns: fn(&Path) -> bool,
    /// Whether a Markdown file in that folder is memory.
    pub is_memory: fn(&str) -> bool,
    /// `MEMORY.md` lists the notes.
    pub has_index: bool,
    /// Only the first 200 lines or 25,000 units of that index are loaded.
    pub cuts_index: bool,
    /// The store's folder holds the agent's working files too, which do not belong in git.
    pub has_other_files: bool,
    pub layout: Layout,
    /// Added to the name of an archived note, where the agent would list any `.md` file.
    pub archive_suffix: &'static str,
    /// Where it cuts a file at the top of its store.
    pub most_characters: Option<usize>,
    /// The files of a project that it loads as instructions.
    pub instructions: &'static [Loading],
    /// The files and folders of a project, by name, that set it up: settings, hooks and servers.
    pub settings: &'static [&'static str],
    /// Those of them, from the project's root, that have the commands of hooks or of MCP servers.
    pub commands_in: &'static [&'static str],
    pub agents_md: AgentsMd,
    /// It loads the files that `@path` names.
    pub follows_imports: bool,
    pub judge: Option<JudgeCommand>,
    pub host: Option<Host>,
}

/// How to run an agent so that it reads the code and answers, and does nothing else.
pub struct JudgeCommand {
    /// What `--with` calls it. Its plain headless command is among them, since that one is not safe.
    pub names: &'static [&'static str],
    /// For the shell. `$1` is a file that holds `policy`.
    pub line: &'static str,
    pub policy: &'static str,
}

/// When an agent loads `AGENTS.md`, beside its own files.
pub enum AgentsMd {
    Always,
    WithoutOwnFile,
    No,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// One note to a file, under any name.
    Notes,
    /// The agent looks for its files by name, or keeps many entries in one: lines may change, files stay.
    FixedFiles,
    /// The agent manages the store itself.
    LookOnly,
}

impl Agent {
    /// The defaults that each agent's file departs from.
    const PLAIN: Self = Self {
        name: "",
        project_stores: |_| Vec::new(),
        user_stores: Vec::new,
        owns: |_| false,
        is_memory: |_| true,
        has_index: false,
        cuts_index: true,
        has_other_files: false,
        layout: Layout::Notes,
        archive_suffix: "",
        most_characters: None,
        instructions: &[],
        settings: &[],
        commands_in: &[],
        agents_md: AgentsMd::No,
        follows_imports: false,
        judge: None,
        host: None,
    };
}

// In the order of search. A folder that none of them owns is read as Claude Code's.
table! {
    AGENTS: Agent = AGENT of
    claude,
    serena,
    cline,
    openclaw,
    shared,
    gemini,
    gemini_private,
    hermes,
    letta,
    codex,
    cursor,
    windsurf,
    copilot,
    kiro,
    opencode,
}

/// The first agent on PATH that can be a judge, by the name that `--with` takes.
pub fn usual_judge() -> Option<&'static str> {
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    let is_installed = |name: &&str| {
        let spellings = [name.to_string(), format!("{name}.exe"), format!("{name}.cmd")];
        folders.iter().any(|folder| spellings.iter().any(|file| folder.join(file).is_file()))
    };
    let mut names = AGENTS.iter().filter_map(|agent| agent.judge.as_ref()?.names.first().copied());
    names.find(is_installed)
}

/// Where the user stands.
pub struct Search {
    pub folder: PathBuf,
    /// The checkout around the folder, else the folder.
    pub checkout: PathBuf,
    /// The main checkout, where that is a linked worktree.
    pub main: PathBuf,
    /// The repository, where the checkout is a worktree of a bare one.
    pub bare: Option<PathBuf>,
}

impl Search {
    pub fn from(folder: &Path) -> Self {
        let checkout = git::checkout_around(folder).unwrap_or_else(|| folder.to_path_buf());
        let linked = checkout.join(".git").is_file().then(|| Repo::around(&checkout).ok().flatten()).flatten();
        Self {
            folder: folder.to_path_buf(),
            bare: linked.as_ref().and_then(Repo::bare_home),
            main: linked.map_or_else(|| checkout.clone(), |repo| repo.main_checkout()),
            checkout,
        }
    }

    /// `name` in each folder from here up to the checkout's root, then in the main checkout.
    pub fn upwards(&self, name: &str) -> Vec<PathBuf> {
        let inside = self.folder.ancestors().take_while(|folder| folder.starts_with(&self.checkout));
        inside.chain([self.main.as_path()]).map(|folder| folder.join(name)).collect()
    }
}

pub fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name().to_string_lossy().into_owned())
}

pub fn has_index(folder: &Path) -> bool {
    folder.join(INDEX).is_file() || names_in(folder).any(|name| is_index(&name))
}

/// Whether some agent would take a file of a project as its settings or its instructions, wherever it lies.
pub fn steers_an_agent(path: &str) -> bool {
    let is_setting = |part: &str| AGENTS.iter().any(|agent| agent.settings.contains(&part));
    path.split('/').any(is_setting) || instructions::loading_of(paths::name(path)).is_some()
}

/// Whether a path in a project belongs to some store, report or archive, whichever is being audited.
pub fn looks_like_memory(path: &str) -> bool {
    let folders = ["memory", "memories", "memory-bank", "agent-memory", "agent-memory-local", "memory-graduated"];
    paths::folder(path).split('/').any(|part| folders.contains(&part)) || paths::name(path).contains("memory-hygiene")
}
