//! How long a file is: "`server.js` (5,800 lines)", or a column of lengths in a table.

use super::{Finder, Kind, file_before, path, silent};
use crate::claims::{Checker, Claim, Drift, Proof, Ruling, Setting, Word};
use crate::project::definitions::Code;
use crate::store::Page;
use crate::text::{self, count, pattern};

pub static KIND: Kind = Kind {
    name: "size",
    finders: &[Finder::Beside(find)],
    check_in_page: |checker, page, claim| Some(check(checker, page, claim).unwrap_or_else(silent)),
    is_anchor: |_| false,
    ..Kind::PLAIN
};

/// Files grow all the time; a reader is misled when the number is off by more than this share.
const TOLERANCE: f64 = 0.25;

fn find(page: &Page, claims: &[Claim]) -> Vec<Claim> {
    if ![" lines", " LOC", "|"].iter().any(|sign| page.text.contains(sign)) {
        return Vec::new();
    }
    let stated = pattern!(concat!(
        r"[(~—–,-] ?~?(([0-9][0-9,]*) (?:lines|LOC))\b|\.[a-z]+`? \| *~?(([0-9][0-9,]+)) *\|",
        // "Has 10 lines of imports" is no length.
        r"|\.[a-z]+`? (?:is|has) ~?(([0-9][0-9,]*) lines)(?: long| of code|[.,;])",
    ));
    let read = |groups: regex::Captures| {
        let (words, number) = [1, 3, 5].into_iter().find_map(|first| groups.get(first).zip(groups.get(first + 1)))?;
        let line = text::line_around(&page.text, words.start());
        let file = file_before(page, claims, words.start()).filter(|file| file.range.start >= line.start)?;
        let header = || page.text[..line.start].lines().rev().take_while(|row| row.starts_with('|')).last();
        let column = page.text[line.start..words.start()].matches('|').count();
        let is_length = |title: &str| pattern!(r"(?i)^ *(?:total|(?:total )?lines|loc) *$").is_match(title);
        let is_size = groups.get(3).is_none() || header()?.split('|').nth(column).is_some_and(is_length);
        let word = Word::at(page, words.range(), Setting::Prose);
        is_size.then(|| word.claim(&KIND, &file.key).saying(number.as_str().replace(',', "")).guessed(true))
    };
    stated.captures_iter(&page.text).filter_map(read).collect()
}

fn check(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let project = checker.project?;
    let file = path::file_named(project, page, &claim.key)
        .or_else(|| path::file_named(project, page, claim.key.split_once('/')?.1))?;
    checker.recall((page, claim), &[&file], (), || check_in(checker, page, claim, &file))
}

fn check_in(checker: &Checker, page: &Page, claim: &Claim, file: &str) -> Option<Ruling> {
    let (project, claimed) = (checker.project?, claim.value.parse::<f64>().ok()?);
    let is_off = |code: &Code| (code.text.lines().count() as f64 - claimed).abs() > (claimed * TOLERANCE).max(20.0);
    let now = project.code(file).filter(|code| is_off(code))?;
    let then = checker.earlier(page, claim.range.start, file)?;
    project.code_of(file, Some(then)).filter(|code| !is_off(code))?;
    let proof =
        Proof::at(file).and_saying(format!("is out of date: {file} has {}", count(now.text.lines().count(), "line")));
    Some(Ruling::changed(Drift::Plain, project.first_to(file, then, is_off)?, proof))
}
