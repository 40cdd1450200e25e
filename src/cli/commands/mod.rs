//! The commands, by topic: their flags, their questions and their words. The work is in `operations`.

pub mod audit;
pub mod check;
pub mod debt;
pub mod edit;
pub mod history;
pub mod look;
pub mod notes;
pub mod review;
pub mod setup;
pub mod sync;
pub mod tidy;

use serde_json::{Value, json};

use crate::cli::report::{decisions, print_json};
use crate::cli::{Cli, Command, Format, terminal};
use crate::error::{Error, Exit, Result};
use crate::operations::Context;
use crate::review::Review;
use crate::store::Verb;

pub fn run(cli: Cli) -> Result<Exit> {
    if cli.command.is_some() && cli.audit.are_given() {
        let cause = "an option of `audit` stands before the command's name";
        return Err(Error::new(cause, "put it after `audit`, or leave it out"));
    }
    let (global, command) = (&cli.global, cli.command.unwrap_or(Command::Audit(cli.audit)));
    require_format(&command, global.format)?;
    let context = || global.context();
    match command {
        Command::Audit(args) => audit::audit(global, &args),
        Command::Show(args) => look::show(context()?, &args),
        Command::Validate(args) => check::validate(global, &args),
        Command::Classify(args) => look::classify(&context()?, &args),
        Command::Debt(args) => debt::debt(&context()?, &args),
        Command::Impact(args) => check::impact(&context()?, &args),
        Command::Stores => Ok(audit::stores(global)),
        Command::Review(args) => review::review(&context()?, &args),
        Command::Prune(args) => tidy::prune(&context()?, &args),
        Command::Sweep(args) => tidy::sweep(context()?, &args),
        Command::Compact => tidy::compact(&context()?),
        Command::Apply(args) => notes::apply(&context()?, &args),
        Command::Verify(args) => notes::verify(&context()?, &args),
        Command::Quarantine(args) => notes::quarantine(&context()?, &args),
        Command::Restore(args) => notes::restore(&context()?, &args),
        Command::Archive(args) => notes::archive(&context()?, &args),
        Command::Keep(args) => notes::keep(&context()?, &args),
        Command::Promote(args) => notes::change_rank(&context()?, &args, Verb::Promote),
        Command::Demote(args) => notes::change_rank(&context()?, &args, Verb::Demote),
        Command::Graduate(args) => notes::change_rank(&context()?, &args, Verb::Graduate),
        Command::Adopt(args) => setup::adopt(global, &args),
        Command::Status => history::status(&context()?),
        Command::Diff(args) => history::diff(&context()?, &args),
        Command::Log(args) => history::log(&context()?, &args),
        Command::Drop(args) => history::drop(&context()?, &args),
        Command::Sync(args) => sync::sync(context()?, &args),
        Command::Undo(args) => sync::undo(&context()?, &args),
        Command::Snapshot(args) => sync::snapshot(&context()?, &args),
        Command::Init(args) => setup::init(&context()?, &args),
        Command::Completions(args) => Ok(setup::completions(&args)),
        Command::Hook(args) => check::hook(global, &args),
        Command::MergeDriver(args) => sync::merge_driver(&args),
    }
}

fn require_format(command: &Command, format: Format) -> Result<()> {
    let has_findings = matches!(command, Command::Audit(_) | Command::Validate(_) | Command::Impact(_));
    let has_report = matches!(command, Command::Classify(_) | Command::Debt(_) | Command::Sweep(_));
    let commands = match format {
        _ if matches!(command, Command::Hook(_) | Command::MergeDriver(_)) => return Ok(()),
        Format::Markdown if !has_findings && !has_report => "audit, validate, impact, classify, debt and sweep",
        Format::Sarif if !has_findings => "audit, validate and impact",
        Format::Legacy if !matches!(command, Command::Validate(_)) => "validate",
        _ => return Ok(()),
    };
    Err(Error::new(format!("that format is for {commands} only"), "use --format text or --format json"))
}

/// Opens the review, lets `decide` add to it, and lists what it added, even if it then failed.
fn deciding(context: &Context, decide: impl FnOnce(&mut Review) -> Result<()>) -> Result<Exit> {
    deciding_with(context, |review| decide(review).map(|()| json!({})))
}

/// `decide` returns more keys for the JSON output.
fn deciding_with(context: &Context, decide: impl FnOnce(&mut Review) -> Result<Value>) -> Result<Exit> {
    let store = context.writable()?;
    let mut review = context.begin(&store)?;
    let known = review.decisions.len();
    let outcome = decide(&mut review);
    match &outcome {
        Ok(more) if terminal::is_json() => print_json([decisions::of_review(&review, known), more.clone()]),
        _ => decisions::print_new(&review.name, &review.decisions, known),
    }
    outcome.map(|_| Exit::Done)
}

fn exit_with(has_findings: bool) -> Exit {
    if has_findings { Exit::Findings } else { Exit::Done }
}
