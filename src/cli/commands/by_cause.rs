//! The first part of `review` on a terminal: one answer for all the findings that one commit explains.

use foldhash::HashSet;

use super::review::Taken;
use super::*;
use crate::operations::fix;
use crate::operations::walk::Entry;
use crate::rules::{Action, Finding};

/// Adds the ids of the findings that it has dealt with to `answered`. Returns false where the user quits.
pub fn walk(
    context: &Context,
    review: &mut Review,
    entries: &[Entry],
    taken: &mut Taken,
    answered: &mut HashSet<String>,
) -> bool {
    let (groups, _) =
        causes::split(entries.iter().filter_map(|entry| entry.finding), |finding| causes::of_warning(finding));
    for (commit, group) in groups {
        say("");
        causes::print(&commit, &group);
        let choices = [('f', "fix all"), ('k', "keep all"), ('o', "one by one, later"), prompt::SKIP, prompt::QUIT];
        let (action, done) = match prompt::choose("Action:", &choices) {
            'f' => (
                Some(Action::Fix),
                fix::run(
                    context,
                    review,
                    fix::Scope {
                        is_wanted: &|finding| finding.evidence.commit.as_ref() == Some(&commit),
                        writes_stopgaps: true,
                        repeats_undone: true,
                    },
                )
                .map(drop),
            ),
            'k' => (Some(Action::Keep), keep_all(review, &group)),
            's' => (None, Ok(())),
            'o' => continue,
            _ => return false,
        };
        if done.inspect_err(terminal::error).is_ok() {
            taken.extend(group.iter().map(|_| action));
            answered.extend(group.iter().map(|finding| finding.id.clone()));
        }
    }
    true
}

fn keep_all(review: &mut Review, findings: &[&Finding]) -> Result<()> {
    for own in findings.chunk_by(|one, other| one.note == other.note) {
        let fingerprints = Vec::from_iter(own.iter().map(|finding| finding.fingerprint()));
        review.commit(crate::decision::keep(&own[0].note, &fingerprints, &own[0].reason()))?;
    }
    Ok(())
}
