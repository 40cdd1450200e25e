//! What became of the files that a pattern such as `src/**/*.ts` stands for.

use super::{Proof, Ruling, Verdict};
use crate::project::Project;
use crate::text::paths;

pub(super) fn check(project: &Project, pattern: &str) -> Ruling {
    let Some(matches) = matcher(pattern) else { return Ruling::unverifiable("is not a valid pattern") };
    if let Some(file) = project.files.iter().map(String::as_str).find(&matches) {
        return Ruling::holds_at(file);
    }
    // `*.log` is a kind of file, and no place.
    let (past, is_place) = (project.past(), pattern.contains('/') && !pattern.starts_with('*'));
    let former = past.removed_files().filter(|(_, old)| is_place && matches(old) && !project.is_memory(old));
    let mut former = Vec::from_iter(former);
    former.sort_unstable();
    let latest = former.into_iter().find(|(_, old)| !project.ignores(old));
    let Some((when, old)) = latest else { return Ruling::unverifiable("matches no tracked file") };
    let folder = paths::folder(&pattern[..pattern.find('*').unwrap_or(0)]);
    if project.has_on_disk(old) {
        return Ruling::holds_at(old);
    }
    // The folder before the first wildcard may have moved with all that it held, or else the files alone.
    let whole = past.removal_of(project, folder).filter(|_| !project.has_folder(folder));
    let whole = whole.map(|removal| (removal.last.trim_end_matches('/').to_string(), removal));
    let alone = past.removal_of(project, old).filter(|_| paths::ends_with(paths::folder(old), folder));
    let alone = alone.map(|removal| (paths::folder(&removal.last).to_string(), removal));
    for (home, removal) in whole.into_iter().chain(alone).filter(|(home, removal)| removal.lives && !home.is_empty()) {
        let new = pattern.replacen(folder, &home, 1);
        if !folder.is_empty() && matcher(&new).is_some_and(|matches| project.files.iter().any(|file| matches(&&**file)))
        {
            return Ruling::moved(removal.commit, &new, Proof::at(pattern));
        }
    }
    if past
        .removal_of(project, old)
        .is_some_and(|removal| removal.lives && paths::below(&removal.last, folder).is_some())
    {
        return Ruling::doubtful("matches no file, though some are deeper in its folder");
    }
    Ruling::by(Verdict::Gone, past.changes[when].commit, Proof::at(old).and_saying("no longer matches any file"))
}

/// Whether a file, or a folder that holds it, matches; `None` for an invalid pattern.
fn matcher(pattern: &str) -> Option<impl Fn(&&str) -> bool> {
    let glob =
        globset::GlobBuilder::new(&format!("**/{pattern}")).literal_separator(true).build().ok()?.compile_matcher();
    let fixed = pattern.split(['*', '?', '[', ']']).max_by_key(|part| part.len()).unwrap_or_default().trim_matches('/');
    let fixed = memchr::memmem::Finder::new(fixed);
    Some(move |file: &&str| {
        fixed.find(file.as_bytes()).is_some()
            && std::iter::once(*file).chain(paths::ancestors(file)).any(|path| glob.is_match(path))
    })
}
