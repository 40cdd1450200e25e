//! How one list turns into another.

use std::hash::Hash;
use std::time::Instant;

use similar::algorithms::{Capture, Compact, IdentifyDistinct, Replace, myers};
use similar::{Change, DiffOp, DiffTag};

pub fn steps<Item: Eq + Hash>(old: &[Item], new: &[Item]) -> Vec<DiffOp> {
    steps_by(None, old, new)
}

/// What is not aligned by the deadline counts as replaced.
fn steps_by<Item: Eq + Hash>(deadline: Option<Instant>, old: &[Item], new: &[Item]) -> Vec<DiffOp> {
    // One algorithm, on numbers: the diff is slow to compile for each algorithm and type of item.
    let numbered = IdentifyDistinct::<usize>::new(old, 0..old.len(), new, 0..new.len());
    let (one, other) = (numbered.old_lookup(), numbered.new_lookup());
    let (old, new) =
        (Vec::from_iter((0..old.len()).map(|at| one[at])), Vec::from_iter((0..new.len()).map(|at| other[at])));
    let mut hook = Compact::new(Replace::new(Capture::new()), &old, &new);
    let Ok(()) = myers::diff_deadline(&mut hook, &old, 0..old.len(), &new, 0..new.len(), deadline);
    hook.into_inner().into_inner().into_ops()
}

/// Each group of changed lines, with `context` lines around it, under its header of a unified diff.
pub fn hunks<'a>(old: &'a str, new: &'a str, context: usize, deadline: Instant) -> Vec<(String, Vec<Change<&'a str>>)> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let hunk = |steps: Vec<DiffOp>| {
        let header = similar::udiff::UnifiedHunkHeader::new(&steps).to_string();
        (header, steps.iter().flat_map(|step| step.iter_changes(&old, &new)).collect())
    };
    similar::group_diff_ops(steps_by(Some(deadline), &old, &new), context).into_iter().map(hunk).collect()
}

/// How many characters must be taken out and put in to turn one word into another.
pub fn distance(one: &str, other: &str) -> usize {
    let steps = steps(&Vec::from_iter(one.chars()), &Vec::from_iter(other.chars()));
    let changes = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    changes.map(|step| step.old_range().len() + step.new_range().len()).sum()
}
