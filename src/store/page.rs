//! One Markdown file as the agent would read it: a note, an index or a diary.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use chrono::NaiveDate;

use super::frontmatter::Frontmatter;
use crate::agents::instructions::owner_of;
use crate::agents::{Loading, is_index};
use crate::disk::Unreadable;
use crate::text::links::{self, Link};
use crate::text::markdown::Outline;
use crate::text::words::Bag;
use crate::text::{self, Document, Edit, LineStarts, dates, encoding, paths, secrets, words};

pub const MOST_NOTE_BYTES: usize = 4 << 20;
pub const MOST_LINE_BYTES: usize = 256 << 10;

/// How a line starts that `fix` puts above or below false words. It is no part of what the page itself says.
pub const BANNER: &str = "> Out of date (git memtriage): ";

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
    /// UTF-16 without the BOM that would say so.
    Wide,
    TooLarge,
    LineTooLong(usize),
}

#[derive(Clone, Default)]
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
    /// The lines, from 1, whose bytes are not UTF-8.
    pub undecoded: Vec<usize>,
    /// The file itself, secrets and all. Edits are spans of these.
    pub bytes: Vec<u8>,
    /// A subagent loads its index with the frontmatter and the comments.
    pub is_subagents: bool,
    /// Only an instruction file has it.
    pub loading: Option<&'static Loading>,
    /// The setting `exclude` names it.
    pub is_excluded: bool,
    pub(super) silenced: OnceLock<Vec<Range<usize>>>,
    lines: LineStarts,
    outline: OnceLock<Outline>,
    sentences: OnceLock<Vec<Range<usize>>>,
    pub(super) statements: OnceLock<Vec<Range<usize>>>,
    /// Where each paragraph after a blank line starts.
    paragraphs: OnceLock<Vec<usize>>,
    bag: OnceLock<Bag>,
    /// The file's own lines, and where each starts in `bytes`.
    layout: OnceLock<(Document, Vec<usize>)>,
}

impl Page {
    pub fn read(path: &str, file: Result<(Vec<u8>, Option<i64>), Unreadable>) -> Self {
        let mut page = Self { path: path.to_string(), ..Self::default() };
        (page.bytes, page.modified) = match file {
            Ok(file) => file,
            Err(cause) => return Self { fault: Some(Fault::Unreadable(cause)), ..page },
        };
        let text = encoding::plain(&page.bytes);
        // The NULs of UTF-16 must not hide a secret.
        let searched: Cow<str> = if text.contains('\0') { text.replace('\0', "").into() } else { text.as_str().into() };
        let (found, lines) = (secrets::real(&searched), LineStarts::of(&searched));
        page.secrets = found.iter().map(|secret| (lines.line(secret.range.start), secret.kind)).collect();
        page.fault = fault_of(path, &text);
        if page.fault.is_some() {
            return page;
        }
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let file = Document::open(&page.bytes);
            let differing = file.lines().zip(text.lines()).map(|(own, read)| own != read);
            page.undecoded = (1..).zip(differing).filter_map(|(line, differs)| differs.then_some(line)).collect();
        }
        page.text = secrets::mask_ranges(&text, found.into_iter().map(|secret| secret.range)).into_owned();
        (page.front, page.lines) =
            (Frontmatter::read(&page.text), if page.secrets.is_empty() { lines } else { LineStarts::of(&page.text) });
        page.body_start = text::start_of_line(&page.text, page.front.body_line());
        let is_live = |link: &Link| link.range.start >= page.body_start && !page.outline().is_literal(link.range.start);
        page.links = links::local(&page.text).into_iter().filter(is_live).collect();
        page
    }

    pub fn from_bytes(path: &str, bytes: &[u8]) -> Self {
        Self::read(path, Ok((bytes.to_vec(), None)))
    }

    pub fn of_subagent(self, is_subagents: bool) -> Self {
        Self { is_subagents, ..self }
    }

    pub fn loaded_as(self, loading: Option<&'static Loading>) -> Self {
        Self { loading, ..self }
    }

    pub fn excluded(self, is_excluded: bool) -> Self {
        Self { is_excluded, ..self }
    }

    pub fn body(&self) -> &str {
        &self.text[self.body_start..]
    }

    /// The folder of the project that it speaks of first. A note speaks of the whole.
    pub fn own_folder(&self) -> &str {
        if self.loading.is_some() { owner_of(&self.path) } else { "" }
    }

    /// Whether an offset lies in the body, and in no fence.
    pub fn is_prose_at(&self, offset: usize) -> bool {
        offset >= self.body_start && text::markdown::covering(&self.outline().fences, offset).is_none()
    }

    /// The blocks of the body.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.text, self.body_start))
    }

    /// The description, then the sentences of the body.
    pub fn sentences(&self) -> &[Range<usize>] {
        let in_text = |range: Range<usize>| range.start + self.body_start..range.end + self.body_start;
        let read = || self.description_range().into_iter().chain(words::each_sentence(self.body()).map(in_text));
        self.sentences.get_or_init(|| read().collect())
    }

    /// Where the paragraph of the line that starts at `line` begins.
    pub fn paragraph_start(&self, line: usize) -> usize {
        let starts = self.paragraphs.get_or_init(|| self.text.match_indices("\n\n").map(|(at, _)| at + 2).collect());
        let start = starts[..starts.partition_point(|start| *start <= line)].last().copied().unwrap_or(0);
        start.max(self.body_start.min(line))
    }

    /// The meaningful words of the description and the body.
    pub fn bag(&self) -> &Bag {
        self.bag.get_or_init(|| {
            Bag::of_all(&Vec::from_iter(self.front.get("description").into_iter().chain(self.own_lines())))
        })
    }

    /// The lines of the body, apart from our banners.
    pub fn own_lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.body().lines().filter(|line| !line.trim_start().starts_with(BANNER))
    }

    /// The link that an offset lies in.
    pub fn link_at(&self, offset: usize) -> Option<&Link> {
        let first = self.links.partition_point(|link| link.range.end <= offset);
        self.links.get(first).filter(|link| link.range.contains(&offset))
    }

    /// Nothing is concluded from a line that does not decode.
    pub fn decodes_at(&self, offset: usize) -> bool {
        self.undecoded.binary_search(&self.line_at(offset)).is_err()
    }

    /// The edit of the file's bytes that puts `new` in place of a range of `text`.
    pub fn edit(&self, range: Range<usize>, new: &str) -> Option<Edit> {
        let (file, starts) = self.layout.get_or_init(|| {
            let file = Document::open(&self.bytes);
            let starts = file.line_starts();
            (file, starts)
        });
        let in_bytes = |offset: usize| {
            let (number, line) = (self.line_at(offset) - 1, text::line_around(&self.text, offset));
            let Some(own) = file.line(number) else { return Some(self.bytes.len()) };
            let (head, tail) = (self.text.get(line.start..offset)?, self.text.get(offset..line.end)?);
            // A mask changes the length of its line, so the place is counted from the end that has none.
            let column = own.starts_with(head).then_some(head.len()).or(own.strip_suffix(tail).map(str::len))?;
            Some(starts.get(number)? + file.encode(&own[..column]).len())
        };
        Some(Edit {
            span: in_bytes(range.start)?..in_bytes(range.end)?,
            bytes: file.encode(&new.replace('\n', file.line_end)),
        })
    }

    /// The same page with other bytes, as a review has it.
    pub fn with_bytes(&self, bytes: &[u8]) -> Self {
        let page = Self::from_bytes(&self.path, bytes).loaded_as(self.loading).of_subagent(self.is_subagents);
        page.excluded(self.is_excluded)
    }

    /// Where some words stand, spacing and line breaks aside.
    pub fn places_of(&self, words: &str) -> Vec<Range<usize>> {
        let pattern = Vec::from_iter(words.split_whitespace().map(regex::escape)).join(r"\s+");
        let pattern = regex::Regex::new(&pattern).ok().filter(|_| !pattern.is_empty());
        pattern.iter().flat_map(|pattern| pattern.find_iter(&self.text)).map(|found| found.range()).collect()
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
        let mut lines = self.own_lines().map(str::trim).filter(|line| !line.is_empty());
        let prose = self
            .front
            .get("description")
            .or_else(|| lines.clone().find(|line| !line.starts_with(['#', '<', '`', '|'])));
        prose.unwrap_or_else(|| lines.next().unwrap_or_default().trim_start_matches(['#', ' ']))
    }

    /// Where the frontmatter spells the description.
    pub fn description_range(&self) -> Option<Range<usize>> {
        let lines = &self.front.all("description").next()?.lines;
        let start = text::start_of_line(&self.text, lines.start);
        let end = start + text::start_of_line(&self.text[start..], lines.len());
        Some(start + self.text[start..end].find(':')? + 1..end)
    }

    pub fn is_immutable(&self) -> bool {
        self.is_set("immutable")
    }

    /// The agent loads a pinned note into every conversation.
    pub fn is_pinned(&self) -> bool {
        self.is_set("pinned")
    }

    fn is_set(&self, key: &str) -> bool {
        self.front.all(key).any(|field| matches!(&*field.value.to_lowercase(), "true" | "yes" | "on"))
    }

    /// The latest date under this key, at either level and in either spelling.
    pub fn date(&self, key: &str) -> Option<NaiveDate> {
        self.front.all(key).filter_map(|field| dates::read(&field.value)).max()
    }

    /// The day of the latest `last-verified`, which is a person's word, and where it stands.
    pub fn verified_by_person(&self) -> Option<(NaiveDate, usize)> {
        let stamps =
            self.front.all("last_verified").map(|field| (field, text::start_of_line(&self.text, field.lines.start)));
        let own = stamps
            .filter(|(_, at)| self.text[text::line_around(&self.text, *at)].to_lowercase().contains("last-verified"));
        own.filter_map(|(field, at)| Some((dates::read(&field.value)?, at))).max()
    }

    /// The day on which a person, or a stamp that does not admit doubt, vouched for the note.
    pub fn vouched_for(&self) -> Option<NaiveDate> {
        let admits_doubt = self.front.get("confidence").is_some_and(|level| !level.eq_ignore_ascii_case("high"));
        if admits_doubt { self.verified_by_person().map(|(day, _)| day) } else { self.date("last_verified") }
    }

    /// The 1-based line of a frontmatter field, else the first line.
    pub fn line_of_field(&self, key: &str) -> usize {
        self.front.all(key).next().map_or(1, |field| field.lines.start + 1)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.line(offset)
    }
}

fn fault_of(path: &str, text: &str) -> Option<Fault> {
    if text.contains('\0') {
        let is_wide = matches!(text.as_bytes(), [1..=0x7f, 0, 1..=0x7f, 0, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..]);
        Some(if is_wide { Fault::Wide } else { Fault::Binary })
    } else if text.len() > MOST_NOTE_BYTES && !is_index(path) {
        Some(Fault::TooLarge)
    } else if text.len() > MOST_LINE_BYTES {
        text.lines().position(|line| line.len() > MOST_LINE_BYTES).map(|number| Fault::LineTooLong(number + 1))
    } else {
        None
    }
}
