//! A subcommand of the project's own program, or a tool of its own MCP server.

use super::name;
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim};
use crate::claims::fact::Fact;
use crate::claims::word::Word;
use crate::project::Name;
use crate::text::pattern;

pub fn find(span: Word) -> Vec<Claim> {
    let call = pattern!(concat!(
        r"^ *(?:\$ |npx |uv run |\./)?(?<program>[a-z][a-z0-9_-]+) (?<name>[a-z][a-z0-9-]+[a-z0-9])(?: |$)",
        r"|^mcp__.+__(?<tool>[a-z0-9_-]+)$",
    ));
    let read = |groups: regex::Captures| {
        let word = span.narrowed(&span.text[groups.name("name").or(groups.name("tool"))?.range()]);
        let program = groups.name("program").map(|program| program.as_str().to_string());
        Some(word.claim(About::Subcommand { program, name: Name::subcommand(word.text) }).guessed(true))
    };
    Vec::from_iter(call.captures(span.text).and_then(read))
}

pub fn check(checker: &Checker, claim: &Claim, program: Option<&str>, subcommand: &Name) -> Option<Fact> {
    let project = checker.project?;
    program
        .is_none_or(|program| project.has_program(program))
        .then(|| checker.once(claim, || name::look_up(checker, subcommand)))
}
