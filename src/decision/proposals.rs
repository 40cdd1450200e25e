//! The findings that are safe to decide in bulk.

use foldhash::HashSet;

use crate::audit::Audit;
use crate::rules::{Action, Finding, Severity};

pub fn is_one(finding: &Finding) -> bool {
    match finding.actions.first() {
        // Of the hints, only the end of a long quarantine is a proposal, and a record whose code is gone.
        Some(Action::Archive) => {
            finding.severity == Severity::Warning || finding.is(&crate::rules::stale::RULE) || finding.is_about_record
        }
        Some(Action::Fix) => !finding.is_repairable(),
        _ => false,
    }
}

/// One proposal to a note, archives first: a note that goes needs no index line.
pub fn all<'a>(audit: &'a Audit, refused: &HashSet<String>) -> Vec<&'a Finding> {
    let is_refused = |finding: &Finding| audit.is_among(finding, refused);
    let (mut wanted, mut going, mut needed) = (Vec::new(), HashSet::default(), HashSet::default());
    let open = || audit.findings.iter().filter(|finding| is_one(finding));
    // One turned-down archive speaks for the note, whatever else is wrong with it.
    let refused_archives = open().filter(|finding| finding.asks_for(Action::Archive) && is_refused(finding));
    let spared: HashSet<&String> = refused_archives.map(|finding| &finding.note).chain(&audit.spared).collect();
    for finding in open().filter(|finding| finding.asks_for(Action::Archive) && !spared.contains(&finding.note)) {
        if !needed.contains(&finding.note)
            && finding.other.as_ref().is_none_or(|other| !going.contains(other))
            && going.insert(&finding.note)
        {
            needed.extend(&finding.other);
            wanted.push(finding);
        }
    }
    let is_moot = |finding: &Finding| {
        going.contains(&finding.note) || audit.store.note(&finding.note).is_some_and(|note| !note.secrets.is_empty())
    };
    wanted.extend(
        open().filter(|finding| !finding.asks_for(Action::Archive) && !is_moot(finding) && !is_refused(finding)),
    );
    wanted
}
