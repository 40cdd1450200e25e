//! Finds what a path means in the project, today or in its history. Every kind of claim that has a path asks here.

use super::claim::Setting;
use super::fact::{Fact, Proof, Verdict};
use super::glob;
use crate::agents::instructions::home_of;
use crate::project::{Fate, Project, is_on_this_machine};
use crate::store::Page;
use crate::text::file_kind::is_file_name;
use crate::text::{FileKind, paths};

/// Where a relative path starts from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    Root,
    /// It may be the tail of a longer path.
    Anywhere,
}

/// The one tracked file that a page means by a path.
pub(super) fn file_named(project: &Project, page: &Page, path: &str) -> Option<String> {
    let at_home = page.loading.map(|_| paths::join(home_of(&page.path), path));
    let mut spellings = at_home.into_iter().chain(project.path_of(path)).chain(paths::normalize(path));
    if let Some(whole) = spellings.find(|file| project.has_file(file)) {
        return Some(whole);
    }
    let longer: Vec<&str> = project.ending_with(path).filter(|file| project.has_file(file)).collect();
    if let [only] = longer[..] { Some(only.to_string()) } else { None }
}

/// A path of any form: relative, absolute, or outside the project.
pub(super) fn check(project: Option<&Project>, path: &str, setting: Setting) -> Fact {
    if !paths::is_absolute(path) {
        return match project {
            Some(project) => check_within(project, path, setting, Start::Anywhere),
            None => Fact::unverifiable("there is no project to check it against"),
        };
    }
    if let Some(project) = project
        && let Some(within) = project.path_of(path)
    {
        check_within(project, &within, setting, Start::Root)
    } else if is_on_this_machine(path) {
        Fact::holds("is on this machine")
    } else if path.starts_with("~/") && !path.contains('*') {
        Fact::doubtful("is not on this machine")
    } else {
        Fact::unverifiable("may be on another machine")
    }
}

/// An instruction file speaks of its own folder first, and then of those around it. `None` where the path is not theirs.
pub(super) fn check_at_home(project: &Project, page: &Page, path: &str, setting: Setting) -> Option<Fact> {
    let home = home_of(&page.path);
    if page.loading.is_none() || home.is_empty() || paths::is_absolute(path) {
        return None;
    }
    let mut beside = std::iter::once(home).chain(paths::ancestors(home)).map(|folder| paths::join(folder, path));
    if let Some(found) = beside.find(|found| project.tracks(found.trim_end_matches('/'))) {
        return Some(Fact::holds_at(found.trim_end_matches('/')));
    }
    if !path.contains('/')
        && let Some(deeper) = project.ending_with(path).find(|found| paths::is_within(found, home))
    {
        return Some(Fact::holds_at(deeper));
    }
    let fact = check_within(project, &paths::join(home, path), setting, Start::Root);
    let path = path.trim_end_matches('/');
    // A folder that is still the end of its new path leads a reader there.
    if let Some(new) = fact.moved_to()
        && !is_file_name(path)
        && paths::below(new, home).is_some_and(|new| paths::ends_with(new, path))
    {
        return Some(Fact::holds_at(new));
    }
    (fact.verdict == Verdict::Holds || (fact.is_false() && !project.tracks(path))).then_some(fact)
}

pub(super) fn check_within(project: &Project, spelled: &str, setting: Setting, start: Start) -> Fact {
    let Some(path) = paths::normalize(spelled) else {
        return match is_on_this_machine(&project.root.join(spelled).to_string_lossy()) {
            true => Fact::holds("is on this machine"),
            false => Fact::unverifiable("lies outside the project"),
        };
    };
    if path.contains('*') {
        return glob::check(project, &path);
    }
    if path.is_empty() || project.tracks(&path) || project.has_on_disk(&path) {
        return Fact::holds_at(&path);
    }
    if project.is_in_submodule(&path) {
        return Fact::unverifiable("lies in a submodule");
    }
    let is_module = paths::extension(&path).is_none() && !spelled.ends_with('/');
    if is_module && let Some(file) = project.starting_with(&format!("{path}.")).first() {
        return Fact::holds_at(file);
    }
    // "read/write" in a sentence is not the folder `io/read/write`.
    let may_be_tail = start == Start::Anywhere && !(is_module && setting == Setting::Prose);
    let longer = if may_be_tail { project.ending_with(&path).min_by_key(|found| found.len()) } else { None };
    match longer {
        Some(longer) if !path.contains('/') => Fact::holds_at(longer),
        _ => match Former::of(project, &path, may_be_tail) {
            Some(former) => former.fact(project, &path, start, longer),
            None => longer.map_or_else(|| never_tracked(project, &path, spelled.ends_with('/')), Fact::holds_at),
        },
    }
}

/// The last of the old files or folders that a path fits.
struct Former<'a> {
    path: &'a str,
    fate: Fate,
    /// Others fit too, and went elsewhere.
    is_ambiguous: bool,
}

impl<'a> Former<'a> {
    fn of(project: &'a Project, path: &str, may_be_tail: bool) -> Option<Self> {
        let mut fitting: Vec<&str> =
            project.history.removed_ending_with(path).filter(|old| !project.is_memory(old)).collect();
        if !may_be_tail || (path.contains('/') && fitting.contains(&path)) {
            fitting.retain(|old| *old == path);
        }
        fitting.sort_unstable();
        let with_fate = |path| Some(Self { path, fate: project.fate_of(path)?, is_ambiguous: false });
        let all: Vec<Self> = fitting.into_iter().filter_map(with_fate).collect();
        let is_ambiguous = all.windows(2).any(|pair| pair[0].fate.last_path != pair[1].fate.last_path);
        Some(Self { is_ambiguous, ..all.into_iter().min_by_key(|former| former.fate.age)? })
    }

    /// `longer` is a path of today that ends with the cited one.
    fn fact(&self, project: &Project, cited: &str, start: Start, longer: Option<&str>) -> Fact {
        let (old, fate) = (self.path, &self.fate);
        let is_ignored = || project.ignores(old) || (!is_file_name(old) && project.ignores(&format!("{old}/")));
        // A file of keys may have moved since git stopped tracking it.
        let is_ignored_elsewhere = || {
            let rules = project.text_of(".gitignore").unwrap_or_default();
            rules.lines().any(|rule| !rule.starts_with(['!', '#']) && paths::ends_with(rule.trim_end(), cited))
        };
        let may_be_in_submodule = || {
            let has_it = |files: &Vec<String>| files.iter().any(|file| paths::ends_with(file, cited));
            !cited.contains('/') && project.submodule_files.as_ref().is_none_or(has_it)
        };
        if fate.survives && self.still_leads_there(cited, start) {
            Fact::holds_at(fate.last_path.trim_end_matches('/'))
        } else if fate.survives && old == cited && !is_ignored() {
            self.moved_or_gone()
        } else if let Some(longer) = longer {
            Fact::holds_at(longer)
        } else if start == Start::Anywhere && !fate.survives && project.ending_with(cited).next().is_some() {
            Fact::unverifiable("may be the end of a longer path")
        } else if project.has_on_disk(old) {
            Fact::holds_at(old)
        } else if is_ignored() || project.is_in_submodule(old) || (old != cited && is_ignored_elsewhere()) {
            Fact::unverifiable("is no longer tracked, but may still be used")
        } else if fate.is_unclear {
            Fact::unverifiable("left in a commit that cannot be read in full")
        } else if may_be_in_submodule() {
            Fact::unverifiable("may be a file of a submodule")
        } else if self.is_ambiguous && fate.survives {
            // None of the files of that name is there, but which one the note means is for a person to say.
            let proof = Proof::saying(format!("fits several old files, of which {old} is now {}", fate.last_path));
            Fact::moved(fate.commit, &fate.last_path, proof)
        } else {
            self.moved_or_gone()
        }
    }

    /// A folder that is still the end of its new path, or a shorthand whose parts are all in it, leads a reader there.
    fn still_leads_there(&self, cited: &str, start: Start) -> bool {
        let new = self.fate.last_path.trim_end_matches('/');
        let mut parts = new.split('/');
        let is_shorthand = self.path != cited
            && paths::name(new) == paths::name(cited)
            && cited.split('/').all(|part| parts.any(|own| own == part));
        is_shorthand || (start == Start::Anywhere && paths::ends_with(new, cited) && !is_file_name(cited))
    }

    fn moved_or_gone(&self) -> Fact {
        let Fate { commit, last_path, survives, is_split, .. } = &self.fate;
        let mut proof = Proof::at(self.path);
        if *survives {
            if last_path.ends_with('/') && paths::extension(self.path).is_some() {
                proof = proof.and_saying(format!("is now the folder {last_path}"));
            }
            if *is_split {
                proof = proof.and_saying(format!("was split, and most of it is now in {last_path}"));
            }
            return Fact { is_split: *is_split, ..Fact::moved(*commit, last_path, proof) };
        }
        if last_path.trim_end_matches('/') != self.path {
            proof = proof.and_saying(format!("became {last_path}, which was deleted"));
        }
        Fact::proven_by(*commit, Verdict::Gone, proof)
    }
}

fn never_tracked(project: &Project, path: &str, is_folder: bool) -> Fact {
    let looks_ours = path.split_once('/').is_some_and(|(top, _)| project.has_folder(top) || project.limit.is_some());
    // "read/write" and `cart.total` are not worth a question to git.
    let may_be_ignored = looks_ours || is_folder || is_file_name(path) || FileKind::of(path).may_be_made;
    if may_be_ignored && project.ignores(path) {
        Fact::unverifiable("is ignored by git")
    } else if !looks_ours || (paths::extension(path).is_none() && !is_folder) {
        Fact::unverifiable("is not known to the project")
    } else if project.limit.is_some() {
        Fact::doubtful("is not in the project")
    } else {
        Fact::doubtful("is not in the project, and never was on this branch")
    }
}
