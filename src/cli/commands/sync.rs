//! `sync`, `undo`, `snapshot` and `merge-driver`: the commands that change the store's own history.

use super::*;
use crate::git::{self, Destination};
use crate::operations;
use crate::review::{Branch, StoreRepo, wipe};
use crate::store::INDEX;
use crate::sync::{self, Allowed, Choices, Outcome, Plan, undo};

#[derive(clap::Args, Default)]
pub struct SyncArgs {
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
    /// Push broken notes, and the deletion of much of the store, too
    #[arg(long)]
    push_held: bool,
    /// Land the review as one commit, which `undo` can still take back
    #[arg(long, conflicts_with = "keep_review")]
    squash: bool,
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

pub fn sync(mut context: Context, args: &SyncArgs) -> Result<Exit> {
    context.place.settings.lock_timeout = args.lock_timeout.unwrap_or(context.place.settings.lock_timeout);
    if args.dry_run {
        return rehearse(&context, args);
    }
    carry_out(&context, &context.writable()?, args)
}

pub fn carry_out(context: &Context, store: &StoreRepo, args: &SyncArgs) -> Result<Exit> {
    operations::sync::prepare(store)?;
    if !args.keep_review {
        operations::trunk::drop_unproven(context, store)?;
    }
    let plan = Plan {
        pulls: !args.push_only,
        pushes: !args.pull_only,
        lands_review: !args.keep_review,
        squashes: args.squash,
        allowed: Allowed { code: args.push_all, harm: args.push_held },
        approves_all: args.approve,
        choices: Choices { mine: args.keep_mine.clone(), theirs: args.keep_theirs.clone() },
    };
    let mut outcome = Outcome::default();
    let ended = sync::run(store, &context.clock, &plan, &mut outcome);
    if terminal::is_json() {
        print_json([json!(outcome)]);
    } else {
        print(&outcome, ended.is_ok());
    }
    ended.map(|()| exit_with(!outcome.held_back.is_empty() || !outcome.not_pushed.is_empty()))
}

fn print(outcome: &Outcome, is_complete: bool) {
    let remote = outcome.remote.as_deref().unwrap_or_default();
    let mut lines = Vec::new();
    lines.extend((!outcome.received.is_empty()).then(|| format!("From {remote}: {}.", outcome.received)));
    if outcome.landed > 0 {
        lines.push(format!("Landed {}. To take back: git memtriage undo", count(outcome.landed, "decision")));
    }
    if outcome.merged > 0 {
        lines.push(format!(
            "The review was merged, with {}. To take back: git memtriage undo",
            count(outcome.merged, "decision")
        ));
    }
    lines.extend(outcome.projected.iter().map(|file| format!("Wrote {file}.")));
    lines.extend((outcome.pushed > 0).then(|| format!("Pushed {} to {remote}.", count(outcome.pushed, "commit"))));
    lines.extend(outcome.unexchanged.iter().map(|why| format!("Not pushed: {why}.")));
    if is_complete && lines.is_empty() && outcome.not_pushed.is_empty() {
        lines.push("Nothing to land; the store is up to date.".into());
    }
    if is_complete && outcome.remote.is_none() && outcome.unexchanged.is_none() {
        lines.push("There is no remote, so nothing was pushed.".into());
    }
    lines.iter().for_each(|line| say(terminal::on_this_side(line)));
}

fn rehearse(context: &Context, args: &SyncArgs) -> Result<Exit> {
    let store = context.open_repo()?;
    let (name, open) = match Branch::find(&store)? {
        Some(branch) if !args.keep_review => (branch.name, branch.decisions),
        _ => Default::default(),
    };
    let route = sync::Route::of(&store)?;
    if terminal::is_json() {
        print_json([decisions::json(&name, &open, 0), json!({ "remote": route.name() })]);
        return Ok(Exit::Done);
    }
    say("Would snapshot what the agent wrote.");
    if !args.push_only {
        route.sources().for_each(|remote| say(format!("Would fetch {remote}, and bring in its notes.")));
    }
    say(format!("Would land {}.", count(open.len(), "decision")));
    decisions::print(&open, 0);
    match route.destination {
        Destination::NoRemote => say("There is no remote, so nothing would be pushed."),
        _ if args.pull_only => {}
        Destination::Branch(target) => say(format!("Would push to {target}.")),
        Destination::Refused(why) => say(format!("Would not push: {why}.")),
    }
    Ok(Exit::Done)
}

pub fn undo(context: &Context, what: Option<&str>) -> Result<Exit> {
    let store = context.writable()?;
    let outcome = undo::run(&store, what)?;
    if terminal::is_json() {
        print_json([json!(outcome)]);
    } else {
        outcome.reverted.iter().for_each(|subject| say(format!("Reverted \"{subject}\"")));
        outcome.projected.iter().for_each(|file| say(format!("Wrote {file}.")));
        outcome.kept.iter().for_each(|why| terminal::notice(&format!("{why}; undo that first, or edit the note")));
        outcome.dependent.iter().for_each(|later| terminal::notice(&format!("{later} rests on what was taken back")));
        match outcome.reverted.len() {
            0 => say(format!("Nothing of {} was taken back.", outcome.what)),
            commits => say(format!("Took back {} with {}.", outcome.what, count(commits, "revert commit"))),
        }
        if !outcome.reverted.is_empty() && store.repo.upstream()?.is_some() {
            // Without a store too, `sync` takes instruction files only for an open review, or with the flag.
            terminal::speak_of_instructions(!context.place.policy.has_own_folder);
            terminal::next_step("To push it: ", "git memtriage sync --keep-review");
        }
    }
    Ok(if outcome.kept.is_empty() { Exit::Done } else { Exit::Conflict })
}

pub fn snapshot(context: &Context, session: Option<&str>) -> Result<Exit> {
    let store = context.writable()?;
    let commit = operations::sync::take_snapshot(context, &store, session)?;
    wipe::warn(&store)?;
    match commit {
        _ if terminal::is_json() => print_json([json!({ "commit": commit.map(|commit| commit.id.to_string()) })]),
        Some(commit) => say(format!("{} {}", git::short(commit.id), commit.subject())),
        None => say("Nothing has changed since the last snapshot."),
    }
    Ok(Exit::Done)
}

#[derive(clap::Args)]
pub struct MergeDriverArgs {
    pub base: PathBuf,
    /// Receives the result
    pub ours: PathBuf,
    pub theirs: PathBuf,
    /// The file's path in the repository
    #[arg(default_value = INDEX)]
    pub path: String,
}
