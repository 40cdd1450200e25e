//! Takes a reader's verdicts, from a file or from the user's own command, and commits those whose receipts hold.

pub mod answer;
pub mod ask;
pub mod scratch;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::advice;
use crate::audit::Audit;
use crate::decision::verdict::{Hearing, Verdict, Witnesses};
use crate::error::{Error, Result};
use crate::project::Trunk;
use crate::project::receipt::Examiner;
use crate::review::Review;
use crate::store::Page;
use crate::text::shorten;
use answer::Rejected;

#[derive(Serialize)]
pub struct Remark {
    pub note: String,
    pub remark: String,
}

/// All but the decisions, which are the review's.
#[derive(Default, Serialize)]
pub struct Judged {
    pub rejected: Vec<Rejected>,
    pub remarks: Vec<Remark>,
}

impl Judged {
    fn reject(&mut self, note: &str, why: impl ToString) {
        self.rejected.push(Rejected { note: shorten(note, 200), why: why.to_string() });
    }

    /// An answer that an agent wrote by itself.
    pub fn take_answer(&mut self, review: &mut Review, audit: &Audit, answer: &str) -> Result<()> {
        let next = format!("give JSON in the form that `{brief}` shows", brief = advice::command("brief"));
        let verdicts =
            answer::read(answer).inspect_err(|why| self.reject("", why)).map_err(|why| Error::new(why, next))?;
        self.take(review, audit, verdicts, None)
    }

    /// `asked` is the one note that the answer may speak of, so that a note cannot steer a judge against another.
    fn take(
        &mut self,
        review: &mut Review,
        audit: &Audit,
        verdicts: answer::Verdicts,
        asked: Option<&Page>,
    ) -> Result<()> {
        let mut readable = Vec::new();
        for verdict in verdicts {
            match verdict {
                Ok(verdict) => readable.push(verdict),
                Err(rejected) => self.rejected.push(rejected),
            }
        }
        let mut by_note: BTreeMap<&str, (&Page, Vec<&Verdict>)> = BTreeMap::new();
        for verdict in &readable {
            let note = asked
                .filter(|asked| asked.path == verdict.note)
                .map_or_else(|| audit.store.note_named(&verdict.note), Ok);
            match note {
                Ok(note) if asked.is_none_or(|asked| asked.path == note.path) => {
                    by_note.entry(&note.path).or_insert((note, Vec::new())).1.push(verdict)
                }
                Ok(_) => self.reject(&verdict.note, "the judge was not asked about this note"),
                Err(_) => self.reject(&verdict.note, "it is no note of the store that may be changed"),
            }
        }
        let head = audit.project.as_ref().and_then(|project| project.head);
        let trunk = Trunk::of(&audit.store.place)?.filter(|trunk| head.is_some_and(|head| !trunk.tips.contains(&head)));
        let on_trunk = trunk.as_ref().map(|trunk| trunk.projects(&audit.store.place)).transpose()?.unwrap_or_default();
        let examiner_of = |project| Examiner::of(project, readable.iter().flat_map(Verdict::receipts));
        let witnesses = Witnesses {
            head: audit.project.as_deref().map(examiner_of),
            trunk: on_trunk.iter().map(examiner_of).collect(),
            commit: trunk.and_then(|trunk| trunk.tips.first().copied()).or(head),
        };
        for (path, (note, verdicts)) in by_note {
            let remarks = verdicts
                .iter()
                .filter_map(|verdict| verdict.remark.as_deref())
                .filter(|remark| !remark.trim().is_empty());
            self.remarks.extend(remarks.map(|remark| Remark { note: path.to_string(), remark: shorten(remark, 400) }));
            match self.hear(review, audit, note, &verdicts, &witnesses) {
                Err(cause) if cause.stops_all => return Err(cause),
                outcome => outcome.unwrap_or_else(|cause| self.reject(path, cause)),
            }
        }
        Ok(())
    }

    fn hear(
        &mut self,
        review: &mut Review,
        audit: &Audit,
        note: &Page,
        verdicts: &[&Verdict],
        witnesses: &Witnesses,
    ) -> Result<()> {
        let drafter = review.drafter(&audit.store);
        drafter.require_changeable(&note.path)?;
        drafter.open(&note.path)?;
        let mut hearing = Hearing::of(drafter, audit, note, note.with_bytes(&drafter.read(&note.path)?));
        let decision = hearing.decide(verdicts, witnesses);
        self.remarks.extend(hearing.remarks.into_iter().map(|remark| Remark { note: note.path.clone(), remark }));
        hearing.rejected.into_iter().for_each(|why| self.reject(&note.path, why));
        decision.map_or(Ok(()), |decision| review.commit(decision).map(drop))
    }
}
