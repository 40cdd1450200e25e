//! A file, a folder or a glob. It is checked against the working tree, then against history.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::{Check, Finder, Kind, Repair, line, name};
use crate::agents::instructions::{home_of, owner_of};
use crate::claims::glob;
use crate::claims::{Checked, Checker, Claim, Proof, Ruling, Setting, Verdict, Word, in_command};
use crate::project::{Project, Removal, is_on_this_machine, source};
use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{paths, pattern};

pub static KIND: Kind = Kind {
    name: "path",
    finders: &[Finder::Code(with_spaces), Finder::Part(find)],
    check_in_page,
    check: Check::All(check_all),
    repair,
    ..Kind::PLAIN
};

/// Extensions that make a bare word a file's name and not `object.method`.
const EXTENSIONS: &str = "astro bash bat c cc cfg cjs clj conf cpp cs csproj css csv dart env erb ex exs fish gd go \
    gradle graphql h hbs hpp hs htm html ini ipynb java jl js json jsonc jsonl jsx kt kts less lock lua md mdx \
    mjs mk ml mod mts nix php pl png prisma proto ps1 py pyi rb ron rs rst sass scala scss service sh sln sql \
    svelte svg swift tf toml ts tsv tsx txt vue wgsl xml yaml yml zig zsh";

const WITHOUT_EXTENSION: &str = "Makefile Dockerfile Justfile justfile Gemfile Procfile Rakefile Jenkinsfile";

/// Files that a program may make as it runs.
const DATA_EXTENSIONS: &str = "json jsonl db sqlite sqlite3 csv log env pem key";

const MOST_NAMESAKES: usize = 20;

fn has_extension_in(list: &str, path: &str) -> bool {
    let mut known = list.as_bytes().split(|byte| *byte == b' ');
    paths::extension(path).is_some_and(|extension| known.any(|known| known == extension.as_bytes()))
}

pub(in crate::claims) fn is_data(path: &str) -> bool {
    has_extension_in(DATA_EXTENSIONS, path)
}

/// Whether a file is code, and no document, picture or data.
pub(in crate::claims) fn is_program_text(path: &str) -> bool {
    is_file_name(path) && source::is_source(path) && !is_data(path) && !has_extension_in("txt html xml yaml yml", path)
}

pub(in crate::claims) fn is_file_name(path: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| EXTENSIONS.split(' ').collect());
    match paths::extension(path) {
        Some(extension) => KNOWN.contains(extension),
        None => WITHOUT_EXTENSION.split(' ').any(|name| name == paths::name(path)),
    }
}

/// The one tracked file that a page means by a path.
pub(super) fn file_named(project: &Project, page: &Page, path: &str) -> Option<String> {
    let at_home = page.loading.map(|_| paths::join(home_of(&page.path), path));
    let whole = at_home
        .into_iter()
        .chain(project.path_of(path))
        .chain(paths::normalize(path))
        .find(|file| project.has_file(file));
    let mut longer = project.ending_with(path).filter(|file| project.has_file(file));
    whole.or_else(|| longer.next().filter(|_| longer.next().is_none()).map(String::from))
}

/// A word that may also be `object.method` is left to the other kinds too.
fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
    let text = word.text;
    if !text.contains(['.', '/', '\\']) && !text.contains("file") {
        return false;
    }
    // Cursor's rules link to the project's files so.
    if let Some(rest) = text.strip_prefix("mdc:") {
        return find(word.narrowed(rest), claims);
    }
    // `[a](b)` and `f(a/b.c)` hold a path; `app/(shop)/[id].tsx` is one.
    let opens = text.match_indices('(').map(|(at, _)| at).find(|at| *at > 0 && !text[..*at].ends_with('/'));
    if let Some(at) = opens.filter(|at| !text[..*at].contains(':') && !text[*at..].starts_with("()")) {
        let is_taken = find(word.narrowed(&text[..at]).trimmed(), claims);
        find(word.narrowed(&text[at + 1..]).trimmed(), claims);
        return is_taken;
    }
    let after_drive = if paths::is_absolute(text) && text.get(1..2) == Some(":") { 2 } else { 0 };
    let end = text[after_drive..].find([':', '#']).map_or(text.len(), |at| at + after_drive);
    let (spelled, suffix) = text.split_at(end);
    let (key, is_code) = (paths::with_forward_slashes(spelled), word.setting == Setting::Code);
    let is_dotfile = key.starts_with('.') && key[1..].starts_with(|first: char| first.is_ascii_lowercase());
    let is_file = is_file_name(&key);
    let is_path = is_file || key.contains('/');
    let may_be_path = is_path || is_dotfile || (is_code && paths::extension(&key).is_some());
    let is_something_else = key.starts_with(['-', '@']) || key.contains("//") || key.ends_with(')');
    if !may_be_path || !key.contains(char::is_alphabetic) || is_something_else {
        return false;
    }
    if key.contains(['<', '>', '{', '}', '$', '%', '…']) || key.contains("...") {
        // A template names no file, but may name variables.
        for (variable, _) in text.split("${").skip(1).filter_map(|rest| rest.split_once('}')).filter(|_| is_code) {
            name::read(word.narrowed(variable), claims);
        }
        return is_path;
    }
    let is_prose = word.setting == Setting::Prose;
    let is_plain = key.ends_with('/') || key.starts_with("~/") || (is_file && (key.contains('/') || !is_prose));
    let is_guess = !is_plain || (is_prose && !is_file && !key.starts_with('~'));
    claims.push(word.narrowed(spelled).claim(&KIND, &key).guessed(is_guess));
    match line::number_in(suffix) {
        Some(number) => {
            let start = word.narrowed(suffix.trim_start_matches([':', '#', 'L', '~'])).start;
            let digits = start..start + number.to_string().len();
            claims.push(word.claim(&line::KIND, &key).saying(number).correcting(digits).guessed(is_guess))
        }
        None if suffix.starts_with(':') && word.setting != Setting::Fence => {
            name::read(word.narrowed(suffix.trim_start_matches(':')), claims)
        }
        None => {}
    }
    is_path
}

/// A whole code span such as `docs/User Guide.md`.
fn with_spaces(span: Word) -> Vec<Claim> {
    let text = span.text;
    let is_one = text.contains(' ')
        && text.len() < 200
        && !text.contains(['\n', '*', '='])
        && has_extension_in(EXTENSIONS, text);
    Vec::from_iter(is_one.then(|| span.claim(&KIND, &text.replace('\\', "/")).guessed(true)))
}

/// An instruction file speaks of its own folder first, and then of those around it.
pub(super) fn check_at_home(project: &Project, page: &Page, path: &str, setting: Setting) -> Option<Ruling> {
    let home =
        page.loading.map(|_| home_of(&page.path)).filter(|home| !home.is_empty() && !paths::is_absolute(path))?;
    let mut beside = std::iter::once(home).chain(paths::ancestors(home)).map(|folder| paths::join(folder, path));
    if let Some(found) = beside.find(|found| project.tracks(found.trim_end_matches('/'))) {
        return Some(Ruling::holds_at(found.trim_end_matches('/')));
    }
    if let Some(deeper) = project.ending_with(path).find(|found| !path.contains('/') && paths::is_within(found, home)) {
        return Some(Ruling::holds_at(deeper));
    }
    let ruling = check_within(project, &paths::join(home, path), setting, true);
    // A folder that is still the end of its new path leads a reader there.
    let is_deeper =
        |new: &&str| paths::below(new, home).is_some_and(|new| paths::ends_with(new, path.trim_end_matches('/')));
    if let Some(new) = ruling.proof.moved_to.as_deref().filter(is_deeper).filter(|_| !is_file_name(path)) {
        return Some(Ruling::holds_at(new));
    }
    (ruling.verdict == Verdict::Holds || (ruling.verdict.is_false() && !project.tracks(path.trim_end_matches('/'))))
        .then_some(ruling)
}

/// In `cd web && tsx build.ts` the path starts from that folder.
fn check_after_cd(project: &Project, page: &Page, claim: &Claim) -> Option<Ruling> {
    let (outline, start) = (page.outline(), claim.range.start);
    let code = covering(&outline.code, start).or_else(|| covering(&outline.fences, start))?;
    let before = &page.text[code.start..start];
    let folder = before.rmatch_indices("cd ").find_map(|(at, _)| before[at..].split([' ', ';', '\n']).nth(1))?;
    paths::normalize(&paths::join(folder, &claim.key))
        .filter(|path| project.tracks(path))
        .map(|path| Ruling::holds_at(&path))
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    if let Some(ruling) = checker.project.and_then(|project| check_after_cd(project, page, claim)) {
        return Some(ruling);
    }
    if page.loading.is_some() {
        let project = checker.project?;
        // One word that a nested file gives says nothing of a namesake which another part of the project once had.
        let is_local = !owner_of(&page.path).is_empty() && !claim.key.trim_end_matches('/').contains('/');
        let is_foreign = || {
            is_local
                && check(Some(project), &claim.key, claim.setting)
                    .proof
                    .path
                    .as_ref()
                    .is_some_and(|old| !project.tracks(old) && paths::below(old, owner_of(&page.path)).is_none())
        };
        return check_at_home(project, page, &claim.key, claim.setting)
            .or_else(|| is_foreign().then(|| Ruling::unverifiable("is not known in this folder")));
    }
    let is_in = |folder: &str| checker.store.file(&paths::join(folder, &claim.key)).is_some();
    let is_note = paths::is_markdown(&claim.key) && (is_in("") || is_in(paths::folder(&page.path)));
    is_note.then(|| Ruling::holds("is in the store")).or_else(|| check_namesake(checker, page, claim))
}

/// Of several old files that end so, a note means the one that was there when it was written.
fn check_namesake(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let project = checker.project.filter(|project| project.ending_with(&claim.key).next().is_none())?;
    let former = Vec::from_iter(project.past().ending_with(&claim.key).take(MOST_NAMESAKES));
    if !is_file_name(&claim.key) || !(2..MOST_NAMESAKES).contains(&former.len()) {
        return None;
    }
    let then = checker.then(page, claim.range.start)?;
    let mut there = former.into_iter().filter(|old| project.id_at(then, old).is_some());
    let old = there.next().filter(|_| there.next().is_none())?;
    let is_false = |ruling: &Ruling| ruling.verdict.is_false();
    Some(check_within(project, old, claim.setting, true))
        .filter(|ruling| is_false(ruling) && is_false(&check(Some(project), &claim.key, claim.setting)))
        .filter(|_| !is_data(old))
}

fn check_all(checker: &Checker, claims: &[&Claim]) -> Vec<Ruling> {
    let ruling = |claim: &&Claim| match check(checker.project, &claim.key, claim.setting) {
        // A package may be called `notes.md` or `chart.js`.
        ruling if ruling.verdict.is_false() && is_file_name(&claim.key) && checker.is_own_program(&claim.key) => {
            Ruling::unverifiable("may be the name of the project's package")
        }
        ruling => ruling,
    };
    let mut rulings: Vec<Ruling> = claims.iter().map(ruling).collect();
    let Some(project) = checker.project else { return rulings };
    // What left git while the code still names it is made at run time, or comes from elsewhere.
    let still_named = |claim: &Claim, ruling: &Ruling| {
        let old =
            ruling.proof.path.as_deref().filter(|_| ruling.verdict == Verdict::Gone && !claim.key.contains('*'))?;
        let name = paths::name(old);
        let is_made = is_data(name)
            || (paths::extension(name).is_some() && !is_file_name(name))
            || (source::is_test(old) && !source::is_test(&claim.key));
        let is_folder = paths::extension(old).is_none() && old.contains('/');
        let wanted = if is_folder { old } else { name };
        ((is_made || is_folder) && project.ending_with(wanted).next().is_none()).then(|| wanted.to_string())
    };
    let names: Vec<_> = claims.iter().zip(&rulings).map(|(claim, ruling)| still_named(claim, ruling)).collect();
    let used = project.quoted_in_source(names.iter().flatten().cloned().collect(), checker.memo);
    for (ruling, _) in
        rulings.iter_mut().zip(names).filter(|(_, name)| name.as_ref().is_some_and(|name| used.contains(name)))
    {
        *ruling = Ruling::unverifiable("is no longer tracked, but the code still uses it");
    }
    rulings
}

pub(super) fn check(project: Option<&Project>, path: &str, setting: Setting) -> Ruling {
    match (project, project.and_then(|project| project.path_of(path))) {
        (Some(project), _) if !paths::is_absolute(path) => check_within(project, path, setting, false),
        (None, _) if !paths::is_absolute(path) => Ruling::unverifiable("there is no project to check it against"),
        (Some(project), Some(within)) => check_within(project, &within, setting, true),
        _ if is_on_this_machine(path) => Ruling::holds("is on this machine"),
        _ if path.starts_with("~/") && !path.contains('*') => Ruling::doubtful("is not on this machine"),
        _ => Ruling::unverifiable("may be on another machine"),
    }
}

/// `is_rooted`: the path starts at the project's root, and is not the tail of a longer one.
pub(super) fn check_within(project: &Project, spelled: &str, setting: Setting, is_rooted: bool) -> Ruling {
    let Some(path) = paths::normalize(spelled) else {
        return match is_on_this_machine(&project.root.join(spelled).to_string_lossy()) {
            true => Ruling::holds("is on this machine"),
            false => Ruling::unverifiable("lies outside the project"),
        };
    };
    if path.contains('*') {
        return glob::check(project, &path);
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
    let may_be_tail = !(is_rooted || (is_module && setting == Setting::Prose));
    let longer = if may_be_tail { project.ending_with(&path).min_by_key(|found| found.len()) } else { None };
    let is_bare = !path.contains('/');
    if let Some(longer) = longer.filter(|_| is_bare) {
        return Ruling::holds_at(longer);
    }
    let mut former: Vec<&str> = project.past().ending_with(&path).collect();
    former.retain(|old| (may_be_tail || *old == path) && !project.is_memory(old));
    former.sort_unstable();
    if former.contains(&path.as_str()) && !is_bare {
        former = vec![&path];
    }
    let removals: Vec<_> =
        former.iter().filter_map(|old| Some((*old, project.past().removal_of(project, old)?))).collect();
    let is_ambiguous = removals.windows(2).any(|pair| pair[0].1.last != pair[1].1.last);
    let Some((old, removal)) = removals.into_iter().min_by_key(|(_, removal)| removal.when) else {
        return longer.map_or_else(|| never_tracked(project, &path, spelled.ends_with('/')), Ruling::holds_at);
    };
    let is_ignored = || project.ignores(old) || (!is_file_name(old) && project.ignores(&format!("{old}/")));
    let is_untracked = || is_ignored() || project.is_in_submodule(old);
    let is_borrowed =
        || project.submodule_files().is_none_or(|files| files.iter().any(|file| paths::ends_with(file, &path)));
    // A path that is still the end of its new one, or a shorthand whose parts are all in it, leads a reader there.
    let new = removal.last.trim_end_matches('/');
    let mut parts = new.split('/');
    let is_shorthand = old != path
        && paths::name(new) == paths::name(&path)
        && path.split('/').all(|part| parts.any(|own| own == part));
    match longer {
        _ if removal.lives
            && (is_shorthand || (paths::ends_with(new, &path) && !is_file_name(&path) && !is_rooted)) =>
        {
            Ruling::holds_at(new)
        }
        _ if old == path && removal.lives && !is_ignored() => ruling_of(old, &removal),
        Some(longer) => Ruling::holds_at(longer),
        None if !is_rooted && !removal.lives && project.ending_with(&path).next().is_some() => {
            Ruling::unverifiable("may be the end of a longer path")
        }
        None if project.has_on_disk(old) => Ruling::holds_at(old),
        None if is_untracked() => Ruling::unverifiable("is no longer tracked, but may still be used"),
        None if removal.is_unclear => Ruling::unverifiable("left in a commit that cannot be read in full"),
        None if is_bare && is_borrowed() => Ruling::unverifiable("may be a file of a submodule"),
        // None of the files of that name is there, but which one the note means is for a person to say.
        None if is_ambiguous && removal.lives => {
            let proof = Proof::saying(format!("fits several old files, of which {old} is now {}", removal.last));
            Ruling::moved(removal.commit, &removal.last, proof)
        }
        None => ruling_of(old, &removal),
    }
}

fn ruling_of(old: &str, Removal { commit, last, lives, .. }: &Removal) -> Ruling {
    if *lives {
        let detail =
            (last.ends_with('/') && paths::extension(old).is_some()).then(|| format!("is now the folder {last}"));
        return Ruling::moved(*commit, last, Proof { detail, ..Proof::at(old) });
    }
    let detail = (last.trim_end_matches('/') != old).then(|| format!("became {last}, which was deleted"));
    Ruling::by(Verdict::Gone, *commit, Proof { detail, ..Proof::at(old) })
}

fn never_tracked(project: &Project, path: &str, is_folder: bool) -> Ruling {
    let looks_ours = path.split_once('/').is_some_and(|(top, _)| project.has_folder(top) || project.limit.is_some());
    let is_plain = paths::extension(path).is_some() || is_folder;
    // "read/write" and `cart.total` are not worth a question to git.
    let is_ignored = (looks_ours || is_folder || is_file_name(path) || is_data(path)) && project.ignores(path);
    match (is_ignored, looks_ours && is_plain, &project.limit) {
        (true, ..) => Ruling::unverifiable("is ignored by git"),
        (false, true, Some(_)) => Ruling::doubtful("is not in the project"),
        (false, true, None) => Ruling::doubtful("is not in the project, and never was on this branch"),
        (false, false, _) => Ruling::unverifiable("is not known to the project"),
    }
}

fn repair(page: &Page, checked: &Checked) -> Option<Repair> {
    let (mut new, _) = respelled(checked, false)?;
    // A line, a member or a size hangs on the file, and a folder has none.
    let rest = page.text[checked.claim.range.end..].split('\n').next().unwrap_or_default();
    if new.ends_with('/')
        && !checked.text.ends_with('/')
        && pattern!(r"^[:#][^ ]|^[^.]{0,40}(?:[0-9]|\bfile\b)").is_match(rest)
    {
        return None;
    }
    // A list of bare file names reads badly with a folder's path in it, and may be about what was to be split.
    if new.ends_with('/') && !checked.text.contains('/') {
        return None;
    }
    // One word may have meant any folder of that name.
    if checked.text.ends_with('/')
        && checked.text.matches('/').count() == 1
        && checked.ruling.proof.path.as_ref()?.contains('/')
    {
        return None;
    }
    if checked.text.replace("\\_", "").contains('\\') {
        new = new.replace('/', "\\");
    }
    let moved_to = checked.ruling.proof.moved_to.as_deref()?;
    let new = in_command::spelled(page, &checked.claim.range, moved_to, new)?;
    Some(Repair { edits: vec![page.edit(checked.claim.range.clone(), &new)?], new })
}

/// The new path in the note's own manner, with its root and its `./`, and the `:12` that followed the old one.
pub(super) fn respelled(checked: &Checked, is_link: bool) -> Option<(String, &str)> {
    let (old, new) = (checked.ruling.proof.path.as_deref()?, checked.ruling.proof.moved_to.as_deref()?);
    let key = &checked.claim.key;
    let (file, place) = key.split_at(key.rfind(':').filter(|at| *at > 1).unwrap_or(key.len()));
    let lead = file.trim_end_matches('/').strip_suffix(old).unwrap_or_default();
    let is_unsafe = new.contains(|character: char| character == '`' || character.is_control());
    if is_unsafe || (is_link && lead.is_empty() && file.starts_with("../")) {
        return None;
    }
    let became_folder =
        paths::without_extension(old) != old && paths::extension(new).is_none() && paths::stem(old) == paths::name(new);
    let slash = if key.ends_with('/') || became_folder { "/" } else { "" };
    // A note that gives only the end of a path keeps doing so, where the start has not changed.
    let left_out = old.strip_suffix(file).filter(|start| !is_link && start.ends_with('/'));
    let new = left_out.and_then(|start| new.strip_prefix(start)).unwrap_or(new);
    Some((format!("{lead}{new}{slash}"), place))
}
