//! How one list turns into another.

use std::hash::Hash;

use similar::algorithms::IdentifyDistinct;
use similar::{Algorithm, DiffOp, DiffTag};

/// The items are numbered first, since the diff is slow to compile for each type of item.
pub fn steps<Item: Eq + Hash>(old: &[Item], new: &[Item]) -> Vec<DiffOp> {
    let numbered = IdentifyDistinct::<usize>::new(old, 0..old.len(), new, 0..new.len());
    similar::capture_diff(Algorithm::Myers, numbered.old_lookup(), 0..old.len(), numbered.new_lookup(), 0..new.len())
}

/// How many characters must be taken out and put in to turn one word into another.
pub fn distance(one: &str, other: &str) -> usize {
    let steps = steps(&Vec::from_iter(one.chars()), &Vec::from_iter(other.chars()));
    let changes = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    changes.map(|step| step.old_range().len() + step.new_range().len()).sum()
}
