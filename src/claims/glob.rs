//! What became of the files that a pattern such as `src/**/*.ts` stands for.

use super::fact::{Fact, Proof, Verdict};
use crate::project::Project;
use crate::text::paths;

pub(super) fn check(project: &Project, pattern: &str) -> Fact {
    let Some(glob) = Glob::of(pattern) else { return Fact::unverifiable("is not a valid pattern") };
    if let Some(file) = project.files.iter().find(|file| glob.matches(file)) {
        return Fact::holds_at(file);
    }
    // `*.log` is a kind of file, and no place.
    let is_place = pattern.contains('/') && !pattern.starts_with('*');
    let removals = project.history.last_removals(|old| is_place && glob.matches(old) && !project.is_memory(old));
    let Some(latest) = removals.into_iter().find(|removal| !project.ignores(&removal.path)) else {
        return Fact::unverifiable("matches no tracked file");
    };
    let old = &latest.path;
    if project.has_on_disk(old) {
        return Fact::holds_at(old);
    }
    // The folder before the first wildcard may have moved with all that it held, or else the files alone.
    let folder = paths::folder(&pattern[..pattern.find('*').unwrap_or(0)]);
    let moved_to = |new_folder: &str, commit| {
        let new = pattern.replacen(folder, new_folder, 1);
        let glob = Glob::of(&new)?;
        let is_there =
            !folder.is_empty() && !new_folder.is_empty() && project.files.iter().any(|file| glob.matches(file));
        is_there.then(|| Fact::moved(commit, &new, Proof::at(pattern)))
    };
    if !project.has_folder(folder)
        && let Some(whole) = project.fate_of(folder).filter(|fate| fate.survives)
        && let Some(fact) = moved_to(whole.last_path.trim_end_matches('/'), whole.commit)
    {
        return fact;
    }
    if let Some(alone) = project.fate_of(old).filter(|fate| fate.survives) {
        if paths::ends_with(paths::folder(old), folder)
            && let Some(fact) = moved_to(paths::folder(&alone.last_path), alone.commit)
        {
            return fact;
        }
        if paths::below(&alone.last_path, folder).is_some() {
            return Fact::doubtful("matches no file, though some are deeper in its folder");
        }
    }
    Fact::proven_by(latest.commit, Verdict::Gone, Proof::at(old).and_saying("no longer matches any file"))
}

struct Glob<'a> {
    matcher: globset::GlobMatcher,
    /// Its longest part without a wildcard, which is much quicker to look for.
    fixed: &'a str,
}

impl<'a> Glob<'a> {
    /// `None` for an invalid pattern.
    fn of(pattern: &'a str) -> Option<Self> {
        let glob = globset::GlobBuilder::new(&format!("**/{pattern}")).literal_separator(true).build().ok()?;
        let fixed = pattern.split(['*', '?', '[', ']']).max_by_key(|part| part.len()).unwrap_or_default();
        Some(Self { matcher: glob.compile_matcher(), fixed: fixed.trim_matches('/') })
    }

    /// Whether a file, or a folder that holds it, matches.
    fn matches(&self, file: &str) -> bool {
        file.contains(self.fixed)
            && std::iter::once(file).chain(paths::ancestors(file)).any(|path| self.matcher.is_match(path))
    }
}
