//! `drop`: takes decisions out of the open review.

use serde_json::json;

use super::{Context, status};
use crate::cli::report::{self, decisions};
use crate::cli::terminal;
use crate::decision::{self, Decision};
use crate::error::{Error, Exit, Result};
use crate::git::Commit;
use crate::review::{Branch, Review, SAVED};
use crate::store::{Trailers, Verb, trailers};

#[derive(clap::Args)]
pub struct Args {
    /// Decisions, as `status` numbers them. A dropped proposal does not come back
    #[arg(value_name = "N", required_unless_present = "all", conflicts_with = "all")]
    numbers: Vec<usize>,
    /// Abandon the whole review, and record nothing
    #[arg(long)]
    all: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let store = context.writable()?;
    store.current_branch()?;
    // The numbers are those that `status` showed, before any decision lapses on a moved base.
    let listed = Branch::find(&store)?
        .ok_or_else(|| Error::new("no review is open", "`git memtriage undo` takes back one that has landed"))?;
    status::require_numbers(&listed.decisions, &args.numbers)?;
    let dropped: Vec<&Commit> = (1..)
        .zip(&listed.decisions)
        .filter(|(number, _)| args.all || args.numbers.contains(number))
        .map(|(_, commit)| commit)
        .collect();
    if args.all && !store.repo.is_checked_out_elsewhere(&listed.name)? {
        store.save_commit(listed.tip, "Keep an abandoned review")?;
        store.repo.delete_ref(&listed.name)?;
    }
    let mut review = Review::begin(&store, &context.clock)?;
    let mut dependents = Vec::new();
    if !args.all {
        let staying: Vec<Commit> = review
            .decisions
            .iter()
            .filter(|open| dropped.iter().all(|gone| (&gone.message, gone.time) != (&open.message, open.time)))
            .cloned()
            .collect();
        dependents = review.rebuild(&staying, true)?;
        dropped.iter().try_for_each(|commit| keep_instead(&mut review, commit))?;
    }
    let dependents: Vec<&str> = dependents.iter().map(|lapsed| lapsed.decision.subject()).collect();
    let dropped: Vec<&str> = dropped.iter().map(|commit| commit.subject()).collect();
    if context.is_json() {
        report::print_json([
            decisions::json(&review.name, &review.decisions, 0),
            json!({ "dropped": dropped, "dependent": dependents }),
        ]);
        return Ok(Exit::Done);
    }
    dropped.iter().for_each(|subject| terminal::say(format!("Dropped \"{subject}\"")));
    dependents.iter().for_each(|subject| terminal::say(format!("Dropped \"{subject}\" too, which depended on it")));
    if review.decisions.is_empty() {
        terminal::say(format!("No review is open any more; its commits stay on {}.", SAVED));
    }
    decisions::print_new(&review.name, &review.decisions, 0);
    Ok(Exit::Done)
}

fn keep_instead(review: &mut Review, dropped: &Commit) -> Result<()> {
    let ours = Trailers::of(&dropped.message);
    let proposals: Vec<String> =
        ours.all(trailers::PROPOSAL).filter(|_| !ours.is(Verb::Keep)).map(String::from).collect();
    let keep = decision::keep(
        ours.get(trailers::NOTE).unwrap_or_default(),
        &proposals,
        &format!("Instead of \"{}\".", dropped.subject()),
    );
    // With them it stays turned down even if the whole review is undone.
    review.commit(Decision { proposals, ..keep }).map(drop)
}
