//! Pays off one item of memory debt: the write, the index pointer and the ticked box.

use super::{Decision, Drafter, Outside, keep};
use crate::debt::{Item, Status, diary, target};
use crate::error::{Error, Exit, Result};
use crate::store::{Page, Verb};
use crate::text::words::capitalized;
use crate::text::{Document, markdown, paths, secrets, shorten, splice};

/// The index is loaded into every conversation.
const MOST_INDEX_BYTES: usize = 12 << 10;

/// What an item adds, and where.
pub struct Write {
    pub path: String,
    /// The line that the new ones start at, numbered from 0.
    pub at: usize,
    pub lines: Vec<String>,
    /// The target's statement that says the same with another value.
    pub rival: Option<String>,
    document: Document,
}

impl Drafter<'_> {
    pub fn plan_write(&self, item: &Item, text: &str) -> Result<Write> {
        let place = format!("{}:{}", item.source, item.line);
        let next =
            format!("correct the diary, or: {}", crate::advice::command(format!("debt apply {} --obsolete", item.id)));
        let refused =
            || Error::new(format!("{place}: the target {} lies outside the memory folder", item.target), &next);
        if text.contains(secrets::MASK) {
            let cause = format!("{place}: it holds a secret, which is never committed");
            return Err(Error::new(cause, &next).exiting(Exit::Findings));
        }
        let mut path = item.path.clone().ok_or_else(refused)?;
        if self.store.is_index(&path) && self.read(&path)?.len() + text.len() + "- \n".len() > MOST_INDEX_BYTES {
            path = target::in_store(self.store, &target::default_for(&item.text)).ok_or_else(refused)?;
        }
        self.require_changeable(&path)?;
        let mut document = if self.files.exists(&path) { self.open(&path)? } else { Document::open(b"") };
        let rival = target::rival_in(&Page::from_bytes(&path, &document.bytes()), text);
        let at = target::place_in(&document, item);
        let title = format!("# {}", capitalized(&paths::stem(&path).replace(['-', '_'], " ")));
        let mut lines = Vec::from_iter((document.len() == 0).then_some(title));
        let above = lines.last().map(String::as_str).or(at.checked_sub(1).and_then(|above| document.line(above)));
        lines.extend(
            above.is_some_and(|above| !above.trim().is_empty() && !markdown::is_list_item(above)).then(String::new),
        );
        let last_item = document.lines().rfind(|line| markdown::is_list_item(line)).unwrap_or_default();
        let bullet = last_item.chars().next().filter(|bullet| "*+".contains(*bullet)).unwrap_or('-');
        let leads = std::iter::once(bullet).chain(std::iter::repeat(' '));
        lines.extend(leads.zip(text.lines()).map(|(lead, line)| format!("{lead} {line}")));
        lines.iter().enumerate().for_each(|(offset, line)| document.insert(at + offset, line));
        Ok(Write { path, at, lines, rival, document })
    }

    /// The same write in place of its rival.
    pub fn plan_replacement(&self, write: Write, text: &str) -> Result<Write> {
        let page = Page::from_bytes(&write.path, &self.files.read_or_empty(&write.path)?);
        let place = write.rival.as_ref().and_then(|rival| page.places_of(rival).pop());
        let lacks_stop =
            write.rival.as_ref().is_some_and(|rival| rival.ends_with('.')) && !text.ends_with(['.', '!', '?']);
        let text = if lacks_stop { format!("{text}.") } else { text.to_string() };
        let bytes = place.and_then(|place| splice::apply(&page.bytes, &page.bytes, &[page.edit(place, &text)?]));
        let cause = format!("{} has no one statement that says this with another value", write.path);
        let bytes = bytes.ok_or_else(|| Error::new(cause, "apply the item without --replace"))?;
        Ok(Write { document: Document::open(&bytes), ..write })
    }

    /// Without a write, the item is only marked. `diary` is as the open review has it.
    pub fn pay(&self, item: &Item, write: Option<Write>, status: Status, diary: Option<Vec<u8>>) -> Decision {
        let verb = match (&write, status) {
            (Some(_), _) => "Write",
            (None, Status::Applied) => "Tick",
            (None, _) => "Mark obsolete",
        };
        let subject = format!("{verb}: {}", shorten(&item.text, 60));
        let mut decision = Decision::new(Verb::Debt, subject, &format!("Proposed in {}:{}.", item.source, item.line));
        decision.reasons.extend(item.reason.clone());
        let page = Page::from_bytes(&item.source, diary.as_deref().unwrap_or_default());
        let ticked = splice::apply(&page.bytes, &page.bytes, &diary::settle(&page, &item.proposal, &status.name()));
        if let Some(after) = ticked.filter(|after| *after != page.bytes) {
            decision.outside.push(Outside { file: crate::folders::real(&item.diary), before: diary, after });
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
