//! A name in code: a symbol, a flag or an environment variable.

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::drift;
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::project::successor;
use crate::project::{Name, NameKind};
use crate::store::Page;
use crate::text::{markdown, paths, pattern};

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

pub fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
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
        return claims.extend(is_flag.then(|| word.claim(About::Name(Name::flag(word.text)))));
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
        if !is_name || !(is_called || is_spelled_as_code(part)) || is_anyones(part) {
            continue;
        }
        let is_alone = before.chars().all(|character| character.is_alphanumeric() || "_.:$#->".contains(character))
            && (after.is_empty() || after == "()");
        let claim = if is_alone { word } else { part }.claim(About::Name(Name::in_code(name))).correcting(part.range());
        claims.push(claim.guessed(word.setting == Setting::Prose && after != "()"));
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
fn is_spelled_as_code(word: Word) -> bool {
    let name = word.text.trim_matches('_').as_bytes();
    let has_hump = name.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_type = word.setting == Setting::Code
        && name.first().is_some_and(u8::is_ascii_uppercase)
        && name.iter().any(u8::is_ascii_lowercase);
    name.contains(&b'_') || has_hump || is_type
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, name: &Name) -> Fact {
    if name.kind == NameKind::Flag
        && let Some(owner) = other_owner(checker, page, claim, name)
    {
        return Fact::unverifiable(format!("is a flag of {owner}"));
    }
    drift::of_definition(checker, page, claim, name).unwrap_or_else(|| checker.once(claim, || look_up(checker, name)))
}

/// A flag belongs to the program that is run. `None` where that may be the project's own.
fn other_owner<'a>(checker: &Checker, page: &'a Page, claim: &Claim, flag: &Name) -> Option<&'a str> {
    let project = checker.project?;
    let span = markdown::covering(&page.outline().code, claim.range.start)?;
    let command = page.text[span.start..claim.range.start].rsplit(['|', ';', '&', '`']).next()?;
    let words: Vec<&str> = command.split_whitespace().filter(|word| !word.contains('=') && *word != "$").collect();
    let program = words.first().filter(|program| !program.starts_with('-'))?;
    let is_ours = |word: &&str| {
        let is_script = paths::extension(word).is_some() || word.contains('/');
        ["--", "run", "-m"].contains(word) || project.has_program(word) || (is_script && words.len() <= 2)
    };
    let is_subcommand = program.contains('-') && !checker.mentions().of(&Name::subcommand(program)).is_empty();
    if !words.iter().any(is_ours) && !is_subcommand {
        return Some(program);
    }
    // `uv run pytest` and `python -m pytest` start a dependency.
    let started = words.iter().skip_while(|word| !["run", "-m"].contains(word)).nth(1)?;
    let is_missing = checker.mentions().place_of(flag).is_none() && !words.contains(&"--");
    (is_missing && !project.has_program(started) && project.depends_on(started)).then_some(started)
}

/// Today's tree answers first, and history for the few names that are missing.
pub(super) fn look_up(checker: &Checker, name: &Name) -> Fact {
    let Some(project) = checker.project else { return Fact::unverifiable("there is no project to check it against") };
    if let Some(path) = checker.mentions().place_of(name) {
        return Fact::holds_at(path);
    }
    if project.limit.is_some() {
        return Fact::doubtful("is not in the project");
    }
    // A file that is only no longer tracked still has its names.
    let Some(removal) = checker.answers.removals.of(name).filter(|removal| !project.ignores(&removal.path)) else {
        return Fact::unverifiable("was never defined by the project");
    };
    let path = &removal.path;
    if checker.mentions().may_miss_what_left(project, path) {
        return Fact::doubtful(format!("has left {path}, and may be in a file or submodule that cannot be read"));
    }
    match successor::today(project, removal) {
        Some(new) => {
            let proof = Proof::at(path).and_saying(format!("is now called {new}"));
            Fact::moved(removal.last_commit, &new, proof).replaced_by(Some(new))
        }
        None => Fact::proven_by(removal.last_commit, Verdict::Gone, Proof::at(path)),
    }
}
