//! The new name of a symbol, from the commit that removed the old one.

use std::sync::Arc;

use foldhash::HashSet;

use super::Project;
use super::definitions::{Code, tokens};
use crate::git::{FileChange, Id};

/// With fewer words and signs, two bodies are the same by chance.
const FEWEST_TOKENS: usize = 8;

/// A larger commit is not searched for callers.
const MOST_FILES: usize = 40;

/// The one name that came into the file with the same body, or that took over the callers.
pub fn of(project: &Project, name: &str, commit: &str, path: &str) -> Option<String> {
    let change = project.past().changes_to(path).find(|change| change.commit.to_string() == commit)?;
    let (new, old) = (project.code_of(path, change.new)?, project.code_of(path, change.old)?);
    let (definition, known): (_, HashSet<&str>) = (old.definition_of(name)?, old.words().collect());
    let fresh: HashSet<&str> = new.words().filter(|word| !known.contains(word)).collect();
    let body = old.tokens_of(&definition);
    let callers = std::cell::LazyCell::new(|| calls(project, change, name, |change| change.old));
    let is_heir = |candidate: &&str| {
        let Some(other) = new.definition_of(candidate) else { return false };
        let renamed = body.iter().map(|token| if *token == name { candidate } else { token });
        (body.len() >= FEWEST_TOKENS && renamed.eq(new.tokens_of(&other).iter()))
            || (callers.iter().any(|call| call.contains("§("))
                && *callers == calls(project, change, candidate, |change| change.new))
    };
    let heirs: Vec<&str> = fresh.into_iter().filter(is_heir).collect();
    if let [heir] = heirs[..] { Some(heir.to_string()) } else { None }
}

/// The lines that use a name on one side of a commit, with `§` in its place.
fn calls(project: &Project, change: &FileChange, name: &str, side: fn(&FileChange) -> Option<Id>) -> Vec<String> {
    let in_code = |code: Arc<Code>| -> Vec<String> {
        let defined: Vec<usize> = code.definitions_of(name).iter().map(|definition| definition.line).collect();
        let lines = code.lines_with(name).filter(|line| !defined.contains(line)).filter_map(|line| code.line(line));
        lines
            .map(|line| tokens(line).into_iter().map(|token| if token == name { "§" } else { token }).collect())
            .collect()
    };
    let edits = project.past().changes_in(change.commit);
    let sources = edits.iter().filter(|other| edits.len() <= MOST_FILES && project.is_source(&other.path));
    sources.filter_map(|other| project.code_of(&other.path, side(other))).flat_map(in_code).collect()
}
