//! Names in code: symbols, flags and environment variables.

use super::{Claim, Kind, Setting, Word};

const SHORTEST: usize = 4;

pub(super) fn read(word: Word, claims: &mut Vec<Claim>) {
    if let Some(name) = word.text.strip_prefix("--") {
        let is_flag = name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        return claims.extend(is_flag.then(|| word.claim(Kind::Flag, word.text)));
    }
    // Prose joins words with a slash, and a placeholder such as `on_*` names nothing.
    let parts = word.split(|character| !character.is_alphanumeric() && !"_-*".contains(character));
    for part in parts.filter(|part| {
        part.text.len() >= SHORTEST && part.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }) {
        let (before, after) =
            (&word.text[..part.start - word.start], &word.text[part.start - word.start + part.text.len()..]);
        let is_stem = part.text.ends_with('_') && !part.text.starts_with('_');
        if is_stem || part.text.starts_with(|first: char| first.is_ascii_digit()) {
            continue;
        }
        let Some(kind) =
            kind_of(part, after.starts_with('(') && (word.setting == Setting::Code || after.starts_with("()")))
        else {
            continue;
        };
        let is_alone = before.chars().all(|character| character.is_alphanumeric() || "_.:$".contains(character))
            && (after.is_empty() || after == "()");
        let spelled = if is_alone { word } else { part };
        claims.push(spelled.claim(kind, part.text).guessed(word.setting == Setting::Prose && after != "()"));
    }
}

/// A name counts only if it could not be a word of the sentence.
fn kind_of(word: Word, is_called: bool) -> Option<Kind> {
    let name = word.text.trim_matches('_').as_bytes();
    let has_lower = name.iter().any(u8::is_ascii_lowercase);
    let has_hump = name.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_type = word.setting == Setting::Code && has_lower && name.first().is_some_and(u8::is_ascii_uppercase);
    match name.contains(&b'_') {
        true if !has_lower => Some(Kind::Variable),
        has_underscore => (has_underscore || has_hump || is_type || is_called).then_some(Kind::Symbol),
    }
}
