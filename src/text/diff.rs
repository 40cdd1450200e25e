//! How one list turns into another.

use std::hash::Hash;
use std::time::Instant;

use similar::algorithms::{Capture, Compact, IdentifyDistinct, Replace, myers};
use similar::{Change, DiffOp, DiffTag};

pub fn steps<Item: Eq + Hash>(old: &[Item], new: &[Item]) -> Vec<DiffOp> {
    steps_by(None, old, new)
}

/// What is not aligned by the deadline counts as replaced.
pub fn steps_by<Item: Eq + Hash>(deadline: Option<Instant>, old: &[Item], new: &[Item]) -> Vec<DiffOp> {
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

/// Two texts without the lines that they start and end with in common.
pub fn differing_lines<'a>(one: &'a str, other: &'a str) -> (&'a str, &'a str) {
    let (start, end) = shared_lines(one.as_bytes(), other.as_bytes());
    (&one[start..one.len() - end], &other[start..other.len() - end])
}

/// How many bytes of whole lines two texts start with in common, and end with.
pub fn shared_lines(one: &[u8], other: &[u8]) -> (usize, usize) {
    let same_start = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    let start = memchr::memrchr(b'\n', &one[..same_start]).map_or(0, |line_end| line_end + 1);
    let (one, other) = (&one[start..], &other[start..]);
    let same_end = one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count();
    let starts_line = |text: &[u8]| text[..text.len() - same_end].last().is_none_or(|byte| *byte == b'\n');
    if starts_line(one) && starts_line(other) {
        return (start, same_end);
    }
    let first_line_end = memchr::memchr(b'\n', &one[one.len() - same_end..]);
    (start, first_line_end.map_or(0, |line_end| same_end - line_end - 1))
}

#[test]
fn only_whole_lines_are_shared() {
    let long = "same\n".repeat(200);
    assert_eq!(differing_lines(&format!("{long}a é\n{long}"), &format!("{long}b é\n{long}")), ("a é\n", "b é\n"));
    assert_eq!(differing_lines("a\nb\nc", "a\nc"), ("b\n", ""));
    assert_eq!(differing_lines("a\nxc", "a\nc"), ("xc", "c"));
    assert_eq!(differing_lines("a\nb", "a\nb"), ("", ""));
}
