//! The decision that answers a finding, and changes inside a note: a proven fix, the user's edit, and a sweep's stamp.

use super::{Decision, Drafter, keep};
use crate::audit::Audit;
use crate::claims::kinds::Repair;
use crate::error::{Error, Result};
use crate::rules::{Action, Finding, Fix};
use crate::store::frontmatter::{self, Level};
use crate::store::{Page, Verb};
use crate::text::{Document, splice};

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

/// The one place that applies a repair. `now` is the file as earlier decisions have left it since the audit.
pub fn corrected(audited: &Page, now: &[u8], repair: &Repair) -> Result<Vec<u8>> {
    let cause = format!("the words to correct in {} have changed since it was checked", audited.path);
    splice::apply(&audited.bytes, now, &repair.edits).ok_or_else(|| Error::new(cause, "run the command again"))
}

impl Drafter<'_> {
    pub fn answer(&self, audit: &Audit, finding: &Finding, action: Action) -> Result<Decision> {
        let (note, reason, fingerprint) = (&finding.note, finding.reason(), audit.fingerprint(finding));
        let decision = match action {
            Action::Fix => self.fix(finding, &reason)?,
            Action::Archive => self.archive(note, &reason)?,
            Action::Quarantine => self.quarantine(note, &reason)?,
            Action::Verify => self.verify(note, &reason)?,
            Action::Keep => {
                let quotes = Vec::from_iter(finding.other.clone());
                return Ok(Decision { rule: Some(finding.rule), quotes, ..keep(note, &[fingerprint], &reason) });
            }
            Action::Edit | Action::Compact => {
                return Err(Error::new(
                    format!("{} is more than one step", action.name()),
                    "use `git memtriage review`",
                ));
            }
        };
        Ok(decision.answering(finding, fingerprint))
    }

    fn fix(&self, finding: &Finding, reason: &str) -> Result<Decision> {
        let path = &finding.note;
        match (&finding.fix, self.store.page(path)) {
            (Some(Fix::List(notes)), _) => self.list(notes, reason),
            (Some(Fix::Unlist(target)), _) => Ok(self.mend_entry(path, target, None, reason)),
            (Some(Fix::Repoint(target, note)), _) => Ok(self.mend_entry(path, target, Some(note), reason)),
            (Some(Fix::Correct(repair)), Some(page)) => {
                let subject = format!("Correct {} in {path}", finding.subject);
                let bytes = corrected(page, &self.read(path)?, repair)?;
                Ok(Decision { subject, ..Decision::on(Verb::Fix, path, reason) }.writing(path, bytes))
            }
            _ => Err(Error::new(
                format!("finding {} has no fix of its own", finding.id),
                "choose another action with --action",
            )),
        }
    }

    /// The user's own text, which is also their word that it is true.
    pub fn edit(&self, path: &str, bytes: &[u8]) -> Result<Decision> {
        self.require_changeable(path)?;
        let mut note = Document::open(bytes);
        self.mark_verified(path, &mut note);
        Ok(Decision::on(Verb::Edit, path, "Edited in a review.").writing(path, note.bytes()))
    }
}
