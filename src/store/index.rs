//! Edits to an index, in the style that it already has.

use std::ops::Range;

pub use super::index_lines::{is_entry, lines_with};
use super::page::{Page, Type};
use super::{index_lines, index_merge};
use crate::text::links;
use crate::text::{self, Document, markdown, paths, safe};

const GENERATED_BEGIN: &str = "<!-- BEGIN AUTO-GENERATED";
const GENERATED_END: &str = "<!-- END AUTO-GENERATED";

/// What an index says of one note.
#[derive(Clone)]
pub struct Listing {
    /// As the index would link to it.
    pub path: String,
    pub title: String,
    pub description: String,
    /// How its heading starts in a generated index.
    pub section: String,
}

impl Listing {
    pub fn of(note: &Page, index: &str) -> Self {
        let decodes = |text: &&str| !text.contains(char::REPLACEMENT_CHARACTER);
        Self {
            path: paths::from_folder(paths::folder(index), &note.path),
            title: Some(note.title()).filter(decodes).unwrap_or(note.stem()).to_string(),
            description: Some(note.description()).filter(decodes).unwrap_or_default().to_string(),
            section: note.kind().unwrap_or(Type::Reference).name().to_string(),
        }
    }

    fn line(&self, bullet: &str, is_wiki: bool) -> String {
        let plain = |words: &str, most| {
            safe::line(&text::shorten(words, most)).replace("](", "] (").replace("[[", "[ [").replace("<!--", "<! --")
        };
        let link = match is_wiki {
            true => format!("[[{}]]", paths::without_extension(&self.path)),
            false => {
                format!("[{}]({})", plain(&self.title, 80).replace(['[', ']', '`', '\\'], ""), links::spell(&self.path))
            }
        };
        match plain(&self.description, 100) {
            description if description.is_empty() || description == self.title => format!("{bullet} {link}"),
            // A cut inside backticks would turn the next entry's link into code.
            description if description.matches('`').count() % 2 == 1 => {
                format!("{bullet} {link} — {}", description.replace('`', ""))
            }
            description => format!("{bullet} {link} — {description}"),
        }
    }
}

/// Targets are as [`links::Link::target`] gives them.
#[derive(Clone)]
pub enum IndexEdit {
    Add(Listing),
    /// The entry with this target.
    Remove(String),
    /// Points the entry with this target at this path.
    Repoint(String, String),
    /// Adds words at the end of the entry with this target.
    Suffix(String, String),
    /// Puts back what an earlier version of the index said of this note, in its old place.
    Relist(String, Vec<u8>),
}

/// Whether a file is mostly a list of links to other files.
pub fn is_index_like(path: &str, text: &str) -> bool {
    if crate::agents::is_index(path) {
        return true;
    }
    let lines = || {
        text.lines()
            .filter(|line| !line.trim().is_empty() && !line.starts_with(['#', '-']) || markdown::is_list_item(line))
    };
    let listed = lines().filter(|line| links::local(line).first().is_some_and(|link| is_entry(line, link))).count();
    paths::is_markdown(path) && listed > 0 && listed * 2 >= lines().count()
}

pub fn apply(index: &mut Document, edit: &IndexEdit) {
    match edit {
        IndexEdit::Add(listing) => add(index, listing),
        IndexEdit::Remove(target) => index_lines::remove(index, target),
        IndexEdit::Relist(note, before) => relist(index, note, before),
        IndexEdit::Suffix(target, text) => {
            for number in lines_with(index, target) {
                let mut line = index.line(number).unwrap_or_default().to_string();
                let found = links::local(&line);
                // On a line of several links the words go beside their own; in a row, into its last cell.
                let beside =
                    found.iter().find(|link| link.target == *target && found.len() > 1).map(|link| link.range.end);
                let end = line.trim_end().trim_end_matches('|').trim_end().len();
                line.insert_str(beside.unwrap_or(end), &format!(" {text}"));
                index.replace(number, &line);
            }
        }
        IndexEdit::Repoint(target, path) => {
            for number in lines_with(index, target) {
                let mut line = index.line(number).unwrap_or_default().to_string();
                for link in links::local(&line).into_iter().rev().filter(|link| link.target == *target) {
                    let spelled = if link.is_wiki { paths::without_extension(path).into() } else { links::spell(path) };
                    line.replace_range(link.spelling, &spelled);
                }
                index.replace(number, &line);
            }
        }
    }
}

fn relist(index: &mut Document, note: &str, before: &[u8]) {
    let targets_in = |index: &Document| -> Vec<String> {
        let names = [note, paths::without_extension(note), paths::stem(note)].map(paths::fold);
        let is_meant = |path: String| names.contains(&paths::fold(&path)) || paths::ends_with(&path, note);
        let targets = index.lines().flat_map(links::local).map(|link| link.target);
        targets.filter(|target| paths::normalize(target).is_some_and(is_meant)).collect()
    };
    if targets_in(index).is_empty() {
        let mut without = Document::open(before);
        targets_in(&without).into_iter().for_each(|target| apply(&mut without, &IndexEdit::Remove(target)));
        *index = Document::open(&index_merge::merge(&without.bytes(), &index.bytes(), before));
    }
}

fn add(index: &mut Document, listing: &Listing) {
    if !lines_with(index, &listing.path).is_empty() {
        return;
    }
    let begin = index.lines().position(|line| line.starts_with(GENERATED_BEGIN));
    let end = index.lines().position(|line| line.starts_with(GENERATED_END));
    if let (Some(begin), Some(end)) = (begin, end) {
        return add_generated(index, begin + 1..end, listing);
    }
    let style = index.lines().rev().find_map(|line| {
        let link = links::local(line).into_iter().next().filter(|link| is_entry(line, link))?;
        let bullet = line.chars().next().filter(|bullet| "-*+".contains(*bullet) && markdown::is_list_item(line))?;
        Some((bullet, link.is_wiki))
    });
    let (bullet, is_wiki) = style.unwrap_or(('-', false));
    let mut at = index.lines().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1);
    if at > 0 && index.line(at - 1).is_some_and(|last| !markdown::is_list_item(last) && !last.starts_with([' ', '\t']))
    {
        if index.line(at).is_none() {
            index.insert(at, "");
        }
        at += 1;
    }
    index.insert(at, &listing.line(&bullet.to_string(), is_wiki && !listing.path.contains(['[', ']', '|', '#'])));
}

/// A generated index has a section for each type, sorted by file name.
fn add_generated(index: &mut Document, block: Range<usize>, listing: &Listing) {
    let heading_at = |number: usize| markdown::heading(index.line(number)?).map(|(_, title)| title.to_lowercase());
    let order = ["user", "feedback", "project", "reference", "quarantine"];
    let rank = |title: &str| order.iter().position(|name| title.starts_with(name));
    let line = listing.line("-", false);
    let first_heading = |test: &dyn Fn(&str) -> bool| {
        block.clone().find(|&number| heading_at(number).is_some_and(|title| test(&title)))
    };
    let section = match first_heading(&|title| title.starts_with(&listing.section)) {
        Some(heading) => {
            heading + 1..(heading + 1..block.end).find(|&number| heading_at(number).is_some()).unwrap_or(block.end)
        }
        None if block.clone().all(|number| heading_at(number).is_none()) && listing.section != "quarantine" => block,
        None => {
            let later = first_heading(&|title| rank(title) > rank(&listing.section));
            let heading = format!("## {}", text::words::capitalized(&listing.section));
            return ["", &line, "", &heading].iter().for_each(|text| index.insert(later.unwrap_or(block.end), text));
        }
    };
    let text_at = |number: usize| index.line(number).unwrap_or_default();
    if let Some(placeholder) = section.clone().find(|&number| text_at(number).trim() == "(none)") {
        return index.replace(placeholder, &line);
    }
    let later = section
        .clone()
        .find(|&number| links::local(text_at(number)).first().is_some_and(|link| link.target > listing.path));
    let after_last = section.clone().rfind(|&number| !text_at(number).trim().is_empty()).map(|last| last + 1);
    index.insert(later.or(after_last).unwrap_or((section.start + 1).min(section.end)), &line);
}

pub fn is_generated(index: &Page) -> bool {
    index.text.contains(GENERATED_BEGIN) && index.text.contains(GENERATED_END)
}
