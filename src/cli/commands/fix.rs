//! `fix`: all that is proven, in one run.

use std::collections::HashMap;

use super::*;
use crate::operations::brief::Wanted;
use crate::operations::due::{self, Share};
use crate::operations::fix::{self, Plan, Scope};
use crate::operations::prune::Prune;
use crate::rules::{Action, Finding, Severity};
use crate::text::safe;
use crate::{git, operations};

/// How many of the findings that are left get a line of their own.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// List the repairs and commit nothing
    #[arg(long)]
    dry_run: bool,
    /// Only what this commit of the project made false
    #[arg(long, value_name = "COMMIT", value_parser = start_of_commit)]
    cause: Option<String>,
    /// Only what these commits made false, such as main...HEAD
    #[arg(long, conflicts_with = "cause")]
    range: Option<String>,
    /// Then have this agent read what is due: claude, codex, gemini, or any command
    #[arg(long, value_name = "AGENT", conflicts_with_all = ["cause", "dry_run"])]
    with: Option<String>,
    #[command(flatten)]
    pace: judge::Pace,
    /// With --with: how many notes are read, at most [default: 25]
    #[arg(long, value_name = "N", requires = "with")]
    limit: Option<usize>,
}

fn start_of_commit(text: &str) -> Result<String, &'static str> {
    let is_id = text.len() >= git::short(git::Id::ZERO_SHA1).len() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| text.to_lowercase()).ok_or("give the commit as `audit` shows it")
}

pub fn fix(parts: &[Context], args: &Args) -> Result<Exit> {
    let impacts = args.range.as_deref().map(|range| operations::impact::of(parts, Some(range))).transpose()?;
    let is_wanted = |finding: &Finding| match (&args.cause, &impacts) {
        (Some(cause), _) => finding.evidence.commit.as_ref().is_some_and(|commit| commit.starts_with(cause)),
        (_, Some(impacts)) => impacts.iter().flat_map(|impact| &impact.findings).any(|made| made.id == finding.id),
        _ => true,
    };
    let (chosen, scope) =
        (parts::to_decide_on(parts)?, Scope { is_wanted: &is_wanted, writes_stopgaps: true, repeats_undone: false });
    if args.dry_run {
        let previews = chosen.iter().map(|context| Prune::preview(context, false)).collect::<Result<Vec<_>>>()?;
        let plans =
            chosen.iter().zip(&previews).map(|(context, prune)| rows_of(prune, &Plan::of(context, prune, scope)));
        print_plan(&plans.flatten().collect::<Vec<_>>());
        return Ok(Exit::Done);
    }
    let (mut work, mut audits, mut ready) = (Work::default(), Vec::new(), Vec::new());
    for context in chosen {
        match setup::prepare_if_needed(context) {
            Ok(()) => ready.push(context),
            Err(cause) => work.take(context, Err(cause)),
        }
    }
    let mut heard = None;
    if let Some(agent) = &args.with {
        ready.retain(|context| {
            work.on(context, |review| {
                fix::run(context, review, Scope { writes_stopgaps: false, ..scope }).map(|_| json!({}))
            })
        });
        let wanted = Wanted { range: args.range.clone(), limit: args.limit, ..Wanted::default() };
        heard = Some(judge::hear(&mut work, &ready, &wanted, agent, &args.pace));
    }
    let is_left = |finding: &&Finding| finding.severity != Severity::Hint && is_wanted(finding);
    // By a finding's id, why git would commit no change to its file.
    let mut obstacles = HashMap::new();
    for context in ready {
        work.on(context, |review| {
            let audit = fix::run(context, review, scope)?;
            for finding in audit.findings.iter().filter(is_left) {
                let path = review.store.in_repo(&finding.note);
                let as_link = review.store.repo.root.join(&path).is_symlink().then(|| "is a symbolic link".to_string());
                obstacles.extend(review.scan.obstacle(&path).or(as_link).map(|why| (finding.id.clone(), why)));
            }
            let keys =
                json!({ "left": Vec::from_iter(audit.findings.iter().filter(is_left)), "waiting": audit.waiting });
            audits.push(audit);
            Ok(keys)
        });
    }
    let left = Vec::from_iter(audits.iter().flat_map(|audit| &audit.findings).filter(is_left));
    let has_failed = work.has_failed();
    work.finish_with(&parts[0], |has_decided| {
        if !has_decided && !has_failed {
            say(why_nothing(&left, &obstacles, args));
        }
        print_left(&left, &obstacles);
        audits.iter().for_each(print_waiting);
        match &heard {
            Some(heard) => heard.print(),
            None if args.range.is_none() && args.cause.is_none() => point_to_a_reader(&audits, &parts[0]),
            None => {}
        }
    })
}

/// What git proves is a small part of what is false.
fn point_to_a_reader(audits: &[Audit], context: &Context) {
    let with_project = audits.iter().filter(|audit| audit.project.is_some());
    let unread: usize = with_project.map(|audit| Share::of(&due::of(audit, &context.clock)).due()).sum();
    if let Some(agent) = agents::usual_judge().filter(|_| unread > 0) {
        let lead = format!("Git proves only so much. To have your model read {}: ", count(unread, "file"));
        terminal::next_step(&lead, &advice::command(format!("fix --with {agent}")));
    }
}

fn why_nothing(left: &[&Finding], obstacles: &HashMap<String, String>, args: &Args) -> &'static str {
    if !obstacles.is_empty() {
        "Nothing was fixed."
    } else if left.iter().any(|finding| finding.is_repairable()) {
        "There is nothing to fix by itself: a repair that was undone, or that would break the Markdown, waits for you."
    } else if args.cause.is_some() && left.is_empty() {
        "No open finding comes from that commit, so there is nothing to fix."
    } else {
        "Nothing more is proven, so there is nothing to fix."
    }
}

/// What needs a person, each with its command.
fn print_left(left: &[&Finding], obstacles: &HashMap<String, String>) {
    if !left.is_empty() {
        say(Line::of(Tone::Strong, format!("Left for you: {}", count(left.len(), "finding"))));
    }
    for finding in left.iter().take(MOST_LISTED) {
        text::print([*finding]);
        let note = safe::argument(&finding.note);
        if let Some(why) = obstacles.get(&finding.id) {
            say(format!("    The file {why}, so it is yours to change."));
            continue;
        }
        match finding.actions.first() {
            Some(Action::Keep) => terminal::next_step(
                "    Change it by hand. If it is right as it is: ",
                &advice::command(format!("keep {}", finding.id)),
            ),
            Some(Action::Quarantine) => terminal::next_step("    ", &advice::command(format!("quarantine {note}"))),
            Some(Action::Edit) => terminal::next_step("    ", &advice::command(format!("edit {note}"))),
            Some(_) => terminal::next_step("    ", &advice::command(format!("apply {}", finding.id))),
            None => say("    Git ignores the file, so change it by hand."),
        }
    }
    if left.len() > MOST_LISTED {
        terminal::next_step(
            &format!("And {} more. To walk them all: ", left.len() - MOST_LISTED),
            &advice::command("review"),
        );
    }
}

fn print_waiting(audit: &Audit) {
    let waiting = Vec::from_iter(audit.waiting.iter().filter(|finding| finding.severity != Severity::Hint));
    if let Some(trunk) = audit.trunk.as_ref().filter(|_| !waiting.is_empty()) {
        say(Line::of(Tone::Strong, format!("Waiting for {}: {}", trunk.name, count(waiting.len(), "finding"))));
        text::print(waiting.into_iter().take(MOST_LISTED));
    }
}

/// One repair that a run would make.
#[derive(serde::Serialize)]
struct Row {
    action: &'static str,
    note: String,
    message: String,
}

fn rows_of(prune: &Prune, plan: &Plan) -> Vec<Row> {
    let of_finding = |action, finding: &Finding| Row { action, note: finding.note.clone(), message: finding.reason() };
    let mut rows = Vec::from_iter(plan.proposals.iter().map(|finding| of_finding(prune.action_name(finding), finding)));
    for mending in &plan.mendings {
        for step in &mending.steps {
            let note = mending.audited.path.clone();
            rows.push(match &step.new {
                Some(new) => Row { action: "correct", note, message: format!("{} -> {new}", step.old) },
                None => Row { action: "mark", note, message: format!("{} {}", step.old, step.why) },
            });
        }
    }
    let full = prune.audit.findings.iter().filter(|finding| plan.compacts && finding.asks_for(Action::Compact));
    rows.extend(full.map(|finding| of_finding("compact", finding)));
    rows
}

fn print_plan(rows: &[Row]) {
    if terminal::is_json() {
        return print_json([json!({ "proposals": rows })]);
    }
    let cells =
        |row: &Row| vec![Line::of(Tone::Name, row.action), Line::of(Tone::Strong, &row.note), (&row.message).into()];
    table::print(rows.iter().map(cells).collect());
    say(format!("{}; nothing was committed.", count(rows.len(), "repair")));
}
