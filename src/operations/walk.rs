//! The stops of a walk through the findings, from a fresh audit or a saved report.

use super::Context;
use super::report::saved;
use crate::agents::Layout;
use crate::audit::Audit;
use crate::decision::{Decision, Drafter, keep};
use crate::error::Result;
use crate::folders;
use crate::review::Review;
use crate::rules::{self, Action, Category, Finding, Severity};
use crate::store::{KEPT, Page, QUARANTINED, Store};
use crate::text::paths;

pub struct Entry<'a> {
    pub category: Category,
    pub note: String,
    pub reason: String,
    pub other: Option<String>,
    /// A saved report may name what today's audit does not find.
    pub finding: Option<&'a Finding>,
}

pub fn from_report<'a>(context: &Context, audit: &'a Audit, listed: Vec<saved::Entry>) -> Vec<Entry<'a>> {
    let entries = listed.into_iter().filter_map(|saved::Entry { category, note, other, reason }| {
        let skip = |why| context.ui.notice(&format!("skipped {note}: {why}"));
        let note = resolve(&audit.store, &note).map_err(skip).ok()?;
        let mut related = audit.findings.iter().filter(|finding| finding.note == note && finding.category == category);
        let finding = related.clone().find(|finding| reason.contains(&finding.subject)).or_else(|| related.next());
        // The walk goes on where an earlier one stopped.
        let verified = audit.store.note(&note).and_then(|note| note.date("last_verified"));
        let is_done = finding.is_none() && verified == Some(context.clock.today);
        let other = other.and_then(|other| resolve(&audit.store, &other).ok()).or_else(|| finding?.other.clone());
        (!is_done).then_some(Entry { category, note, reason, other, finding })
    });
    entries.collect()
}

fn resolve(store: &Store, name: &str) -> Result<String, &'static str> {
    let in_store = if paths::is_absolute(name) {
        folders::relative(&folders::real(&folders::expand_home(name)), &store.place.root)
    } else {
        paths::normalize(name)
    };
    // A link may also start at the report's own folder.
    let in_memories = name.starts_with("../memories/").then(|| name.trim_start_matches("../"));
    let from_report = in_memories.and_then(paths::normalize).filter(|path| store.page(path).is_some());
    let path = in_store.or(from_report).ok_or("it lies outside the store")?;
    let is_held =
        |note: &Page| note.path == path || paths::stem(note.path.trim_end_matches(QUARANTINED)) == paths::stem(&path);
    match store.note_named(&path) {
        Ok(note) if note.is_immutable() => Err("it is immutable"),
        Ok(note) => Ok(note.path.clone()),
        Err(_) if store.quarantined.iter().any(is_held) => Err("it is in quarantine already"),
        Err(_) => Err("it is no longer in the store"),
    }
}

impl<'a> Entry<'a> {
    pub fn of(finding: &'a Finding) -> Self {
        let (note, other) = (finding.note.clone(), finding.other.clone());
        Self { category: finding.category, note, reason: finding.reason(), other, finding: Some(finding) }
    }

    /// Whether an earlier answer of this walk has dealt with it.
    pub fn is_settled(&self, review: &Review, audit: &Audit) -> bool {
        let is_gone = |path: &String| audit.store.file(path).is_some() && !review.files().exists(path);
        if is_gone(&self.note) || self.other.iter().any(is_gone) {
            return true;
        }
        let Some(finding) = self.finding else { return false };
        let now = Page::read(&self.note, review.files().read_dated(&self.note));
        let before = audit.store.page(&self.note).map_or("", |note| &note.text);
        let is_mended = match finding.severity {
            Severity::Error => rules::errors(&now, &audit.store.place.settings, |_| false).is_empty(),
            _ if finding.is(&rules::stale::RULE) => now.date("last_verified") == Some(review.clock.today),
            _ if finding.is(&rules::changed::RULE)
                && now.verified_by_person().is_some_and(|(day, _)| day == review.clock.today) =>
            {
                true
            }
            _ => before.contains(&finding.subject) && !now.text.contains(&finding.subject),
        };
        is_mended || review.files().exists(&paths::join(KEPT, &finding.fingerprint()))
    }

    pub fn offers(&self, action: Action, audit: &Audit) -> bool {
        let is_note = audit.store.note(&self.note).is_some();
        match action {
            // An instruction file takes no stamp, so against a proof there is nothing to record.
            Action::Verify if !audit.store.place.policy.is_ours_to_keep => {
                !self.finding.is_some_and(Finding::proves_false)
            }
            Action::Verify => is_note,
            Action::Quarantine => is_note && audit.store.place.agent.layout == Layout::Notes,
            Action::Edit => audit.store.page(&self.note).is_some(),
            Action::Keep if self.finding.is_some_and(Finding::is_guarded) => false,
            _ => self.finding.is_some_and(|finding| finding.actions.contains(&action)),
        }
    }

    pub fn decision(&self, drafter: Drafter, audit: &Audit, action: Action) -> Result<Decision> {
        let Some(finding) = self.finding else {
            return match action {
                Action::Verify => drafter.verify(&self.note, &self.reason),
                _ => drafter.quarantine(&self.note, &self.reason),
            };
        };
        let mut decision = drafter.answer(audit, finding, action)?;
        // "It is true" answers this finding too, or the next walk would ask again. It does not undo a proof.
        let is_proven = finding.proves_false() && finding.other.is_none();
        if action == Action::Verify
            && !is_proven
            && ![&rules::stale::RULE, &rules::changed::RULE].iter().any(|rule| finding.is(rule))
        {
            decision.edits.extend(keep(&self.note, &[finding.fingerprint()], "").edits);
        }
        Ok(decision)
    }
}
