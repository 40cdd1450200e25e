//! One note, as the agent would read it.

use std::ops::Range;

use chrono::NaiveDate;

use super::frontmatter::Frontmatter;
use crate::disk::Unreadable;
use crate::text::links::{self, Link};
use crate::text::markdown::Outline;
use crate::text::{self, LineStarts, dates, encoding, paths, secrets};

pub const MOST_NOTE_BYTES: usize = 4 << 20;
pub const MOST_LINE_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    User,
    Feedback,
    Project,
    Reference,
}

impl Type {
    pub const ALL: [Self; 4] = [Self::User, Self::Feedback, Self::Project, Self::Reference];

    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Feedback => "feedback",
            Self::Project => "project",
            Self::Reference => "reference",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
    }
}

/// Why a note's text is not there to be read.
#[derive(Clone, PartialEq)]
pub enum Fault {
    Unreadable(Unreadable),
    Binary,
    TooLarge,
    LineTooLong(usize),
}

#[derive(Clone)]
pub struct Page {
    /// Relative to the store.
    pub path: String,
    /// With `\n` line ends and secrets masked, so that nothing downstream can leak one.
    pub text: String,
    pub front: Frontmatter,
    pub body_start: usize,
    /// Links to files, outside code and comments.
    pub links: Vec<Link>,
    /// The line and kind of each secret that was masked.
    pub secrets: Vec<(usize, &'static str)>,
    pub fault: Option<Fault>,
    /// When the file on disk last changed, in Unix seconds.
    pub modified: Option<i64>,
}

impl Page {
    pub fn read(path: &str, file: Result<(Vec<u8>, Option<i64>), Unreadable>) -> Self {
        let (text, fault, modified) = match file {
            Err(cause) => (String::new(), Some(Fault::Unreadable(cause)), None),
            Ok((bytes, modified)) => {
                let text = encoding::plain(&bytes);
                let fault = fault_of(path, &text);
                (text, fault, modified)
            }
        };
        let mut found = secrets::find(&text);
        found.retain(|secret| !secret.is_example);
        let starts = LineStarts::of(if found.is_empty() { "" } else { &text });
        let secrets = found.iter().map(|secret| (starts.line(secret.range.start), secret.kind)).collect();
        let text = match (&fault, found.is_empty()) {
            (Some(_), _) => String::new(),
            (None, true) => text,
            (None, false) => secrets::mask_ranges(&text, found.into_iter().map(|secret| secret.range)).into_owned(),
        };
        let front = Frontmatter::read(&text);
        let body_start = text::start_of_line(&text, front.body_line());
        let mut links = links::local(&text);
        if !links.is_empty() && ["`", "<!--", "~~~", "\n    ", "\n\t"].iter().any(|mark| text.contains(mark)) {
            let outline = Outline::of(&text, body_start);
            links.retain(|link| !outline.is_literal(link.range.start));
        }
        links.retain(|link| link.range.start >= body_start);
        Self { path: path.to_string(), text, front, body_start, links, secrets, fault, modified }
    }

    pub fn from_bytes(path: &str, bytes: &[u8]) -> Self {
        Self::read(path, Ok((bytes.to_vec(), None)))
    }

    pub fn body(&self) -> &str {
        &self.text[self.body_start..]
    }

    pub fn outline(&self) -> Outline {
        Outline::of(&self.text, self.body_start)
    }

    pub fn stem(&self) -> &str {
        paths::stem(&self.path)
    }

    /// The declared type; without one, the type that the file's name starts with.
    pub fn kind(&self) -> Option<Type> {
        match self.front.get("type") {
            Some(_) => self.front.all("type").find_map(|field| Type::named(&field.value)),
            None => Type::named(self.stem().split(['_', '-']).next()?),
        }
    }

    pub fn title(&self) -> &str {
        let heading = || self.body().lines().find_map(text::markdown::heading).map(|(_, title)| title);
        self.front.get("name").or_else(heading).unwrap_or_else(|| self.stem())
    }

    /// The description, or else the first line of prose.
    pub fn description(&self) -> &str {
        let mut lines = self.body().lines().map(str::trim).filter(|line| !line.is_empty());
        let first = || {
            lines
                .clone()
                .find(|line| !line.starts_with(['#', '<', '`', '|']))
                .or_else(|| lines.next().map(|line| line.trim_start_matches(['#', ' '])))
        };
        self.front.get("description").or_else(first).unwrap_or_default()
    }

    /// Where the frontmatter spells the description.
    pub fn description_range(&self) -> Option<Range<usize>> {
        let lines = &self.front.all("description").next()?.lines;
        let start = text::start_of_line(&self.text, lines.start);
        let end = start + text::start_of_line(&self.text[start..], lines.len());
        Some(start + self.text[start..end].find(':')? + 1..end)
    }

    pub fn is_immutable(&self) -> bool {
        self.front
            .all("immutable")
            .any(|field| ["true", "yes", "on"].iter().any(|yes| field.value.eq_ignore_ascii_case(yes)))
    }

    /// The latest date under this key, at either level and in either spelling.
    pub fn date(&self, key: &str) -> Option<NaiveDate> {
        self.front.all(key).filter_map(|field| dates::read(&field.value)).max()
    }

    /// The 1-based line of a frontmatter field, else the first line.
    pub fn line_of_field(&self, key: &str) -> usize {
        self.front.all(key).next().map_or(1, |field| field.lines.start + 1)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        text::line_of(&self.text, offset)
    }
}

fn fault_of(path: &str, text: &str) -> Option<Fault> {
    if text.contains('\0') {
        Some(Fault::Binary)
    } else if text.len() > MOST_NOTE_BYTES && !super::is_index(path) {
        Some(Fault::TooLarge)
    } else if text.len() > MOST_LINE_BYTES {
        text.lines().position(|line| line.len() > MOST_LINE_BYTES).map(|number| Fault::LineTooLong(number + 1))
    } else {
        None
    }
}
