//! Branches, tags, commits and skills. A missing one may live elsewhere, so it is a hint at most.

use std::time::Duration;

use super::verdict::Ruling;
use super::{Kind, Proof, Verdict};
use crate::agents::claude;
use crate::project::Project;

const PATIENCE: Duration = Duration::from_secs(10);

pub fn check(project: &Project, kind: &Kind, name: &str, is_online: bool) -> Ruling {
    let Some(repo) = &project.repo else { return Ruling::unverifiable("the project is not under git") };
    if *kind == Kind::Commit {
        return repo.resolve(name).map_or_else(
            || Ruling::unverifiable("is not a commit of this clone"),
            |_| Ruling::holds("is a commit of the project"),
        );
    }
    let folders: &[&str] = if *kind == Kind::Tag { &["refs/tags/"] } else { &["refs/heads/", "refs/remotes/"] };
    let Ok(names) = folders.iter().map(|folder| repo.refs_under(folder)).collect::<Result<Vec<_>, _>>() else {
        return Ruling::unverifiable("the project's refs cannot be read");
    };
    if let Some(found) = names.iter().flatten().find(|found| crate::text::paths::ends_with(found, name)) {
        return Ruling::holds(format!("is {found}"));
    }
    if is_online && repo.some_remote_has(name, PATIENCE).is_ok_and(|has| has) {
        return Ruling::holds("is on a remote");
    }
    match project
        .merges()
        .iter()
        .find(|merge| merge.subject().split([' ', '\'']).any(|word| crate::text::paths::ends_with(word, name)))
    {
        Some(merge) => Ruling {
            is_doubtful: true,
            ..Ruling::by(Verdict::Unverifiable, merge.id, Proof::saying("was merged, and is no longer in this clone"))
        },
        None => Ruling::doubtful("is not in this clone"),
    }
}

/// A skill, a slash command or a subagent.
pub fn check_skill(project: Option<&Project>, name: &str) -> Ruling {
    let files = [
        format!("skills/{name}/SKILL.md"),
        format!("commands/{}.md", name.replace(':', "/")),
        format!("agents/{name}.md"),
    ];
    let folders = project.map(|project| project.root.join(".claude")).into_iter().chain([claude::config_dir()]);
    if let Some(file) =
        folders.flat_map(|folder| files.clone().map(|file| folder.join(file))).find(|file| file.is_file())
    {
        return Ruling::holds(format!("is {}", crate::folders::abbreviate(&file)));
    }
    if let Some(file) = files
        .iter()
        .map(|file| format!(".claude/{file}"))
        .find(|file| project.is_some_and(|project| project.has_file(file)))
    {
        return Ruling::holds_at(&file);
    }
    let fate = project.and_then(|project| {
        let former = files.iter().map(|file| format!(".claude/{file}")).filter(|path| !project.ignores(path));
        former.filter_map(|path| Some((project.past().fate(project, &path)?, path))).next()
    });
    match fate {
        // One that moved under its own name, into a plugin say, is still called so.
        Some((fate, path))
            if !(fate.is_unclear || (fate.lives && fate.last.split(['/', '.']).any(|part| part == name))) =>
        {
            Ruling::by(
                Verdict::Gone,
                fate.commit,
                Proof { detail: Some(format!("was removed with {path}")), ..Proof::at(&path) },
            )
        }
        _ => Ruling::unverifiable("may be built in, or come from a plugin"),
    }
}
