//! "This project has no tests", or no CI, where that was so when it was written.

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Lacking, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::project::{Project, source};
use crate::store::Page;
use crate::text::file_kind::is_code;
use crate::text::{Cue, paths, pattern};

const PIPELINES: [&str; 4] = [".gitlab-ci.yml", ".circleci/config.yml", "Jenkinsfile", "azure-pipelines.yml"];

pub fn find(page: &Page) -> Vec<Claim> {
    // These signs are quicker to look for than the cue.
    if !["o test", "o CI", "o automated", "o unit", "t have any"].iter().any(|sign| page.text.contains(sign)) {
        return Vec::new();
    }
    let claim = |groups: regex::Captures| {
        let words = groups.iter().skip(1).flatten().next()?;
        // With the rest of its clause, so that a mark does not come between "No CI" and "is configured".
        let rest = &page.text[words.end()..groups.get_match().end()];
        let length =
            rest.find(['.', ';', ',', '(', '—', '–', '-']).map_or(rest.len(), |end| rest[..end].trim_end().len());
        let word = Word::at(page, words.start()..words.end() + length, Setting::Prose);
        let lacking = if word.text.contains("CI") { Lacking::Ci } else { Lacking::Tests };
        let is_stated = page.is_prose_at(word.start) && !Cue::Condition.is_in(&word.around().before);
        is_stated.then(|| word.claim(About::Lack(lacking)).guessed(true))
    };
    Cue::Lacking.pattern().captures_iter(&page.text).filter_map(claim).collect()
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, lacking: Lacking) -> Option<Fact> {
    let (project, folder) = (checker.project?, page.own_folder());
    let is_one = |path: &str| is_one(project, lacking, path);
    let first = paths::join(folder, project.files_in(folder).find(|path| is_one(path))?);
    let written = checker.written_at(page, claim)?;
    if project.files_at(written, folder)?.iter().any(|path| is_one(path)) {
        return None;
    }
    let commit = project.first_to_add_or_remove(written, |path| paths::below(path, folder).is_some_and(is_one))?;
    let proof = Proof::at(&first).and_saying(format!("is out of date: there is {first}"));
    Some(Fact::proven_by(commit, Verdict::Contradicted, proof))
}

pub fn is_one(project: &Project, lacking: Lacking, path: &str) -> bool {
    match lacking {
        Lacking::Tests => is_test(project, path),
        Lacking::Ci => is_pipeline(project, path),
    }
}

/// Only a name that a test runner looks for counts: `scripts/send-test-mail.js` is no test.
fn is_test(project: &Project, path: &str) -> bool {
    let is_named_so =
        pattern!(r"(?:^|[/._])(?:[Tt]ests?|specs?)(?:_*/|\.)|(?:^|/)test_|[a-z]Tests?[./]").is_match(path);
    is_code(path) && is_named_so && !source::is_fixture(path) && project.is_source(path)
}

/// A workflow that runs no command only lets a bot answer comments.
fn is_pipeline(project: &Project, path: &str) -> bool {
    let runs_commands = || project.text_of(path).is_none_or(|text| text.contains(" run:"));
    PIPELINES.contains(&path) || (paths::folder(path) == ".github/workflows" && runs_commands())
}
