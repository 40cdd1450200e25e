//! The command line: flags, prompts and every output format.

mod commands;
mod help;
pub mod report;
mod subject;
pub mod terminal;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use chrono::NaiveDate;
use clap::builder::PossibleValue;
use clap::{Args, FromArgMatches, Parser, ValueEnum};

use crate::cli::terminal::Color;
use crate::error::{Exit, Result};
use crate::rules::{Action, Category};
use commands::{Command, audit};

const FIRST_STEPS: &str = "\
Example:
  git memtriage          # what is wrong, with proof
  git memtriage fix      # one commit for each repair
  git memtriage diff     # read them
  git memtriage sync     # land them; `undo` takes them back

Exit: 0 done, 1 findings, 2 could not run, 3 conflict, 4 push failed, 5 lock busy";

/// Prove what is stale in a coding agent's memory, and fix it as commits that you can revert
#[derive(Parser)]
#[command(name = "git-memtriage", bin_name = "git memtriage", version, after_help = FIRST_STEPS, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten, next_help_heading = "Options of audit, the default command")]
    pub audit: audit::Args,
    #[command(flatten, next_help_heading = "Global options")]
    pub global: Global,
}

#[derive(Args)]
pub struct Global {
    /// The folder of notes; without it, the store is found from the current folder
    #[arg(long, global = true, value_name = "DIR", env = "MEMTRIAGE_STORE", hide_env_values = true)]
    pub store: Option<PathBuf>,
    /// The project that the notes are about
    #[arg(long, global = true, value_name = "DIR", env = "MEMTRIAGE_PROJECT", hide_env_values = true)]
    pub project: Option<PathBuf>,
    /// Only the store's notes, as with --store
    #[arg(long = "notes", id = "only_notes", global = true, conflicts_with = "instructions")]
    pub notes: bool,
    /// Only the project's CLAUDE.md, AGENTS.md, rules and skills
    #[arg(long, global = true)]
    pub instructions: bool,
    /// How to print the result
    #[arg(long, global = true, default_value = "text", env = "MEMTRIAGE_FORMAT", hide_env_values = true)]
    pub format: Format,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(env = "MEMTRIAGE_COLOR", hide_env_values = true)]
    pub color: Color,
    /// Act as if it were this day
    #[arg(long, global = true, value_name = "YYYY-MM-DD", value_parser = day)]
    #[arg(env = "MEMTRIAGE_TODAY", hide_env_values = true)]
    pub today: Option<NaiveDate>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Sarif,
    Github,
    Legacy,
}

impl ValueEnum for Category {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Flagged, Self::Stale, Self::Duplicate, Self::BrokenRef, Self::All]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl ValueEnum for Action {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

fn day(text: &str) -> Result<NaiveDate, &'static str> {
    let has_four_digit_year = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
    let day = if has_four_digit_year { text.parse().ok() } else { None };
    day.ok_or("write a day of the calendar as YYYY-MM-DD")
}

/// Runs the command line. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let exit =
        match help::command().try_get_matches_from(&arguments).and_then(|matches| Cli::from_arg_matches(&matches)) {
            Ok(cli) => execute(cli),
            Err(usage) => {
                usage.print().ok();
                let is_legacy = arguments.iter().any(|argument| argument == "legacy" || argument == "--format=legacy")
                    || std::env::var_os("MEMTRIAGE_FORMAT").is_some_and(|format| format == "legacy");
                match usage.use_stderr() {
                    true if is_legacy => Exit::LegacyUsage,
                    true => Exit::CannotRun,
                    false => Exit::Done,
                }
            }
        };
    ExitCode::from(exit as u8)
}

fn execute(cli: Cli) -> Exit {
    terminal::set_up(cli.global.color, cli.global.format);
    terminal::start_log();
    crate::advice::carry(cli.global.flags_for_advice());
    let outcome = commands::run(cli);
    let written = terminal::finish();
    outcome.and_then(|exit| written.map(|()| exit)).unwrap_or_else(|error| {
        terminal::error(&error);
        error.exit
    })
}
