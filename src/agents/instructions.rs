//! A project's instruction files, of all agents together, as one store.

use std::path::Path;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};

use super::{AGENTS, Agent, Layout};
use crate::text::paths;

pub static AGENT: Agent = Agent { name: "the agent", layout: Layout::FixedFiles, ..Agent::PLAIN };

/// Folders of other people's code, of test data, of what is put away, and of what a project gives to its users.
const NOT_OURS: &str = "node_modules vendor vendored third_party third-party fixtures testdata \
    template templates examples samples assets resources archive archived";

/// How an agent loads one kind of instruction file.
pub struct Loading {
    /// From any folder of the project. It ends in plain letters.
    pub glob: &'static str,
    /// `@path` loads another file.
    pub has_imports: bool,
    /// How many imports deep.
    pub most_hops: usize,
    /// The frontmatter key whose globs say when the file is loaded.
    pub scope_key: Option<&'static str>,
    /// The key and value without which such a file is not loaded at the start.
    pub always_if: Option<[&'static str; 2]>,
    pub limit: Option<Limit>,
    /// A skill, a command or a subagent. Many are written for any project, and copied in.
    pub is_procedure: bool,
}

/// An agent loads only so many bytes of such files, from the root down to a folder.
#[derive(Clone, Copy)]
pub struct Limit {
    pub agent: &'static str,
    /// For the project in this folder.
    pub bytes: fn(&Path) -> usize,
}

impl Loading {
    pub const fn of(glob: &'static str) -> Self {
        Self {
            glob,
            has_imports: false,
            most_hops: 4,
            scope_key: None,
            always_if: None,
            limit: None,
            is_procedure: false,
        }
    }

    pub const fn procedure(glob: &'static str) -> Self {
        Self { is_procedure: true, ..Self::of(glob) }
    }

    pub const fn with_imports(glob: &'static str) -> Self {
        Self { has_imports: true, ..Self::of(glob) }
    }

    pub const fn scoped_by(key: &'static str, glob: &'static str) -> Self {
        Self { scope_key: Some(key), ..Self::of(glob) }
    }
}

/// A file that is loaded only because another imports it.
pub static IMPORTED: Loading = Loading::with_imports("");

/// A file that the setting `include` names.
pub static INCLUDED: Loading = Loading::of("");

fn rows() -> impl Iterator<Item = &'static Loading> {
    AGENTS.iter().flat_map(|agent| agent.instructions)
}

/// How the file at this path of a project is loaded, if it is one of the project's own instruction files.
pub fn loading_of(path: &str) -> Option<&'static Loading> {
    static GLOBS: LazyLock<Option<GlobSet>> = LazyLock::new(|| {
        let glob = |row: &Loading| GlobBuilder::new(&format!("**/{}", row.glob)).literal_separator(true).build().ok();
        GlobSet::new(rows().map(glob).collect::<Option<Vec<_>>>()?).ok()
    });
    // Most files are code, which is quick to see.
    if !rows().any(|row| row.glob.as_bytes().last_chunk::<2>() == path.as_bytes().last_chunk()) {
        return None;
    }
    let row = rows().nth(*GLOBS.as_ref()?.matches(path).first()?)?;
    let is_foreign = |folder: &str| {
        NOT_OURS.split_whitespace().any(|name| name == folder.trim_matches('_')) || folder.ends_with("templates")
    };
    // A worktree that was committed by mistake is an old copy of the project.
    (!owner_of(path).split('/').any(is_foreign) && !path.contains("worktrees/")).then_some(row)
}

/// Whether an agent looks there in every project, as in `.claude/CLAUDE.md` or `.agents/skills`.
pub fn is_agents_place(path: &str) -> bool {
    let is_loaded = |end: &str| loading_of(&format!("{path}{end}")).is_some();
    path.starts_with('.') && path.matches('/').count() < 2 && ["", "/a.md", "/a/SKILL.md"].into_iter().any(is_loaded)
}

/// Whether an agent looks for a `SKILL.md` in this folder.
pub fn is_skill_folder(path: &str) -> bool {
    paths::folder(path).ends_with("/skills") && loading_of(&format!("{path}/SKILL.md")).is_some()
}

/// The folder that the file gives instructions for: the one above `.claude` and its like.
pub fn owner_of(path: &str) -> &str {
    let outermost = paths::ancestors(path).filter(|folder| paths::name(folder).starts_with('.')).last();
    paths::folder(outermost.unwrap_or(path))
}

/// The folder that the file's paths start from, before the root is tried.
pub fn home_of(path: &str) -> &str {
    if paths::name(path) == "SKILL.md" { paths::folder(path) } else { owner_of(path) }
}
