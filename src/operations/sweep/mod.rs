//! Corrects what is proven, stamps every note, and saves a report.

mod knowledge;
mod outcome;

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::due::{self, State};
use super::report::sweep::{Correction, Remark, Score, Sweep, last_scores};
use super::{Context, fix, notes, report};
use crate::audit::{Audit, Collection};
use crate::decision::mend::{self, Mending};
use crate::decision::repair::Step;
use crate::decision::{Decision, Stamp, proposals, stamped};
use crate::error::Result;
use crate::folders;
use crate::project::Project;
use crate::review::{Log, Review, branch};
use crate::rules::{Action, Severity};
use crate::store::{Page, Verb};
use crate::text::count;
use outcome::Outcome;

pub struct Swept {
    pub sweep: Sweep,
    pub report: String,
    pub file: PathBuf,
    /// Nothing has changed since today's earlier report, which `file` then is.
    pub is_repeat: bool,
}

/// Sweeps the named notes, or all, that are of the type `kind`.
pub fn run(context: &Context, review: &mut Review, names: &[String], kind: Option<&str>) -> Result<Swept> {
    let (store, others) = (context.load(review.files())?, knowledge::notes(review)?);
    let (known, named): (Vec<String>, Vec<String>) =
        names.iter().cloned().partition(|name| others.iter().any(|note| knowledge::is_named(note, name)));
    let named = notes::paths_of(&store, &named)?;
    context.ui.step("Checking the notes");
    let mut audit = Audit::with(
        Collection { store, others: &others, only: None },
        Project::open(&context.place).map(Into::into),
        &context.clock,
    );
    context.warn_of_limit(&audit);
    audit.limit_to_trunk(&others, &context.clock)?;
    super::trunk::tell_of_waiting(context, &audit);
    let is_wanted = |note: &&Page| {
        let is_named = named.contains(&note.path) || known.iter().any(|name| knowledge::is_named(note, name));
        (is_named || names.is_empty()) && kind.is_none_or(|kind| type_of(note).eq_ignore_ascii_case(kind))
    };
    let wanted: Vec<&Page> = audit.store.pages().chain(&others).filter(is_wanted).collect();
    let mut sweeper = Sweeper { audit: &audit, sweep: Sweep::default() };
    review.commit_many(audit.findings.len(), |review| sweeper.go_through(review, &wanted))?;

    let sweep = sweeper.sweep;
    let (workspace, pattern) = (context.place.workspace(), &context.place.settings.sweep_report);
    let name = pattern.replace("{date}", &context.clock.today.to_string());
    let last = last_scores(&workspace.join(folders::expand_home(pattern)));
    let report = sweep.report(context.clock.today, branch::short_name(&review.name), last);
    let todays = workspace.join(folders::expand_home(&name));
    let is_repeat = sweep.corrections.is_empty() && sweep.changes.is_empty() && todays.exists();
    let file = if is_repeat { todays } else { report::save(context, &workspace, &name, &report, false)? };
    Ok(Swept { sweep, report, file, is_repeat })
}

fn type_of(note: &Page) -> &str {
    note.kind().map(|kind| kind.name()).or(note.front.get("type")).unwrap_or("untyped")
}

struct Sweeper<'a> {
    audit: &'a Audit,
    sweep: Sweep,
}

impl Sweeper<'_> {
    fn go_through(&mut self, review: &mut Review, notes: &[&Page]) -> Result<()> {
        let (audit, store) = (self.audit, &self.audit.store);
        let refused = Log::read(review.store)?.refused();
        let proposals = proposals::all(audit, &refused);
        let mut stamps = Decision::new(Verb::Stamp, String::new(), "A sweep checked their claims.");
        let (mut by_note, mut open) = (audit.by_note(), Vec::new());
        for note in notes {
            let archive = proposals.iter().find(|found| found.note == note.path && found.asks_for(Action::Archive));
            if let Some(finding) = archive {
                self.count(note, Score::ProposeArchive);
                self.sweep.archives.push(Remark { note: note.path.clone(), message: finding.reason() });
                continue;
            }
            let mut own = by_note.remove(&*note.path).unwrap_or_default();
            // A knowledge note links within its own vault, of which the store knows nothing.
            if store.page(&note.path).is_none() {
                own.retain(|finding| finding.casts_doubt() || finding.severity == Severity::Error);
            }
            open.push((*note, own));
        }
        let mendings = mend::plan(audit, fix::repairable(audit, &open, &refused), false, review.clock);
        let mendings: HashMap<&str, &Mending> =
            mendings.iter().map(|mending| (&*mending.audited.path, mending)).collect();
        let standings = due::of(audit, review.clock).into_iter();
        let lapsed = HashSet::from_iter(
            standings.filter(|standing| standing.state == State::Lapsed).map(|standing| standing.note),
        );
        for (note, own) in &open {
            review.store.ui.step("Sweeping");
            let mending = mendings.get(&*note.path).copied();
            let outcome = Outcome::of(note, audit.evidence.records.of(note), own, mending, lapsed.contains(&note.path));
            self.settle(review, note, &outcome, mending, &mut stamps)?;
        }
        let is_swept = |path: &str| notes.iter().any(|note| note.path == path) || store.page(path).is_none();
        for finding in proposals.into_iter().filter(|found| found.asks_for(Action::Fix) && is_swept(&found.note)) {
            if review.add_or_explain(review.drafter(store).answer(audit, finding, Action::Fix))? {
                let message = review.decisions.last().map(|repair| repair.subject().to_string());
                self.sweep.changes.extend(message.map(|message| Remark { note: finding.note.clone(), message }));
            }
        }
        stamps.subject = format!("Stamp {}", count(stamps.notes.len(), "note"));
        review.add(stamps).map(drop)
    }

    fn count(&mut self, note: &Page, score: Score) {
        if !self.audit.store.is_listing(note) {
            *self.sweep.types.entry(type_of(note).to_string()).or_default() += 1;
            self.sweep.scores[score as usize] += 1;
        }
    }

    fn settle(
        &mut self,
        review: &mut Review,
        note: &Page,
        outcome: &Outcome,
        mending: Option<&Mending>,
        stamps: &mut Decision,
    ) -> Result<()> {
        let (store, remark) = (&self.audit.store, |message: String| Remark { note: note.path.clone(), message });
        self.count(note, outcome.score);
        self.sweep.waiting.extend(outcome.waiting.iter().map(|finding| remark(finding.reason())));
        // Other agents' notes have no frontmatter, and get none from us.
        let has_frontmatter = store.place.agent.has_index || note.front.body_line() > 0;
        let takes_stamp = has_frontmatter && !store.is_listing(note) && note.loading.is_none();
        let confidence = if takes_stamp { outcome.confidence.clone() } else { None };
        let stamp = confidence.map(|confidence| Stamp { day: review.clock.today, confidence });
        if let Some(mending) = mending {
            // The stamp is of the corrected text, so the two are one decision.
            let mut decision = mending.decision();
            let drafted = knowledge::rewrite(review, store, note, &mut decision, |now| {
                Ok(stamped(&mending.applied_to(now)?, stamp.as_ref()))
            });
            if review.add_or_explain(drafted.map(|_| decision))? {
                let correction = |step: &Step| {
                    Some(Correction { note: note.path.clone(), old: step.old.clone(), new: step.new.clone()? })
                };
                let mut seen = HashSet::default();
                self.sweep
                    .corrections
                    .extend(mending.steps.iter().filter(|step| seen.insert(&step.old)).filter_map(correction));
            }
        }
        if let Some(stamp) = stamp {
            let is_stamped = mending.is_none()
                && (store.page(&note.path).is_none() || review.can_change(&note.path)?)
                && knowledge::rewrite(review, store, note, stamps, |now| Ok(stamped(now, Some(&stamp))))?;
            stamps.notes.extend(is_stamped.then(|| note.path.clone()));
            if is_stamped || mending.is_some() {
                self.sweep.changes.push(remark(format!("stamped {}, confidence {}", stamp.day, stamp.confidence)));
            }
        }
        Ok(())
    }
}
