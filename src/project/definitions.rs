//! What one version of a file defines. A definition is found by its first line and ends where the indentation returns,
//! which holds for formatted code in any language, and for JSON, YAML, TOML and env files.

use std::ops::Range;
use std::sync::OnceLock;

use super::comments;
use super::source::{self, NameKind};
use crate::text::{self, LineStarts, paths, pattern};

/// A longer line is a program's work.
const LONGEST_LINE: usize = 2000;

pub struct Code {
    pub text: String,
    path: String,
    bare: OnceLock<String>,
    is_config: bool,
    lines: LineStarts,
}

pub struct Definition {
    pub line: usize,
    pub last_line: usize,
    pub span: Range<usize>,
}

impl Code {
    /// `None` for a file that is binary, generated or minified.
    pub fn read(path: &str, text: String) -> Option<Self> {
        let lines = LineStarts::of(&text);
        let is_minified = text.len() / lines.line(text.len()) > LONGEST_LINE / 4 && text.len() > LONGEST_LINE;
        let is_generated =
            text.lines().take(5).any(|line| pattern!("@generated|DO NOT EDIT|(?i)auto-?generated").is_match(line));
        if is_minified || is_generated || text.contains('\0') || text.len() > source::MOST_SOURCE_BYTES {
            return None;
        }
        Some(Self { text, path: path.to_string(), bare: OnceLock::new(), is_config: is_config(path), lines })
    }

    /// The text with its comments blanked. Only whole characters are, so it is still UTF-8.
    fn bare(&self) -> &str {
        let blanked = || String::from_utf8(comments::blanked(&self.path, self.text.as_bytes(), false));
        self.bare.get_or_init(|| blanked().unwrap_or_else(|_| self.text.clone()))
    }

    fn places_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
        memchr::memmem::find_iter(self.bare().as_bytes(), name).filter(move |at| {
            !self.bare()[..*at].ends_with(is_in_word) && !self.bare()[at + name.len()..].starts_with(is_in_word)
        })
    }

    /// The lines, from 1, that have the name outside a comment.
    pub fn lines_with<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.places_of(name).map(|at| self.lines.line(at))
    }

    /// The lines, from 1, that hold this text and only space beside it.
    pub fn lines_equal_to<'a>(&'a self, line: &'a str) -> impl Iterator<Item = usize> + 'a {
        let is_all = move |at: &usize| self.text[text::line_around(&self.text, *at)].trim() == line;
        memchr::memmem::find_iter(self.text.as_bytes(), line).filter(is_all).map(|at| self.lines.line(at))
    }

    pub fn has(&self, name: &str) -> bool {
        self.places_of(name).next().is_some()
    }

    /// Whether it has these words, spacing aside.
    pub fn has_quote(&self, quote: &str) -> bool {
        let longest = quote.split(|character: char| !character.is_alphanumeric()).max_by_key(|word| word.len());
        let longest = longest.unwrap_or_default();
        let (head, tail) = quote.split_once(longest).unwrap_or_default();
        memchr::memmem::find_iter(self.text.as_bytes(), longest).any(|at| {
            let Some((before, after)) = self.text.get(..at).zip(self.text.get(at + longest.len()..)) else {
                return false;
            };
            let (mut before, mut after) = (unspaced(before).rev(), unspaced(after));
            unspaced(head).rev().all(|own| before.next() == Some(own))
                && unspaced(tail).all(|own| after.next() == Some(own))
        })
    }

    pub fn line(&self, number: usize) -> Option<&str> {
        Some(&self.text[text::line_around(&self.text, self.lines.start(number)?)])
    }

    pub fn definitions_of(&self, name: &str) -> Vec<Definition> {
        let defines = |at: &usize| match self.is_config {
            true => pattern!(r#"^["']? *[:=]"#).is_match(&self.bare()[at + name.len()..]),
            false => source::defines(self.bare().as_bytes(), *at, name.len(), NameKind::Symbol),
        };
        self.places_of(name).filter(defines).map(|at| self.definition_at(at)).collect()
    }

    /// The names that are defined at the left margin.
    pub fn outline(&self) -> Vec<&str> {
        let opening = pattern!(concat!(
            r"(?m)^(?:(?:export|default|pub|public|async) )*",
            r"(?:fn|def|function|func|class|struct|enum|trait|interface|type|const) ([A-Za-z_][A-Za-z0-9_]*)",
        ));
        opening.captures_iter(self.bare()).filter_map(|groups| Some(groups.get(1)?.as_str())).collect()
    }

    /// The definition of a name that has only one.
    pub fn definition_of(&self, name: &str) -> Option<Definition> {
        let mut all = self.definitions_of(name);
        all.pop().filter(|_| all.is_empty())
    }

    fn definition_at(&self, offset: usize) -> Definition {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let first = text::line_around(self.bare(), offset);
        let (depth, mut end, mut at) = (indent(&self.bare()[first.clone()]), first.end, first.end);
        for line in self.bare()[first.end..].split_inclusive('\n') {
            at += line.len();
            let is_bracket = || indent(line) == depth && pattern!(r"^\s*(?:[{)\]}]|end\b|where\b)").is_match(line);
            if line.trim().is_empty() {
                continue;
            } else if indent(line) <= depth && !is_bracket() {
                break;
            }
            end = at - usize::from(line.ends_with('\n'));
        }
        Definition { line: self.lines.line(offset), last_line: self.lines.line(end), span: first.start..end }
    }

    /// Its text, without comments.
    pub fn text_of(&self, definition: &Definition) -> &str {
        &self.bare()[definition.span.clone()]
    }

    /// Its words and signs, without comments and layout.
    pub fn tokens_of(&self, definition: &Definition) -> Vec<&str> {
        tokens(self.text_of(definition))
    }

    /// Its words, without those of comments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.bare()
            .split(|character: char| !character.is_ascii_alphanumeric() && character != '_')
            .filter(|word| word.len() > 2)
    }

    /// What each assignment or key gives the name: the literal as it is spelled, or `None` for anything computed.
    pub fn values_of(&self, name: &str) -> Vec<Option<&str>> {
        let assigns =
            pattern!(r#"^["']?(?: *(?::[A-Za-z0-9_ &'<>\[\]|.]+| [a-z][a-z0-9]*)? *[:?]?=|( *:)) *([^=>:].*)"#);
        let value_at = |at: usize| {
            let groups = assigns.captures(&self.bare()[at + name.len()..text::line_around(self.bare(), at).end])?;
            let rest = groups.get(2)?.as_str().trim();
            let literal = pattern!(
                r#"^(-?[0-9][a-z0-9_.]*(?: \* [0-9][a-z0-9_.]*)*|"[^"$]*"|'[^'$]*'|(?i:true|false))(?: *$| *[,;})])"#
            );
            let literal = literal.captures(rest).and_then(|found| found.get(1)).map(|found| found.as_str());
            let plain = (self.is_config && pattern!(r"^[A-Za-z0-9_./-]+$").is_match(rest)).then_some(rest);
            // In code, `name: Type` gives no value.
            Some(literal.or(plain)).filter(|value| value.is_some() || groups.get(1).is_none() || self.is_config)
        };
        self.places_of(name).filter_map(value_at).collect()
    }
}

fn unspaced(text: &str) -> impl DoubleEndedIterator<Item = char> {
    text.chars().filter(|character| !character.is_whitespace())
}

fn is_config(path: &str) -> bool {
    let known = ["json", "jsonc", "yml", "yaml", "toml", "env", "ini", "cfg", "conf", "properties"];
    paths::name(path).starts_with(".env") || paths::extension(path).is_some_and(|extension| known.contains(&extension))
}

/// Quotes, commas and semicolons are a formatter's to choose.
pub fn tokens(code: &str) -> Vec<&str> {
    fn run(text: &str, is_in: impl Fn(&u8) -> bool) -> usize {
        text.bytes().take_while(is_in).count()
    }
    let mut rest = code;
    let next = || {
        rest = &rest[run(rest, |byte| matches!(byte, b' ' | b'\n'))..];
        rest =
            rest.trim_start_matches(|sign: char| matches!(sign, ',' | ';' | '"' | '\'' | '`') || sign.is_whitespace());
        let whole = run(rest, u8::is_ascii_digit);
        let fraction = rest[whole..].strip_prefix('.').map_or(0, |after| run(after, u8::is_ascii_digit));
        let word = run(rest, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        let length = if whole > 0 && fraction > 0 { whole + 1 + fraction } else { word };
        let (token, after) = rest.split_at(length.max(rest.chars().next()?.len_utf8()));
        rest = after;
        Some(token)
    };
    std::iter::from_fn(next).collect()
}
