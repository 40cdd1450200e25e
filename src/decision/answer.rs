//! The decision that an action makes of a finding.

use super::{Decision, Drafter, keep};
use crate::audit::Audit;
use crate::error::{Error, Result};
use crate::rules::{Action, Finding};

impl Drafter<'_> {
    pub fn answer(&self, audit: &Audit, finding: &Finding, action: Action) -> Result<Decision> {
        let (note, reason, fingerprint) = (&finding.note, finding.reason(), audit.fingerprint(finding));
        let decision = match action {
            Action::Fix => self.fix(audit, finding)?,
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
}
