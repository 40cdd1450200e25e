//! `status`, `diff`, `drop` and `log`: the open review, and the past ones.

use super::*;
use crate::git::Commit;
use crate::operations::open_review::{self, Dropped};
use crate::review::log::{Episode, Kind};
use crate::review::snapshot::Tally;
use crate::review::{Branch, Log, SAVED, wipe};

/// Of a large change, the text names this many notes; the JSON names all.
const MOST_NAMED: usize = 10;

pub fn status(context: &Context, is_verbose: bool) -> Result<Exit> {
    let store = context.open_repo()?;
    wipe::warn(&store)?;
    let branch = Branch::find(&store)?;
    if branch.as_ref().map_or(Ok(false), |branch| branch.is_squashed_in(&store))? {
        context.ui.notice("your branch has all that this review changes; to close it: git memtriage sync");
    }
    let (name, open) = branch.map(|branch| (branch.name, branch.decisions)).unwrap_or_default();
    if terminal::is_json() {
        print_json([place_json(&context.place), decisions::json(&name, &open, 0)]);
    } else if open.is_empty() {
        say_none_is_open();
    } else {
        terminal::paged(&context.place.root, || {
            if is_verbose {
                decisions::print(&open, 0)
            } else {
                decisions::print_by_cause(&open, 0)
            }
            decisions::print_next_step(&name, &open);
        });
    }
    Ok(Exit::Done)
}

fn say_none_is_open() {
    terminal::next_step("No review is open. To start one: ", "git memtriage fix");
}

pub fn diff(context: &Context, numbers: &[usize]) -> Result<Exit> {
    let store = context.open_repo()?;
    let (name, open) = Branch::find(&store)?.map(|branch| (branch.name, branch.decisions)).unwrap_or_default();
    let mut diffs = Vec::new();
    for (number, commit) in open_review::numbered(&open, numbers)? {
        diffs.push((number, commit, diff::of_decision(&store, commit)?));
    }
    if terminal::is_json() {
        let listed = diffs.iter().map(|(number, commit, lines)| {
            let mut decision = decisions::one_json(*number, commit);
            decision["diff"] = json!(lines.join("\n"));
            decision
        });
        print_json([decisions::json(&name, &open, open.len()), json!({ "decisions": Value::from_iter(listed) })]);
    } else if open.is_empty() {
        say_none_is_open();
    } else {
        terminal::paged(&context.place.root, || {
            for (number, commit, lines) in &diffs {
                say(Line::of(Tone::Warning, format!("{number}. {}", commit.subject())));
                decisions::reasons(commit).for_each(|reason| table::indented("   ", &reason.into()));
                diff::print(lines);
                say("");
            }
        });
    }
    Ok(Exit::Done)
}

#[derive(clap::Args)]
pub struct DropArgs {
    /// Decisions, as `status` numbers them. A dropped proposal does not come back
    #[arg(value_name = "N", required_unless_present = "all", conflicts_with = "all")]
    numbers: Vec<usize>,
    /// Abandon the whole review, and record nothing
    #[arg(long)]
    all: bool,
}

pub fn drop(context: &Context, args: &DropArgs) -> Result<Exit> {
    let store = context.writable()?;
    let numbers = if args.all { &[] } else { &args.numbers[..] };
    let Dropped { review, subjects, dependents } = open_review::drop(&store, &context.clock, numbers)?;
    if terminal::is_json() {
        print_json([decisions::of_review(&review, 0), json!({ "dropped": subjects, "dependent": dependents })]);
        return Ok(Exit::Done);
    }
    subjects.iter().for_each(|subject| say(format!("Dropped \"{subject}\"")));
    dependents.iter().for_each(|subject| say(format!("Dropped \"{subject}\" too, which depended on it")));
    if review.decisions.is_empty() {
        say(format!("No review is open any more; its commits stay on {SAVED}."));
    }
    decisions::print_new(&review.name, &review.decisions, 0);
    Ok(Exit::Done)
}

pub fn log(context: &Context, limit: Option<usize>) -> Result<Exit> {
    let store = context.open_repo()?;
    wipe::warn(&store)?;
    let log = Log::read(&store)?;
    let mut episodes = Vec::new();
    for episode in log.episodes.iter().take(limit.unwrap_or(usize::MAX)) {
        episodes.push((episode, Tally::of(&store, &episode.changes(&store)?)));
    }
    let day_of = |episode: &Episode| context.clock.day_of(episode.commits.first().map_or(0, |last| last.time));
    if terminal::is_json() {
        let commit = |commit: &Commit| {
            let (id, is_reverted) = (commit.id.to_string(), log.is_reverted(commit));
            json!({ "commit": id, "subject": commit.subject(), "reverted": is_reverted })
        };
        let listed = episodes.iter().map(|(episode, tally)| {
            json!({
                "kind": episode.kind, "id": episode.id, "date": day_of(episode), "undone": log.is_undone(episode),
                "added": tally.added, "changed": tally.changed, "deleted": tally.deleted,
                "commits": Value::from_iter(episode.commits.iter().map(commit)),
            })
        });
        print_json([json!({ "entries": listed.collect::<Vec<_>>() })]);
    } else if episodes.is_empty() {
        say("No review has landed and no agent session is on record yet.");
    } else {
        terminal::paged(&context.place.root, || {
            episodes.iter().for_each(|(episode, tally)| print(&log, episode, tally, day_of(episode)))
        });
    }
    Ok(Exit::Done)
}

fn print(log: &Log, episode: &Episode, tally: &Tally, day: chrono::NaiveDate) {
    let kind = format!("{:?}", episode.kind).to_lowercase();
    let decisions = format!("{}: ", count(episode.commits.len(), "decision"));
    let decisions = if episode.kind == Kind::Review { &decisions } else { "" };
    let undone = if log.is_undone(episode) { "  (undone)" } else { "" };
    let title = Line::of(Tone::Warning, format!("{kind} {}", episode.id));
    say(title.and(Tone::Plain, format!("  {day}  {decisions}{tally}")).and(Tone::Dim, undone));
    let lists = [('+', Tone::Good, &tally.added), ('~', Tone::Plain, &tally.changed), ('-', Tone::Bad, &tally.deleted)];
    for (sign, tone, notes) in lists {
        notes.iter().take(MOST_NAMED).for_each(|note| say(Line::of(tone, format!("    {sign} {note}"))));
        if notes.len() > MOST_NAMED {
            say(Line::of(tone, format!("    {sign} and {} more", notes.len() - MOST_NAMED)));
        }
    }
}
