//! A command in backticks: a script of `package.json`, a target of a Makefile or a justfile, or a program on PATH.
//! It is looked up and never run.

use super::{Check, Finder, Kind};
use crate::claims::{Checker, Claim, Proof, Ruling, Verdict, Word};
use crate::git::Id;
use crate::project::{Project, source};
use crate::text::paths;

pub static KIND: Kind = Kind {
    name: "command",
    finders: &[Finder::Code(find)],
    check: Check::Each(check),
    is_anchor: |checked| checked.stands() && !checked.claim.value.is_empty(),
    ..Kind::PLAIN
};

// A claim's value is who defines the task, and is empty for a program.
const PACKAGE: &str = "package";
const MAKE: &str = "make";
const JUST: &str = "just";

/// What `yarn`, `pnpm` and `bun` do without a script of that name.
const BUILT_IN: &str = "add install i remove exec dlx x test build init link audit publish update upgrade create";

pub fn find(span: Word) -> Vec<Claim> {
    span.split(|character| "&;|".contains(character)).filter_map(read).collect()
}

fn read(command: Word) -> Option<Claim> {
    let mut words = command.text.split_whitespace().skip_while(|word| *word == "$" || word.contains('='));
    let program = words.next()?;
    let (runner, task) = match (program, words.next()?, words.next()) {
        ("npm" | "pnpm" | "yarn" | "bun", "run" | "run-script", Some(task)) => (PACKAGE, task),
        ("pnpm" | "yarn", task, _) if !BUILT_IN.split(' ').any(|own| own == task) => (PACKAGE, task),
        (MAKE | JUST, task, _) => (program, task),
        _ => ("", ""),
    };
    let is_name = |name: &str| {
        name.starts_with(char::is_alphanumeric)
            && name.chars().all(|character| character.is_alphanumeric() || "-_:".contains(character))
    };
    if !is_name(task) {
        return is_name(program).then(|| command.narrowed(program).claim(&KIND, program).guessed(true));
    }
    let range = command.narrowed(program).start..command.narrowed(task).start + task.len();
    Some(Claim { range, ..command.claim(&KIND, task).saying(runner) })
}

fn check(checker: &Checker, claim: &Claim) -> Ruling {
    match checker.project {
        _ if claim.value.is_empty() && is_on_path(&claim.key) => Ruling::holds("is on PATH"),
        _ if claim.value.is_empty() => Ruling::unverifiable("is not on PATH here"),
        Some(project) => check_task(project, &claim.value, &claim.key),
        None => Ruling::unverifiable("cannot be checked cheaply"),
    }
}

fn is_on_path(program: &str) -> bool {
    let file_name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&file_name).is_file())
}

fn check_task(project: &Project, runner: &str, task: &str) -> Ruling {
    let files = project.files.iter().chain(project.submodule_files().unwrap_or_default());
    let manifests: Vec<_> =
        files.filter(|path| is_manifest(runner, path)).map(|path| (path, project.text_of(path))).collect();
    let has_it = |text: &String| defines(runner, text, task) || (runner == MAKE && has_pattern_for(text, task));
    if let Some((path, _)) = manifests.iter().find(|(_, text)| text.as_ref().is_some_and(has_it)) {
        return Ruling::holds_at(path);
    }
    if manifests.iter().any(|(_, text)| text.is_none()) {
        return Ruling::unverifiable("may be in a manifest that cannot be read");
    }
    // `None` where that version cannot be read.
    let had_it =
        |blob: Option<Id>| blob.map_or(Some(false), |blob| Some(defines(runner, &project.version(blob)?, task)));
    let changes = project.past().changes.iter().filter(|change| is_manifest(runner, &change.path));
    match changes.take(2000).find(|change| had_it(change.old) == Some(true)) {
        Some(change) if had_it(change.new) == Some(false) && !project.may_hide_what_left(&change.path) => {
            Ruling::by(Verdict::Gone, change.commit, Proof::at(&change.path))
        }
        _ if manifests.is_empty() => Ruling::unverifiable("may be another project's"),
        _ => Ruling::doubtful("is not defined by the project"),
    }
}

fn is_manifest(runner: &str, path: &str) -> bool {
    let ends_with =
        |end: &str| path.get(path.len().saturating_sub(end.len())..).is_some_and(|tail| tail.eq_ignore_ascii_case(end));
    let is_named_so = match runner {
        PACKAGE => ends_with("package.json") && paths::name(path).eq_ignore_ascii_case("package.json"),
        MAKE => ends_with("makefile") || ends_with(".mk"),
        _ => ends_with("justfile") || ends_with(".just"),
    };
    is_named_so && !source::is_installed(path)
}

/// What stands before the colon of each rule.
fn rule_heads(manifest: &str) -> impl Iterator<Item = &str> {
    manifest.lines().filter(|line| !line.starts_with([' ', '\t', '#'])).filter_map(|line| Some(line.split_once(':')?.0))
}

fn defines(runner: &str, manifest: &str, task: &str) -> bool {
    if !manifest.contains(task) {
        return false;
    }
    if runner != PACKAGE {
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
