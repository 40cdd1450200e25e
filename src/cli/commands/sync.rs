//! `sync`, `snapshot` and `merge-driver`: the commands that change the store's own history.

use super::*;
use crate::git::{self, Destination};
use crate::operations;
use crate::operations::open_review::OpenReview;
use crate::operations::sync::Step;
use crate::review::wipe;
use crate::store::INDEX;
use crate::sync::{self, Allowed, Choices, Outcome, Plan};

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

pub fn sync(global: &Global, mut parts: Vec<Context>, args: &SyncArgs) -> Result<Exit> {
    for context in &mut parts {
        context.place.settings.lock_timeout = args.lock_timeout.unwrap_or(context.place.settings.lock_timeout);
    }
    if args.keep_review && !global.instructions && !parts[0].is_store() {
        global.store_alone()?;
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
    let steps = operations::sync::steps(&parts, &plan, global.instructions)?;
    if args.dry_run {
        return rehearse(&parts[0], &steps, &plan);
    }
    let (mut keys, mut failures) = (vec![json!(Outcome::default())], Vec::new());
    let mut has_held_some = false;
    let involved = Vec::from_iter(parts.iter().filter(|part| steps.iter().any(|step| step.is_on(part))));
    let mut outcomes = Vec::from_iter(involved.iter().map(|_| (Outcome::default(), Ok(()))));
    for step in &steps {
        let own = involved.iter().zip(&mut outcomes).find(|(part, _)| step.is_on(part));
        if let Some((_, (outcome, ended @ Ok(())))) = own {
            *ended = step.run(outcome);
        }
    }
    for (context, (outcome, ended)) in involved.iter().zip(outcomes) {
        let share = if involved.len() > 1 { format!(" on {}", context.place.policy.name) } else { String::new() };
        let is_local = steps.iter().all(|step| !step.is_on(context) || step.is_local);
        if !terminal::is_json() {
            print(&outcome, ended.is_ok() && !is_local, &share);
        }
        if is_local && outcome.landed > 0 && outcome.remote.is_some() && !context.shares_repository_with(&parts[0])? {
            terminal::next_step(
                "The project's branch was not pushed. To push it: ",
                &advice::command("sync --instructions"),
            );
        }
        has_held_some |= !outcome.held_back.is_empty() || !outcome.not_pushed.is_empty();
        let has_not_landed = involved.len() > 1 && outcome.landed == 0;
        let consequence = format!("nothing landed{share}");
        failures.extend(ended.err().map(|cause| if has_not_landed { cause.after(&consequence) } else { cause }));
        keys.push(report::keys_of(context, json!(outcome)));
    }
    if terminal::is_json() {
        print_json(keys);
    } else if steps.is_empty() {
        say("No review is open, so there is nothing to land.");
    }
    deciding::conclude(failures).map(|()| exit_with(has_held_some))
}

fn print(outcome: &Outcome, is_complete: bool, share: &str) {
    let remote = outcome.remote.as_deref().unwrap_or_default();
    let mut lines = Vec::new();
    lines.extend((!outcome.received.is_empty()).then(|| format!("From {remote}: {}.", outcome.received)));
    if outcome.landed > 0 {
        lines.push(format!(
            "Landed {}{share}. To take back: {}",
            count(outcome.landed, "decision"),
            advice::command("undo")
        ));
    }
    if outcome.merged > 0 {
        let when = if outcome.unexchanged.is_some() { " after the pull" } else { "" };
        lines.push(format!(
            "The review was merged, with {}. To take back{when}: {undo}",
            count(outcome.merged, "decision"),
            undo = advice::command("undo")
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
    lines.iter().for_each(say);
}

fn rehearse(first: &Context, steps: &[Step], plan: &Plan) -> Result<Exit> {
    let open = if plan.lands_review { OpenReview::of(first)? } else { OpenReview::default() };
    let all = open.numbered(&[])?;
    let exchanging = steps.iter().filter(|step| !step.is_local);
    let mut routes = exchanging.map(|step| sync::Route::of(&step.context.open_repo()?)).collect::<Result<Vec<_>>>()?;
    routes.dedup_by_key(|route| route.name());
    if terminal::is_json() {
        print_json([decisions::json(&open, &all), json!({ "remote": routes.first().and_then(sync::Route::name) })]);
        return Ok(Exit::Done);
    }
    if first.is_store() {
        say("Would snapshot what the agent wrote.");
    }
    if plan.pulls {
        let sources = routes.iter().flat_map(sync::Route::sources);
        sources.for_each(|remote| say(format!("Would fetch {remote}, and bring in its notes.")));
    }
    say(format!("Would land {}.", count(all.len(), "decision")));
    decisions::print(&all);
    for route in routes {
        match route.destination {
            Destination::NoRemote => say("There is no remote, so nothing would be pushed."),
            _ if !plan.pushes => {}
            Destination::Branch(target) => say(format!("Would push to {target}.")),
            Destination::Refused(why) => say(format!("Would not push: {why}.")),
        }
    }
    Ok(Exit::Done)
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
