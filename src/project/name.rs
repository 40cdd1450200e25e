//! A name that the code may have.

use crate::text::words::capitalized;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameKind {
    Symbol,
    /// An environment variable or a constant: `MAX_TRIES`.
    Variable,
    Flag,
    /// Or a tool of an MCP server: a name that is registered in quotes.
    Subcommand,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    /// A flag has its dashes.
    pub text: String,
    pub kind: NameKind,
}

impl Name {
    /// A symbol or a variable, by its spelling.
    pub fn in_code(text: &str) -> Self {
        let is_variable = text.trim_matches('_').contains('_') && !text.contains(char::is_lowercase);
        Self { text: text.to_string(), kind: if is_variable { NameKind::Variable } else { NameKind::Symbol } }
    }

    pub fn flag(text: &str) -> Self {
        Self { text: text.to_string(), kind: NameKind::Flag }
    }

    pub fn subcommand(text: &str) -> Self {
        Self { text: text.to_string(), kind: NameKind::Subcommand }
    }

    pub fn is_identifier(&self) -> bool {
        matches!(self.kind, NameKind::Symbol | NameKind::Variable)
    }

    pub fn without_dashes(&self) -> &str {
        self.text.trim_start_matches("--")
    }

    /// A parser may derive `--dry-run` from a field `dry_run` or `dryRun`, and a subcommand from a variant `DryRun`.
    pub(super) fn spellings(&self) -> Vec<String> {
        if self.is_identifier() {
            return vec![self.text.clone()];
        }
        let bare = self.without_dashes();
        let mut words = bare.split('-');
        let camel: String = words.next().map(String::from).into_iter().chain(words.map(capitalized)).collect();
        let other = match self.kind {
            NameKind::Flag => bare.trim_start_matches("no-").to_string(),
            _ => capitalized(&camel),
        };
        vec![bare.to_string(), bare.replace('-', "_"), camel, other]
    }
}
