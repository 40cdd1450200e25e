//! Code that a note quotes in backticks, and that the project had when the note was written.

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim};
use crate::claims::fact::{Drift, Fact, Proof};
use crate::claims::word::Word;
use crate::project::code::tokens;
use crate::project::{Code, Name};
use crate::store::Page;
use crate::text::pattern;

/// A word in more files than this does not lead to the quotation.
const MOST_FILES: usize = 24;

pub fn find(span: Word) -> Vec<Claim> {
    if !(12..200).contains(&span.text.len()) || !pattern!(r"\([^)]|[^=!<>]=|: |[=<>&|] ").is_match(span.text) {
        return Vec::new();
    }
    let words = pattern!("[A-Za-z_][A-Za-z0-9_]*(?:-[a-z]+)*").find_iter(span.text).map(|word| word.as_str());
    let longest = words.max_by_key(|word| word.len()).filter(|word| word.len() >= 5);
    Vec::from_iter(
        longest.map(|word| {
            span.claim(About::Quote { code: span.text.to_string(), word: Name::in_code(word) }).guessed(true)
        }),
    )
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, quote: &str, word: &Name) -> Option<Fact> {
    let project = checker.project?;
    let files = checker.mentions().files_with(word);
    if files.len() > MOST_FILES || files.iter().any(|path| project.code(path).is_none_or(|code| code.has_quote(quote)))
    {
        return None;
    }
    files.iter().find_map(|path| {
        if !has_lost_part_of(&*project.code(path)?, quote) {
            return None;
        }
        let earlier = checker.earlier(page, claim, path)?;
        if !project.code_of(path, Some(earlier))?.has_quote(quote) {
            return None;
        }
        let commit = project.first_to_differ(path, earlier, |code| !code.has_quote(quote))?;
        Some(Fact::changed(commit, Drift::Plain, Proof::at(path).and_saying(format!("no longer stands so in {path}"))))
    })
}

/// Code that was only rearranged still does what the note says. A number or a name that left the file does not.
fn has_lost_part_of(file: &Code, quote: &str) -> bool {
    let is_lost = |token: &&str| {
        token.starts_with(|first: char| first.is_ascii_digit())
            || ["true", "false", "nil", "null"].contains(token)
            || (token.len() > 3 && !file.has(token))
    };
    tokens(&pattern!(r#""[^"]*""#).replace_all(quote, "")).iter().any(is_lost)
}
