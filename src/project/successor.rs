//! The new name of a symbol, from the commit that removed the old one.

use foldhash::HashSet;

use super::code::tokens;
use super::{Code, Project, Removal};
use crate::git::{FileChange, Id};

/// With fewer words and signs, two bodies are the same by chance.
const FEWEST_TOKENS: usize = 8;

/// With more, a definition does more than pass a deprecated name on to its successor.
const MOST_TOKENS_OF_ALIAS: usize = 80;

/// A larger commit is not searched for callers.
const MOST_FILES: usize = 40;

const MOST_RENAMES: usize = 8;

/// What a removed symbol is called today, after any further renames in its file.
pub fn today(project: &Project, removal: &Removal) -> Option<String> {
    let path = match project.has_file(&removal.path) {
        true => removal.path.clone(),
        false => project.fate_of(&removal.path).filter(|fate| fate.survives)?.last_path,
    };
    let mut name = removal.new_name.clone()?;
    let code = project.code(&path)?;
    for _ in 0..MOST_RENAMES {
        if code.defines(&name) {
            return Some(name);
        }
        let commit = project.commit_that_ended(&path, |code| code.defines(&name))?;
        let change = project.history.change_to(&path, commit)?;
        let (old, new) = (project.code_of(&path, change.old)?, project.code_of(&path, change.new)?);
        name = new_name(project, &name, change, &old, &new)?;
    }
    None
}

/// The name that took the place of one that a change removed. `old` and `new` are the two sides of that change.
pub(super) fn new_name(project: &Project, name: &str, change: &FileChange, old: &Code, new: &Code) -> Option<String> {
    renamed_in(project, name, change, old, new).or_else(|| behind_alias(project, name, &change.path, old))
}

/// The one name that came into the file with the same body, or that took over the callers.
fn renamed_in(project: &Project, name: &str, change: &FileChange, old: &Code, new: &Code) -> Option<String> {
    let body = old.tokens_of(&old.definition_of(name)?);
    let known: HashSet<&str> = old.words().collect();
    let fresh: HashSet<&str> = new.words().filter(|word| !known.contains(word)).collect();
    let callers = std::cell::LazyCell::new(|| calls(project, change.commit, name, |change| change.old));
    let is_successor = |candidate: &&str| {
        let Some(definition) = new.definition_of(candidate) else { return false };
        let renamed = body.iter().map(|token| if *token == name { candidate } else { token });
        let has_same_body = body.len() >= FEWEST_TOKENS && renamed.eq(new.tokens_of(&definition).iter());
        has_same_body
            || (callers.iter().any(|call| call.contains("§("))
                && *callers == calls(project, change.commit, candidate, |change| change.new))
    };
    let successors: Vec<&str> = fresh.into_iter().filter(is_successor).collect();
    if let [only] = successors[..] { Some(only.to_string()) } else { None }
}

/// A rename often leaves the old name for a while, as `Old = New` or a wrapper that warns. `last` is the last version
/// that had it.
fn behind_alias(project: &Project, name: &str, path: &str, last: &Code) -> Option<String> {
    let alias = last.tokens_of(&last.definition_of(name)?);
    if alias.len() > MOST_TOKENS_OF_ALIAS {
        return None;
    }
    let mut targets = alias.into_iter().filter(|word| *word != name && word.len() > 2 && last.defines(word));
    targets.find_map(|target| {
        let commit = project.commit_that_ended(path, |code| code.has(name) && !code.has(target))?;
        let change = project.history.change_to(path, commit)?;
        let (old, new) = (project.code_of(path, change.old)?, project.code_of(path, change.new)?);
        renamed_in(project, name, change, &old, &new).filter(|renamed| renamed == target)
    })
}

/// The lines that use a name on one side of a commit, with `§` in its place.
fn calls(project: &Project, commit: Id, name: &str, side: fn(&FileChange) -> Option<Id>) -> Vec<String> {
    let changes = project.history.changes_in(commit);
    let mut calls = Vec::new();
    if changes.len() > MOST_FILES {
        return calls;
    }
    for change in changes.iter().filter(|change| project.is_source(&change.path)) {
        let Some(code) = project.code_of(&change.path, side(change)).filter(|code| code.has(name)) else { continue };
        let defined: Vec<usize> = code.definitions_of(name).iter().map(|definition| definition.line).collect();
        for line in code.lines_with(name).filter(|line| !defined.contains(line)).filter_map(|line| code.line(line)) {
            calls.push(tokens(line).into_iter().map(|token| if token == name { "§" } else { token }).collect());
        }
    }
    calls
}
