//! Code that a note quotes in backticks, and that the project had when the note was written.

use super::{Finder, Kind, silent};
use crate::claims::{Checker, Claim, Drift, Proof, Ruling, Word};
use crate::project::definitions::tokens;
use crate::project::source::NameKind;
use crate::store::Page;
use crate::text::pattern;

pub static KIND: Kind = Kind {
    name: "quote",
    finders: &[Finder::Code(find)],
    names: |_| Some(NameKind::Symbol),
    check_in_page,
    is_anchor: |_| false,
    ..Kind::PLAIN
};

/// A word in more files than this does not lead to the quotation.
const MOST_FILES: usize = 24;

/// The key is its longest word, by which its file is found.
fn find(span: Word) -> Vec<Claim> {
    if !(12..200).contains(&span.text.len()) || !pattern!(r"\([^)]|[^=!<>]=|: |[=<>&|] ").is_match(span.text) {
        return Vec::new();
    }
    let words = pattern!("[A-Za-z_][A-Za-z0-9_]*(?:-[a-z]+)*").find_iter(span.text).map(|word| word.as_str());
    let longest = words.max_by_key(|word| word.len()).filter(|word| word.len() >= 5);
    Vec::from_iter(longest.map(|word| span.claim(&KIND, word).saying(span.text).guessed(true)))
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let files = checker.mentions.files_with(&claim.key);
    let recall = || checker.recall((page, claim), &files, (), || check(checker, page, claim, &files));
    Some((files.len() <= MOST_FILES).then(recall).flatten().unwrap_or_else(silent))
}

fn check(checker: &Checker, page: &Page, claim: &Claim, files: &[&str]) -> Option<Ruling> {
    let (project, quote) = (checker.project?, claim.value.as_str());
    let may_have_it = |path: &&str| {
        let look = || project.code(path).is_none_or(|code| code.has_quote(quote));
        checker.memo.recall(("has quote", project.state_of(path), quote), look)
    };
    if files.iter().any(may_have_it) {
        return None;
    }
    files.iter().find_map(|path| {
        let then = checker.earlier(page, claim.range.start, path)?;
        project.code_of(path, Some(then)).filter(|code| code.has_quote(quote))?;
        // Code that was only rearranged still does what the note says. A number or a name that left the file does not.
        let now = project.code(path)?;
        let is_lost = |token: &&str| {
            token.starts_with(|first: char| first.is_ascii_digit())
                || ["true", "false", "nil", "null"].contains(token)
                || (token.len() > 3 && !now.has(token))
        };
        let code = pattern!(r#""[^"]*""#).replace_all(quote, "");
        tokens(&code).iter().any(is_lost).then_some(())?;
        let commit = project.first_to(path, then, |code| !code.has_quote(quote))?;
        Some(Ruling::changed(
            Drift::Plain,
            commit,
            Proof::at(path).and_saying(format!("no longer stands so in {path}")),
        ))
    })
}
