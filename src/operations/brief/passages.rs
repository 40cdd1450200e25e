//! Of each file that a note cites, the lines that share the most words with one of its sentences.

use std::cell::RefCell;
use std::cmp::Reverse;

use foldhash::HashMap;

use super::code::{Cited, numbered};
use super::sheet::Exhibit;
use crate::text::secrets;
use crate::text::words::Bag;

const MOST_FILES: usize = 10;
const MOST_PASSAGES: usize = 6;

/// A line's number, text and words.
type Line = (usize, String, Bag);

/// Many notes cite the same files, so each is read once.
#[derive(Default)]
pub struct Passages(RefCell<HashMap<String, Vec<Line>>>);

impl Passages {
    pub fn of(&self, cited: &Cited) -> Vec<Exhibit> {
        let (page, mut known) = (cited.page, self.0.borrow_mut());
        let sentences = Vec::from_iter(page.sentences().iter().take(400).map(|range| words(&page.text[range.clone()])));
        let all = words(&page.text);
        let score = |line: &Bag| {
            let own = Some(line).filter(|line| line.shared(&all) >= 2)?;
            sentences.iter().map(|sentence| own.shared(sentence)).max().filter(|shared| *shared >= 2)
        };
        let of_file = |path: &&str| {
            let code = cited.project.code(path)?;
            let lines = known.entry(path.to_string()).or_insert_with(|| lines_of(&code.text));
            let mut best =
                Vec::from_iter(lines.iter().filter_map(|line| Some((Reverse(score(&line.2)?), line.0, &line.1))));
            best.sort_unstable();
            best.truncate(MOST_PASSAGES);
            best.sort_unstable_by_key(|(_, number, _)| *number);
            let body: String = best.into_iter().map(|(_, number, line)| numbered(number, line)).collect();
            (!body.is_empty()).then(|| Exhibit { name: path.to_string(), text: format!("--- {path}\n{body}") })
        };
        cited.files.iter().take(MOST_FILES).filter_map(of_file).collect()
    }
}

/// Masked whole, since a key may run over many lines.
fn lines_of(text: &str) -> Vec<Line> {
    let masked = secrets::mask(text);
    let lines = (1..).zip(masked.lines()).take(20_000).filter(|(_, line)| (8..400).contains(&line.trim().len()));
    lines.map(|(number, line)| (number, line.to_string(), words(line))).collect()
}

/// `maxTries` has the words of "max tries".
fn words(text: &str) -> Bag {
    Bag::of(&crate::text::words::with_humps_split(text))
}
