//! `sync`: lands the open review, and exchanges notes with the remote.

use serde_json::json;

use super::Context;
use crate::cli::report::{self, decisions};
use crate::cli::terminal;
use crate::error::{Exit, Result};
use crate::git::Destination;
use crate::operations::setup;
use crate::review::{Branch, StoreRepo};
use crate::sync::{self, Choices, Outcome, Plan};
use crate::text::count;

#[derive(clap::Args, Default)]
pub struct Args {
    /// Say what would be done; fetch nothing and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Fetch and land, but do not push
    #[arg(long, conflicts_with = "push_only")]
    pull_only: bool,
    /// Land and push, but do not fetch
    #[arg(long)]
    push_only: bool,
    /// How long to wait for another git memtriage
    #[arg(long, value_name = "SECONDS")]
    lock_timeout: Option<u64>,
    /// In a code repository, push unrelated commits too
    #[arg(long)]
    push_all: bool,
    /// Exchange notes and land no review, as a timer should
    #[arg(long)]
    keep_review: bool,
    /// Settle a conflict with this machine's text
    #[arg(long, value_name = "NOTE")]
    keep_mine: Vec<String>,
    /// Settle a conflict with the other machine's text
    #[arg(long, value_name = "NOTE")]
    keep_theirs: Vec<String>,
    /// Write edits outside the store that came from another machine
    #[arg(long)]
    approve: bool,
}

pub fn run(mut context: Context, args: &Args) -> Result<Exit> {
    context.place.settings.lock_timeout = args.lock_timeout.unwrap_or(context.place.settings.lock_timeout);
    if args.dry_run {
        return rehearse(&context, args);
    }
    carry_out(&context, &context.writable()?, args)
}

pub fn carry_out(context: &Context, store: &StoreRepo, args: &Args) -> Result<Exit> {
    // A wiped store must not wipe the other machines.
    if !crate::store::locate::has_notes(&context.place.root) && context.place.has_lost_its_notes()? {
        return Err(context.place.emptiness());
    }
    setup::merge_driver::install(&store.repo)?;
    let plan = Plan {
        pulls: !args.push_only,
        pushes: !args.pull_only,
        lands_review: !args.keep_review,
        pushes_all: args.push_all,
        approves_all: args.approve,
        choices: Choices { mine: args.keep_mine.clone(), theirs: args.keep_theirs.clone() },
    };
    let mut outcome = Outcome::default();
    let ended = sync::run(store, &context.clock, &plan, &mut outcome);
    if context.is_json() {
        report::print_json([json!(outcome)]);
    } else {
        print(&outcome, ended.is_ok());
    }
    ended.map(|()| if outcome.held_back.is_empty() { Exit::Done } else { Exit::Findings })
}

fn print(outcome: &Outcome, is_complete: bool) {
    let remote = outcome.remote.as_deref().unwrap_or_default();
    let mut lines = Vec::new();
    lines.extend((!outcome.received.is_empty()).then(|| format!("From {remote}: {}.", outcome.received)));
    lines.extend(
        (outcome.landed > 0)
            .then(|| format!("Landed {}. To take back: git memtriage undo", count(outcome.landed, "decision"))),
    );
    lines.extend(outcome.projected.iter().map(|file| format!("Wrote {file}.")));
    lines.extend((outcome.pushed > 0).then(|| format!("Pushed {} to {remote}.", count(outcome.pushed, "commit"))));
    lines.extend(outcome.unexchanged.iter().map(|why| format!("Not pushed: {why}.")));
    if is_complete && lines.is_empty() {
        lines.push("Nothing to land; the store is up to date.".into());
    }
    lines.extend(
        (is_complete && outcome.remote.is_none() && outcome.unexchanged.is_none())
            .then(|| "There is no remote, so nothing was pushed.".into()),
    );
    lines.iter().for_each(terminal::say);
}

fn rehearse(context: &Context, args: &Args) -> Result<Exit> {
    let store = StoreRepo::open(&context.place, &crate::cli::terminal::Terminal)?;
    let (name, open) = Branch::find(&store)?
        .filter(|_| !args.keep_review)
        .map(|branch| (branch.name, branch.decisions))
        .unwrap_or_default();
    let route = sync::Route::of(&store)?;
    let remote = route.name();
    if context.is_json() {
        report::print_json([decisions::json(&name, &open, 0), json!({ "remote": remote })]);
        return Ok(Exit::Done);
    }
    terminal::say("Would snapshot what the agent wrote.");
    route
        .sources()
        .filter(|_| !args.push_only)
        .for_each(|remote| terminal::say(format!("Would fetch {remote}, and bring in its notes.")));
    terminal::say(format!("Would land {}.", count(open.len(), "decision")));
    decisions::print(&open, 0);
    match route.destination {
        Destination::NoRemote => terminal::say("There is no remote, so nothing would be pushed."),
        _ if args.pull_only => {}
        Destination::Branch(target) => terminal::say(format!("Would push to {target}.")),
        Destination::Refused(why) => terminal::say(format!("Would not push: {why}.")),
    }
    Ok(Exit::Done)
}
