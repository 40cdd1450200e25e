//! `snapshot`: commits what the agent wrote, and keeps each note's last use.

use serde_json::json;

use super::Context;
use crate::cli::{report, terminal};
use crate::error::{Exit, Result};
use crate::git::{self, Commit};
use crate::review::{StoreRepo, snapshot, usage as memo};

#[derive(clap::Args)]
pub struct Args {
    /// The agent session that wrote it, so that `undo ID` can take it back
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let store = context.writable()?;
    let commit = take(context, &store, args.session.as_deref())?;
    snapshot::warn_of_deletion(&store)?;
    match commit {
        _ if context.is_json() => report::print_json([json!({ "commit": commit.map(|commit| commit.id.to_string()) })]),
        Some(commit) => terminal::say(format!("{} {}", git::short(commit.id), commit.subject())),
        None => terminal::say("Nothing has changed since the last snapshot."),
    }
    Ok(Exit::Done)
}

pub fn take(context: &Context, store: &StoreRepo, session: Option<&str>) -> Result<Option<Commit>> {
    let (_, commit) = snapshot::take(store, session.filter(|session| !session.is_empty()))?;
    memo::update(store, &context.clock)?;
    Ok(commit)
}
