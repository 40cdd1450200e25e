//! A file, a folder or a glob. It is checked against the working tree, then against history.

use super::correction::Correction;
use super::{line, name};
use crate::claims::checked::Checked;
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::Fact;
use crate::claims::places::Start;
use crate::claims::word::Word;
use crate::claims::{in_command, places};
use crate::project::Project;
use crate::store::Page;
use crate::text::file_kind::is_file_name;
use crate::text::{FileKind, markdown, paths, pattern};

const MOST_NAMESAKES: usize = 20;

/// A word that may also be `object.method` is left to the other kinds too.
pub fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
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
    // `Shop\Orders\` is a namespace in PHP, often a library's, and only looks like a folder on Windows.
    if pattern!(r"^\\?(?:[A-Z][A-Za-z0-9]*\\)+$").is_match(spelled) {
        return true;
    }
    if key.contains(['<', '>', '{', '}', '$', '%', '…']) || key.contains("...") {
        // A template names no file, but may name variables.
        if is_code {
            for (variable, _) in text.split("${").skip(1).filter_map(|rest| rest.split_once('}')) {
                name::read(word.narrowed(variable), claims);
            }
        }
        return is_path;
    }
    let is_prose = word.setting == Setting::Prose;
    let is_plain = key.ends_with('/') || key.starts_with("~/") || (is_file && (key.contains('/') || !is_prose));
    let is_guess = !is_plain || (is_prose && !is_file && !key.starts_with('~'));
    claims.push(word.narrowed(spelled).claim(About::Path(key.clone())).guessed(is_guess));
    match line::number_in(suffix) {
        Some(number) => {
            let start = word.narrowed(suffix.trim_start_matches([':', '#', 'L', '~'])).start;
            let digits = start..start + number.to_string().len();
            claims.push(word.claim(About::Line { file: Some(key), number }).correcting(digits).guessed(is_guess))
        }
        None if suffix.starts_with(':') && word.setting != Setting::Fence => {
            name::read(word.narrowed(suffix.trim_start_matches(':')), claims)
        }
        None => {}
    }
    is_path
}

/// A whole code span such as `docs/User Guide.md`.
pub fn find_with_spaces(span: Word) -> Vec<Claim> {
    let text = span.text;
    let is_one = text.contains(' ')
        && text.len() < 200
        && !text.contains(['\n', '*', '='])
        && paths::extension(text).is_some()
        && is_file_name(text);
    Vec::from_iter(is_one.then(|| span.claim(About::Path(text.replace('\\', "/"))).guessed(true)))
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, path: &str) -> Fact {
    let anywhere = || checker.once(claim, || places::check(checker.project, path, claim.setting));
    let is_in = |folder: &str| checker.store.file(&paths::join(folder, path)).is_some();
    if page.loading.is_none() && paths::is_markdown(path) && (is_in("") || is_in(paths::folder(&page.path))) {
        return Fact::holds("is in the store");
    }
    let Some(project) = checker.project else { return anywhere() };
    if let Some(fact) =
        check_after_cd(project, page, claim, path).or_else(|| places::check_at_home(project, page, path, claim.setting))
    {
        return fact;
    }
    let fact = anywhere();
    if fact.is_false() && page.loading.is_none() {
        check_namesake(checker, page, claim, path).unwrap_or(fact)
    } else {
        fact
    }
}

/// In `cd web && tsx build.ts` the path starts from that folder.
fn check_after_cd(project: &Project, page: &Page, claim: &Claim, path: &str) -> Option<Fact> {
    let (outline, start) = (page.outline(), claim.range.start);
    let code = markdown::covering(&outline.code, start).or_else(|| markdown::covering(&outline.fences, start))?;
    let before = &page.text[code.start..start];
    let folder = before.rmatch_indices("cd ").find_map(|(at, _)| before[at..].split([' ', ';', '\n']).nth(1))?;
    let path = paths::normalize(&paths::join(folder, path))?;
    project.tracks(&path).then(|| Fact::holds_at(&path))
}

/// Of several old files that end so, a note means the one that was there when it was written.
fn check_namesake(checker: &Checker, page: &Page, claim: &Claim, path: &str) -> Option<Fact> {
    let project = checker.project.filter(|project| project.ending_with(path).next().is_none())?;
    let mut former = Vec::from_iter(project.history.removed_ending_with(path).take(MOST_NAMESAKES));
    if !is_file_name(path) || FileKind::of(path).may_be_made || !(2..MOST_NAMESAKES).contains(&former.len()) {
        return None;
    }
    let written = checker.written_at(page, claim)?;
    former.retain(|old| project.id_at(written, old).is_some());
    let [old] = former[..] else { return None };
    Some(places::check_within(project, old, claim.setting, Start::Root)).filter(Fact::is_false)
}

pub fn correction(page: &Page, checked: &Checked, path: &str) -> Option<Correction> {
    let mut new = respelled(&checked.fact, path, checked.claim.setting)?;
    if checked.text.replace("\\_", "").contains('\\') {
        new = new.replace('/', "\\");
    }
    let new = in_command::spelled(page, &checked.claim.range, checked.fact.moved_to()?, new)?;
    Correction::replacing(page, &checked.claim.range, new)
}

/// The new path in the manner of the cited one, with its root and its `./`.
pub(super) fn respelled(fact: &Fact, cited: &str, setting: Setting) -> Option<String> {
    let (old, new) = (fact.path()?, fact.moved_to()?);
    let lead = cited.trim_end_matches('/').strip_suffix(old).unwrap_or_default();
    let is_unsafe = new.contains(|character: char| character == '`' || character.is_control());
    if is_unsafe || (setting == Setting::Link && lead.is_empty() && cited.starts_with("../")) {
        return None;
    }
    let slash = if cited.ends_with('/') || fact.has_become_folder() { "/" } else { "" };
    // A note that gives only the end of a path keeps doing so, where the start has not changed.
    let left_out = old.strip_suffix(cited).filter(|start| setting != Setting::Link && start.ends_with('/'));
    let new = left_out.and_then(|start| new.strip_prefix(start)).unwrap_or(new);
    Some(format!("{lead}{new}{slash}"))
}
