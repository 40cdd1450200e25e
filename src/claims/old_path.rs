//! Checks a path against the working tree, then against history.

use super::verdict::Ruling;
use super::{Claim, Kind, Proof, Setting, Verdict};
use crate::folders;
use crate::project::Project;
use crate::project::past::Fate;
use crate::text::paths;

/// Where people keep their checkouts. `/srv/shop` is a server's copy, whatever it is called.
const HOMES: [&str; 7] = ["~/", "/Users/", "/home/", "/root/", "/mnt/", "/workspace", "/c/"];

fn is_in_a_home(path: &str) -> bool {
    HOMES.iter().any(|home| path.starts_with(home)) || path.get(1..3) == Some(":/")
}

/// The path within the project that an absolute one names, on this machine or another.
pub fn within(project: &Project, path: &str) -> Option<String> {
    let expanded = folders::expand_home(path);
    if let Some(rest) = folders::relative(&expanded, &project.root) {
        return Some(rest);
    }

    let name = project.root.file_name()?.to_string_lossy().to_ascii_lowercase();
    let at = path.to_ascii_lowercase().find(&format!("/{name}/")).filter(|_| is_in_a_home(path))?;
    let (root, rest) = path.split_at(at + name.len() + 2);
    // A folder of that name that is here too is another checkout, with a state of its own.
    (!is_here(root)).then(|| rest.to_string())
}

/// Looks without opening. A network path is not even looked at.
pub fn is_here(path: &str) -> bool {
    !["//", "/net/", "/afs/"].iter().any(|remote| path.starts_with(remote))
        && folders::expand_home(path).symlink_metadata().is_ok()
}

/// Has history answer for all the missing paths at once.
pub fn prepare_for(project: &Project, claims: &[Claim]) {
    let paths = claims.iter().filter(|claim| claim.kind == Kind::Path).map(|claim| claim.key.as_str());
    let mut missing =
        paths.filter(|path| !project.has_file(path) && project.ending_with(path).next().is_none()).peekable();
    if missing.peek().is_some() {
        project.past().prepare_for(project, missing);
    }
}

pub fn check(project: Option<&Project>, claim: &Claim) -> Ruling {
    let key = claim.key.as_str();
    if !paths::is_absolute(key) {
        return project.map_or_else(
            || Ruling::unverifiable("there is no project to check it against"),
            |project| check_relative(project, key, claim, false),
        );
    }
    if let Some((project, rest)) = project.and_then(|project| Some((project, within(project, key)?))) {
        return check_relative(project, &rest, claim, true);
    }
    match is_here(key) {
        true => Ruling::holds("is on this machine"),
        false if key.starts_with("~/") && !key.contains('*') => Ruling::doubtful("is not on this machine"),
        false => Ruling::unverifiable("may be on another machine"),
    }
}

/// `is_rooted`: the path starts at the project's root, and is not the tail of a longer one.
pub fn check_relative(project: &Project, spelled: &str, claim: &Claim, is_rooted: bool) -> Ruling {
    let Some(path) = paths::normalize(spelled) else {
        return match is_here(&project.root.join(spelled).to_string_lossy()) {
            true => Ruling::holds("is on this machine"),
            false => Ruling::unverifiable("lies outside the project"),
        };
    };
    if path.contains('*') {
        return check_glob(project, &path);
    }
    if path.is_empty() || project.tracks(&path) || project.has_on_disk(&path) {
        return Ruling::holds_at(&path);
    }
    if project.is_in_submodule(&path) {
        return Ruling::unverifiable("lies in a submodule");
    }
    let is_module = paths::extension(&path).is_none() && !spelled.ends_with('/');
    if let Some(file) = project.starting_with(&format!("{path}.")).first().filter(|_| is_module) {
        return Ruling::holds_at(file);
    }
    // "read/write" in a sentence is not the folder `io/read/write`.
    let may_be_tail = !(is_rooted || (is_module && claim.setting == Setting::Prose));
    let longer = project.ending_with(&path).min_by_key(|found| found.len()).filter(|_| may_be_tail);
    let is_bare = !path.contains('/');
    if let Some(longer) = longer.filter(|_| is_bare) {
        return Ruling::holds_at(longer);
    }
    let past = project.past();
    let mut former: Vec<&str> =
        past.ending_with(&path).filter(|old| (may_be_tail || *old == path) && !project.is_memory(old)).collect();
    former.sort_unstable();
    if former.contains(&path.as_str()) && !is_bare {
        former = vec![&path];
    }
    let fates: Vec<(&str, Fate)> = former.iter().filter_map(|old| Some((*old, past.fate(project, old)?))).collect();
    let is_ambiguous = fates.windows(2).any(|pair| pair[0].1.last != pair[1].1.last);
    let latest = fates.into_iter().min_by_key(|(_, fate)| fate.when);
    match (latest, longer) {
        (Some((old, fate)), _) if old == path && fate.lives && !project.ignores(old) => ruling_of(old, &fate),
        (_, Some(longer)) => Ruling::holds_at(longer),
        (Some((old, _)), _) if project.has_on_disk(old) => Ruling::holds_at(old),
        (Some((old, _)), _)
            if project.ignores(old) || project.ignores(&format!("{old}/")) || project.is_in_submodule(old) =>
        {
            Ruling::unverifiable("is no longer tracked, but may still be used")
        }
        (Some((_, fate)), _) if fate.is_unclear => Ruling::unverifiable("left in a commit that cannot be read in full"),
        (Some(_), _)
            if is_bare
                && project
                    .submodule_files()
                    .is_none_or(|files| files.iter().any(|file| paths::ends_with(file, &path))) =>
        {
            Ruling::unverifiable("may be a file of a submodule")
        }
        // None of the files of that name is there, but which one the note means is for a person to say.
        (Some((old, fate)), _) if is_ambiguous && fate.lives => {
            let detail = Some(format!("fits several old files, of which {old} is now {}", fate.last));
            Ruling::by(
                Verdict::Moved,
                fate.commit,
                Proof { detail, moved_to: Some(fate.last.trim_end_matches('/').to_string()), ..Proof::default() },
            )
        }
        (Some((old, fate)), _) => ruling_of(old, &fate),
        (None, None) => never_tracked(project, &path),
    }
}

fn ruling_of(old: &str, fate: &Fate) -> Ruling {
    if fate.lives {
        let detail = (fate.last.ends_with('/') && paths::extension(old).is_some())
            .then(|| format!("is now the folder {}", fate.last));
        return Ruling::by(
            Verdict::Moved,
            fate.commit,
            Proof { moved_to: Some(fate.last.trim_end_matches('/').to_string()), detail, ..Proof::at(old) },
        );
    }
    let detail = (fate.last.trim_end_matches('/') != old).then(|| format!("became {}, which was deleted", fate.last));
    Ruling::by(Verdict::Gone, fate.commit, Proof { detail, ..Proof::at(old) })
}

fn never_tracked(project: &Project, path: &str) -> Ruling {
    let looks_ours = path.split_once('/').is_some_and(|(top, _)| project.has_folder(top) || project.limit.is_some());
    match (project.ignores(path), looks_ours && paths::extension(path).is_some(), &project.limit) {
        (true, ..) => Ruling::unverifiable("is ignored by git"),
        (false, true, Some(_)) => Ruling::doubtful("is not in the project"),
        (false, true, None) => Ruling::doubtful("is not in the project, and never was on this branch"),
        (false, false, _) => Ruling::unverifiable("is not known to the project"),
    }
}

fn check_glob(project: &Project, pattern: &str) -> Ruling {
    let glob = globset::GlobBuilder::new(&format!("**/{pattern}")).literal_separator(true).build();
    let Ok(glob) = glob.map(|glob| glob.compile_matcher()) else {
        return Ruling::unverifiable("is not a valid pattern");
    };
    let fixed = pattern.split(['*', '?', '[', ']']).max_by_key(|part| part.len()).unwrap_or_default().trim_matches('/');
    let matches = |file: &&str| {
        file.contains(fixed) && std::iter::once(*file).chain(paths::ancestors(file)).any(|path| glob.is_match(path))
    };
    if let Some(file) = project.files.iter().map(String::as_str).find(matches) {
        return Ruling::holds_at(file);
    }
    // `*.log` is a kind of file, and no place.
    let past = project.past();
    let former = past.removed_files().filter(|_| pattern.contains('/') && !pattern.starts_with('*')).filter(matches);
    let latest = former
        .filter(|old| !project.ignores(old) && !project.is_memory(old))
        .filter_map(|old| Some((old, past.fate(project, old)?)))
        .min_by_key(|(_, fate)| fate.when);
    match latest {
        Some((old, fate)) => Ruling::by(
            Verdict::Gone,
            past.touches[fate.when].commit,
            Proof { detail: Some("no longer matches any file".into()), ..Proof::at(old) },
        ),
        None => Ruling::unverifiable("matches no tracked file"),
    }
}

/// A line of a file that is there. Of a file that is not, the path's own claim speaks.
pub fn check_line(project: Option<&Project>, claim: &Claim, line: usize) -> Ruling {
    let file = check(project, claim);
    let (Some(project), Some(path), Verdict::Holds) = (project, file.proof.path.as_deref(), file.verdict) else {
        return Ruling::unverifiable("its file is not there to be read");
    };
    let is_ambiguous = !project.has_file(&claim.key) && project.ending_with(&claim.key).nth(1).is_some();
    let Some(length) = project.text_of(path).filter(|_| !is_ambiguous).map(|text| text.lines().count()) else {
        return Ruling::unverifiable("its file is not known beyond doubt");
    };
    if line <= length {
        return Ruling::holds_at(path);
    }
    // A file that never had this line is not the one that the note means.
    let is_long_enough = |blob| project.version(blob).is_some_and(|old| old.matches('\n').count() + 1 >= line);
    let shrunk = project
        .past()
        .touches
        .iter()
        .filter(|touch| touch.path == path)
        .take(200)
        .find(|touch| touch.old.is_some_and(is_long_enough));
    let proof = Proof {
        detail: Some(format!("is past the end: {path} has {}", crate::text::count(length, "line"))),
        ..Proof::at(path)
    };
    match shrunk {
        Some(touch) => Ruling::by(Verdict::Contradicted, touch.commit, proof),
        None if path == claim.key && path.contains('/') => Ruling::new(Verdict::Contradicted, proof),
        None => Ruling::unverifiable("may mean another file of that name"),
    }
}

/// A data file that left git while the code still names it is made at run time.
pub fn spare_data_files(project: &Project, rulings: Vec<&mut Ruling>) {
    let is_data = |path: &&str| {
        paths::extension(path).is_some_and(|extension| {
            ["json", "jsonl", "db", "sqlite", "sqlite3", "csv", "log", "env", "pem", "key"].contains(&extension)
        })
    };
    let name_of = |ruling: &Ruling| {
        ruling
            .proof
            .path
            .as_deref()
            .filter(is_data)
            .filter(|_| ruling.verdict == Verdict::Gone)
            .map(|path| paths::name(path).to_string())
    };
    let (names, mut suspects): (Vec<String>, Vec<&mut Ruling>) = rulings
        .into_iter()
        .filter_map(|ruling| Some((name_of(ruling)?, ruling)))
        .filter(|(name, _)| project.ending_with(name).next().is_none())
        .unzip();
    let Some(finder) = aho_corasick::AhoCorasick::new(&names).ok().filter(|_| !names.is_empty()) else { return };
    let sources: Vec<&str> = project.files.iter().map(String::as_str).filter(|path| project.is_source(path)).collect();
    let is_quoted = |text: &[u8], found: &aho_corasick::Match| {
        text[..found.start()].last().is_some_and(|byte| b"\"'`/".contains(byte))
            && text.get(found.end()).is_some_and(|byte| b"\"'`".contains(byte))
    };
    let named = project.in_each(&sources, |_, text| {
        finder
            .find_overlapping_iter(text)
            .filter(|found| is_quoted(text, found))
            .map(|found| found.pattern().as_usize())
            .collect::<Vec<_>>()
    });
    for number in named.into_iter().flatten() {
        *suspects[number] = Ruling::unverifiable("is no longer tracked, but the code still uses it");
    }
}
