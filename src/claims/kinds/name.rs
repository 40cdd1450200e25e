//! A name in code: a symbol, a flag or an environment variable.

use super::{Check, Finder, Kind, path};
use crate::cache::Memo;
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::project::source::NameKind;
use crate::project::{Project, successor};
use crate::store::Page;
use crate::text::{markdown, paths, pattern};

pub static KIND: Kind = Kind {
    name: "symbol",
    labels: &[FLAG, VARIABLE],
    finders: &[Finder::Part(find)],
    names,
    check_in_page,
    check: Check::Each(look_up),
    ..Kind::PLAIN
};

const FLAG: &str = "flag";
const VARIABLE: &str = "env";
const SHORTEST: usize = 4;

/// Ways to spell a name, and no names themselves.
const STYLES: [&str; 9] = [
    "snake_case",
    "camelCase",
    "CamelCase",
    "PascalCase",
    "lowerCamelCase",
    "UpperCamelCase",
    "UPPER_CASE",
    "UPPER_SNAKE_CASE",
    "SCREAMING_SNAKE_CASE",
];

fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
    let is_bracketed = word.before().ends_with(" (") && word.after().starts_with(')');
    let names_nothing = match word.setting {
        // In "wave 3 (retry_fix)" a plain word in brackets labels what stands before it.
        Setting::Prose => is_bracketed && !word.text.contains(char::is_uppercase),
        Setting::Code => ["let ", "let mut ", "var "].iter().any(|keyword| word.before().ends_with(keyword)),
        Setting::Link | Setting::Fence => true,
    };
    let known = claims.len();
    if !names_nothing {
        read(word, claims);
    }
    claims.len() > known
}

pub(super) fn read(word: Word, claims: &mut Vec<Claim>) {
    if word.text.starts_with("--") && word.text.contains("/--") {
        return word.split(|character| character == '/').for_each(|flag| read(flag, claims));
    }
    if let Some(name) = word.text.strip_prefix("--") {
        let is_flag = name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        return claims.extend(is_flag.then(|| word.claim(&KIND, word.text).labelled(FLAG)));
    }
    // Prose joins words with a slash, and a placeholder such as `on_*` names nothing.
    for part in word.split(|character| !character.is_alphanumeric() && !"_-*".contains(character)) {
        let (name, offset) = (part.text, part.start - word.start);
        let (before, after) = (&word.text[..offset], &word.text[offset + name.len()..]);
        let is_name = name.len() >= SHORTEST
            && !STYLES.contains(&name)
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !name.starts_with(|first: char| first.is_ascii_digit())
            && (name.starts_with('_') || !name.ends_with('_'));
        let is_called = after.starts_with('(') && (word.setting == Setting::Code || after.starts_with("()"));
        let Some(label) = label_of(part, is_called).filter(|_| is_name && !is_anyones(part)) else { continue };
        let is_alone = before.chars().all(|character| character.is_alphanumeric() || "_.:$".contains(character))
            && (after.is_empty() || after == "()");
        let claim =
            if is_alone { word } else { part }.claim(&KIND, name).correcting(part.start..part.start + name.len());
        claims.push(claim.labelled(label).guessed(word.setting == Setting::Prose && after != "()"));
    }
}

/// `Task` in `javafx.concurrent.Task`, `slot<Task>` or `(Key, Task)` is a word that any library may have.
fn is_anyones(word: Word) -> bool {
    let lead = || &word.before()[word.before().rfind(['`', '\n']).unwrap_or(0)..];
    word.setting == Setting::Code
        && pattern!("^[A-Z][a-z]+$").is_match(word.text)
        && pattern!(r"(?:[<(]|, |\b[a-z]+\.[a-z]+\.)$").is_match(lead())
}

/// A name counts only if it could not be a word of the sentence.
fn label_of(word: Word, is_called: bool) -> Option<&'static str> {
    let name = word.text.trim_matches('_').as_bytes();
    let has_lower = name.iter().any(u8::is_ascii_lowercase);
    let has_hump = name.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_type = word.setting == Setting::Code && has_lower && name.first().is_some_and(u8::is_ascii_uppercase);
    match name.contains(&b'_') {
        true if !has_lower => Some(VARIABLE),
        has_underscore => (has_underscore || has_hump || is_type || is_called).then_some(KIND.name),
    }
}

fn names(claim: &Claim) -> Option<NameKind> {
    Some(match claim.label {
        FLAG => NameKind::Flag,
        VARIABLE => NameKind::Variable,
        _ => NameKind::Symbol,
    })
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    if claim.label == FLAG {
        return check_owner(checker, page, claim);
    }
    check_file(checker, page, claim).or_else(|| check_product(checker, claim))
}

/// "Errors go to BugJar" names a dependency, even where the code once had a wrapper of that name.
fn check_product(checker: &Checker, claim: &Claim) -> Option<Ruling> {
    let may_be_product = claim.is_guess && !claim.key.contains('_') && checker.mentions.place_of(&claim.key).is_none();
    (may_be_product && checker.project?.depends_on(&claim.key.to_lowercase(), checker.memo))
        .then(|| Ruling::unverifiable("names a dependency"))
}

/// In `tests/test_x.py::test_y`, a file that the project never had makes the name a stand-in too.
fn check_file(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let lead = page.text[..claim.range.start].strip_suffix("::")?;
    let file =
        lead.rsplit([' ', '\n', '`', '"', '\'', '(']).next()?.split("::").next().filter(|file| file.contains('/'))?;
    let (project, name) = (checker.project.filter(|project| project.limit.is_none())?, paths::name(file));
    let is_known = checker.mentions.place_of(&claim.key).is_some()
        || project.ending_with(name).chain(project.past().ending_with(name)).next().is_some();
    (path::is_file_name(file) && !is_known).then(|| Ruling::unverifiable("stands in a file that the project never had"))
}

/// A flag belongs to the program that is run.
fn check_owner(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let span = markdown::covering(&page.outline().code, claim.range.start)?;
    let command = page.text[span.start..claim.range.start].rsplit(['|', ';', '&', '`']).next()?;
    let words: Vec<&str> = command.split_whitespace().filter(|word| !word.contains('=') && *word != "$").collect();
    let program = words.first().filter(|program| !program.starts_with('-'))?;
    let is_ours = |word: &&str| {
        let is_script = paths::extension(word).is_some() || word.contains('/');
        ["--", "run", "-m"].contains(word) || checker.is_own_program(word) || (is_script && words.len() <= 2)
    };
    let is_subcommand = !checker.mentions.of(program).is_empty() && program.contains('-');
    // `uv run pytest` and `python -m pytest` start a dependency.
    let started = || {
        let started = words.iter().skip_while(|word| !["run", "-m"].contains(word)).nth(1)?;
        let is_missing = checker.mentions.place_of(&claim.key).is_none() && !words.contains(&"--");
        (is_missing && !checker.is_own_program(started) && checker.project?.depends_on(started, checker.memo))
            .then_some(started)
    };
    let owner = if words.iter().any(is_ours) || is_subcommand { started()? } else { program };
    Some(Ruling::unverifiable(format!("is a flag of {owner}")))
}

/// Today's tree answers first, and history for the few names that are missing.
pub(super) fn look_up(checker: &Checker, claim: &Claim) -> Ruling {
    let Some(project) = checker.project else { return Ruling::unverifiable("there is no project to check it against") };
    let removal = checker.removals.get().and_then(|removals| removals.of(&claim.key));
    // A file that is only no longer tracked still has its names.
    match (checker.mentions.place_of(&claim.key), removal.filter(|(_, path)| !project.ignores(path))) {
        (Some(path), _) => Ruling::holds_at(path),
        (_, Some((commit, path))) => removed(checker.memo, project, claim, commit, path),
        _ if project.limit.is_some() => Ruling::doubtful("is not in the project"),
        _ => Ruling::unverifiable("was never defined by the project"),
    }
}

fn removed(memo: &Memo, project: &Project, claim: &Claim, commit: &str, path: &str) -> Ruling {
    if project.may_hide_what_left(path) {
        return Ruling::doubtful(format!("has left {path}, and may be in a file or submodule that cannot be read"));
    }
    let is_there = |new: &String| project.code(path).is_some_and(|code| code.definition_of(new).is_some());
    let question = ("successor", &claim.key, commit, path, &project.store);
    match memo.recall(question, || successor::of(project, &claim.key, commit, path)).filter(is_there) {
        Some(new) => {
            let proof =
                Proof { moved_to: Some(new.clone()), ..Proof::at(path).and_saying(format!("is now called {new}")) };
            Ruling::by(Verdict::Moved, commit, proof).replaced_by(Some(new))
        }
        None => Ruling::by(Verdict::Gone, commit, Proof::at(path)),
    }
}
