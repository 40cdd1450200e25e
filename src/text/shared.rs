//! What two versions of a text start and end with in common.

/// Compared at once, which is far quicker than byte by byte.
const BLOCK: usize = 256;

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
pub fn shared_lines(one: &[u8], other: &[u8]) -> (usize, usize) {
    let start = memchr::memrchr(b'\n', &one[..shared_start(one, other)]).map_or(0, |end| end + 1);
    let (one, other) = (&one[start..], &other[start..]);
    let end = shared_end(one, other);
    let starts_line = |text: &[u8]| text[..text.len() - end].last().is_none_or(|byte| *byte == b'\n');
    let whole_lines = || memchr::memchr(b'\n', &one[one.len() - end..]).map_or(0, |first| end - first - 1);
    (start, if starts_line(one) && starts_line(other) { end } else { whole_lines() })
}

/// Two texts without those lines.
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
