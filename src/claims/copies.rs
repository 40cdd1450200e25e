//! Instruction files that were once copies of each other, and have drifted apart.

use foldhash::HashMap;

use super::checker::Checker;
use super::fact::{Drift, Fact, Proof};
use crate::agents::instructions::owner_of;
use crate::git::Id;
use crate::store::Page;
use crate::text::paths;

/// Shorter files are equal by chance, or only point to another.
const FEWEST_LINES: usize = 4;

/// For each file that was left behind, the change that its copy got last.
pub(super) fn left_behind(checker: &Checker) -> HashMap<String, Fact> {
    let Some(project) = checker.project else { return HashMap::default() };
    let has_text = |page: &&Page| page.loading.is_some() && page.body().lines().count() >= FEWEST_LINES;
    let mut by_version: HashMap<Id, Vec<&Page>> = HashMap::default();
    for page in checker.store.pages().filter(has_text) {
        for version in project.history.changes_to(&page.path).filter_map(|change| change.new) {
            by_version.entry(version).or_default().push(page);
        }
    }
    let last_change = |page: &Page| project.history.commit(project.history.changes_to(&page.path).next()?.commit);
    let mut left = HashMap::default();
    for page in checker.store.pages().filter(has_text) {
        let Some(today) = project.history.changes_to(&page.path).next().and_then(|change| change.new) else { continue };
        let has_moved_on = |other: &&&Page| {
            owner_of(&other.path) == owner_of(&page.path)
                && other.text.trim() != page.text.trim()
                && !other.text.contains(&format!("@{}", paths::name(&page.path)))
                && last_change(other).map(|last| last.time) > last_change(page).map(|last| last.time)
        };
        let mut copies = by_version.get(&today).into_iter().flatten();
        if let Some(copy) = copies.find(has_moved_on)
            && let Some(commit) = last_change(copy)
        {
            left.insert(
                page.path.clone(),
                checker.cite(Fact::changed(commit.id, Drift::Likely, Proof::at(&copy.path))),
            );
        }
    }
    left
}
