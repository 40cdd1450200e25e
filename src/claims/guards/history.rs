//! Guards that ask whether the writer knew of the change.

use foldhash::HashSet;

use super::case::Case;
use super::words;
use crate::claims::checked::Checked;
use crate::claims::claim::Setting;
use crate::claims::fact::Verdict;
use crate::claims::logs;
use crate::claims::sentence::plain;
use crate::git::Id;
use crate::project::SLACK_SECONDS;
use crate::text::file_kind::{is_code, is_file_name};
use crate::text::{Cue, paths};

/// A larger commit did many things, and a note that knows of one need not know of the rest.
const MOST_FILES_OF_ONE_CHANGE: usize = 60;

/// No branch is open so long that its author has not seen the change.
const LONG_AFTER_SECONDS: i64 = 30 * 24 * 3600;

pub(super) fn names_new_place(case: &Case) -> bool {
    let Some(new) = case.fact.moved_to() else { return false };
    let cited = case.claim.about.thing();
    let is_new_place = |other: &Checked| match (other.claim.path(), other.fact.path()) {
        (Some(spelled), Some(there)) if other.fact.verdict == Verdict::Holds => {
            // "`apps/mail` has `src/send.py`" gives the new place in two parts.
            (there == new || paths::join(there, cited) == new) && !paths::ends_with(cited, spelled)
        }
        _ => false,
    };
    // A file that was renamed may still have its old name as its title.
    case.claim.setting != Setting::Fence && (new == case.page.path || case.in_line().iter().any(is_new_place))
}

/// A line that was written after a file went is most likely about that.
pub(super) fn is_written_after(case: &Case) -> bool {
    if case.fact.drift.is_some() || case.claim.setting == Setting::Fence || words::is_dated_statement(case) {
        return false;
    }
    let (Some(authorship), Some(change)) = (case.world.authorship, case.change()) else { return false };
    let Some(writer) = authorship.writer_of(case.page, case.line()) else { return false };
    if !authorship.follows(writer, change) {
        return false;
    }
    // Notes are often committed later than they were written, or copied from older ones.
    let may_be_earlier =
        writer.id == change.id || case.fact.verdict == Verdict::Moved || Cue::PointedAt.is_in(&plain(case.lead()));
    !(may_be_earlier && case.sheet.wording.is_plainly_present(case.start()))
}

/// A note that knows of a removal knows of what went with it.
pub(super) fn went_with_known_removal(case: &Case) -> bool {
    let (Verdict::Gone, Some(commit), Some(project)) = (case.fact.verdict, case.fact.commit, case.world.project) else {
        return false;
    };
    project.history.changes_in(commit).len() <= MOST_FILES_OF_ONE_CHANGE
        && !words::is_called_gone(case)
        && case.sheet.known_removals.get_or_init(|| known_removals(case)).contains(&commit)
}

fn known_removals(case: &Case) -> HashSet<Id> {
    let gone = case.all.iter().filter(|other| other.fact.verdict == Verdict::Gone).map(|other| case.beside(other));
    let known = gone.filter(|other| !words::is_marked(other) && words::is_called_gone(other));
    known.filter_map(|other| other.fact.commit).collect()
}

/// A plan was carried out if the project came to have a file that it names: after it was written, or one that it says to make.
pub(super) fn is_in_finished_plan(case: &Case) -> bool {
    let Some(project) = case.world.project.filter(|_| logs::is_named(case.page, Cue::PlanName)) else { return false };
    let came_of_it = |other: &Checked| {
        let other = case.beside(other);
        let added = project.history.commit(project.history.changes_to(other.file()?).next_back()?.commit)?;
        let written = case.world.authorship.and_then(|authorship| authorship.written(case.page, other.line()));
        let is_later = written
            .map(|written| written.time)
            .or(case.page.modified)
            .is_some_and(|time| added.time > time + SLACK_SECONDS);
        Some(is_later || Cue::Making.is_in(&other.around().before))
    };
    !words::is_dated_statement(case)
        && *case.sheet.is_finished_plan.get_or_init(|| case.all.iter().any(|other| came_of_it(other) == Some(true)))
}

/// A file that was written anew after it went, such as the notes for a release, will come again.
pub(super) fn comes_and_goes(case: &Case) -> bool {
    let (Verdict::Gone, Some(project), Some(file)) = (case.fact.verdict, case.world.project, case.file()) else {
        return false;
    };
    let (mut removed, mut returns) = (HashSet::default(), HashSet::default());
    for change in project.history.changes_to(file).rev() {
        match (change.old, change.new) {
            (Some(old), None) => _ = removed.insert(old),
            // A revert brings back the same text.
            (None, Some(new)) if !removed.is_empty() && !removed.contains(&new) => _ = returns.insert(new),
            _ => {}
        }
    }
    returns.len() > usize::from(is_code(file))
}

/// "Write the steps into `tasks.md`" is a template, whatever became of the files that were made from it.
pub(super) fn is_older_than_its_file(case: &Case) -> bool {
    let (Some(project), Some(authorship), Some(old)) = (case.world.project, case.world.authorship, case.file()) else {
        return false;
    };
    if !case.is_in_instructions()
        || !case.fact.is_false()
        || case.claim.about.thing().trim_end_matches('/').ends_with(old)
    {
        return false;
    }
    let first = project.history.changes.iter().rfind(|change| paths::is_within(&change.path, old));
    match (first.and_then(|first| project.history.commit(first.commit)), authorship.written(case.page, case.line())) {
        (Some(added), Some(written)) => added.time > written.time + SLACK_SECONDS,
        _ => false,
    }
}

/// Who names a thing after it went knows of that, or means another of that name. Only a file's whole path is sure
/// enough to have been written on a branch that lagged.
pub(super) fn is_newer_than_its_end(case: &Case) -> bool {
    let (true, Some(authorship), Some(change)) = (case.is_in_instructions(), case.world.authorship, case.change())
    else {
        return false;
    };
    let Some(writer) = authorship.first_to_write(case.page, &case.page.text[case.claim.range.clone()]) else {
        return false;
    };
    let cited = case.claim.about.thing();
    let is_whole_path = case.fact.path() == Some(cited) && is_file_name(cited) && !case.is_in_procedure();
    writer.time > change.committed + LONG_AFTER_SECONDS || (!is_whole_path && authorship.follows(writer, change))
}
