//! Proposes archives and index repairs. It never edits a note's body.

use foldhash::HashSet;

use super::Context;
use crate::audit::{Audit, Collection};
use crate::decision::{Decision, proposals};
use crate::error::Result;
use crate::review::{Log, Review};
use crate::rules::{Action, Finding, Fix, Severity};
use crate::store::{Files, INDEX, Store};
use crate::text::{encoding, paths};

pub struct Prune {
    pub audit: Audit,
    /// The notes as they were audited.
    pub files: Files,
    pub refused: HashSet<String>,
    /// Instead of archiving.
    deletes: bool,
}

impl Prune {
    pub fn of(context: &Context, review: &Review, deletes: bool) -> Result<Self> {
        let (audit, files) = (context.audit_to_decide(review.files())?, review.files().clone());
        Ok(Self { audit, files, refused: Log::read(review.store)?.refused(), deletes })
    }

    /// Audits the store as the review has it now. It may have put every note away.
    pub fn look_again(&mut self, context: &Context, review: &Review) -> Result<()> {
        let store = Store::load(&context.place, review.files())?;
        (self.audit, self.files) =
            (Audit::with(Collection::whole(store), self.audit.project.take(), &context.clock), review.files().clone());
        self.audit.limit_to_trunk(&[], &context.clock)
    }

    /// Takes no lock and writes nothing.
    pub fn preview(context: &Context, deletes: bool) -> Result<Self> {
        let (store, files) = (context.find_repo()?, context.files_as_decided()?);
        let audit = context.audit_to_decide(&files)?;
        let refused = store.as_ref().map(Log::read).transpose()?.map(|log| log.refused()).unwrap_or_default();
        Ok(Self { audit, files, refused, deletes })
    }

    pub fn proposals(&self) -> Vec<&Finding> {
        proposals::all(&self.audit, &self.refused)
    }

    pub fn action_name(&self, finding: &Finding) -> &'static str {
        match finding.fix {
            _ if finding.asks_for(Action::Archive) && self.deletes => "delete",
            _ if finding.asks_for(Action::Archive) => "archive",
            Some(Fix::Unlist(_)) => "unlist",
            Some(Fix::Repoint(..)) => "repoint",
            _ => "list",
        }
    }

    /// Returns the proposals that became decisions.
    pub fn commit<'a>(&self, review: &mut Review, proposals: &[&'a Finding]) -> Result<Vec<&'a Finding>> {
        let mut taken = Vec::new();
        let going = proposals.iter().filter(|finding| finding.asks_for(Action::Archive) && !self.deletes);
        review
            .make_room(going.map(|finding| review.drafter(&self.audit.store).archive_for(&finding.note)).collect())?;
        review.commit_many(proposals.len(), |review| {
            for finding in proposals {
                review.store.ui.step("Committing the proposals");
                taken.extend(review.add_or_explain(self.draft(review, finding))?.then_some(*finding));
            }
            Ok(())
        })?;
        Ok(taken)
    }

    fn draft(&self, review: &Review, finding: &Finding) -> Result<Decision> {
        let drafter = review.drafter(&self.audit.store);
        match finding.asks_for(Action::Archive) {
            true if self.deletes => Ok(drafter.delete(&finding.note, &finding.reason())?.answering(finding)),
            true => drafter.answer(&self.audit, finding, Action::Archive),
            false => drafter.answer(&self.audit, finding, Action::Fix),
        }
    }

    /// Each index, with the number of lines that it has gained and lost.
    pub fn index_changes(&self, after: &Files) -> Vec<(String, usize, usize)> {
        let compare = |scope: &String| {
            let index = self.audit.store.index_path_for(&paths::join(scope, INDEX));
            let [old, new] = [&self.files, after].map(|files| encoding::plain(&files.read(&index).unwrap_or_default()));
            let [old, new] = [&old, &new].map(|text| text.lines().collect::<HashSet<_>>());
            (index, new.difference(&old).count(), old.difference(&new).count())
        };
        self.audit.store.scopes.iter().map(compare).collect()
    }

    /// How many errors and warnings are not for `prune` to settle.
    pub fn left_over(&self, after: &Files) -> usize {
        let serious = self.audit.findings.iter().filter(|finding| finding.severity != Severity::Hint);
        serious.filter(|finding| !proposals::is_one(finding) && after.exists(&finding.note)).count()
    }
}
