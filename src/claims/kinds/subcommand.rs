//! A subcommand of the project's own program, or a tool of its own MCP server.

use super::{Check, Finder, Kind, name, silent};
use crate::claims::{Checker, Claim, Ruling, Verdict, Word};
use crate::project::source::NameKind;
use crate::text::pattern;

pub static KIND: Kind = Kind {
    name: "subcommand",
    finders: &[Finder::Code(find)],
    names: |_| Some(NameKind::Subcommand),
    check: Check::Each(check),
    is_anchor: |_| false,
    ..Kind::PLAIN
};

/// The value is the program, and is empty for an MCP tool.
pub fn find(span: Word) -> Vec<Claim> {
    let call = pattern!(
        r"^ *(?:\$ |npx |uv run |\./)?([a-z][a-z0-9_-]+) ([a-z][a-z0-9-]+[a-z0-9])(?: |$)|^()mcp__.+__([a-z0-9_-]+)$"
    );
    let read = |groups: regex::Captures| {
        let (program, name) = groups.get(1).zip(groups.get(2)).or(groups.get(3).zip(groups.get(4)))?;
        let word = span.narrowed(&span.text[name.range()]);
        Some(word.claim(&KIND, word.text).saying(program.as_str()).guessed(true))
    };
    Vec::from_iter(call.captures(span.text).and_then(read))
}

pub fn is_ours(checker: &Checker, claim: &Claim) -> bool {
    claim.is(&KIND) && (claim.value.is_empty() || checker.is_own_program(&claim.value))
}

fn check(checker: &Checker, claim: &Claim) -> Ruling {
    let ruling = is_ours(checker, claim).then(|| name::look_up(checker, claim));
    ruling.filter(|ruling| ruling.verdict != Verdict::Unverifiable).unwrap_or_else(silent)
}
