//! How one list turns into another.

use std::hash::Hash;

use foldhash::HashMap;
use similar::{Algorithm, DiffOp, DiffTag};

/// The items are numbered first, since the diff is slow to compile for each type of item.
pub fn steps<Item: Eq + Hash>(old: &[Item], new: &[Item]) -> Vec<DiffOp> {
    let mut numbers = HashMap::<&Item, usize>::default();
    let [old, new] = [old, new].map(|items| {
        let number = |item| {
            let next = numbers.len();
            *numbers.entry(item).or_insert(next)
        };
        Vec::from_iter(items.iter().map(number))
    });
    similar::capture_diff_slices(Algorithm::Myers, &old, &new)
}

/// How many characters must be taken out and put in to turn one word into another.
pub fn distance(one: &str, other: &str) -> usize {
    let steps = steps(&Vec::from_iter(one.chars()), &Vec::from_iter(other.chars()));
    let changes = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    changes.map(|step| step.old_range().len() + step.new_range().len()).sum()
}
