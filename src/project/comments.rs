//! Where the comments and strings of source text are, in any language. It takes one quick pass, and no parser.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};

use crate::text::file_kind::{Comments, FileKind, Language, Role};

/// Byte ranges, each list in order.
#[derive(Default)]
pub struct Regions {
    /// With the docstrings.
    pub comments: Vec<Range<usize>>,
    pub strings: Vec<Range<usize>>,
}

enum Token {
    Comment(usize),
    String(usize),
    Other,
}

impl Regions {
    pub fn of(path: &str, text: &[u8]) -> Self {
        let kind = FileKind::of(path);
        let may_open = |byte: &u8| matches!(byte, b'/' | b'#' | b'-' | b'<' | b'=' | b'"' | b'\'' | b'`');
        let mut regions = Self::default();
        let mut at = 0;
        while let Some(skipped) = text[at..].iter().position(may_open) {
            at += skipped;
            at += match token_at(kind, &text[..at], &text[at..]) {
                Token::Comment(length) => {
                    regions.comments.push(at..at + length);
                    length
                }
                Token::String(length) => {
                    regions.strings.push(at..at + length);
                    length
                }
                Token::Other => 1,
            };
        }
        regions
    }
}

/// A sign counts only at the start of a word, so that an address, a glob or a pattern is never taken for a comment.
fn token_at(kind: FileKind, before: &[u8], rest: &[u8]) -> Token {
    let has_hash = kind.comments != Comments::Slashes;
    let has_slashes = kind.comments != Comments::Hash;
    let is_script = matches!(kind.language, Some(Language::Python | Language::Ruby));
    let starts_word = before.last().is_none_or(|byte| byte.is_ascii_whitespace() || b"(){};,".contains(byte));
    let to_line_end = || Token::Comment(memchr(b'\n', rest).unwrap_or(rest.len()));
    let through = |start: usize, end: &[u8], token: fn(usize) -> Token| match memmem::find(&rest[start..], end) {
        Some(found) => token(start + found + end.len()),
        None => Token::Other,
    };
    match rest {
        [b'/', b'/', ..] if has_slashes && starts_word => to_line_end(),
        [b'#', b' ' | b'#', ..] if has_hash && starts_word => to_line_end(),
        [b'#', next, ..] if is_script && starts_word && *next != b'{' => to_line_end(),
        [b'-', b'-', b' ', ..] if kind.comments == Comments::Dashes && starts_word => to_line_end(),
        [b'/', b'*', ..] if has_slashes && starts_word => through(2, b"*/", Token::Comment),
        [b'<', b'!', b'-', b'-', ..] => through(4, b"-->", Token::Comment),
        [b'=', b'b', ..]
            if is_script && rest.starts_with(b"=begin") && before.last().is_none_or(|end| *end == b'\n') =>
        {
            through(6, b"\n=end", Token::Comment)
        }
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
            let is_docstring = has_hash && before.trim_ascii_end().last().is_none_or(|byte| *byte == b':');
            through(3, &rest[..3], if is_docstring { Token::Comment } else { Token::String })
        }
        // `'a` is a lifetime, and the next apostrophe another.
        [b'\'', _, third, ..] if kind.language == Some(Language::Rust) && *third != b'\'' && rest[1] != b'\\' => {
            Token::Other
        }
        [b'"' | b'\'' | b'`', ..] if kind.role != Role::Markup => string_in_line(rest),
        _ => Token::Other,
    }
}

/// A quote that its line does not close is an apostrophe.
fn string_in_line(text: &[u8]) -> Token {
    let mut at = 1;
    while let Some(skipped) = text.get(at..).and_then(|rest| memchr3(text[0], b'\\', b'\n', rest)) {
        match text[at + skipped] {
            b'\n' => break,
            b'\\' => at += skipped + 2,
            _ => return Token::String(at + skipped + 1),
        }
    }
    Token::Other
}

/// The text with spaces in place of its comments. Every offset and line stays where it was.
pub fn blanked(path: &str, text: &str) -> String {
    let mut bare = text.as_bytes().to_vec();
    for comment in Regions::of(path, text.as_bytes()).comments {
        bare[comment].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    // A comment starts and ends at an ASCII sign, so only whole characters were replaced.
    String::from_utf8(bare).unwrap_or_else(|_| text.to_string())
}

#[test]
fn only_comments_go() {
    let cases = [
        ("a.ts", "a('x // y', \"src/**/*.ts\") // é\n/* b\nc */ d", "a('x // y', \"src/**/*.ts\") d"),
        ("a.py", "def f():\n  \"\"\"Doc.\"\"\"\n  return a // b  #c", "def f(): return a // b"),
        ("a.rs", "#[test] fn f<'a>() {} // it's", "#[test] fn f<'a>() {}"),
        ("a.rb", "=begin\nold\n=end\nputs \"#{a}\" # b", "puts \"#{a}\""),
    ];
    for (path, text, wanted) in cases {
        assert_eq!(Vec::from_iter(blanked(path, text).split_whitespace()).join(" "), wanted);
    }
}
