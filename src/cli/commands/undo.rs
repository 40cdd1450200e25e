//! `undo`: reverts a review, an agent session or a commit.

use serde_json::json;

use super::Context;
use crate::cli::{report, terminal};
use crate::error::{Exit, Result};
use crate::sync::undo;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// A review, an agent session or a commit, as `log` names them; without it, the last review
    what: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let store = context.writable()?;
    let outcome = undo::run(&store, args.what.as_deref())?;
    if context.is_json() {
        report::print_json([json!(outcome)]);
    } else {
        outcome.reverted.iter().for_each(|subject| terminal::say(format!("Reverted \"{subject}\"")));
        outcome.projected.iter().for_each(|file| terminal::say(format!("Wrote {file}.")));
        outcome.kept.iter().for_each(|why| terminal::notice(&format!("{why}; undo that first, or edit the note")));
        outcome.dependent.iter().for_each(|later| terminal::notice(&format!("{later} rests on what was taken back")));
        match outcome.reverted.len() {
            0 => terminal::say(format!("Nothing of {} was taken back.", outcome.what)),
            commits => terminal::say(format!("Took back {} with {}.", outcome.what, count(commits, "revert commit"))),
        }
        if !outcome.reverted.is_empty() && store.repo.upstream()?.is_some() {
            terminal::next_step("To push it: ", "git memtriage sync --keep-review");
        }
    }
    Ok(if outcome.kept.is_empty() { Exit::Done } else { Exit::Conflict })
}
