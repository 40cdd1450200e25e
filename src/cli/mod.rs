//! The command line: flags, prompts and every output format. Each command's own flags are beside it, under `commands`.

pub mod commands;
pub mod report;
pub mod terminal;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use chrono::NaiveDate;
use clap::builder::PossibleValue;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::cli::terminal::{Color, Terminal};
use crate::error::{Exit, Result};
use crate::operations::Context;
use crate::rules::{Action, Category};
use crate::store::{Place, locate};
use commands::*;

const FIRST_STEPS: &str = "\
Example:
  git memtriage          # what is wrong, with proof
  git memtriage init     # once
  git memtriage prune    # one commit for each proposal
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
    /// How to print the result
    #[arg(long, global = true, default_value = "text", env = "MEMTRIAGE_FORMAT", hide_env_values = true)]
    pub format: Format,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(env = "MEMTRIAGE_COLOR", hide_env_values = true)]
    pub color: Color,
    /// Act as if it were this day
    #[arg(long, global = true, value_name = "YYYY-MM-DD", value_parser = day, env = "MEMTRIAGE_TODAY", hide_env_values = true)]
    pub today: Option<NaiveDate>,
}

impl Global {
    fn context(&self) -> Result<Context> {
        Ok(self.context_at(locate::find(self.store.as_deref(), self.project.as_deref())?))
    }

    fn context_at(&self, place: Place) -> Context {
        Context::new(place, self.today, &Terminal)
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Sarif,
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
    let has_four_digit_year = |_: &NaiveDate| text.bytes().take_while(u8::is_ascii_digit).count() == 4;
    text.parse().ok().filter(has_four_digit_year).ok_or("write a day of the calendar as YYYY-MM-DD")
}

macro_rules! example {
    ($arguments:literal) => {
        concat!("Example:\n  git memtriage ", $arguments)
    };
}

#[derive(Subcommand)]
pub enum Command {
    /// Show all findings; changes nothing
    #[command(after_help = example!("audit --hints --category broken-ref"))]
    Audit(audit::Args),
    /// Show one note's claims, verdicts and history
    #[command(after_help = example!("show project_auth.md"))]
    Show(look::ShowArgs),
    /// Check notes for damage and secrets
    #[command(after_help = example!("validate --staged"))]
    Validate(check::ValidateArgs),
    /// Class each note as ENFORCE, HOT, WARM, STALE or UNKNOWN
    #[command(after_help = example!("classify --save"))]
    Classify(look::ClassifyArgs),
    /// List memory updates that were proposed and never written
    #[command(after_help = example!("debt apply"))]
    Debt(debt::Args),
    /// Show the notes that a change to the code makes false
    #[command(after_help = example!("impact origin/main...HEAD --format sarif"))]
    Impact(check::ImpactArgs),
    /// List every store on this machine, worst first
    #[command(after_help = example!("stores"))]
    Stores,
    /// Walk the findings, one keystroke each
    #[command(after_help = example!("review --category stale --limit 10"))]
    Review(review::Args),
    /// Propose archives and index repairs
    #[command(after_help = example!("prune --dry-run"))]
    Prune(tidy::PruneArgs),
    /// Correct moved paths, stamp the notes and write a report
    #[command(after_help = example!("sweep --type reference"))]
    Sweep(tidy::SweepArgs),
    /// Bring the index back under the agent's limit
    #[command(after_help = example!("compact"))]
    Compact,
    /// Take a finding's action
    #[command(after_help = example!("apply a3f09c1 --action keep"))]
    Apply(notes::ApplyArgs),
    /// Record that notes are still true
    #[command(after_help = example!("verify user_role.md"))]
    Verify(notes::Named),
    /// Take notes away from the agent until they are checked
    #[command(after_help = example!("quarantine project_db.md --reason \"the port looks wrong\""))]
    Quarantine(notes::Named),
    /// Bring notes back from the archive or from quarantine
    #[command(after_help = example!("restore project_import.md"))]
    Restore(notes::Named),
    /// Move notes to the archive
    #[command(after_help = example!("archive project_import.md --reason \"the importer is gone\""))]
    Archive(notes::ArchiveArgs),
    /// Silence a note's findings until it or the evidence changes
    #[command(after_help = example!("keep project_import.md"))]
    Keep(notes::Named),
    /// Put a rule under Hard Overrides, or a lesson in the index
    #[command(after_help = example!("promote feedback_tests.md"))]
    Promote(notes::Candidates),
    /// Take a rule out of Hard Overrides
    #[command(after_help = example!("demote feedback_tests.md"))]
    Demote(notes::Candidates),
    /// Write a lasting document from a note
    #[command(after_help = example!("graduate feedback_tests.md"))]
    Graduate(notes::Candidates),
    /// Bring in the notes of a stranded store
    #[command(after_help = example!("adopt ~/.claude/projects/-old-shop/memory"))]
    Adopt(setup::AdoptArgs),
    /// List the decisions of the open review
    #[command(after_help = example!("status"))]
    Status,
    /// Show what the open review changes
    #[command(after_help = example!("diff 2"))]
    Diff(history::DiffArgs),
    /// List past reviews and agent sessions
    #[command(after_help = example!("log --limit 5"))]
    Log(history::LogArgs),
    /// Take decisions out of the open review
    #[command(after_help = example!("drop 2 5"))]
    Drop(history::DropArgs),
    /// Fetch, land the open review and push
    #[command(after_help = example!("sync --dry-run"))]
    Sync(sync::SyncArgs),
    /// Revert the last review, or a named review, session or commit
    #[command(after_help = example!("undo 2026-12-25"))]
    Undo(sync::UndoArgs),
    /// Commit what the agent wrote
    #[command(after_help = example!("snapshot --session 7d0c4b52"))]
    Snapshot(sync::SnapshotArgs),
    /// Put the store under git and install the hook
    #[command(after_help = example!("init --agent-hooks"))]
    Init(setup::InitArgs),
    /// Print completions for a shell
    #[command(after_help = example!("completions fish > ~/.config/fish/conf.d/git-memtriage.fish"))]
    Completions(setup::CompletionsArgs),
    /// Run by git and by the agent
    #[command(hide = true)]
    Hook(check::HookArgs),
    /// Run by git to merge an index
    #[command(hide = true)]
    MergeDriver(sync::MergeDriverArgs),
}

/// Runs the command line. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let exit = match Cli::try_parse_from(&arguments) {
        Ok(cli) => execute(cli),
        Err(usage) => {
            usage.print().ok();
            let is_legacy = arguments.iter().any(|argument| argument == "legacy" || argument == "--format=legacy");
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
    let outcome = commands::run(cli);
    let written = terminal::finish();
    outcome.and_then(|exit| written.map(|()| exit)).unwrap_or_else(|error| {
        terminal::error(&error);
        error.exit
    })
}
