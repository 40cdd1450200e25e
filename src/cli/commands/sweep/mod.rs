//! `sweep`: corrects what is proven, stamps every note, and reports.

mod knowledge;
mod outcome;

use foldhash::HashMap;
use serde_json::{Value, json};

use super::{Context, notes};
use crate::audit::Audit;
use crate::cli::report;
use crate::cli::report::sweep::{self, Correction, Remark, SCORES, Score, Sweep};
use crate::cli::{Format, terminal};
use crate::decision::{Decision, Drafter, Stamp, proposals};
use crate::error::{Exit, Result};
use crate::folders;
use crate::project::Project;
use crate::review::{Log, Review, branch};
use crate::rules::{Action, Finding, Fix, Severity};
use crate::store::{Page, Verb};
use crate::text::{Document, count};
use outcome::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// Only these notes
    #[arg(value_name = "NOTE")]
    notes: Vec<String>,
    /// Only notes of this type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// Also check URLs and remote branches
    #[arg(long)]
    online: bool,
}

pub fn run(mut context: Context, args: &Args) -> Result<Exit> {
    context.place.settings.online |= args.online;
    context.deciding_with(|review| {
        let (store, others) = (context.load(review.files())?, knowledge::notes(review)?);
        let (known, named): (Vec<String>, Vec<String>) =
            args.notes.iter().cloned().partition(|name| others.iter().any(|note| knowledge::is_named(note, name)));
        let named = notes::paths_of(&store, &named)?;
        terminal::progress::step("Checking the notes");
        let audit = Audit::with(store, &others, Project::open(&context.place).as_ref(), &context.clock);
        super::context::warn_of_limit(&audit);
        let is_wanted = |note: &&Page| {
            let is_named = args.notes.is_empty()
                || named.contains(&note.path)
                || known.iter().any(|name| knowledge::is_named(note, name));
            is_named && args.kind.as_ref().is_none_or(|kind| type_of(note).eq_ignore_ascii_case(kind))
        };
        let wanted: Vec<&Page> = audit.store.pages().chain(&others).filter(is_wanted).collect();
        let mut sweeper = Sweeper { audit: &audit, sweep: Sweep::default() };
        review.commit_many(audit.findings.len(), |review| sweeper.go_through(review, &wanted))?;
        finish(&context, review, &sweeper.sweep)
    })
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
        let mut findings: HashMap<&str, Vec<&Finding>> = HashMap::default();
        // A knowledge note links within its own vault, of which the store knows nothing.
        let counts = |finding: &&Finding| {
            finding.severity != Severity::Hint
                && (store.page(&finding.note).is_some()
                    || finding.proves_false()
                    || finding.severity == Severity::Error)
        };
        audit
            .findings
            .iter()
            .filter(counts)
            .for_each(|finding| findings.entry(&finding.note).or_default().push(finding));
        let proposals = proposals::all(audit, &refused);
        let mut stamps = Decision::new(Verb::Stamp, String::new(), "A sweep checked their claims.");
        for note in notes {
            terminal::progress::step("Sweeping");
            let own = findings.get(note.path.as_str()).map_or(&[][..], Vec::as_slice);
            let archive = proposals
                .iter()
                .copied()
                .find(|finding| finding.note == note.path && finding.asks_for(Action::Archive));
            let outcome = Outcome::of(note, &audit.evidence.records.of(note).claims, own, archive, |finding| {
                refused.contains(&audit.fingerprint(finding))
            });
            self.settle(review, note, &outcome, &mut stamps)?;
        }
        let is_swept = |finding: &Finding| {
            notes.iter().any(|note| note.path == finding.note) || store.page(&finding.note).is_none()
        };
        for finding in proposals.into_iter().filter(|finding| finding.asks_for(Action::Fix) && is_swept(finding)) {
            if review.add_or_explain(review.drafter(store).answer(audit, finding, Action::Fix))? {
                self.sweep.changes.extend(
                    review
                        .decisions
                        .last()
                        .map(|repair| Remark { note: finding.note.clone(), message: repair.subject().to_string() }),
                );
            }
        }
        stamps.subject = format!("Stamp {}", count(stamps.notes.len(), "note"));
        review.add(stamps).map(drop)
    }

    fn settle(&mut self, review: &mut Review, note: &Page, outcome: &Outcome, stamps: &mut Decision) -> Result<()> {
        let (store, remark) = (&self.audit.store, |message: String| Remark { note: note.path.clone(), message });
        if !store.is_listing(note) {
            *self.sweep.types.entry(type_of(note).to_string()).or_default() += 1;
            self.sweep.scores[outcome.score as usize] += 1;
        }
        self.sweep.archives.extend(outcome.archive.map(|finding| remark(finding.reason())));
        self.sweep.waiting.extend(outcome.waiting.iter().map(|finding| remark(finding.reason())));
        // Other agents' notes have no frontmatter, and get none from us.
        let takes_stamp = !store.is_listing(note) && (store.place.agent.has_index || note.front.body_line() > 0);
        let stamp = outcome
            .confidence
            .clone()
            .filter(|_| takes_stamp)
            .map(|confidence| Stamp { day: review.clock.today, confidence });
        for (number, finding) in outcome.fixes.iter().enumerate() {
            let Some(Fix::Respell { old, new }) = &finding.fix else { continue };
            let mut decision = Decision {
                subject: format!("Correct {old} in {}", note.path),
                ..Decision::on(Verb::Fix, &note.path, &finding.reason())
            }
            .answering(finding, self.audit.fingerprint(finding));
            // The stamp vouches for the corrected text, so it goes with the last correction.
            let drafted = knowledge::rewrite(review, store, note, &mut decision, |text| {
                Drafter::respell(text, &self.audit.evidence.records.of(note).claims, old, new);
                stamp.as_ref().filter(|_| number + 1 == outcome.fixes.len()).inspect(|stamp| stamp.put_on(text));
            });
            if review.add_or_explain(drafted.map(|_| decision))? {
                self.sweep.corrections.push(Correction { note: note.path.clone(), old: old.clone(), new: new.clone() });
            }
        }
        if let Some(stamp) = stamp {
            let is_stamped = outcome.fixes.is_empty()
                && (store.page(&note.path).is_none() || review.can_change(&note.path)?)
                && knowledge::rewrite(review, store, note, stamps, |text: &mut Document| stamp.put_on(text))?;
            stamps.notes.extend(is_stamped.then(|| note.path.clone()));
            self.sweep.changes.extend(
                (is_stamped || !outcome.fixes.is_empty())
                    .then(|| remark(format!("stamped {}, confidence {}", stamp.day, stamp.confidence))),
            );
        }
        Ok(())
    }
}

fn finish(context: &Context, review: &Review, swept: &Sweep) -> Result<Value> {
    let (workspace, pattern) = (context.place.workspace(), &context.place.settings.sweep_report);
    let name = pattern.replace("{date}", &context.clock.today.to_string());
    let last = sweep::last_scores(&workspace.join(folders::expand_home(pattern)));
    let markdown = swept.report(context.clock.today, branch::short_name(&review.name), last);
    let todays = workspace.join(folders::expand_home(&name));
    let is_repeat = swept.corrections.is_empty() && swept.changes.is_empty() && todays.exists();
    let file =
        if is_repeat { todays } else { report::file::save(&context.place, &workspace, &name, &markdown, false)? };
    if context.format == Format::Markdown {
        terminal::document(&markdown);
    }
    terminal::say(format!("Swept {}: {}.", count(swept.scores.iter().sum(), "note"), swept.scorecard()));
    terminal::say(format!(
        "{} {}",
        if is_repeat { "Nothing has changed since" } else { "The report is" },
        folders::abbreviate(&file)
    ));
    if swept.scores[Score::ProposeArchive as usize] > 0 {
        terminal::next_step("To propose the archives: ", "git memtriage prune");
    }
    let scorecard: serde_json::Map<_, _> =
        SCORES.iter().zip(swept.scores).map(|(name, score)| (name.replace('-', "_"), json!(score))).collect();
    Ok(json!({
        "report": file.to_string_lossy(),
        "scorecard": scorecard,
        "corrections": swept.corrections,
        "propose_archive": swept.archives,
        "waiting": swept.waiting,
    }))
}
