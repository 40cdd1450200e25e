//! One version of one file: its words, its definitions and its values.

use std::ops::Range;
use std::sync::OnceLock;

use super::declarations::{Sign, Site};
use super::syntax::{Defined, Syntax};
use super::{comments, source};
use crate::text::{self, FileKind, LineStarts, Role, pattern};

/// With longer lines on average, in bytes, a file is minified.
const LONGEST_MEAN_LINE: usize = 500;

/// A smaller file may be one long line that a person wrote.
const SMALLEST_MINIFIED: usize = 2000;

/// How far above a line the start of its definition is looked for, in lines.
const LONGEST_DEFINITION: usize = 600;

pub struct Code {
    pub text: String,
    path: String,
    kind: FileKind,
    lines: LineStarts,
    without_comments: OnceLock<String>,
    syntax: OnceLock<Syntax>,
}

pub struct Definition {
    /// Counted from 1.
    pub line: usize,
    pub last_line: usize,
    /// From the start of the line that has its name.
    pub span: Range<usize>,
}

impl Code {
    /// `None` for a file that is binary, huge, generated or minified.
    pub fn read(path: &str, text: String) -> Option<Self> {
        let lines = LineStarts::of(&text);
        let is_minified = text.len() > SMALLEST_MINIFIED && text.len() / lines.line(text.len()) > LONGEST_MEAN_LINE;
        if is_minified || text.len() > source::MOST_SOURCE_BYTES || text.contains('\0') || is_generated(&text) {
            log::debug!("{path} is binary, huge, generated or minified, so it defines nothing");
            return None;
        }
        Some(Self {
            text,
            path: path.to_string(),
            kind: FileKind::of(path),
            lines,
            without_comments: OnceLock::new(),
            syntax: OnceLock::new(),
        })
    }

    /// Every offset and line stays where it is.
    pub fn without_comments(&self) -> &str {
        self.without_comments.get_or_init(|| comments::blanked(&self.path, &self.text))
    }

    /// One line, from 1; empty past the end.
    pub fn without_comments_at(&self, number: usize) -> &str {
        let text = self.without_comments();
        self.lines.start(number).map_or("", |start| &text[text::line_around(text, start)])
    }

    pub fn has_parser(&self) -> bool {
        self.kind.language.is_some()
    }

    /// Empty for a language that has no parser.
    fn syntax(&self) -> &Syntax {
        self.syntax.get_or_init(|| {
            let Some(language) = self.kind.language else { return Syntax::default() };
            log::trace!("parsing {} ({} bytes)", self.path, self.text.len());
            Syntax::of(language, &self.text).unwrap_or_else(|| {
                log::warn!("{} is too large or too slow to parse, so it defines nothing", self.path);
                Syntax::default()
            })
        })
    }

    /// The offsets at which a name stands as a whole word, outside comments.
    pub(super) fn places_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        // To find the comments takes many times as long as to see that the name is not there.
        let text = if self.contains(name) { self.without_comments() } else { "" };
        let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
        let is_whole =
            move |at: &usize| !text[..*at].ends_with(is_in_word) && !text[at + name.len()..].starts_with(is_in_word);
        memchr::memmem::find_iter(text.as_bytes(), name).filter(move |at| !name.is_empty() && is_whole(at))
    }

    pub(super) fn sites_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Site<'a>> {
        self.places_of(name).map(|at| Site::at(self.without_comments().as_bytes(), at, name.len()))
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

    /// Several times quicker than `str::contains` for a long word.
    fn contains(&self, words: &str) -> bool {
        memchr::memmem::find(self.text.as_bytes(), words.as_bytes()).is_some()
    }

    pub fn has(&self, name: &str) -> bool {
        self.places_of(name).next().is_some()
    }

    /// Whether it has these words, spacing aside.
    pub fn has_quote(&self, quote: &str) -> bool {
        let words = quote.split(|character: char| !character.is_alphanumeric());
        let longest = words.max_by_key(|word| word.len()).unwrap_or_default();
        let (head, tail) = quote.split_once(longest).unwrap_or_default();
        let ends_in_digit = quote.ends_with(|last: char| last.is_ascii_digit());
        !longest.is_empty()
            && memchr::memmem::find_iter(self.text.as_bytes(), longest).any(|at| {
                let mut before = unspaced(&self.text[..at]).rev();
                let mut after = unspaced(&self.text[at + longest.len()..]);
                unspaced(head).rev().all(|own| before.next() == Some(own))
                    && unspaced(tail).all(|own| after.next() == Some(own))
                    && !(ends_in_digit && after.next().is_some_and(|next| next.is_ascii_digit()))
            })
    }

    pub fn line(&self, number: usize) -> Option<&str> {
        Some(&self.text[text::line_around(&self.text, self.lines.start(number)?)])
    }

    pub fn defines(&self, name: &str) -> bool {
        !self.definitions_of(name).is_empty()
    }

    pub fn definitions_of(&self, name: &str) -> Vec<Definition> {
        if !self.contains(name) {
            return Vec::new();
        }
        if !self.has_parser() {
            return self
                .places_of(name)
                .filter(|at| self.is_declared_at(*at, name))
                .map(|at| self.block_at(at))
                .collect();
        }
        // Most files that have a name only use it, and are not worth parsing.
        if self.sites_of(name).all(|site| site.sign(true) == Sign::None) {
            return Vec::new();
        }
        // Ruby's `paid?` and `pay!` are cited with or without their last sign.
        let is_named = |defined: &&Defined| self.text[defined.name.clone()].trim_end_matches(['?', '!']) == name;
        let named = self.syntax().definitions.iter().filter(is_named);
        named.map(|defined| self.definition(defined)).collect()
    }

    /// The definition of a name that has only one.
    pub fn definition_of(&self, name: &str) -> Option<Definition> {
        let [only] = self.definitions_of(name).try_into().ok()?;
        Some(only)
    }

    /// The same, for comparing versions of a name that is known to be defined. Where one line plainly declares it, the
    /// block under that line serves, and the file is not parsed: a large one takes a tenth of a second for each version.
    pub fn block_of(&self, name: &str) -> Option<Definition> {
        match Vec::from_iter(self.places_of(name).filter(|at| self.is_declared_at(*at, name)))[..] {
            [only] => Some(self.block_at(only)),
            _ => self.definition_of(name),
        }
    }

    /// Whether the lines under a name's declaration stand in another version too. That spares parsing either.
    pub fn has_same_block(&self, name: &str, other: &Self) -> bool {
        let mut starts = Vec::from_iter(self.places_of(name).find(|at| self.is_declared_at(*at, name)));
        // A method has no keyword, so any of these lines may be its declaration.
        if starts.is_empty() {
            let may_declare =
                |at: &usize| Site::at(self.without_comments().as_bytes(), *at, name.len()).sign(true) != Sign::None;
            starts.extend(self.places_of(name).filter(may_declare));
        }
        let is_in_other = |at: &usize| {
            self.text.get(self.block_at(*at).span).is_some_and(|block| other.contains(&format!("{block}\n")))
        };
        !starts.is_empty() && starts.iter().all(is_in_other)
    }

    /// False where a file that has the name does not parse, since its definition may be in what was not understood.
    pub fn surely_does_not_define(&self, name: &str) -> bool {
        !self.has(name) || (!self.defines(name) && (!self.has_parser() || self.syntax().is_whole))
    }

    pub fn top_level_names(&self) -> Vec<&str> {
        let top_level = self.syntax().definitions.iter().filter(|defined| defined.is_top_level);
        top_level.map(|defined| &self.text[defined.name.clone()]).collect()
    }

    /// The definitions or keys that a line, from 1, lies in or starts: the innermost first. It goes by the indentation,
    /// since a change may have hundreds of files and must be read in a moment.
    pub fn around_line(&self, number: usize) -> Vec<(&str, Definition)> {
        let (text, mut around, mut depth) = (self.without_comments(), Vec::new(), usize::MAX);
        for start in (1..=number).rev().take(LONGEST_DEFINITION).filter_map(|number| self.lines.start(number)) {
            let line = &text[text::line_around(text, start)];
            let indent = line.len() - line.trim_start().len();
            if indent >= depth || line.trim().is_empty() || line.trim_start().starts_with([')', '{', '}', ']']) {
                continue;
            }
            depth = indent;
            let mut names = pattern!(r"[A-Za-z_][A-Za-z0-9_-]+").find_iter(line).take(8);
            let declared = names.find(|name| {
                let offset = start + name.start();
                let may_be_function = self.has_parser() && line[name.end()..].starts_with('(');
                self.is_declared_at(offset, name.as_str())
                    || (may_be_function && Site::at(text.as_bytes(), offset, name.len()).sign(true) == Sign::Possible)
            });
            around.extend(declared.map(|name| (name.as_str(), self.block_at(start + name.start()))));
            if depth == 0 {
                break;
            }
        }
        around
    }

    /// Whether an offset lies in a test that stands among the code, as in Rust.
    pub(super) fn is_in_test(&self, offset: usize) -> bool {
        pattern!(r"\btest[\])_]|@Test|\[Test\]|\[Fact\]").is_match(&self.text[..offset])
            && self.syntax().tests.iter().any(|test| test.contains(&offset))
    }

    fn definition(&self, defined: &Defined) -> Definition {
        let start = text::line_around(&self.text, defined.name.start).start;
        let end = self.text[..defined.end].trim_end().len().max(defined.name.end);
        Definition { line: self.lines.line(start), last_line: self.lines.line(end), span: start..end }
    }

    fn is_declared_at(&self, offset: usize, name: &str) -> bool {
        let text = self.without_comments();
        match self.kind.role {
            Role::Config => pattern!(r#"^["']? *[:=]"#).is_match(&text[offset + name.len()..]),
            _ => Site::at(text.as_bytes(), offset, name.len()).sign(false) == Sign::Likely,
        }
    }

    /// Without a parser, a definition ends where the indentation returns. That holds for formatted code and config.
    fn block_at(&self, offset: usize) -> Definition {
        let text = self.without_comments();
        let indent = |line: &str| line.len() - line.trim_start().len();
        let first = text::line_around(text, offset);
        let depth = indent(&text[first.clone()]);
        let mut end = first.end;
        let mut read = first.end;
        for line in text[first.end..].split_inclusive('\n') {
            read += line.len();
            if line.trim().is_empty() {
                continue;
            }
            let is_bracket = indent(line) == depth && pattern!(r"^\s*(?:[{)\]}]|end\b|where\b)").is_match(line);
            if indent(line) <= depth && !is_bracket {
                break;
            }
            end = read - usize::from(line.ends_with('\n'));
        }
        Definition { line: self.lines.line(offset), last_line: self.lines.line(end), span: first.start..end }
    }

    /// Its words and signs, without comments and layout.
    pub fn tokens_of(&self, definition: &Definition) -> Vec<&str> {
        tokens(self.without_comments().get(definition.span.clone()).unwrap_or_default())
    }

    /// Its words, without those of comments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let is_gap = |character: char| !character.is_ascii_alphanumeric() && character != '_';
        self.without_comments().split(is_gap).filter(|word| word.len() > 2)
    }

    /// What each assignment or key gives the name: the literal as it is spelled, or `None` for anything computed.
    pub fn values_of(&self, name: &str) -> Vec<Option<&str>> {
        let is_config = self.kind.role == Role::Config;
        let assigns = pattern!(concat!(
            r#"^["']?(?: *(?::[A-Za-z0-9_ &'<>\[\]|.]+| [a-z][A-Za-z0-9.]*)? *[:?]?=|(?<colon> *:)|(?<space> ))"#,
            r" *(?<value>[^=>:].*)",
        ));
        let literal = pattern!(
            r#"^(-?[0-9][A-Za-z0-9_.]*(?: \* [0-9][a-z0-9_.]*)*|"[^"$]*"|'[^'$]*'|(?i:true|false))(?: *$| *[,;})]| as const)"#
        );
        let mut values = Vec::new();
        for at in self.places_of(name) {
            let text = self.without_comments();
            let Some(groups) = assigns.captures(&text[at + name.len()..text::line_around(text, at).end]) else {
                continue;
            };
            let Some(value) = groups.name("value").map(|value| value.as_str().trim()) else { continue };
            if groups.name("space").is_some() && !text[..at].ends_with("#define ") {
                continue;
            }
            if let Some(found) = literal.captures(value).and_then(|found| found.get(1)) {
                values.push(Some(found.as_str()));
            } else if is_config {
                values.push(pattern!(r"^[A-Za-z0-9_./-]+$").is_match(value).then_some(value));
            } else if groups.name("colon").is_none() {
                // In code, `name: Type` gives no value.
                values.push(None);
            }
        }
        values
    }
}

pub fn is_generated(text: &str) -> bool {
    text.lines().take(5).any(|line| pattern!("@generated|DO NOT EDIT|(?i)auto-?generated").is_match(line))
}

fn unspaced(text: &str) -> impl DoubleEndedIterator<Item = char> {
    text.chars().filter(|character| !character.is_whitespace())
}

/// Numbers, words and signs. Quotes, commas and semicolons are a formatter's to choose, and are left out.
pub fn tokens(code: &str) -> Vec<&str> {
    pattern!(r#"[0-9]+\.[0-9]+|[A-Za-z0-9_]+|[^\s,;"'`]"#).find_iter(code).map(|token| token.as_str()).collect()
}
