//! Scripts of `package.json`, targets of Makefiles and justfiles, and programs on PATH.

use super::verdict::Ruling;
use super::{Proof, Runner, Verdict};
use crate::git::Id;
use crate::project::Project;
use crate::text::paths;

fn is_manifest(runner: Runner, path: &str) -> bool {
    let ends_with =
        |end: &str| path.get(path.len().saturating_sub(end.len())..).is_some_and(|tail| tail.eq_ignore_ascii_case(end));
    let is_named_so = match runner {
        Runner::Package => paths::name(path).eq_ignore_ascii_case("package.json"),
        Runner::Make => ends_with("makefile") || ends_with(".mk"),
        Runner::Just => ends_with("justfile") || ends_with(".just"),
    };
    is_named_so && !crate::project::source::is_installed(path)
}

fn defines(runner: Runner, manifest: &str, task: &str) -> bool {
    if runner == Runner::Package {
        // A manifest that does not parse proves nothing.
        return serde_json::from_str::<serde_json::Value>(manifest)
            .map_or(manifest.contains(task), |package| !package["scripts"][task].is_null());
    }
    let mut rules =
        manifest.lines().filter(|line| !line.starts_with([' ', '\t', '#'])).filter_map(|line| line.split_once(':'));
    rules.any(|(head, _)| head.trim_start_matches('@').split_whitespace().any(|target| target == task))
}

/// `deploy-%:` may build a target that no longer has a rule of its own.
fn has_pattern_for(manifest: &str, task: &str) -> bool {
    let heads =
        manifest.lines().filter(|line| !line.starts_with([' ', '\t', '#'])).filter_map(|line| line.split_once(':'));
    heads
        .filter_map(|(head, _)| head.trim().split_once('%'))
        .any(|(start, end)| task.starts_with(start) && task.ends_with(end))
}

pub fn check(project: &Project, runner: Runner, task: &str) -> Ruling {
    let has_it = |path: &&String| {
        project.text_of(path).is_some_and(|text| {
            defines(runner, &text, task) || (runner == Runner::Make && has_pattern_for(&text, task))
        })
    };
    let files = project.files.iter().chain(project.submodule_files().unwrap_or_default());
    if let Some(path) = files.filter(|path| is_manifest(runner, path)).find(has_it) {
        return Ruling::holds_at(path);
    }
    if project.files.iter().any(|path| is_manifest(runner, path) && project.text_of(path).is_none()) {
        return Ruling::unverifiable("may be in a manifest that cannot be read");
    }
    // `None` where that version cannot be read.
    let has_task =
        |blob: Option<Id>| blob.map_or(Some(false), |blob| Some(defines(runner, &project.version(blob)?, task)));
    let changes = project.past().touches.iter().filter(|touch| is_manifest(runner, &touch.path));
    match changes.take(2000).find(|touch| has_task(touch.old) == Some(true)) {
        Some(touch) if has_task(touch.new) == Some(false) && !project.may_hide_what_left(&touch.path) => {
            Ruling::by(Verdict::Gone, touch.commit, Proof::at(&touch.path))
        }
        _ if project.files.iter().any(|path| is_manifest(runner, path)) => {
            Ruling::doubtful("is not defined by the project")
        }
        _ => Ruling::unverifiable("may be another project's"),
    }
}

pub fn check_program(name: &str) -> Ruling {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let file_name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    match std::env::split_paths(&search_path).any(|folder| folder.join(&file_name).is_file()) {
        true => Ruling::holds("is on PATH"),
        false => Ruling::unverifiable("is not on PATH here"),
    }
}
