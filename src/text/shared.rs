//! What two versions of a text have in common, found much faster than by a diff.

use std::ops::Range;

/// Compared at once, which is far quicker than byte by byte.
const BLOCK: usize = 256;

/// A shorter stretch is not worth dividing.
const SHORTEST_TO_DIVIDE: usize = 512;

/// So many bytes are taken to mark the same place in two versions.
const LANDMARK: usize = 48;

/// How many bytes two texts start with in common.
pub fn shared_start(one: &[u8], other: &[u8]) -> usize {
    let blocks = one.chunks_exact(BLOCK).zip(other.chunks_exact(BLOCK)).take_while(|(one, other)| one == other);
    let start = blocks.count() * BLOCK;
    start + one[start..].iter().zip(&other[start..]).take_while(|(one, other)| one == other).count()
}

/// The same for their ends.
fn shared_end(one: &[u8], other: &[u8]) -> usize {
    let blocks = one.rchunks_exact(BLOCK).zip(other.rchunks_exact(BLOCK)).take_while(|(one, other)| one == other);
    let end = blocks.count() * BLOCK;
    end + one.iter().rev().zip(other.iter().rev()).skip(end).take_while(|(one, other)| one == other).count()
}

/// How many bytes of whole lines two texts start with in common, and end with.
fn shared_lines(one: &[u8], other: &[u8]) -> (usize, usize) {
    let start = memchr::memrchr(b'\n', &one[..shared_start(one, other)]).map_or(0, |end| end + 1);
    let (one, other) = (&one[start..], &other[start..]);
    let end = shared_end(one, other);
    let starts_line = |text: &[u8]| text[..text.len() - end].last().is_none_or(|byte| *byte == b'\n');
    let whole_lines = || memchr::memchr(b'\n', &one[one.len() - end..]).map_or(0, |first| end - first - 1);
    (start, if starts_line(one) && starts_line(other) { end } else { whole_lines() })
}

/// Stretches of whole lines of `old`, outside of which `new` has every line too.
pub fn unshared(old: &[u8], new: &[u8]) -> Vec<Range<usize>> {
    let (mut open, mut found) = (vec![(0..old.len(), new)], Vec::new());
    while let Some((range, new)) = open.pop() {
        let (start, end) = shared_lines(&old[range.clone()], new);
        let (range, new) = (range.start + start..range.end - end, &new[start..new.len() - end]);
        match common_line_start(&old[range.clone()], new) {
            Some((cut, other)) => open.extend([
                (range.start + cut..range.end, &new[other..]),
                (range.start..range.start + cut, &new[..other]),
            ]),
            None => found.push(range),
        }
    }
    found
}

/// Where a line from the middle of `old` starts in each of the two.
fn common_line_start(old: &[u8], new: &[u8]) -> Option<(usize, usize)> {
    let middle = Some(old.len() / 2).filter(|_| old.len() >= SHORTEST_TO_DIVIDE)?;
    let line_end = middle + memchr::memchr(b'\n', &old[middle..middle + middle / 2])?;
    Some((line_end + 1, memchr::memmem::find(new, old.get(line_end..line_end + LANDMARK)?)? + 1))
}

/// Two texts without the lines that they start and end with in common.
pub fn differing_lines<'a>(one: &'a str, other: &'a str) -> (&'a str, &'a str) {
    let (start, end) = shared_lines(one.as_bytes(), other.as_bytes());
    (&one[start..one.len() - end], &other[start..other.len() - end])
}

#[test]
fn only_whole_lines_are_shared() {
    let long = "same\n".repeat(200);
    assert_eq!(differing_lines(&format!("{long}a é\n{long}"), &format!("{long}b é\n{long}")), ("a é\n", "b é\n"));
    assert_eq!(differing_lines("a\nb\nc", "a\nc"), ("b\n", ""));
    assert_eq!(differing_lines("a\nxc", "a\nc"), ("xc", "c"));
    assert_eq!(differing_lines("a\nb", "a\nb"), ("", ""));
}

#[test]
fn every_lost_line_is_in_an_unshared_stretch() {
    let text = |step: usize| String::from_iter((1..2000).filter(|n| n % step != 0).map(|n| format!("line {n}\n")));
    for step in [1, 2, 7, 300, 1999] {
        let (old, new) = (text(5000), text(step));
        let stretches = unshared(old.as_bytes(), new.as_bytes());
        let lines = Vec::from_iter(stretches.into_iter().flat_map(|range| old[range].lines()));
        assert!((step..2000).step_by(step).all(|n| lines.contains(&&*format!("line {n}"))), "{step}");
        assert!(step < 300 || lines.len() < 200, "{step}: {}", lines.len());
    }
}
