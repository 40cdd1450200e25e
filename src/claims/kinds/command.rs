//! A command in backticks: a script of `package.json`, a target of a Makefile or a justfile, or a program on PATH.
//! It is looked up and never run.

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Runner};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::git::Id;
use crate::project::Project;
use crate::project::source;
use crate::text::paths;

/// How many old versions of the manifests are searched, newest first.
const MOST_VERSIONS: usize = 2000;

/// What `yarn`, `pnpm` and `bun` do without a script of that name.
const BUILT_IN: &str = "add install i remove exec dlx x test build init link audit publish update upgrade create";

pub fn find(span: Word) -> Vec<Claim> {
    span.split(|character| "&;|".contains(character)).filter_map(read).collect()
}

fn read(command: Word) -> Option<Claim> {
    let mut words = command.text.split_whitespace().skip_while(|word| *word == "$" || word.contains('='));
    let program = words.next()?;
    let task = match (program, words.next()?, words.next()) {
        ("npm" | "pnpm" | "yarn" | "bun", "run" | "run-script", Some(task)) => Some((Runner::Package, task)),
        ("pnpm" | "yarn", task, _) if !BUILT_IN.split(' ').any(|own| own == task) => Some((Runner::Package, task)),
        ("make", task, _) => Some((Runner::Make, task)),
        ("just", task, _) => Some((Runner::Just, task)),
        _ => None,
    };
    let program = command.narrowed(program);
    match task {
        Some((runner, task)) if is_name(task) => {
            let range = program.start..command.narrowed(task).range().end;
            Some(Claim { range, ..command.claim(About::Task { runner, name: task.to_string() }) })
        }
        _ => is_name(program.text).then(|| program.claim(About::Program(program.text.to_string())).guessed(true)),
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric)
        && word.chars().all(|character| character.is_alphanumeric() || "-_:".contains(character))
}

pub fn check_program(program: &str) -> Fact {
    let file_name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    match std::env::split_paths(&path).any(|folder| folder.join(&file_name).is_file()) {
        true => Fact::holds("is on PATH"),
        false => Fact::unverifiable("is not on PATH here"),
    }
}

pub fn check_task(checker: &Checker, claim: &Claim, runner: Runner, task: &str) -> Option<Fact> {
    let project = checker.project?;
    Some(checker.once(claim, || look_up(project, runner, task)))
}

fn look_up(project: &Project, runner: Runner, task: &str) -> Fact {
    let files = project.files.iter().chain(project.submodule_files.iter().flatten());
    let manifests: Vec<&String> = files.filter(|path| is_manifest(runner, path)).collect();
    let mut has_unread = false;
    for path in &manifests {
        match project.text_of(path) {
            Some(text) if defines(runner, &text, task) || (runner == Runner::Make && has_pattern_for(&text, task)) => {
                return Fact::holds_at(path);
            }
            Some(_) => {}
            None => has_unread = true,
        }
    }
    if has_unread {
        return Fact::unverifiable("may be in a manifest that cannot be read");
    }
    // `None` where that version cannot be read.
    let had_it =
        |blob: Option<Id>| blob.map_or(Some(false), |blob| Some(defines(runner, &project.version(blob)?, task)));
    let changes = project.history.changes.iter().filter(|change| is_manifest(runner, &change.path));
    if let Some(change) = changes.take(MOST_VERSIONS).find(|change| had_it(change.old) == Some(true))
        && had_it(change.new) == Some(false)
        && project.submodule_files.is_some()
        && !project.may_encrypt(&change.path)
    {
        Fact::proven_by(change.commit, Verdict::Gone, Proof::at(&change.path))
    } else if manifests.is_empty() {
        Fact::unverifiable("may be another project's")
    } else {
        Fact::doubtful("is not defined by the project")
    }
}

fn is_manifest(runner: Runner, path: &str) -> bool {
    let ends_with =
        |end: &str| path.get(path.len().saturating_sub(end.len())..).is_some_and(|tail| tail.eq_ignore_ascii_case(end));
    let is_named_so = match runner {
        Runner::Package => ends_with("package.json") && paths::name(path).eq_ignore_ascii_case("package.json"),
        Runner::Make => ends_with("makefile") || ends_with(".mk"),
        Runner::Just => ends_with("justfile") || ends_with(".just"),
    };
    is_named_so && !source::is_installed(path)
}

/// What stands before the colon of each rule.
fn rule_heads(manifest: &str) -> impl Iterator<Item = &str> {
    manifest.lines().filter(|line| !line.starts_with([' ', '\t', '#'])).filter_map(|line| Some(line.split_once(':')?.0))
}

fn defines(runner: Runner, manifest: &str, task: &str) -> bool {
    if !manifest.contains(task) {
        return false;
    }
    if runner != Runner::Package {
        return rule_heads(manifest).any(|head| head.trim_start_matches('@').split_whitespace().any(|own| own == task));
    }
    // A manifest that does not parse proves nothing.
    let package = serde_json::from_str::<serde_json::Value>(manifest);
    package.map_or(true, |package| !package["scripts"][task].is_null())
}

/// `deploy-%:` may build a target that no longer has a rule of its own.
fn has_pattern_for(manifest: &str, task: &str) -> bool {
    let mut patterns = rule_heads(manifest).filter_map(|head| head.trim().split_once('%'));
    patterns.any(|(start, end)| task.starts_with(start) && task.ends_with(end))
}
