//! A name in code: a symbol, a flag or an environment variable.

use super::{Check, Finder, Kind};
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::project::names::{self, Found, NameKind};

pub static KIND: Kind =
    Kind { name: "symbol", finders: &[Finder::Part(find)], check: Check::All(check), ..Kind::PLAIN };

const FLAG: &str = "flag";
const VARIABLE: &str = "env";
const SHORTEST: usize = 4;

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
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !name.starts_with(|first: char| first.is_ascii_digit())
            && (name.starts_with('_') || !name.ends_with('_'));
        let is_called = after.starts_with('(') && (word.setting == Setting::Code || after.starts_with("()"));
        let Some(label) = label_of(part, is_called).filter(|_| is_name) else { continue };
        let is_alone = before.chars().all(|character| character.is_alphanumeric() || "_.:$".contains(character))
            && (after.is_empty() || after == "()");
        let claim = if is_alone { word } else { part }.claim(&KIND, name);
        claims.push(claim.labelled(label).guessed(word.setting == Setting::Prose && after != "()"));
    }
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

fn check(checker: &Checker, claims: &[&Claim]) -> Vec<Ruling> {
    let Some(project) = checker.project else {
        return vec![Ruling::unverifiable("there is no project to check it against"); claims.len()];
    };
    let kind_of = |claim: &Claim| match claim.label {
        FLAG => NameKind::Flag,
        VARIABLE => NameKind::Variable,
        _ => NameKind::Symbol,
    };
    let found =
        names::find(project, claims.iter().map(|claim| (claim.key.as_str(), kind_of(claim))).collect(), &checker.cited);
    let ruling = |claim: &&Claim| match found.get(claim.key.as_str()) {
        Some(Found::In(path)) => Ruling::holds_at(path),
        Some(Found::Removed(_, path)) if project.may_hide_what_left(path) => {
            Ruling::doubtful(format!("has left {path}, and may be in a file or submodule that cannot be read"))
        }
        Some(Found::Removed(commit, path)) => Ruling::by(Verdict::Gone, commit, Proof::at(path)),
        None if project.limit.is_some() => Ruling::doubtful("is not in the project"),
        None => Ruling::unverifiable("was never defined by the project"),
    };
    claims.iter().map(ruling).collect()
}
