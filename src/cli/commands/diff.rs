//! `diff`: what the open review changes, decision by decision.

use serde_json::json;

use super::{Context, status};
use crate::cli::report::{self, decisions, diff};
use crate::cli::terminal::{self, Line, Tone, table};
use crate::error::{Exit, Result};
use crate::review::{Branch, StoreRepo};

#[derive(clap::Args)]
pub struct Args {
    /// Only these decisions, as `status` numbers them
    #[arg(value_name = "N")]
    numbers: Vec<usize>,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let store = StoreRepo::open(&context.place, &crate::cli::terminal::Terminal)?;
    let (name, open) = Branch::find(&store)?.map(|branch| (branch.name, branch.decisions)).unwrap_or_default();
    status::require_numbers(&open, &args.numbers)?;
    let wanted = (1..).zip(&open).filter(|(number, _)| args.numbers.is_empty() || args.numbers.contains(number));
    let diffs = wanted
        .map(|(number, commit)| Ok((number, commit, diff::of_decision(&store, commit)?)))
        .collect::<Result<Vec<_>>>()?;
    if context.is_json() {
        let listed = diffs.iter().map(|(number, commit, lines)| {
            let mut decision = decisions::one_json(*number, commit);
            decision["diff"] = json!(lines.join("\n"));
            decision
        });
        report::print_json([
            decisions::json(&name, &open, open.len()),
            json!({ "decisions": listed.collect::<Vec<_>>() }),
        ]);
    } else if open.is_empty() {
        status::say_none_is_open();
    } else {
        terminal::paged(&context.place.root, || {
            for (number, commit, lines) in &diffs {
                terminal::say(Line::of(Tone::Warning, format!("{number}. {}", commit.subject())));
                table::indented("   ", &decisions::reason(commit).into());
                diff::print(lines);
                terminal::say("");
            }
        });
    }
    Ok(Exit::Done)
}
