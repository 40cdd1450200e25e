//! How long a file is: "`server.js` (5,800 lines)", or a column of lengths in a table.

use super::nearest_file::file_before;
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Drift, Fact, Proof};
use crate::claims::places;
use crate::claims::word::Word;
use crate::project::Code;
use crate::store::Page;
use crate::text;
use crate::text::pattern;

/// Files grow all the time; a reader is misled when the number is off by more than this share.
const TOLERANCE: f64 = 0.25;
const FEWEST_LINES_OFF: f64 = 20.0;

pub fn find(page: &Page, claims: &[Claim]) -> Vec<Claim> {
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
        let about =
            About::Size { file: file.about.thing().to_string(), lines: number.as_str().replace(',', "").parse().ok()? };
        is_size.then(|| word.claim(about).guessed(true))
    };
    stated.captures_iter(&page.text).filter_map(read).collect()
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, cited: &str, lines: usize) -> Option<Fact> {
    let project = checker.project?;
    let without_root = || places::file_named(project, page, cited.split_once('/')?.1);
    let file = &places::file_named(project, page, cited).or_else(without_root)?;
    let is_off = |code: &Code| {
        code.text.lines().count().abs_diff(lines) as f64 > (lines as f64 * TOLERANCE).max(FEWEST_LINES_OFF)
    };
    let today = project.code(file).filter(|code| is_off(code))?;
    let earlier = checker.earlier(page, claim, file)?;
    if is_off(&*project.code_of(file, Some(earlier))?) {
        return None;
    }
    let proof = Proof::at(file)
        .and_saying(format!("is out of date: {file} has {}", text::count(today.text.lines().count(), "line")));
    Some(Fact::changed(project.first_to_differ(file, earlier, is_off)?, Drift::Plain, proof))
}
