//! Does all that is proven: archives, index repairs, corrections and marks, and room in a full index.

use foldhash::HashSet;

use super::prune::Prune;
use super::{Context, compact};
use crate::audit::Audit;
use crate::decision::mend::{self, Mending};
use crate::error::Result;
use crate::review::Review;
use crate::rules::{Action, Finding, Severity};
use crate::store::Page;

/// A proposal may make room for another: an archive leaves a link to mend, a new index line a claim to mark.
const MOST_ROUNDS: usize = 5;

/// The findings of each page that a repair answers, unless the user took it back. A damaged page is left to a person.
pub fn repairable<'a>(
    audit: &Audit,
    pages: &[(&'a Page, Vec<&'a Finding>)],
    refused: &HashSet<String>,
) -> Vec<(&'a Page, Vec<&'a Finding>)> {
    let is_open = |finding: &&Finding| finding.is_repairable() && !audit.is_among(finding, refused);
    let sound = pages.iter().filter(|(_, findings)| findings.iter().all(|finding| finding.severity != Severity::Error));
    sound.map(|(page, findings)| (*page, findings.iter().copied().filter(is_open).collect())).collect()
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// Narrows the work to some findings, such as those of one cause.
    pub is_wanted: &'a dyn Fn(&Finding) -> bool,
    /// False where a judge is still to read what cannot be corrected.
    pub writes_stopgaps: bool,
    /// True where the user asks for these very repairs, though they took them back before.
    pub repeats_undone: bool,
}

/// What is to be done, from one audit.
pub struct Plan<'a> {
    pub proposals: Vec<&'a Finding>,
    pub mendings: Vec<Mending<'a>>,
    pub compacts: bool,
}

impl<'a> Plan<'a> {
    pub fn of(context: &Context, prune: &'a Prune, Scope { is_wanted, writes_stopgaps, .. }: Scope) -> Self {
        let (audit, mut proposals) = (&prune.audit, prune.proposals());
        // A record misleads no one, so to put it away is for `prune`.
        proposals.retain(|finding| is_wanted(finding) && !finding.is_about_record);
        let going: HashSet<&str> = proposals
            .iter()
            .filter(|finding| finding.asks_for(Action::Archive))
            .map(|finding| &*finding.note)
            .collect();
        let staying = audit.by_note().into_iter().filter(|(note, _)| !going.contains(note));
        let pages = Vec::from_iter(staying.filter_map(|(note, findings)| Some((audit.store.page(note)?, findings))));
        let mut pages = repairable(audit, &pages, &prune.refused);
        pages.iter_mut().for_each(|(_, findings)| findings.retain(|finding| is_wanted(finding)));
        let compacts = audit.findings.iter().any(|finding| {
            finding.asks_for(Action::Compact) && finding.severity == Severity::Warning && is_wanted(finding)
        });
        Self { proposals, mendings: mend::plan(audit, pages, writes_stopgaps, &context.clock), compacts }
    }

    fn is_empty(&self) -> bool {
        self.proposals.is_empty() && self.mendings.is_empty() && !self.compacts
    }
}

/// Returns an audit of the store as the review leaves it.
pub fn run(context: &Context, review: &mut Review, scope: Scope) -> Result<Audit> {
    let mut prune = Prune::of(context, review, false)?;
    if scope.repeats_undone {
        prune.refused.clear();
    }
    for _ in 0..MOST_ROUNDS {
        let (plan, known) = (Plan::of(context, &prune, scope), review.decisions.len());
        if plan.is_empty() {
            break;
        }
        prune.commit(review, &plan.proposals)?;
        review.commit_many(plan.mendings.len(), |review| {
            for mending in &plan.mendings {
                review.store.ui.step("Committing the repairs");
                review.add_or_explain(review.drafter(&prune.audit.store).mend(mending))?;
            }
            Ok(())
        })?;
        // The index may fit once the rest is done, so its turn is last.
        if plan.compacts && review.decisions.len() == known {
            compact::run(context, review, &prune.audit)?;
        }
        if review.decisions.len() == known {
            break;
        }
        prune.look_again(context, review)?;
    }
    Ok(prune.audit)
}
