//! How many files a folder has, "There are 3 scripts in `hooks/`", and that there are none: "no tests", "no CI".
//! Each is checked only if it was exactly so when it was written.

use std::collections::{BTreeMap, BTreeSet};

use crate::agents::instructions::owner_of;
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Lacking, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::error::OrLog;
use crate::git::Id;
use crate::project::{Project, source};
use crate::store::Page;
use crate::text::file_kind::is_code;
use crate::text::markdown::covering;
use crate::text::{Cue, paths};

/// A smaller number is too often right by chance.
const FEWEST: usize = 3;

pub fn find(page: &Page) -> Vec<Claim> {
    let mut claims = Vec::new();
    let is_prose = |at: usize| at >= page.body_start && covering(&page.outline().fences, at).is_none();
    // These signs are quicker to look for than the cues.
    let counts = page.text.contains("/`").then(|| Cue::Count.pattern().captures_iter(&page.text));
    for groups in counts.into_iter().flatten().filter(|groups| is_prose(groups.get_match().start())) {
        let parts = || groups.iter().skip(1).flatten();
        let (Some(folder), Some(words)) =
            (parts().find(|part| part.as_str().ends_with('/')), parts().find(|part| !part.as_str().ends_with('/')))
        else {
            continue;
        };
        let digits = words.as_str().split(' ').next().unwrap_or_default();
        if let Some(number) = digits.parse().ok().filter(|number| *number >= FEWEST) {
            let claim = Word::at(page, words.range(), Setting::Prose)
                .claim(About::Count { folder: folder.as_str().into(), number });
            claims.push(claim.correcting(words.start()..words.start() + digits.len()).guessed(true));
        }
    }
    let has_sign = ["o test", "o CI", "o automated", "o unit"].iter().any(|sign| page.text.contains(sign));
    for groups in has_sign.then(|| Cue::Lacking.pattern().captures_iter(&page.text)).into_iter().flatten() {
        let Some(words) = groups.iter().skip(1).flatten().next().filter(|words| is_prose(words.start())) else {
            continue;
        };
        let word = Word::at(page, words.range(), Setting::Prose);
        if !Cue::Condition.is_in(&word.around().before) {
            claims.push(
                word.claim(About::Lack(if word.text.contains("CI") { Lacking::Ci } else { Lacking::Tests }))
                    .guessed(true),
            );
        }
    }
    claims
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, folder: &str, number: usize) -> Option<Fact> {
    let project = checker.project?;
    let mut spellings =
        [own_folder(page), ""].into_iter().filter_map(|start| paths::normalize(&paths::join(start, folder)));
    let folder = spellings.find(|path| project.has_folder(path))?;
    let today = ways_to_count(files_today(project, &folder));
    let written = checker.written_at(page, claim)?;
    let then = files_at(project, written, &folder)?;
    let then = ways_to_count(then.iter().map(String::as_str));
    let ways = then.iter().filter(|(_, count)| **count == number).map(|(way, _)| way);
    let now = BTreeSet::from_iter(ways.map(|way| today.get(way).copied().unwrap_or_default()));
    if now.is_empty() || now.contains(&number) {
        return None;
    }
    let counts = Vec::from_iter(now.iter().map(usize::to_string));
    let proof = Proof::at(&folder).and_saying(format!("is out of date: {folder}/ has {}", counts.join(" or ")));
    let commit = first_to_add_or_remove(project, written, |path| paths::below(path, &folder).is_some())?;
    let only = if let [only] = &counts[..] { Some(only.clone()).filter(|only| only != "0") } else { None };
    Some(Fact::proven_by(commit, Verdict::Contradicted, proof).replaced_by(only))
}

pub fn check_lack(checker: &Checker, page: &Page, claim: &Claim, lacking: Lacking) -> Option<Fact> {
    let (project, folder) = (checker.project?, own_folder(page));
    let is_one = |path: &str| match lacking {
        Lacking::Tests => {
            is_code(path) && source::is_test(path) && !source::is_fixture(path) && project.is_source(path)
        }
        // A workflow that runs no command only lets a bot answer comments.
        Lacking::Ci if paths::folder(path) == ".github/workflows" => {
            project.text_of(path).is_none_or(|text| text.contains(" run:"))
        }
        Lacking::Ci => [".gitlab-ci.yml", ".circleci/config.yml", "Jenkinsfile", "azure-pipelines.yml"].contains(&path),
    };
    let first = paths::join(folder, files_today(project, folder).find(|path| is_one(path))?);
    let written = checker.written_at(page, claim)?;
    if files_at(project, written, folder)?.iter().any(|path| is_one(path)) {
        return None;
    }
    let commit = first_to_add_or_remove(project, written, |path| paths::below(path, folder).is_some_and(is_one))?;
    Some(Fact::proven_by(
        commit,
        Verdict::Contradicted,
        Proof::at(&first).and_saying(format!("is out of date: there is {first}")),
    ))
}

fn own_folder(page: &Page) -> &str {
    if page.loading.is_some() { owner_of(&page.path) } else { "" }
}

/// Each from the folder.
fn files_today<'a>(project: &'a Project, folder: &'a str) -> impl Iterator<Item = &'a str> {
    project.starting_with(folder).iter().filter_map(move |path| paths::below(path, folder))
}

fn files_at(project: &Project, commit: Id, folder: &str) -> Option<Vec<String>> {
    let repo = project.repo()?;
    let files = repo.tree_of(Some(commit)).and_then(|tree| repo.files(repo.subtree(tree, folder)?)).or_log()?;
    Some(files.into_iter().map(|(path, _)| path).collect())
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

fn first_to_add_or_remove(project: &Project, since: Id, is_meant: impl Fn(&str) -> bool) -> Option<Id> {
    let known = project.history.ancestors_of(since);
    let later = project.history.changes.iter().rev().filter(|change| !known.contains(&change.commit));
    Some(
        later
            .filter(|change| change.old.is_none() || change.new.is_none())
            .find(|change| is_meant(&change.path))?
            .commit,
    )
}
