//! How much the code that a note cites has changed since the note was last known to be good.

use chrono::NaiveDate;
use foldhash::HashMap;

use super::project::Project;
use super::{Record, Verdict};
use crate::clock::Clock;
use crate::git::Id;
use crate::store::note::Note;

/// Only for notes that are old enough to be stale: it orders those hints.
pub fn count(
    project: &Project,
    pages: &[&Note],
    records: &mut HashMap<String, Record>,
    clock: &Clock,
    stale_after_days: u32,
) {
    let Some(repo) = &project.repo else { return };
    let mut by_file: Option<HashMap<&str, Vec<Id>>> = None;
    let mut days: HashMap<Id, Option<NaiveDate>> = HashMap::default();
    for page in pages {
        let Some(record) = records.get_mut(&page.path) else { continue };
        let since = record.known_good(page, clock).filter(|day| clock.days_since(*day) > i64::from(stale_after_days));
        let held = record.claims.iter().filter(|checked| checked.verdict() == Verdict::Holds && since.is_some());
        let mut commits: Vec<Id> = Vec::new();
        for file in held.filter_map(|checked| checked.ruling.proof.path.as_deref()) {
            let by_file = by_file.get_or_insert_with(|| commits_by_file(project));
            let mut is_later = |id: &&Id| {
                *days.entry(**id).or_insert_with(|| repo.commit(**id).ok().map(|commit| clock.day_of(commit.time)))
                    > since
            };
            commits.extend(by_file.get(file).into_iter().flatten().take_while(&mut is_later));
        }
        commits.sort_unstable();
        commits.dedup();
        record.churn = commits.len();
    }
}

fn commits_by_file(project: &Project) -> HashMap<&str, Vec<Id>> {
    let mut by_file: HashMap<&str, Vec<Id>> = HashMap::default();
    for touch in &project.past().touches {
        by_file.entry(&touch.path).or_default().push(touch.commit);
    }
    by_file
}
