//! The rows of `tools.toml`.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use globset::{GlobBuilder, GlobSet};
use regex::Regex;
use serde::Deserialize;

use crate::project::source;
use crate::text;

/// One kind of entry of one tool: where it is declared, and how a page names it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Row {
    pub id: String,
    /// What `show` calls a claim of it.
    pub label: String,
    #[serde(rename = "in")]
    pub(super) sources: Vec<Source>,
    #[serde(rename = "call")]
    pub calls: Vec<Call>,
    /// Patterns for the text of a page, whose first group that takes part is a name.
    pub spelled: Vec<Pattern>,
    /// Words of which the page must have one, since they are quicker to look for than those patterns.
    pub signs: Vec<String>,
    /// Names that the tool has without any file. `*` stands for any letters.
    pub built_in: String,
    /// A line that brings in entries from elsewhere, or makes them in code. A file that gained one proves nothing.
    pub(super) open: Option<Pattern>,
    /// All of its names are declared in the project, so one that is not is worth a hint.
    pub is_complete: bool,
    /// `docs:build` may be the entry `build` of another file.
    pub(super) has_namespaces: bool,
    /// A name selects each entry that has it as a part.
    pub(super) is_search: bool,
    /// The tool runs a dependency's program of that name too, so an entry that only starts that program was never needed.
    pub(super) runs_programs: bool,
    /// The code may supply it too, so any mention there keeps it.
    pub is_kept_by_code: bool,
    /// It has ended only if another entry took its place.
    pub(super) needs_successor: bool,
    /// The name is a value, such as a port. Its successor stands in the same place of the same file.
    pub is_value: bool,
    #[serde(skip)]
    globs: OnceLock<GlobSet>,
}

/// Some files, and how entries are read from them. Without `keys`, `values`, `tables` or `path`, the text is read.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Source {
    /// Globs from any folder, with spaces between them.
    files: String,
    /// Paths to tables whose keys are the names. A path has spaces between its keys, and `*` is any key.
    pub keys: Vec<String>,
    /// Paths to strings.
    pub values: Vec<String>,
    /// Paths to tables that have the name under the key `named_by`.
    pub tables: Vec<String>,
    pub named_by: String,
    /// Reads the file's path, and not its text.
    pub path: Option<Pattern>,
    /// Reads the text, or each string of `values`. Its groups are `name` and `value`; `name` may be a list.
    pub pattern: Option<Pattern>,
    /// Reads the anchors of a Markdown file.
    pub has_headings: bool,
    /// The name of each entry. What is read is then the value.
    pub name: Option<String>,
    /// Put before a value that has no operator: `rust-version = "1.80"` means `>=1.80`.
    pub operator: String,
    /// Its names may keep an entry alive, and do not show that there ever was one.
    pub only_keeps: bool,
    #[serde(skip)]
    globs: OnceLock<GlobSet>,
}

/// How a command names an entry. Each field is a list with spaces, but for `commands` and `argument`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Call {
    /// A program and its verbs. `a|b` is either word.
    pub commands: Vec<String>,
    /// The options whose values are the names. Without any, the first argument is the name.
    pub options: String,
    /// Each argument is a name, as in `make clean all`.
    pub is_list: bool,
    /// The program itself is the name.
    pub is_program: bool,
    /// Cuts the name out of an argument, with its first group.
    pub argument: Option<Pattern>,
    /// The options that say in which folder or package it runs.
    pub folder_options: String,
    pub package_options: String,
    /// With one of these words, the command is not about this project.
    pub unless: String,
}

/// A regular expression that is compiled on first use.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    /// `^` and `$` are those of a line. `\w` is ASCII, which is many times quicker to compile.
    pub fn get(&self) -> &Regex {
        self.compiled.get_or_init(|| text::compile(&format!("(?m){}", self.source.replace(r"\w", "[[:word:]]"))))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    row: Vec<Row>,
    aliases: HashMap<String, String>,
}

#[expect(clippy::expect_used, reason = "the file is part of the program, and a test reads it")]
static TABLE: LazyLock<Table> = LazyLock::new(|| toml::from_str(include_str!("tools.toml")).expect("a valid table"));

pub fn rows() -> &'static [Row] {
    &TABLE.row
}

/// A row that no page names in a way of its own, such as `version`. Any other id gives a row without files.
pub fn row(id: &str) -> &'static Row {
    static EMPTY: LazyLock<Row> = LazyLock::new(Row::default);
    rows().iter().find(|row| row.id == id).unwrap_or(&EMPTY)
}

/// One name in lower case for the ways in which pages and files call a runtime or a framework.
pub fn canonical_name(name: &str) -> String {
    let name = name.to_lowercase();
    TABLE.aliases.get(&name).cloned().unwrap_or(name)
}

impl Row {
    pub(super) fn reads(&self, path: &str) -> bool {
        let all = || globs_of(&Vec::from_iter(self.sources.iter().map(|source| source.files.as_str())).join(" "));
        self.globs.get_or_init(all).is_match(path) && !source::is_installed(path)
    }

    pub fn is_of_tasks(&self) -> bool {
        self.label == "command"
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.built_in.split_whitespace().any(|own| fits(own, name))
    }
}

/// Whether a name is the declared one, which may have a wildcard: `deploy-%`, `start:*`.
pub(super) fn fits(declared: &str, name: &str) -> bool {
    match declared.split_once(['%', '*']) {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => declared == name,
    }
}

impl Source {
    pub fn reads(&self, path: &str) -> bool {
        self.globs.get_or_init(|| globs_of(&self.files)).is_match(path)
    }
}

#[expect(clippy::expect_used, reason = "the globs are part of the program, and a test reads them")]
fn globs_of(files: &str) -> GlobSet {
    let glob = |glob: &str| GlobBuilder::new(&format!("**/{glob}")).literal_separator(true).build();
    let globs: Result<Vec<_>, _> = files.split_whitespace().map(glob).collect();
    globs.and_then(GlobSet::new).expect("valid globs")
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Row {}

impl std::hash::Hash for Row {
    fn hash<Hasher: std::hash::Hasher>(&self, state: &mut Hasher) {
        self.id.hash(state);
    }
}
