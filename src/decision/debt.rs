//! Pays off one item of memory debt: the write, the index pointer and the ticked box.

use super::{Decision, Drafter, Outside, keep};
use crate::debt::{Item, Status, diary, target};
use crate::error::{Error, Result};
use crate::store::{Page, Verb};
use crate::text::words::capitalized;
use crate::text::{Document, markdown, paths, shorten};

/// The index is loaded into every conversation.
const MOST_INDEX_BYTES: usize = 12 << 10;

/// What an item adds, and where.
pub struct Write {
    pub path: String,
    /// The line that the new ones start at, numbered from 0.
    pub at: usize,
    pub lines: Vec<String>,
    document: Document,
}

impl Drafter<'_> {
    pub fn plan_write(&self, item: &Item, text: &str) -> Result<Write> {
        let refused = || {
            Error::new(
                format!("{}:{}: the target {} lies outside the memory folder", item.source, item.line, item.target),
                format!("correct the diary, or: git memtriage debt apply {} --obsolete", item.id),
            )
        };
        let mut path = item.path.clone().ok_or_else(refused)?;
        if self.store.is_index(&path) && self.read(&path)?.len() + text.len() + "- \n".len() > MOST_INDEX_BYTES {
            path = target::in_store(self.store, &target::default_for(&item.text)).ok_or_else(refused)?;
        }
        self.require_changeable(&path)?;
        let mut document = if self.files.exists(&path) { self.open(&path)? } else { Document::open(b"") };
        let at = target::place_in(&document, item);
        let mut lines = Vec::from_iter(
            (document.len() == 0).then(|| format!("# {}", capitalized(&paths::stem(&path).replace(['-', '_'], " ")))),
        );
        let last = lines
            .last()
            .map(String::as_str)
            .or(at.checked_sub(1).and_then(|above| document.line(above)))
            .unwrap_or_default();
        lines.extend((!last.trim().is_empty() && !markdown::is_list_item(last)).then(String::new));
        let bullet = document
            .lines()
            .rev()
            .find(|line| markdown::is_list_item(line))
            .and_then(|line| line.chars().next())
            .filter(|bullet| "*+".contains(*bullet))
            .unwrap_or('-');
        lines.extend(
            text.lines()
                .enumerate()
                .map(|(number, line)| if number == 0 { format!("{bullet} {line}") } else { format!("  {line}") }),
        );
        lines.iter().enumerate().for_each(|(offset, line)| document.insert(at + offset, line));
        Ok(Write { path, at, lines, document })
    }

    /// Without a write, the item is only marked. `diary` is as the open review has it.
    pub fn pay(&self, item: &Item, write: Option<Write>, status: Status, diary: Option<Vec<u8>>) -> Decision {
        let verb = match (&write, status) {
            (Some(_), _) => "Write",
            (None, Status::Applied) => "Tick",
            (None, _) => "Mark obsolete",
        };
        let mut decision = Decision::new(
            Verb::Debt,
            format!("{verb}: {}", shorten(&item.text, 60)),
            &format!("Proposed in {}:{}.", item.source, item.line),
        );
        decision.reasons.extend(item.reason.clone());
        let mut ticked = Document::open(diary.as_deref().unwrap_or_default());
        diary::settle(&mut ticked, &item.proposal, &status.name());
        if diary.as_ref().is_some_and(|diary| *diary != ticked.bytes()) {
            decision.outside.push(Outside {
                file: crate::folders::real(&item.diary),
                before: diary,
                after: ticked.bytes(),
            });
        }
        if !item.proposal.has_box {
            decision.edits.extend(keep(&item.source, &[item.fingerprint()], "").edits);
        }
        let Some(Write { path, document, .. }) = write else { return decision };
        if !self.files.exists(&path) {
            let mut topic = Page::from_bytes(&path, &document.bytes());
            // The pointer names the topic; repeating the text would inline it after all.
            topic.text.truncate(topic.text.find('\n').unwrap_or(0));
            decision.index_edits.extend(self.listing(&topic));
        }
        Decision { notes: vec![path.clone()], ..decision }.writing(&path, document.bytes())
    }
}
