//! One file to a command: its flags, its steps and its words.

pub mod adopt;
pub mod apply;
pub mod archive;
mod archiving;
pub mod audit;
pub mod classify;
pub mod compact;
pub mod completions;
mod context;
pub mod debt;
pub mod diff;
pub mod drop;
mod edit;
pub mod hook;
pub mod impact;
pub mod init;
pub mod log;
pub mod merge_driver;
pub mod notes;
pub mod promote;
pub mod prune;
pub mod review;
pub mod show;
pub mod snapshot;
pub mod status;
pub mod stores;
pub mod sweep;
pub mod sync;
pub mod undo;
pub mod validate;

use crate::cli::{Cli, Command, Format};
use crate::error::{Error, Exit, Result};
use context::Context;

pub fn run(cli: Cli) -> Result<Exit> {
    if cli.command.is_some() && cli.audit.are_given() {
        return Err(Error::new(
            "an option of `audit` stands before the command's name",
            "put it after `audit`, or leave it out",
        ));
    }
    let (global, command) = (&cli.global, cli.command.unwrap_or(Command::Audit(cli.audit)));
    require_format(&command, global.format)?;
    let context = || Context::find(global);
    match command {
        Command::Audit(args) => audit::run(global, &args),
        Command::Show(args) => show::run(&context()?, &args),
        Command::Validate(args) => validate::run(global, &args),
        Command::Classify(args) => classify::run(&context()?, &args),
        Command::Debt(args) => debt::run(&context()?, &args),
        Command::Impact(args) => impact::run(&context()?, &args),
        Command::Stores => stores::run(global),
        Command::Review(args) => review::run(&context()?, &args),
        Command::Prune(args) => prune::run(&context()?, &args),
        Command::Sweep(args) => sweep::run(context()?, &args),
        Command::Compact => compact::run(&context()?),
        Command::Apply(args) => apply::run(&context()?, &args),
        Command::Verify(args) => notes::verify(&context()?, &args),
        Command::Quarantine(args) => notes::quarantine(&context()?, &args),
        Command::Restore(args) => notes::restore(&context()?, &args),
        Command::Archive(args) => archive::run(&context()?, &args),
        Command::Keep(args) => notes::keep(&context()?, &args),
        Command::Promote(args) => promote::promote(&context()?, &args),
        Command::Demote(args) => promote::demote(&context()?, &args),
        Command::Graduate(args) => promote::graduate(&context()?, &args),
        Command::Adopt(args) => adopt::run(global, &args),
        Command::Status => status::run(&context()?),
        Command::Diff(args) => diff::run(&context()?, &args),
        Command::Log(args) => log::run(&context()?, &args),
        Command::Drop(args) => drop::run(&context()?, &args),
        Command::Sync(args) => sync::run(context()?, &args),
        Command::Undo(args) => undo::run(&context()?, &args),
        Command::Snapshot(args) => snapshot::run(&context()?, &args),
        Command::Init(args) => init::run(&context()?, &args),
        Command::Completions(args) => Ok(completions::run(&args)),
        Command::Hook(args) => hook::run(global, &args),
        Command::MergeDriver(args) => merge_driver::run(&args),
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
