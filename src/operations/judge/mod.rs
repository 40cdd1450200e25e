//! Takes a reader's verdicts, from a file or from the user's own command, and commits those whose receipts hold.

pub mod answer;
pub mod ask;
pub mod scratch;

use std::collections::BTreeMap;

use serde::Serialize;

use super::Context;
use super::brief::{Sources, Subject, page_named};
use crate::advice;
use crate::decision::verdict::{Hearing, Shown, Verdict, Witnesses};
use crate::error::{Error, Result};
use crate::project::Trunk;
use crate::project::receipt::Examiner;
use crate::review::{Review, privacy};
use crate::store::{Page, RECORDS, is_index};
use crate::text::shorten;
use answer::Rejected;

#[derive(Serialize)]
pub struct Remark {
    pub note: String,
    pub remark: String,
}

#[derive(Default, Serialize)]
pub struct Judged {
    pub rejected: Vec<Rejected>,
    pub remarks: Vec<Remark>,
    /// The messages of the decisions that were made.
    #[serde(skip)]
    pub decided: Vec<String>,
}

impl Judged {
    fn reject(&mut self, note: &str, why: impl ToString) {
        self.rejected.push(Rejected { note: shorten(note, 200), why: why.to_string() });
    }

    /// An answer that an agent wrote by itself.
    pub fn take_answer(&mut self, parts: &[Sources], answer: &str) -> Result<()> {
        let next = format!("give JSON in the form that `{brief}` shows", brief = advice::command("brief"));
        let verdicts =
            answer::read(answer).inspect_err(|why| self.reject("", why)).map_err(|why| Error::new(why, next))?;
        self.take(parts, verdicts, None)
    }

    /// An answer to a brief may speak only of its `subjects`, so that a note cannot steer a judge against another.
    fn take(&mut self, parts: &[Sources], verdicts: answer::Verdicts, subjects: Option<&[Subject]>) -> Result<()> {
        let mut by_part = vec![Vec::new(); parts.len()];
        for verdict in verdicts {
            match verdict.and_then(|verdict| addressed(verdict, parts, subjects)) {
                Ok((part, verdict)) => by_part[part].push(verdict),
                Err(rejected) => self.rejected.push(rejected),
            }
        }
        for (sources, mut verdicts) in parts.iter().zip(by_part).filter(|(_, verdicts)| !verdicts.is_empty()) {
            if subjects.is_none() && !sources.context.is_store() {
                self.keep_notes_private(sources, &mut verdicts)?;
            }
            let store = sources.context.writable()?;
            let mut review = sources.context.begin(&store)?;
            let outcome = self.take_in(&mut review, sources, &verdicts);
            self.decided.extend(review.added().into_iter().map(|decision| decision.message));
            outcome?;
        }
        Ok(())
    }

    /// An agent that writes its own answer has read the private notes too, and may cite them for an instruction file.
    fn keep_notes_private(&mut self, sources: &Sources, verdicts: &mut Vec<Verdict>) -> Result<()> {
        let (context, root) = (sources.context, &sources.context.place.root);
        let mut private = Vec::from_iter(sources.audit.store.tracking.private.iter().cloned());
        if let Some(notes) = context.place_beside().map(|place| Context { place, ..context.clone() }) {
            match notes.find_repo()?.filter(|store| store.repo.root == *root) {
                Some(store) => private.extend(privacy::hidden_from(&store, &root.join(RECORDS))?),
                None => private.extend(notes.files().list().into_iter().filter(|path| notes.place.is_memory(path))),
            }
        }
        if private.is_empty() {
            return Ok(());
        }
        for mut verdict in std::mem::take(verdicts) {
            let names =
                |text: &Option<String>, note: &str| text.as_ref().is_some_and(|text| privacy::names(text, note));
            if private.iter().any(|note| names(&verdict.new, note) && !names(&verdict.old, note) && !is_index(note)) {
                self.reject(&verdict.note, "`new` names a private note");
            } else {
                verdict.reason = None;
                verdicts.push(verdict);
            }
        }
        Ok(())
    }

    fn take_in(&mut self, review: &mut Review, sources: &Sources, readable: &[Verdict]) -> Result<()> {
        let (audit, mut by_note) = (&sources.audit, BTreeMap::<&str, Vec<&Verdict>>::new());
        readable.iter().for_each(|verdict| by_note.entry(&verdict.note).or_default().push(verdict));
        let head = audit.project.as_ref().and_then(|project| project.head);
        let trunk = Trunk::of(&audit.store.place)?.filter(|trunk| head.is_some_and(|head| !trunk.tips.contains(&head)));
        let on_trunk = trunk.as_ref().map(|trunk| trunk.projects(&audit.store.place)).transpose()?.unwrap_or_default();
        let examiner_of = |project| Examiner::of(project, readable.iter().flat_map(Verdict::receipts));
        let witnesses = Witnesses {
            head: audit.project.as_deref().map(examiner_of),
            trunk: on_trunk.iter().map(examiner_of).collect(),
            commit: trunk.and_then(|trunk| trunk.tips.first().copied()).or(head),
        };
        for (path, verdicts) in by_note {
            let Some(note) = audit.store.page(path) else { continue };
            let remarks = verdicts
                .iter()
                .filter_map(|verdict| verdict.remark.as_deref())
                .filter(|remark| !remark.trim().is_empty());
            self.remarks.extend(remarks.map(|remark| Remark { note: path.to_string(), remark: shorten(remark, 400) }));
            match self.hear(review, sources, note, &verdicts, &witnesses) {
                Err(cause) if cause.stops_all => return Err(cause),
                outcome => outcome.unwrap_or_else(|cause| self.reject(path, cause)),
            }
        }
        Ok(())
    }

    fn hear(
        &mut self,
        review: &mut Review,
        sources: &Sources,
        note: &Page,
        verdicts: &[&Verdict],
        witnesses: &Witnesses,
    ) -> Result<()> {
        let (audit, question) = (&sources.audit, sources.question_on(note, false));
        let shown = Shown {
            asked: question.doubts.into_iter().map(|doubt| doubt.span).collect(),
            left_over: question.left_over,
        };
        let drafter = review.drafter(&audit.store);
        drafter.require_changeable(&note.path)?;
        drafter.open(&note.path)?;
        let mut hearing = Hearing::of(drafter, audit, note, note.with_bytes(&drafter.read(&note.path)?), shown);
        let decision = hearing.decide(verdicts, witnesses);
        self.remarks.extend(hearing.remarks.into_iter().map(|remark| Remark { note: note.path.clone(), remark }));
        hearing.rejected.into_iter().for_each(|why| self.reject(&note.path, why));
        decision.map_or(Ok(()), |decision| review.commit(decision).map(drop))
    }
}

/// The part that has a verdict's note, and the verdict with that note's own path.
fn addressed(verdict: Verdict, parts: &[Sources], subjects: Option<&[Subject]>) -> Result<(usize, Verdict), Rejected> {
    let rejected = |why: &str| Rejected { note: shorten(&verdict.note, 200), why: why.to_string() };
    let named =
        page_named(parts, &verdict.note).map_err(|_| rejected("it is no note of the store that may be changed"));
    let Some(subjects) = subjects else {
        let (part, page) = named?;
        return Ok((part, Verdict { note: page.path.clone(), ..verdict }));
    };
    let is_named = |subject: &&Subject| {
        named.as_ref().is_ok_and(|(part, page)| (*part, &page.path) == (subject.part, &subject.note))
    };
    match subjects.iter().find(|subject| subject.note == verdict.note).or(subjects.iter().find(is_named)) {
        // We know which text it was given, whatever it says.
        Some(Subject { part, note, version }) => {
            Ok((*part, Verdict { note: note.clone(), version: Some(version.clone()), ..verdict }))
        }
        None => Err(named.err().unwrap_or_else(|| rejected("the judge was not asked about this note"))),
    }
}
