//! How much the code that a note cites has changed since the note was last known to be good.

use chrono::NaiveDate;
use foldhash::HashSet;

use super::checked::Checked;
use super::fact::Verdict;
use crate::clock::Clock;
use crate::git::Id;
use crate::project::History;

/// The number of commits after a day to the files that the claims cite.
pub(super) fn since(day: NaiveDate, claims: &[Checked], history: &History, clock: &Clock) -> usize {
    let end_of_day = clock.end_of(day);
    let is_later = |commit: &Id| history.commit(*commit).is_some_and(|commit| commit.time > end_of_day);
    let held = claims.iter().filter(|checked| checked.verdict() == Verdict::Holds);
    let files: HashSet<&str> = held.filter_map(|checked| checked.fact.path()).collect();
    let later =
        files.into_iter().flat_map(|file| history.changes_to(file).map(|change| change.commit).take_while(is_later));
    later.collect::<HashSet<Id>>().len()
}
