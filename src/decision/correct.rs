//! The decision that answers a finding, and changes inside a note: an edit, and a sweep's stamp.

use super::{Decision, Drafter, keep, mend};
use crate::advice;
use crate::audit::Audit;
use crate::error::{Error, Result};
use crate::rules::{Action, Finding, Fix};
use crate::store::frontmatter::{self, Level};
use crate::store::{Page, Verb};
use crate::text::{Document, encoding};

/// What a sweep writes under `metadata:`.
pub struct Stamp {
    pub day: chrono::NaiveDate,
    pub confidence: String,
}

/// Frontmatter that cannot be edited safely stays as it is.
pub fn stamped(bytes: &[u8], stamp: Option<&Stamp>) -> Vec<u8> {
    let mut note = Document::open(bytes);
    if let Some(stamp) = stamp {
        frontmatter::set(&mut note, Level::Metadata, "last_verified", &stamp.day.to_string());
        frontmatter::set(&mut note, Level::Metadata, "confidence", &stamp.confidence);
    }
    note.bytes()
}

/// New words for a note, without the `high` that a reader gave to its old ones.
pub fn unvouched(before: &Page, bytes: Vec<u8>) -> Vec<u8> {
    let after = before.with_bytes(&bytes);
    let is_high =
        |page: &Page| page.front.all("confidence").any(|field| field.level == Level::Metadata && field.value == "high");
    let is_reworded = (after.description(), after.body()) != (before.description(), before.body());
    if !is_reworded || !is_high(before) || !is_high(&after) {
        return bytes;
    }
    let mut note = Document::open(&bytes);
    frontmatter::set(&mut note, Level::Metadata, "confidence", "medium");
    note.bytes()
}

impl Drafter<'_> {
    pub fn answer(&self, audit: &Audit, finding: &Finding, action: Action) -> Result<Decision> {
        let (note, reason) = (&finding.note, finding.reason());
        let decision = match action {
            Action::Fix if finding.is_repairable() => return self.mend_one(audit, finding),
            Action::Fix => self.mend_index(finding, &reason)?,
            Action::Archive => self.archive(note, &reason)?,
            Action::Quarantine => self.quarantine(note, &reason)?,
            Action::Verify => self.verify(note, &reason)?,
            Action::Keep => {
                let quotes = Vec::from_iter(finding.other.clone());
                return Ok(Decision {
                    rule: Some(finding.rule),
                    quotes,
                    ..keep(note, &audit.keep_names(finding), &reason)
                });
            }
            Action::Edit | Action::Compact => {
                return Err(Error::new(
                    format!("{} is more than one step", action.name()),
                    format!("use `{review}`", review = advice::command("review")),
                ));
            }
        };
        Ok(decision.answering(finding))
    }

    fn mend_one(&self, audit: &Audit, finding: &Finding) -> Result<Decision> {
        let own = Vec::from_iter(audit.store.page(&finding.note).map(|page| (page, vec![finding])));
        let cause = format!("{}:{} cannot be repaired without changing how it parses", finding.note, finding.line);
        let mending = mend::plan(audit, own, true, self.clock).pop();
        self.mend(
            &mending
                .ok_or_else(|| Error::new(cause, format!("change it with `{edit}`", edit = advice::command("edit"))))?,
        )
    }

    fn mend_index(&self, finding: &Finding, reason: &str) -> Result<Decision> {
        let path = &finding.note;
        match &finding.fix {
            Some(Fix::List(notes)) => self.list(notes, reason),
            Some(Fix::Unlist(target)) => Ok(self.mend_entry(path, target, None, reason)),
            Some(Fix::Repoint(target, note)) => Ok(self.mend_entry(path, target, Some(note), reason)),
            _ => Err(Error::new(
                format!("finding {} has no fix of its own", finding.id),
                "choose another action with --action",
            )),
        }
    }

    /// New words for a note, which vouch for nothing else in it.
    pub fn reword(&self, path: &str, bytes: Vec<u8>, reason: &str) -> Result<Decision> {
        self.require_changeable(path)?;
        super::open_text(path, &bytes)?;
        if encoding::plain(&bytes).trim().is_empty() {
            return Err(Error::new(
                format!("the new text of {path} is empty"),
                format!("to put a note away, use `{archive}`", archive = advice::command("archive")),
            ));
        }
        let bytes = unvouched(&Page::from_bytes(path, &self.read(path)?), bytes);
        Ok(Decision::on(Verb::Edit, path, reason).writing(path, bytes))
    }

    /// The user's own text, which is also their word that it is true.
    pub fn edit(&self, path: &str, bytes: &[u8]) -> Result<Decision> {
        self.require_changeable(path)?;
        let mut note = Document::open(&unvouched(&Page::from_bytes(path, &self.read(path)?), bytes.to_vec()));
        self.mark_verified(path, &mut note);
        Ok(Decision::on(Verb::Edit, path, "Edited in a review.").writing(path, note.bytes()))
    }
}
