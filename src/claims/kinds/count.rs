//! How many files a folder has: "There are 3 scripts in `hooks/`", where that was exactly so when it was written.

use std::collections::{BTreeMap, BTreeSet};

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::project::source;
use crate::store::Page;
use crate::text::{Cue, paths};

/// A smaller number is too often right by chance.
const FEWEST: usize = 3;

pub fn find(page: &Page) -> Vec<Claim> {
    // This sign is quicker to look for than the cue.
    if !page.text.contains("/`") {
        return Vec::new();
    }
    let claim = |groups: regex::Captures| {
        let parts = || groups.iter().skip(1).flatten();
        let folder = parts().find(|part| part.as_str().ends_with('/'))?.as_str().to_string();
        let words = Word::at(page, parts().find(|part| !part.as_str().ends_with('/'))?.range(), Setting::Prose);
        let digits = words.narrowed(words.text.split(' ').next()?);
        let number = digits.text.parse().ok()?;
        let claim = words.claim(About::Count { folder, number }).correcting(digits.range()).guessed(true);
        (number >= FEWEST && page.is_prose_at(words.start)).then_some(claim)
    };
    Cue::Count.pattern().captures_iter(&page.text).filter_map(claim).collect()
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, folder: &str, number: usize) -> Option<Fact> {
    let project = checker.project?;
    let mut spellings =
        [page.own_folder(), ""].into_iter().filter_map(|start| paths::normalize(&paths::join(start, folder)));
    let folder = spellings.find(|path| project.has_folder(path))?;
    let today = ways_to_count(project.files_in(&folder));
    let written = checker.written_at(page, claim)?;
    let then = project.files_at(written, &folder)?;
    let then = ways_to_count(then.iter().map(String::as_str));
    let ways = then.iter().filter(|(_, count)| **count == number).map(|(way, _)| way);
    let now = BTreeSet::from_iter(ways.map(|way| today.get(way).copied().unwrap_or_default()));
    if now.is_empty() || now.contains(&number) {
        return None;
    }
    let counts = Vec::from_iter(now.iter().map(usize::to_string));
    let proof = Proof::at(&folder).and_saying(format!("is out of date: {folder}/ has {}", counts.join(" or ")));
    let commit = project.first_to_add_or_remove(written, |path| paths::below(path, &folder).is_some())?;
    let only = if let [only] = &counts[..] { Some(only.clone()).filter(|only| only != "0") } else { None };
    Some(Fact::proven_by(commit, Verdict::Contradicted, proof).replaced_by(only))
}

/// The words do not say what is counted: all files or those of one ending, at the top or at any depth, or the folders.
fn ways_to_count<'a>(files: impl Iterator<Item = &'a str>) -> BTreeMap<String, usize> {
    let (mut counts, mut folders) = (BTreeMap::new(), BTreeSet::new());
    for file in files.filter(|file| !paths::name(file).starts_with('.')) {
        folders.extend(file.split_once('/').map(|(folder, _)| folder));
        let ending = paths::extension(file).unwrap_or_default();
        let is_aside = ["README", "index", "mod", "__init__"].contains(&paths::stem(file)) || source::is_test(file);
        for depth in ["anywhere", "at the top"].into_iter().take(if file.contains('/') { 1 } else { 2 }) {
            let ways = [format!("all {depth}"), format!(".{ending} {depth}"), format!("main .{ending} {depth}")];
            ways.into_iter().take(if is_aside { 2 } else { 3 }).for_each(|way| *counts.entry(way).or_default() += 1);
        }
    }
    counts.insert("folders".to_string(), folders.len());
    counts
}
