//! Work that a note calls unfinished: a pull request that is open, a branch that is not merged, a file that is not
//! committed.

use std::ops::Range;

use super::git_ref;
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting, Work};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::sentence::Around;
use crate::claims::word::Word;
use crate::claims::{places, sentence};
use crate::git::Id;
use crate::project::Project;
use crate::store::{Page, Statement};
use crate::text::file_kind::is_file_name;
use crate::text::{Cue, paths, pattern};

/// How far the status may stand from what it is said of, in bytes.
const REACH: usize = 60;

const SECONDS_PER_DAY: i64 = 86_400;

/// Some work that a statement names.
struct Named {
    range: Range<usize>,
    work: Work,
}

pub fn find(statement: &Statement, claims: &[Claim]) -> Vec<Claim> {
    let page = statement.page;
    let mut found = Vec::new();
    // These words are quicker to look for than the cue.
    if !pattern!("PR|MR|equest|ranch|ommitted|ntracked|merged|/").is_match(statement.text()) {
        return found;
    }
    for status in Cue::Unfinished.pattern().find_iter(statement.text()) {
        let is_about_file = Cue::Uncommitted.is_in(&status.as_str().to_lowercase());
        let status = Word::at(page, statement.in_page(status.range()), Setting::Prose);
        let gap = |named: &Named| named.range.end.min(status.range().end)..named.range.start.max(status.start);
        let Some(nearest) = work_in(statement, claims, is_about_file).into_iter().min_by_key(|named| gap(named).len())
        else {
            continue;
        };
        let Around { before, after } = status.around();
        // "PR #3 is merged and the next is open" has a status of its own in between.
        let between = page.text.get(gap(&nearest)).unwrap_or_default().to_lowercase();
        let is_finished = Cue::Finished.is_in(&between) || Cue::Finished.is_in(&after);
        if between.len() <= REACH
            && !is_finished
            && !page.outline().is_literal(status.start)
            && !Cue::Condition.is_in(&before)
        {
            let both = nearest.range.start.min(status.start)..nearest.range.end.max(status.range().end);
            let claim = Word::at(page, both, Setting::Prose).claim(About::Unfinished(nearest.work));
            found.push(claim.correcting(status.range()).guessed(true));
        }
    }
    found
}

fn work_in(statement: &Statement, claims: &[Claim], is_about_file: bool) -> Vec<Named> {
    let mut all = Vec::new();
    for groups in pattern!(r"(?:\bPR|[Pp]ull [Rr]equest|\bMR) \**[#!]?([0-9]+)\b").captures_iter(statement.text()) {
        all.push(Named {
            range: statement.in_page(groups.get_match().range()),
            work: Work::PullRequest(groups[1].to_string()),
        });
    }
    let bare_branches = pattern!(r"\bbranch ([a-z]+/[A-Za-z0-9_/-]+)").captures_iter(statement.text());
    for name in bare_branches.filter_map(|groups| groups.get(1)) {
        all.push(Named { range: statement.in_page(name.range()), work: Work::Branch(name.as_str().to_string()) });
    }
    for claim in claims.iter().filter(|claim| claim.setting == Setting::Code) {
        let work = match &claim.about {
            // A folder gets no fact, but keeps its status from the file before it.
            About::Path(path) if is_file_name(path) || path.ends_with('/') => {
                is_about_file.then(|| Work::File(path.clone()))
            }
            About::Path(name) | About::Branch(name) => Some(Work::Branch(name.clone())),
            _ => None,
        };
        all.extend(work.map(|work| Named { range: claim.range.clone(), work }));
    }
    all
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, work: &Work) -> Option<Fact> {
    let project = checker.project?;
    let out_of_date = |commit, proof| Some(Fact::proven_by(commit, Verdict::Contradicted, proof));
    match work {
        Work::PullRequest(number) => {
            out_of_date(merge_of_request(project, number)?, Proof::saying("is out of date: it was merged"))
        }
        Work::Branch(name) => {
            let merge = project.history.commit(git_ref::merge_of(project, name)?)?;
            // A branch's name may be used again after a merge.
            let written = checker.written_at(page, claim).and_then(|commit| project.history.commit(commit));
            if written.is_some_and(|written| merge.committed + SECONDS_PER_DAY < written.time) {
                return None;
            }
            out_of_date(merge.id, Proof::saying("is out of date: the branch was merged"))
        }
        Work::File(cited) => {
            let file = places::file_named(project, page, cited)?;
            let added = project.history.changes_to(&file).next_back()?.commit;
            let written = checker.written_at(page, claim)?;
            // Of a file that was tracked already, the note may mean a change.
            let was_tracked = written != added && project.id_at(written, &file).is_some();
            let (first, then) = (project.history.commit(added)?, project.history.commit(written)?);
            let is_old = first.committed + SECONDS_PER_DAY < then.time;
            if was_tracked && (is_old || Cue::Edits.is_in(&sentence::at(page, claim.range.start).to_lowercase())) {
                return None;
            }
            out_of_date(
                added,
                Proof::at(&file).and_saying(format!("is out of date: {} is tracked", paths::name(&file))),
            )
        }
    }
}

/// Only the subjects that a forge writes count, and not one that merely mentions the number.
fn merge_of_request(project: &Project, number: &str) -> Option<Id> {
    let starts = [format!("Merge pull request #{number} "), format!("Merged PR {number}:")];
    let end = format!(" (#{number})");
    let is_merge = |subject: &str| starts.iter().any(|start| subject.starts_with(start)) || subject.ends_with(&end);
    project.history.commits.iter().find(|commit| is_merge(&commit.subject)).map(|commit| commit.id)
}
