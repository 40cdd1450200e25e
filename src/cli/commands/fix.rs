//! `fix`: all that is proven, in one run.

use super::*;
use crate::git;
use crate::operations::fix::{self, Plan};
use crate::operations::prune::Prune;
use crate::rules::{Action, Finding, Severity};
use crate::text::safe;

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
}

fn start_of_commit(text: &str) -> Result<String, &'static str> {
    let is_id = text.len() >= git::short(git::Id::ZERO_SHA1).len() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| text.to_lowercase()).ok_or("give the commit as `audit` shows it")
}

pub fn fix(context: &Context, args: &Args) -> Result<Exit> {
    let is_wanted = |finding: &Finding| {
        args.cause
            .as_ref()
            .is_none_or(|cause| finding.evidence.commit.as_ref().is_some_and(|commit| commit.starts_with(cause)))
    };
    if args.dry_run {
        let prune = Prune::preview(context, false)?;
        print_plan(&prune, &Plan::of(context, &prune, &is_wanted));
        return Ok(Exit::Done);
    }
    if context.find_repo()?.is_none() && context.place.policy.has_own_folder {
        crate::review::StoreRepo::require_changeable(&context.place)?;
        context.load(&context.files())?;
        setup::prepare(context)?;
    }
    let store = context.writable()?;
    let mut review = context.begin(&store)?;
    let known = review.decisions.len();
    let audit = fix::run(context, &mut review, &is_wanted);
    let audit = audit.inspect_err(|_| decisions::print_new(&review.name, &review.decisions, known))?;
    let left = Vec::from_iter(
        audit.findings.iter().filter(|finding| finding.severity != Severity::Hint && is_wanted(finding)),
    );
    if terminal::is_json() {
        print_json([decisions::of_review(&review, known), json!({ "left": left, "waiting": audit.waiting })]);
        return Ok(Exit::Done);
    }
    decisions::print_by_cause(&review.decisions, known);
    if review.decisions.len() == known {
        say(match left.iter().any(|finding| finding.is_repairable()) {
            true => {
                "There is nothing to fix by itself: a repair that was undone, or that would break the Markdown, waits for you."
            }
            false if args.cause.is_some() && left.is_empty() => {
                "No open finding comes from that commit, so there is nothing to fix."
            }
            false => "Nothing more is proven, so there is nothing to fix.",
        });
    }
    print_left(&left);
    print_waiting(&audit);
    if !review.decisions.is_empty() {
        decisions::print_next_step(&review.name, &review.decisions);
    }
    Ok(Exit::Done)
}

/// What needs a person, each with its command.
fn print_left(left: &[&Finding]) {
    if !left.is_empty() {
        say(Line::of(Tone::Strong, format!("Left for you: {}", count(left.len(), "finding"))));
    }
    for finding in left.iter().take(MOST_LISTED) {
        text::print([*finding]);
        let note = safe::argument(&finding.note);
        match finding.actions.first() {
            Some(Action::Quarantine) => terminal::next_step("    ", &format!("git memtriage quarantine {note}")),
            Some(Action::Edit) => terminal::next_step("    ", &format!("git memtriage edit {note}")),
            Some(_) => terminal::next_step("    ", &format!("git memtriage apply {}", finding.id)),
            None => say("    Git ignores the file, so change it by hand."),
        }
    }
    if left.len() > MOST_LISTED {
        terminal::next_step(
            &format!("And {} more. To walk them all: ", left.len() - MOST_LISTED),
            "git memtriage review",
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

fn print_plan(prune: &Prune, plan: &Plan) {
    let proposals = plan.proposals.iter().map(|finding| (prune.action_name(finding), &finding.note, finding.reason()));
    let steps = plan.mendings.iter().flat_map(|mending| {
        mending.steps.iter().map(|step| match &step.new {
            Some(new) => ("correct", &mending.audited.path, format!("{} -> {new}", step.old)),
            None => ("mark", &mending.audited.path, format!("{} {}", step.old, step.why)),
        })
    });
    let full = prune.audit.findings.iter().filter(|finding| plan.compacts && finding.asks_for(Action::Compact));
    let rows =
        Vec::from_iter(proposals.chain(steps).chain(full.map(|finding| ("compact", &finding.note, finding.reason()))));
    if terminal::is_json() {
        let listed =
            rows.iter().map(|(action, note, message)| json!({ "action": action, "note": note, "message": message }));
        return print_json([json!({ "proposals": Value::from_iter(listed) })]);
    }
    let row = |(action, note, message): &(&str, &String, String)| {
        vec![Line::of(Tone::Name, *action), Line::of(Tone::Strong, *note), message.into()]
    };
    table::print(rows.iter().map(row).collect());
    say(format!("{}; nothing was committed.", count(rows.len(), "repair")));
}
