//! Work that a note calls unfinished: a pull request that is open, a branch that is not merged, a file that is not
//! committed.

use super::{Finder, Kind, git_ref, path, silent};
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::git::Id;
use crate::project::Project;
use crate::store::Page;
use crate::text::{Cue, markdown, paths, pattern};

pub static KIND: Kind = Kind {
    name: "status",
    finders: &[Finder::Beside(find)],
    check_in_page: |checker, page, claim| Some(check(checker, page, claim).unwrap_or_else(silent)),
    is_anchor: |_| false,
    ..Kind::PLAIN
};

// A claim's value is what it is about.
const REQUEST: &str = "request";
const BRANCH: &str = "branch";
const FILE: &str = "file";

/// How far the status may stand from what it is said of, in bytes.
const REACH: usize = 60;

fn find(page: &Page, claims: &[Claim]) -> Vec<Claim> {
    let mut found = Vec::new();
    if !pattern!("PR|MR|equest|ranch|ommitted|ntracked|merged").is_match(&page.text) {
        return found;
    }
    for status in Cue::Unfinished.pattern().find_iter(&page.text) {
        let Some(sentence) = markdown::covering(page.sentences(), status.start()) else { continue };
        let (text, word) = (&page.text[sentence.clone()], Word::at(page, status.range(), Setting::Prose));
        if page.outline().is_literal(status.start()) || Cue::Condition.is_in(&word.halves().0) {
            continue;
        }
        let in_sentence = |range: std::ops::Range<usize>| sentence.start + range.start..sentence.start + range.end;
        let requests = pattern!(r"(?:\bPR|[Pp]ull [Rr]equest|\bMR) \**[#!]?([0-9]+)\b").captures_iter(text);
        let mut things: Vec<_> =
            requests.map(|groups| (in_sentence(groups.get_match().range()), groups[1].to_string(), REQUEST)).collect();
        let bare =
            pattern!(r"\bbranch ([a-z]+/[A-Za-z0-9_/-]+)").captures_iter(text).filter_map(|groups| groups.get(1));
        things.extend(bare.map(|name| (in_sentence(name.range()), name.as_str().to_string(), BRANCH)));
        let is_about_file = Cue::Uncommitted.is_in(&status.as_str().to_lowercase());
        for claim in
            claims.iter().filter(|claim| sentence.contains(&claim.range.start) && claim.setting == Setting::Code)
        {
            // A folder gets no ruling, but keeps its status from the file before it.
            let is_place = claim.is(&path::KIND) && (path::is_file_name(&claim.key) || claim.key.ends_with('/'));
            let is_branch = claim.label == git_ref::KIND.name || (claim.is(&path::KIND) && !is_place);
            let about = [(is_place && is_about_file, FILE), (is_branch, BRANCH)].into_iter().find(|(is, _)| *is);
            things.extend(about.map(|(_, about)| (claim.range.clone(), claim.key.clone(), about)));
        }
        let gap = |range: &std::ops::Range<usize>| range.end.min(status.end())..range.start.max(status.start());
        let nearest = things.into_iter().min_by_key(|(range, ..)| gap(range).len());
        let Some((range, key, about)) = nearest else { continue };
        // "PR #3 is merged and the next is open" has a status of its own in between.
        let between = page.text.get(gap(&range)).unwrap_or_default().to_lowercase();
        if between.len() <= REACH && !Cue::Finished.is_in(&between) && !Cue::Finished.is_in(&word.halves().1) {
            let whole = Word::at(page, range.start.min(status.start())..range.end.max(status.end()), Setting::Prose);
            found.push(whole.claim(&KIND, &key).saying(about).correcting(status.range()).guessed(true));
        }
    }
    found
}

fn check(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let (project, key) = (checker.project?, claim.key.as_str());
    let (commit, proof) = match claim.value.as_str() {
        REQUEST => (merge_of_request(project, key)?, Proof::saying("is out of date: it was merged")),
        BRANCH => (git_ref::merge_of(project, key)?, Proof::saying("is out of date: the branch was merged")),
        _ => {
            // Of a file that was tracked already, the note may mean a change.
            let file = path::file_named(project, page, key)?;
            let added = project.past().changes_to(&file).last()?.commit;
            let before = project.commit_of(Some(&checker.then(page, claim.range.start)?.to_string()))?;
            let was_new = before.id == added || project.id_at(before.id, &file).is_none();
            let sentence = markdown::covering(page.sentences(), claim.range.start)?;
            (was_new || !Cue::Edits.is_in(&page.text[sentence.clone()].to_lowercase())).then(|| {
                (added, Proof::at(&file).and_saying(format!("is out of date: {} is tracked", paths::name(&file))))
            })?
        }
    };
    // A branch's name may be used again after a merge.
    let then = checker.then(page, claim.range.start).and_then(|then| project.commit_of(Some(&then.to_string())));
    let merged = project.commit_of(Some(&commit.to_string()))?;
    let is_older = claim.value == BRANCH && then.is_some_and(|then| merged.committed + 86_400 < then.time);
    (!is_older).then(|| Ruling::by(Verdict::Contradicted, commit, proof))
}

/// Only the subjects that a forge writes count, and not one that merely mentions the number.
fn merge_of_request(project: &Project, number: &str) -> Option<Id> {
    let starts = [format!("Merge pull request #{number} "), format!("Merged PR {number}:")];
    let end = format!(" (#{number})");
    let is_merge = |subject: &str| starts.iter().any(|start| subject.starts_with(start)) || subject.ends_with(&end);
    project.history().iter().find(|commit| is_merge(&commit.subject)).map(|commit| commit.id)
}
