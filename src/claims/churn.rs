//! How much the code that a note cites has changed since the note was last known to be good.

use chrono::NaiveDate;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Record, Verdict};
use crate::clock::Clock;
use crate::git::Id;
use crate::project::Project;
use crate::store::Page;

/// Only for notes that are old enough to be stale: it orders those hints. `records` are those of `pages`.
pub fn count(project: &Project, pages: &[&Page], records: &mut [Record], clock: &Clock, stale_after_days: u32) {
    let stale_since = |(page, record): (&&Page, &Record)| {
        record.known_good(page, clock).filter(|day| clock.days_since(*day) > i64::from(stale_after_days))
    };
    let since: Vec<Option<NaiveDate>> = pages.par_iter().zip(&*records).map(stale_since).collect();
    let cited = records.par_iter().zip(&since).filter_map(|(record, since)| Some((record, (*since)?)));
    let cited = cited.flat_map_iter(|(record, since)| cited_files(record).map(move |file| (file, since)));
    let oldest = cited
        .fold(HashMap::default, keep_oldest)
        .reduce(HashMap::default, |oldest, more| more.into_iter().fold(oldest, keep_oldest));
    let changes = changes_since(project, oldest, clock);
    records.par_iter_mut().zip(since).filter(|(_, since)| since.is_some()).for_each(|(record, since)| {
        let later = cited_files(record).filter_map(|file| changes.get(file));
        let later = later.flat_map(|changes| changes.iter().take_while(|(_, day)| Some(*day) > since));
        let mut commits: Vec<&Id> = later.map(|(commit, _)| commit).collect();
        commits.sort_unstable();
        commits.dedup();
        record.churn = commits.len();
    });
}

fn cited_files(record: &Record) -> impl Iterator<Item = &str> {
    let held = record.claims.iter().filter(|checked| checked.verdict() == Verdict::Holds);
    held.filter_map(|checked| checked.ruling.proof.path.as_deref())
}

fn keep_oldest<'a>(
    mut oldest: HashMap<&'a str, NaiveDate>,
    (file, day): (&'a str, NaiveDate),
) -> HashMap<&'a str, NaiveDate> {
    oldest.entry(file).and_modify(|known| *known = day.min(*known)).or_insert(day);
    oldest
}

/// The commits to each file after its day, newest first.
fn changes_since<'p>(
    project: &'p Project,
    mut since: HashMap<&str, NaiveDate>,
    clock: &Clock,
) -> HashMap<&'p str, Vec<(Id, NaiveDate)>> {
    let mut changes: HashMap<&str, Vec<_>> = HashMap::default();
    let Some(repo) = project.repo.as_ref().filter(|_| !since.is_empty()) else { return changes };
    let mut days: HashMap<Id, Option<NaiveDate>> = HashMap::default();
    for touch in &project.past().touches {
        let Some(start) = since.get(touch.path.as_str()) else { continue };
        let day_of_commit = || repo.commit(touch.commit).ok().map(|commit| clock.day_of(commit.time));
        match days.entry(touch.commit).or_insert_with(day_of_commit).filter(|day| day > start) {
            Some(day) => changes.entry(&touch.path).or_default().push((touch.commit, day)),
            None => drop(since.remove(touch.path.as_str())),
        }
    }
    changes
}
