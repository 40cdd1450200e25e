//! How much the code that a note cites has changed since the note was last known to be good.

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};

use super::{Checked, Verdict};
use crate::clock::Clock;
use crate::git::Id;
use crate::project::Project;

pub struct Churn<'a> {
    project: &'a Project,
    clock: &'a Clock,
    /// The commits to each file, newest first.
    commits: HashMap<&'a str, Vec<Id>>,
    days: HashMap<Id, Option<NaiveDate>>,
}

impl<'a> Churn<'a> {
    pub fn of(project: &'a Project, clock: &'a Clock) -> Self {
        let mut commits: HashMap<&str, Vec<Id>> = HashMap::default();
        project.past().changes.iter().for_each(|change| commits.entry(&change.path).or_default().push(change.commit));
        Self { project, clock, commits, days: HashMap::default() }
    }

    /// The number of commits after a day to the files that the claims cite.
    pub fn since(&mut self, day: NaiveDate, claims: &[Checked]) -> usize {
        let held = claims.iter().filter(|checked| checked.verdict() == Verdict::Holds);
        let mut later = HashSet::<Id>::default();
        for commits in held.filter_map(|checked| self.commits.get(checked.ruling.proof.path.as_deref()?)) {
            let day_of = |id: Id| Some(self.clock.day_of(self.project.repo.as_ref()?.commit(id).ok()?.time));
            later.extend(
                commits.iter().take_while(|id| *self.days.entry(**id).or_insert_with(|| day_of(**id)) > Some(day)),
            );
        }
        later.len()
    }
}
