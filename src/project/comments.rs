//! Takes the comments out of source text. Every offset and line stays where it was.

use memchr::{memchr, memchr3, memmem};

use crate::text::paths;

/// Where `#` starts no comment.
const C_LIKE: &str = "astro c cc cjs cpp cs css dart go gradle h hpp java js json jsonc jsx kt kts less mjs mts proto \
    ron rs scala scss svelte swift ts tsx vue wgsl zig html htm xml";

/// Where `//` divides, or is part of an address.
const SCRIPT_LIKE: &str = "py pyi rb sh bash zsh yml yaml toml env gd ex exs pl mk cfg ini conf";

/// The bytes that a comment or a string starts with, as a table: most of a file is passed over by it.
static MAY_OPEN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] = matches!(byte, b'/' | b'#' | b'-' | b'<' | b'"' | b'\'' | b'`');
        byte += 1;
    }
    table
};

/// A mark counts only at the start of a word, so that an address, a glob or a pattern is never taken for a comment.
pub fn blanked(path: &str, text: &[u8], strings_too: bool) -> Vec<u8> {
    let extension = paths::extension(path).unwrap_or("sh");
    let is_in = |list: &str| list.split(' ').any(|known| known == extension);
    let (has_hash, has_slashes, has_dashes) = (!is_in(C_LIKE), !is_in(SCRIPT_LIKE), is_in("sql lua hs"));
    let (mut bare, mut at) = (text.to_vec(), 0);
    while let Some(skipped) = text[at..].iter().position(|byte| MAY_OPEN[usize::from(*byte)]) {
        at += skipped;
        let (rest, before) = (&text[at..], &text[..at]);
        let starts_word = before.last().is_none_or(|byte| byte.is_ascii_whitespace() || b"({;".contains(byte));
        let line = || memchr(b'\n', rest).unwrap_or(rest.len());
        let through = |end: &[u8]| memmem::find(&rest[end.len()..], end).map_or(1, |found| found + 2 * end.len());
        let (length, is_blank) = match rest {
            [b'/', b'/', ..] if has_slashes && starts_word => (line(), true),
            [b'#', b' ' | b'#', ..] if has_hash && starts_word => (line(), true),
            [b'-', b'-', b' ', ..] if has_dashes && starts_word => (line(), true),
            [b'/', b'*', ..] if has_slashes && starts_word => (through(b"*/"), true),
            [b'<', b'!', b'-', b'-', ..] => (through(b"-->"), true),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
                let is_docstring = has_hash && before.trim_ascii_end().last().is_none_or(|byte| *byte == b':');
                (through(&rest[..3]), is_docstring || strings_too)
            }
            [b'"' | b'\'' | b'`', ..] => (string_length(rest), strings_too),
            _ => (1, false),
        };
        if is_blank && length > 1 {
            bare[at..at + length].iter_mut().for_each(|byte| *byte = if *byte == b'\n' { b'\n' } else { b' ' });
        }
        at += length;
    }
    bare
}

/// A quote that its line does not close is an apostrophe or a lifetime.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(skipped) = text.get(at..).and_then(|rest| memchr3(text[0], b'\\', b'\n', rest)) {
        match text[at + skipped] {
            b'\n' => break,
            b'\\' => at += skipped + 2,
            _ => return at + skipped + 1,
        }
    }
    1
}

#[test]
fn only_comments_go() {
    let words = |path, text: &str| {
        let bare = String::from_utf8(blanked(path, text.as_bytes(), false)).unwrap();
        bare.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words("a.ts", "a('x // y', \"src/**/*.ts\") // é\n/* b\nc */ d"), "a('x // y', \"src/**/*.ts\") d");
    assert_eq!(words("a.py", "def f():\n  \"\"\"Doc.\"\"\"\n  return a // b  # c"), "def f(): return a // b");
    assert_eq!(words("a.rs", "#[test] fn f<'a>() {} // c"), "#[test] fn f<'a>() {}");
}
