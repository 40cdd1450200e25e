//! `log`: past reviews and agent sessions, with what each added, changed and deleted.

use serde_json::json;

use super::Context;
use crate::cli::report;
use crate::cli::terminal::{self, Line, Tone};
use crate::error::{Exit, Result};
use crate::review::log::{Episode, Kind};
use crate::review::snapshot::{self, Tally};
use crate::review::{Log, StoreRepo};
use crate::text::count;

/// Of a large change, the text names this many notes; the JSON names all.
const MOST_NAMED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Only the newest N
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let store = StoreRepo::open(&context.place, &crate::cli::terminal::Terminal)?;
    snapshot::warn_of_deletion(&store)?;
    let log = Log::read(&store)?;
    let wanted = log.episodes.iter().take(args.limit.unwrap_or(usize::MAX));
    let episodes = wanted
        .map(|episode| Ok((episode, Tally::of(&store, &episode.changes(&store)?))))
        .collect::<Result<Vec<_>>>()?;
    let day_of = |episode: &Episode| context.clock.day_of(episode.commits.first().map_or(0, |last| last.time));
    if context.is_json() {
        let listed = episodes.iter().map(|(episode, tally)| {
            let commits = episode.commits.iter().map(|commit| {
                json!({
                    "commit": commit.id.to_string(),
                    "subject": commit.subject(),
                    "reverted": log.is_reverted(commit),
                })
            });
            json!({
                "kind": episode.kind, "id": episode.id, "date": day_of(episode), "undone": log.is_undone(episode),
                "added": tally.added, "changed": tally.changed, "deleted": tally.deleted,
                "commits": commits.collect::<Vec<_>>(),
            })
        });
        report::print_json([json!({ "entries": listed.collect::<Vec<_>>() })]);
    } else if episodes.is_empty() {
        terminal::say("No review has landed and no agent session is on record yet.");
    } else {
        terminal::paged(&context.place.root, || {
            episodes.iter().for_each(|(episode, tally)| print(&log, episode, tally, day_of(episode)))
        });
    }
    Ok(Exit::Done)
}

fn print(log: &Log, episode: &Episode, tally: &Tally, day: chrono::NaiveDate) {
    let kind = format!("{:?}", episode.kind).to_lowercase();
    let decisions = if episode.kind == Kind::Review {
        format!("{}: ", count(episode.commits.len(), "decision"))
    } else {
        String::new()
    };
    let undone = if log.is_undone(episode) { "  (undone)" } else { "" };
    terminal::say(
        Line::of(Tone::Warning, format!("{kind} {}", episode.id))
            .and(Tone::Plain, format!("  {day}  {decisions}{tally}"))
            .and(Tone::Dim, undone),
    );
    for (sign, tone, notes) in
        [('+', Tone::Good, &tally.added), ('~', Tone::Plain, &tally.changed), ('-', Tone::Bad, &tally.deleted)]
    {
        notes.iter().take(MOST_NAMED).for_each(|note| terminal::say(Line::of(tone, format!("    {sign} {note}"))));
        if notes.len() > MOST_NAMED {
            terminal::say(Line::of(tone, format!("    {sign} and {} more", notes.len() - MOST_NAMED)));
        }
    }
}
