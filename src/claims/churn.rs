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
    times: HashMap<Id, i64>,
    days: HashMap<Id, Option<NaiveDate>>,
}

impl<'a> Churn<'a> {
    pub fn of(project: &'a Project, clock: &'a Clock) -> Self {
        let times = project.past().commits.iter().map(|commit| (commit.id, commit.time)).collect();
        Self { project, clock, times, days: HashMap::default() }
    }

    /// The number of commits after a day to the files that the claims cite.
    pub fn since(&mut self, day: NaiveDate, claims: &[Checked]) -> usize {
        let held = claims.iter().filter(|checked| checked.verdict() == Verdict::Holds);
        let mut later = HashSet::<Id>::default();
        for path in held.filter_map(|checked| checked.ruling.proof.path.as_deref()) {
            let commits = self.project.past().changes_to(path).map(|change| change.commit);
            let day_of = |id: Id| Some(self.clock.day_of(*self.times.get(&id)?));
            later.extend(commits.take_while(|id| *self.days.entry(*id).or_insert_with(|| day_of(*id)) > Some(day)));
        }
        later.len()
    }
}
