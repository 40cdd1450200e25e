//! `prune`, `sweep` and `compact`: the commands that go through the whole store.

use super::*;
use crate::operations::brief::Wanted;
use crate::operations::compact;
use crate::operations::prune::Prune;
use crate::operations::report::sweep::{SCORES, Score};
use crate::operations::sweep::{self, Swept};
use crate::rules::{Action, Finding};
use crate::store::{Files, Type};
use crate::text::encoding;

const CATEGORIES: &str = "dead-reference, past-dated, orphaned, duplicate, contradicted";

#[derive(clap::Args)]
pub struct PruneArgs {
    /// Ask about each proposal
    #[arg(long, short, conflicts_with = "dry_run")]
    interactive: bool,
    /// Delete instead of archiving; git still has the text
    #[arg(long)]
    delete: bool,
    /// List the proposals and commit nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn prune(context: &Context, args: &PruneArgs) -> Result<Exit> {
    if args.dry_run {
        print_proposals(&Prune::preview(context, args.delete)?);
        return Ok(Exit::Done);
    }
    deciding_with(context, |review| {
        let prune = Prune::of(context, review, args.delete)?;
        let wanted = prune.proposals();
        let taken =
            if args.interactive { ask_each(review, &prune, &wanted)? } else { prune.commit(review, &wanted)? };
        if !terminal::is_json() {
            summarize(&prune, &taken, review.files());
            if let left @ 1.. = prune.left_over(review.files()) {
                say(format!("Left for `{}` or `review`: {}.", advice::command("fix"), count(left, "finding")));
            }
        }
        Ok(json!({ "notes": prune.audit.store.open_notes().count() }))
    })
}

fn ask_each<'a>(review: &mut Review, prune: &Prune, wanted: &[&'a Finding]) -> Result<Vec<&'a Finding>> {
    let (audit, total) = (&prune.audit, wanted.len());
    let choices = [('y', "approve"), prompt::SKIP, ('a', "approve this category"), prompt::QUIT];
    let (mut taken, mut approved_rules) = (Vec::new(), Vec::new());
    for (number, finding) in (1..).zip(wanted) {
        if !approved_rules.contains(&finding.rule) {
            let kind = audit.store.note(&finding.note).and_then(|note| note.kind()).map_or("no type", Type::name);
            say("");
            let position = Line::of(text::tone_of(finding.severity), format!("[{} {number}/{total}] ", finding.rule));
            say(position.and(Tone::Strong, &finding.note).and(Tone::Dim, format!(" ({kind})")));
            table::indented("> ", &finding.message.as_str().into());
            match prompt::choose(&format!("Proposal: {}.", prune.action_name(finding)), &choices) {
                'a' => approved_rules.push(finding.rule),
                's' => {
                    review.commit(review.drafter(&audit.store).answer(audit, finding, Action::Keep)?)?;
                    continue;
                }
                'q' => break,
                _ => {}
            }
        }
        taken.extend(prune.commit(review, &[finding])?);
    }
    Ok(taken)
}

fn summarize(prune: &Prune, taken: &[&Finding], after: &Files) {
    let reviewed = prune.audit.store.open_notes().count();
    let pruned = taken.iter().filter(|finding| finding.asks_for(Action::Archive)).count();
    if taken.is_empty() {
        say(format!("Nothing to prune in {}. Checked: {CATEGORIES}.", count(reviewed, "note")));
    } else {
        say(format!("Memory pruned: {pruned}/{reviewed} reviewed. Kept: {}.", reviewed.saturating_sub(pruned)));
    }
    for (index, added, removed) in prune.index_changes(after) {
        if added + removed > 0 {
            say(format!("At sync, {index} changes by +{added}/-{removed} lines."));
        }
    }
}

fn print_proposals(prune: &Prune) {
    let wanted = prune.proposals();
    if terminal::is_json() {
        let proposals = wanted.iter().map(|finding| {
            let (action, Finding { id, rule, note, message, .. }) = (prune.action_name(finding), finding);
            json!({ "action": action, "id": id, "rule": rule, "note": note, "message": message })
        });
        print_json([json!({ "proposals": Value::from_iter(proposals) })]);
    } else if wanted.is_empty() {
        summarize(prune, &[], &prune.files);
    } else {
        let row = |finding: &&Finding| {
            let action = Line::of(Tone::Name, prune.action_name(finding));
            vec![action, Line::of(Tone::Strong, &finding.note), finding.reason().into()]
        };
        table::print(wanted.iter().map(row).collect());
        say(format!("{}; nothing was committed.", count(wanted.len(), "proposal")));
    }
}

#[derive(clap::Args)]
pub struct SweepArgs {
    /// Only these notes
    #[arg(value_name = "NOTE")]
    notes: Vec<String>,
    /// Only notes of this type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// Also check URLs and remote branches
    #[arg(long)]
    online: bool,
    /// First have this agent read the named notes, or what is due: claude, codex, gemini, or any command
    #[arg(long, value_name = "AGENT")]
    with: Option<String>,
    #[command(flatten)]
    pace: judge::Pace,
}

pub fn sweep(mut parts: Vec<Context>, args: &SweepArgs) -> Result<Exit> {
    parts.iter_mut().for_each(|context| context.place.settings.online |= args.online);
    let mut shares = parts::share_out(&parts, &args.notes)?;
    if args.notes.is_empty() {
        // Only a note has a type.
        let chosen = parts::to_decide_on(&parts)?.into_iter().take(if args.kind.is_some() { 1 } else { 2 });
        shares = chosen.map(|context| parts::Share { context, names: Vec::new() }).collect();
    }
    let (mut work, judged) = (Work::default(), Vec::from_iter(shares.iter().map(|share| share.context)));
    let wanted = Wanted { names: args.notes.clone(), ..Wanted::default() };
    let heard = args.with.as_ref().map(|agent| judge::hear(&mut work, &judged, &wanted, agent, &args.pace));
    for parts::Share { context, names } in shares {
        work.on(context, |review| sweep_in(context, review, &names, args));
    }
    work.finish_with(&parts[0], |_| heard.iter().for_each(judge::Heard::print))
}

fn sweep_in(context: &Context, review: &mut Review, names: &[String], args: &SweepArgs) -> Result<Value> {
    let Swept { sweep, report, file, is_repeat } = sweep::run(context, review, names, args.kind.as_deref())?;
    if terminal::format() == Format::Markdown {
        terminal::document(&report);
    }
    say(format!("Swept {}: {}.", count(sweep.scores.iter().sum(), context.place.policy.unit), sweep.scorecard()));
    let lead = if is_repeat { "Nothing has changed since" } else { "The report is" };
    say(format!("{lead} {}", folders::abbreviate(&file)));
    if sweep.scores[Score::ProposeArchive as usize] > 0 {
        terminal::next_step("To propose the archives: ", &advice::command("prune"));
    }
    let scorecard = SCORES.iter().zip(sweep.scores).map(|(name, score)| (name.replace('-', "_"), json!(score)));
    Ok(json!({
        "report": file.to_string_lossy(),
        "scorecard": Value::from_iter(scorecard),
        "corrections": sweep.corrections,
        "propose_archive": sweep.archives,
        "waiting": sweep.waiting,
    }))
}

pub fn compact(context: &Context) -> Result<Exit> {
    deciding_with(context, |review| compact_in(context, review))
}

pub fn compact_in(context: &Context, review: &mut Review) -> Result<Value> {
    let (audit, known) = (context.audit_to_decide(review.files())?, review.decisions.len());
    if !compact::run(context, review, &audit)? {
        say("The index is under its limits: nothing to compact.");
    } else if review.decisions.len() == known {
        say("The index has room, and no note is STALE: nothing to compact.");
    }
    report_lines(&audit, review)
}

pub fn report_lines(audit: &Audit, review: &Review) -> Result<Value> {
    let (mut before, mut after) = (0, 0);
    for index in &audit.store.indexes {
        let old = index.text.lines().count();
        let new = encoding::plain(&review.drafter(&audit.store).read(&index.path)?).lines().count();
        if old != new {
            say(format!("{}: {old} -> {} ({:+}).", index.path, count(new, "line"), new as i64 - old as i64));
        }
        (before, after) = (before + old, after + new);
    }
    Ok(json!({ "lines_before": before, "lines_after": after }))
}
