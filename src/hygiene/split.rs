//! Moves lines of an index into linked sub-indexes, until the agent loads all that is left.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::agents::claude::{MOST_INDEX_LINES, MOST_INDEX_UNITS};
use crate::store::{Budget, Page, Store, Target, Type};
use crate::text::{Document, count, links, markdown, paths};

/// A line of this many bytes costs as much as eight usual ones.
const VERY_LONG: usize = 1000;

/// Lines that move together: an entry with what it wraps onto, a row, a line of prose or a fence.
struct Block {
    lines: Range<usize>,
    /// The sub-index that it would go to.
    topic: &'static str,
    /// The lowest go first, and of those the least used.
    rank: u8,
    last_use: LastUse,
    /// The heading above it, and the header of its table.
    context: Vec<usize>,
}

/// The day on which a note was last read, and then the time of its last change. A note that was never read comes first.
pub type LastUse = (Option<chrono::NaiveDate>, Option<i64>);

pub struct Split {
    pub index: Vec<u8>,
    /// The path and new text of each sub-index.
    pub subindexes: Vec<(String, Vec<u8>)>,
    pub moved: usize,
}

pub fn fits(store: &Store, path: &str, bytes: &[u8]) -> bool {
    Budget::of(&Page::from_bytes(path, bytes).of_subagent(store.place.is_subagents())).has_room()
}

/// `is_precious` notes stay longest. `subindex` gives a topic's file, and what it holds already.
pub fn split(
    store: &Store,
    path: &str,
    bytes: &[u8],
    is_precious: impl Fn(&str) -> bool,
    last_use: impl Fn(&Page) -> LastUse,
    subindex: impl Fn(&str) -> (String, Vec<u8>),
) -> Split {
    let index = Document::open(bytes);
    let mut blocks = blocks(store, path, &index, is_precious, last_use);
    blocks.sort_by_key(|block| (block.rank, block.last_use));
    let counts: Vec<usize> = (0..blocks.len()).collect();
    let fewest = counts.partition_point(|&moved| !fits(store, path, &build(&index, &blocks[..moved], &subindex).index));
    build(&index, &blocks[..fewest], &subindex)
}

/// How many lines at the top a person has curated: the first few short sections. The agent adds its lines below those.
pub fn curated_lines(index: &Document) -> usize {
    let lines = Vec::from_iter(index.lines());
    let headings = markdown::outside_fences(lines.iter().copied())
        .filter(|(_, line)| markdown::heading(line).is_some_and(|(level, _)| level > 1));
    let is_short = |end: &usize| *end <= MOST_INDEX_LINES / 4 && lines[..*end].concat().len() <= MOST_INDEX_UNITS / 4;
    headings.map(|(number, _)| number).take_while(is_short).last().unwrap_or(0)
}

fn blocks(
    store: &Store,
    path: &str,
    index: &Document,
    is_precious: impl Fn(&str) -> bool,
    last_use: impl Fn(&Page) -> LastUse,
) -> Vec<Block> {
    let curated = curated_lines(index);
    let lines: Vec<&str> = index.lines().collect();
    let body = Page::from_bytes(path, &index.bytes()).front.body_line();
    let starts_list = |line: &&str| line.starts_with("## ") || !links::local(line).is_empty();
    let header_end = (body..lines.len()).find(|&number| starts_list(&lines[number])).unwrap_or(lines.len());
    let header = lines[..header_end].join("\n").to_lowercase();
    let mut next = if header.contains("generated") || header.contains("do not edit") { header_end } else { body };
    let (mut blocks, mut heading, mut table) = (Vec::new(), None, None);
    let is_wrapped = |line: &str| line.starts_with([' ', '\t']) && links::local(line).is_empty();
    while let Some(line) = lines.get(next) {
        let (start, rest) = (next, &lines[next + 1..]);
        let through = |last: Option<usize>| last.map_or(rest.len(), |last| last + 1);
        let mut fences = markdown::Fences::default();
        next += 1 + match line.trim_start() {
            _ if fences.cover(line) => through(rest.iter().position(|line| fences.cover(line) && !fences.is_open())),
            comment if comment.starts_with("<!--") && !comment.contains("-->") => {
                through(rest.iter().position(|line| line.contains("-->")))
            }
            row if row.starts_with('|') && table.is_none() => rest.len().min(1),
            _ if markdown::is_list_item(line) => rest.iter().take_while(|below| is_wrapped(below)).count(),
            _ => 0,
        };
        table = line.trim_start().starts_with('|').then(|| table.unwrap_or(start));
        heading = markdown::heading(line).map(|_| start).or(heading);
        let is_frame = line.trim().is_empty() || [heading, table].contains(&Some(start));
        if is_frame || line.trim_start().starts_with("<!--") || line.contains(POINTER) {
            continue;
        }
        let note_at = |link| if let Target::File(file) = store.follow(path, &link) { store.note(file) } else { None };
        let notes: Vec<&Page> = links::local(line).into_iter().filter_map(note_at).collect();
        let kind = notes.first().and_then(|note| note.kind());
        let rank = match kind {
            _ if lines[start..next].concat().len() > VERY_LONG => 0,
            _ if start < header_end.max(curated) => 5,
            _ if notes.iter().any(|note| is_precious(&note.path)) => 4,
            Some(Type::Feedback | Type::User) => 3,
            None if notes.is_empty() => 2,
            _ => 1,
        };
        let mut context = Vec::from_iter(heading.filter(|&number| !lines[number].starts_with("# ")));
        context.extend(table.into_iter().flat_map(|header| [header, header + 1]));
        let last_use = notes.iter().map(|note| last_use(note)).max().unwrap_or_default();
        blocks.push(Block { lines: start..next, topic: kind.map_or("other", Type::name), rank, last_use, context });
    }
    blocks
}

const POINTER: &str = "— moved from this index; read it when the task may touch them";

fn build(index: &Document, moved: &[Block], subindex: impl Fn(&str) -> (String, Vec<u8>)) -> Split {
    let text_at = |number: usize| index.line(number).unwrap_or_default();
    let mut by_topic: BTreeMap<&str, Vec<&Block>> = BTreeMap::new();
    moved.iter().for_each(|block| by_topic.entry(block.topic).or_default().push(block));
    let (mut rest, mut subindexes, mut pointers) = (without(index, moved), Vec::new(), Vec::new());
    for (topic, mut blocks) in by_topic {
        blocks.sort_by_key(|block| block.lines.start);
        let (path, known) = subindex(topic);
        let (mut page, mut context) = (Document::open(&known), None);
        if page.len() == 0 {
            page.push(&format!("# More {topic} notes"));
        }
        for block in blocks {
            if context.replace(&block.context) != Some(&block.context) {
                page.push("");
                block.context.iter().for_each(|&number| page.push(text_at(number)));
            }
            block.lines.clone().for_each(|number| page.push(text_at(number)));
        }
        let name = links::spell(paths::name(&path));
        if !index.text().contains(&format!("]({name})")) {
            pointers.push(format!("- [More {topic} notes]({name}) {POINTER}"));
        }
        subindexes.push((path, page.bytes()));
    }
    let is_prose = |line: &str| !line.trim().is_empty() && !markdown::is_list_item(line);
    if !pointers.is_empty() && rest.lines().next_back().is_some_and(is_prose) {
        rest.push("");
    }
    pointers.iter().for_each(|pointer| rest.push(pointer));
    Split { index: rest.bytes(), subindexes, moved: moved.len() }
}

/// The index without the blocks, nor the headings, table headers and blank lines that they leave empty.
fn without(index: &Document, moved: &[Block]) -> Document {
    let lines: Vec<&str> = index.lines().collect();
    let mut goes = vec![false; lines.len()];
    moved.iter().flat_map(|block| block.lines.clone()).for_each(|number| goes[number] = true);
    let context: std::collections::BTreeSet<usize> = moved.iter().flat_map(|block| block.context.clone()).collect();
    for &number in context.iter().rev() {
        let mut staying = (number + 1..lines.len()).filter(|&below| !goes[below]).map(|below| lines[below]);
        let below = staying.find(|line| !line.trim().is_empty());
        goes[number] = match markdown::heading(lines[number]) {
            Some((level, _)) => {
                below.is_none_or(|below| markdown::heading(below).is_some_and(|(next, _)| next <= level))
            }
            None => below.is_none_or(|below| !below.trim_start().starts_with('|')),
        };
    }
    let mut is_after_blank = false;
    for number in 0..lines.len() {
        let is_blank = lines[number].trim().is_empty();
        goes[number] |= is_blank && is_after_blank && number > 0 && goes[number - 1];
        is_after_blank = if goes[number] { is_after_blank } else { is_blank };
    }
    let mut rest = index.clone();
    (0..lines.len()).rev().filter(|&number| goes[number]).for_each(|number| rest.remove(number));
    rest
}

impl Split {
    pub fn subject(&self) -> String {
        format!("Move {} of the index into sub-indexes", count(self.moved, "line"))
    }
}
