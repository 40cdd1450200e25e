//! What a note says about the world, in a form that can be checked.

mod checker;
mod churn;
mod command;
mod cues;
pub mod deadline;
mod evidence;
mod excuses;
mod name;
mod old_names;
mod old_path;
mod old_refs;
mod old_tasks;
mod old_versions;
mod old_web;
mod path;
mod pointer;
pub mod tense;
mod verdict;
mod version;

use std::ops::Range;

use chrono::NaiveDate;

use crate::store::Page;
use crate::text::markdown::{Outline, covering};
use crate::text::runs;
pub use checker::read_claims;
pub use command::Runner;
pub use evidence::{Evidence, Record, Records};
pub use verdict::{Checked, Proof, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Path,
    /// This line of the file that the key names.
    Line(usize),
    Symbol,
    Flag,
    Variable,
    Task(Runner),
    Program,
    Version(String),
    Branch,
    Tag,
    Commit,
    /// The last reading of a date that the note depends on.
    Deadline(NaiveDate),
    /// The note's link with this number.
    Link(usize),
    Url,
    Skill,
    Repository,
    Ticket,
}

impl Kind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Line(_) => "line",
            Self::Symbol => "symbol",
            Self::Flag => "flag",
            Self::Variable => "env",
            Self::Task(_) | Self::Program => "command",
            Self::Version(_) => "version",
            Self::Branch => "branch",
            Self::Tag => "tag",
            Self::Commit => "commit",
            Self::Deadline(_) => "date",
            Self::Link(_) => "link",
            Self::Url => "url",
            Self::Skill => "skill",
            Self::Repository => "repository",
            Self::Ticket => "ticket",
        }
    }

    pub fn is_on_the_web(&self) -> bool {
        matches!(self, Self::Url | Self::Repository)
    }

    pub fn is_name(&self) -> bool {
        matches!(self, Self::Symbol | Self::Flag | Self::Variable)
    }
}

/// Where a claim stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Prose,
    Code,
    /// The target of a Markdown link.
    Link,
    /// Fences hold examples, so they give hints at most.
    Fence,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub kind: Kind,
    /// What to look for: the spelling without its decoration.
    pub key: String,
    /// Where the note spells it.
    pub range: Range<usize>,
    pub setting: Setting,
    /// It may be an ordinary word, and counts only if the project knows it.
    pub is_guess: bool,
}

/// A run of characters that may be a claim.
#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    start: usize,
    setting: Setting,
}

impl<'a> Word<'a> {
    fn claim(self, kind: Kind, key: &str) -> Claim {
        let range = self.start..self.start + self.text.len();
        Claim { kind, key: key.to_string(), range, setting: self.setting, is_guess: false }
    }

    /// `part` is a slice of this word's text.
    fn narrowed(self, part: &'a str) -> Self {
        Self { text: part, start: self.start + (part.as_ptr().addr() - self.text.as_ptr().addr()), ..self }
    }

    fn split(self, is_gap: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.text.split(is_gap).filter(|part| part.len() > 1).map(move |part| self.narrowed(part))
    }

    /// Outside code, passes over the ordinary words, which are most.
    fn each_notable_part(self, mut visit: impl FnMut(Self)) {
        if self.setting == Setting::Code {
            return visit(self);
        }
        let (bytes, mut end) = (self.text.as_bytes(), 0);
        let is_space = |byte: &u8| matches!(byte, b' ' | b'\n');
        let is_notable = |byte: u8| !(byte.is_ascii_lowercase() | is_space(&byte));
        runs::each(bytes, is_notable, |run| {
            if run.start >= end {
                let start = bytes[..run.start].iter().rposition(is_space).map_or(0, |space| space + 1);
                end = bytes[run.end..].iter().position(is_space).map_or(bytes.len(), |length| run.end + length);
                if !is_ordinary(&bytes[start..end]) {
                    visit(self.narrowed(&self.text[start..end]));
                }
            }
        });
    }

    /// Without the punctuation of the sentence around it.
    fn trimmed(self) -> Self {
        let mut text = self.text;
        if text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric) {
            return self;
        }
        loop {
            let mut inner = text.trim_end_matches(['.', ':', '!', '?']).trim_start_matches([':', '!', '&']);
            if self.setting == Setting::Prose {
                inner = if inner.starts_with("*.") { inner } else { inner.trim_start_matches('*') };
                inner = if inner.ends_with("/*") { inner } else { inner.trim_end_matches('*') };
                if inner.starts_with('~') || inner.ends_with('~') {
                    inner = inner.trim_start_matches("~~").trim_end_matches("~~");
                }
            }
            for (open, close) in [('(', ')'), ('[', ']')] {
                if !inner.starts_with(open) && !inner.ends_with(close) {
                    continue;
                }
                let surplus = inner.matches(open).count().cmp(&inner.matches(close).count());
                inner = match (inner.strip_prefix(open), inner.strip_suffix(close)) {
                    (Some(rest), Some(_)) if surplus.is_eq() => rest.strip_suffix(close).unwrap_or(rest),
                    (Some(rest), _) if surplus.is_gt() => rest,
                    (_, Some(rest)) if surplus.is_lt() => rest,
                    _ => inner,
                };
            }
            if inner.len() == text.len() {
                return self.narrowed(inner);
            }
            text = inner;
        }
    }
}

impl Claim {
    fn guessed(self, is_guess: bool) -> Self {
        Self { is_guess, ..self }
    }
}

/// More claims than any real note has; the rest of a generated monster is not checked.
const MOST_CLAIMS: usize = 20_000;
const LONGEST_WORD: usize = 1024;

/// Every claim of a note's description and body, in order.
pub fn of(note: &Page) -> Vec<Claim> {
    let outline = note.outline();
    let mut claims = Vec::new();
    for (range, setting) in stretches(note, &outline) {
        let stretch = Word { text: &note.text[range.clone()], start: range.start, setting };
        if setting == Setting::Code {
            claims.extend(command::read(stretch));
            claims.extend(path::with_spaces(stretch));
        }
        stretch.each_notable_part(|part| {
            for word in part.split(|character| is_gap(character, setting)).filter(|word| may_claim(*word)) {
                if claims.len() < MOST_CLAIMS {
                    read_word(&note.text, word.trimmed(), &mut claims);
                }
            }
        });
    }
    claims.extend(version::read(note).into_iter().chain(deadline::read(note)));
    claims.retain(|claim| !is_part_of_link(note, claim) && covering(&outline.comments, claim.range.start).is_none());
    claims.extend(note.links.iter().enumerate().map(|(number, link)| Claim {
        kind: Kind::Link(number),
        key: link.target.clone(),
        range: link.spelling.clone(),
        setting: Setting::Link,
        is_guess: false,
    }));
    claims.sort_by_key(|claim| claim.range.start);
    claims
}

/// A link's target is a claim of its own, and so is a label that only repeats it.
fn is_part_of_link(note: &Page, claim: &Claim) -> bool {
    let link = note.links.get(note.links.partition_point(|link| link.range.end <= claim.range.start));
    link.is_some_and(|link| {
        link.range.contains(&claim.range.start)
            && (!link.label.contains(&claim.range.start) || link.is_wiki || link.target.contains(&claim.key))
    })
}

/// The description and the body, cut where code starts and ends.
fn stretches(note: &Page, outline: &Outline) -> Vec<(Range<usize>, Setting)> {
    let mut stretches = Vec::new();
    if let Some(description) = note.description_range() {
        let mut start = description.start;
        for (number, part) in note.text[description].split('`').enumerate() {
            stretches.push((start..start + part.len(), if number % 2 == 1 { Setting::Code } else { Setting::Prose }));
            start += part.len() + 1;
        }
    }
    let code = outline.code.iter().map(|range| (range.clone(), Setting::Code));
    let mut marked: Vec<_> = code.chain(outline.fences.iter().map(|range| (range.clone(), Setting::Fence))).collect();
    marked.sort_by_key(|(range, _)| range.start);
    let mut start = note.body_start;
    for (range, setting) in marked {
        let ticks =
            note.text[range.clone()].bytes().take_while(|&byte| byte == b'`' && setting == Setting::Code).count();
        stretches.push((start..range.start.max(start), Setting::Prose));
        stretches.push((range.start + ticks..(range.end - ticks).max(range.start + ticks), setting));
        start = range.end;
    }
    stretches.push((start..note.text.len(), Setting::Prose));
    stretches
}

fn is_gap(character: char, setting: Setting) -> bool {
    match character {
        ' ' | '\t' | '\n' | '"' | '\'' | '`' | ',' | ';' | '|' => true,
        _ if character.is_ascii() => false,
        // Chinese prose has no spaces around a path; in backticks any letter may be part of one.
        _ => setting == Setting::Prose || !character.is_alphanumeric(),
    }
}

/// A word of the sentence with its capital, emphasis or punctuation, such as `**Why:**`. `Makefile` is not one.
fn is_ordinary(mut word: &[u8]) -> bool {
    while let [b'*', rest @ ..] | [rest @ .., b'*' | b':' | b'.' | b','] = word {
        word = rest;
    }
    matches!(word, [first, rest @ ..] if first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase))
        && !path::WITHOUT_EXTENSION.iter().any(|name| name.as_bytes() == word)
}

/// Most words of prose are plain letters.
fn may_claim(word: Word) -> bool {
    let inner = &word.text.as_bytes()[1..word.text.len() - 1];
    let is_marked = word.text.starts_with(['/', '#', '@', '.']) || !inner.iter().all(u8::is_ascii_lowercase);
    word.text.len() <= LONGEST_WORD && (word.setting == Setting::Code || is_marked)
}

fn read_word(text: &str, word: Word, claims: &mut Vec<Claim>) {
    if let Some(claim) = pointer::read(text, word) {
        // `BASE_URL=https://…` names a variable too.
        let assigned = word
            .text
            .split_once("=http")
            .filter(|(variable, _)| !variable.contains('/') && word.setting == Setting::Code);
        assigned.inspect(|(variable, _)| name::read(word.narrowed(variable), claims));
        return claims.push(claim);
    }
    for part in word.split(|character| character == '=').map(Word::trimmed) {
        // In "wave 3 (retry_fix)" a plain word in brackets labels what stands before it.
        let is_label = word.setting == Setting::Prose
            && text[..part.start].ends_with(" (")
            && text[part.start + part.text.len()..].starts_with(')')
            && !part.text.contains(char::is_uppercase);
        let is_declared_here = word.setting == Setting::Code
            && ["let ", "let mut ", "var "].iter().any(|keyword| text[..part.start].ends_with(keyword));
        if !path::read(part, claims) && word.setting != Setting::Fence && !is_label && !is_declared_here {
            name::read(part, claims);
        }
    }
}
