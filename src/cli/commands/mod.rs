//! The commands, by topic: their flags, their questions and their words. The work is in `operations`.

pub mod audit;
mod by_cause;
mod check;
mod debt;
mod deciding;
mod edit;
mod fix;
mod hook;
mod impact;
mod judge;
mod log;
mod look;
mod notes;
mod publish;
mod review;
mod setup;
mod status;
mod sync;
mod tidy;
mod undo;

// The files below share these names, with `use super::*`.
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::report::{self, causes, decisions, diff, github, legacy, markdown, place_json, print_json, sarif, text};
use super::terminal::{self, Line, Terminal, Tone, prompt, say, table};
use super::{Cli, Format, Global};
use crate::audit::Audit;
use crate::error::{AtPath, Error, Exit, Result};
use crate::folders;
use crate::operations::sync::merge;
use crate::operations::{Context, parts};
use crate::review::Review;
use crate::store::Verb;
use crate::text::count;
use crate::{advice, agents};
use deciding::{Work, deciding, deciding_with};

macro_rules! example {
    ($arguments:literal) => {
        concat!("Example:\n  git memtriage ", $arguments)
    };
}

#[derive(clap::Subcommand)]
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
    Classify {
        /// Write the hygiene report to the workspace
        #[arg(long)]
        save: bool,
    },
    /// List memory updates that were proposed and never written
    #[command(after_help = example!("debt apply"))]
    Debt {
        #[command(subcommand)]
        command: Option<debt::Command>,
    },
    /// Show what a change to the code makes false, and what it bears on
    #[command(after_help = example!("impact origin/main...HEAD"))]
    Impact(impact::Args),
    /// List every store on this machine, worst first
    #[command(after_help = example!("stores"))]
    Stores,
    /// Print all that a reader needs to judge notes against today's code
    #[command(after_help = example!("brief project_auth.md"))]
    Brief(judge::Notes),
    /// Repair all that is proven: archives, the index, corrections and marks
    #[command(after_help = example!("fix --dry-run"))]
    Fix(fix::Args),
    /// Take a model's verdicts on notes, where their receipts hold
    #[command(after_help = example!("judge --with claude --limit 10"))]
    Judge(judge::Args),
    /// Change a note's words
    #[command(after_help = example!("edit project_db.md --replace \"port 5432\" \"port 6432\""))]
    Edit(edit::Args),
    /// Walk the findings, one keystroke each
    #[command(after_help = example!("review --category stale --limit 10"))]
    Review(review::Args),
    /// Propose archives and index repairs
    #[command(after_help = example!("prune --dry-run"))]
    Prune(tidy::PruneArgs),
    /// Make corrections, repair the index, stamp the notes and write a report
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
    /// Silence a finding, or a note's, until its statement or the evidence changes
    #[command(after_help = example!("keep a3f09c1"))]
    Keep(notes::KeepArgs),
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
    Adopt {
        /// The stranded store's folder, as `stores` lists it
        #[arg(value_name = "STORE", allow_hyphen_values = true)]
        stranded: PathBuf,
    },
    /// List the decisions of the open review
    #[command(after_help = example!("status"))]
    Status {
        /// List each decision, also where one commit is the cause of many
        #[arg(long, short)]
        verbose: bool,
    },
    /// Show what the open review changes, or what anything that `log` names did
    #[command(after_help = example!("diff 2"))]
    Diff {
        /// Decisions, as `status` numbers them; or a review, an agent session or a commit
        #[arg(value_name = "WHAT")]
        names: Vec<String>,
    },
    /// List past reviews and agent sessions
    #[command(after_help = example!("log --limit 5"))]
    Log {
        /// Only the newest N
        #[arg(long, short = 'n', value_name = "N")]
        limit: Option<usize>,
    },
    /// Take decisions out of the open review
    #[command(after_help = example!("drop 2 5"))]
    Drop(status::DropArgs),
    /// Fetch, land the open review and push
    #[command(after_help = example!("sync --dry-run"))]
    Sync(sync::SyncArgs),
    /// Push the open review as a branch, for a pull request; land nothing
    #[command(after_help = example!("publish"))]
    Publish(publish::Args),
    /// Revert the last review, or a named review, session or commit
    #[command(after_help = example!("undo 2026-12-25"))]
    Undo {
        /// A review, an agent session or a commit, as `log` names them; without it, the last review
        what: Option<String>,
    },
    /// Commit what the agent wrote
    #[command(after_help = example!("snapshot --session 7d0c4b52"))]
    Snapshot {
        /// The agent session that wrote it, so that `undo ID` can take it back
        #[arg(long, value_name = "ID")]
        session: Option<String>,
    },
    /// Put the store under git and install the hook
    #[command(after_help = example!("init --agent-hooks"))]
    Init(setup::InitArgs),
    /// Print completions for a shell
    #[command(after_help = example!("completions fish > ~/.config/fish/conf.d/git-memtriage.fish"))]
    Completions {
        /// The shell to print them for
        shell: clap_complete::Shell,
    },
    /// Run by git and by the agent
    #[command(hide = true)]
    Hook(hook::Args),
    /// Run by git to merge an index
    #[command(hide = true)]
    MergeDriver(sync::MergeDriverArgs),
}

pub fn run(cli: Cli) -> Result<Exit> {
    if cli.command.is_some() && cli.audit.are_given() {
        let cause = "an option of `audit` stands before the command's name";
        return Err(Error::new(cause, "put it after `audit`, or leave it out"));
    }
    let (global, command) = (&cli.global, cli.command.unwrap_or(Command::Audit(cli.audit)));
    require_format(&command, global.format)?;
    let (parts, readable, store) = (|| global.parts(), || global.readable_parts(), || global.store_in_review());
    match command {
        Command::Stores | Command::Adopt { .. } if global.instructions => store().map(|_| Exit::Done),
        Command::Audit(args) => audit::audit(global, &args),
        Command::Show(args) => look::show(parts()?, &args),
        Command::Validate(args) => check::validate(global, &args),
        Command::Classify { save } => look::classify(&global.store_alone()?, save),
        Command::Debt { command } => debt::debt(&store()?, command),
        Command::Impact(args) => impact::impact(global, &args),
        Command::Stores => Ok(audit::stores(global)),
        Command::Brief(args) => judge::brief(&parts()?, &args),
        Command::Fix(args) => fix::fix(&parts()?, &args),
        Command::Judge(args) => judge::judge(&parts()?, &args),
        Command::Edit(args) => edit::edit(&parts()?, &args),
        Command::Publish(args) => publish::publish(&readable()?, &args),
        Command::Review(args) => review::review(global, parts()?, &args),
        Command::Prune(args) => tidy::prune(&parts()?[0], &args),
        Command::Sweep(args) => tidy::sweep(parts()?, &args),
        Command::Compact => tidy::compact(&store()?),
        Command::Apply(args) => notes::apply(&parts()?, &args),
        Command::Verify(args) => notes::verify(&store()?, &args),
        Command::Quarantine(args) => notes::quarantine(&store()?, &args),
        Command::Restore(args) => notes::restore(&store()?, &args),
        Command::Archive(args) => notes::archive(&store()?, &args),
        Command::Keep(args) => notes::keep(&parts()?, &args),
        Command::Promote(args) => notes::change_rank(&store()?, &args, Verb::Promote),
        Command::Demote(args) => notes::change_rank(&store()?, &args, Verb::Demote),
        Command::Graduate(args) => notes::change_rank(&store()?, &args, Verb::Graduate),
        Command::Adopt { stranded } => setup::adopt(global, &stranded),
        Command::Status { verbose } => status::status(&readable()?, verbose),
        Command::Diff { names } => status::diff(&readable()?, &names),
        Command::Log { limit } => log::log(&readable()?, limit),
        Command::Drop(args) => status::drop(&readable()?, &args),
        Command::Sync(args) => sync::sync(global, readable()?, &args),
        Command::Undo { what } => undo::undo(&readable()?, what.as_deref()),
        Command::Snapshot { session } => sync::snapshot(&global.store_alone()?, session.as_deref()),
        Command::Init(args) => setup::init(global, &args),
        Command::Completions { shell } => Ok(setup::completions(shell)),
        Command::Hook(args) => hook::hook(global, &args),
        Command::MergeDriver(args) => Ok(exit_with(!merge(&args.base, &args.ours, &args.theirs, &args.path)?)),
    }
}

fn require_format(command: &Command, format: Format) -> Result<()> {
    let has_findings = matches!(command, Command::Audit(_) | Command::Validate(_) | Command::Impact(_));
    let has_report = matches!(command, Command::Classify { .. } | Command::Debt { .. } | Command::Sweep(_));
    let commands = match format {
        _ if matches!(command, Command::Hook(_) | Command::MergeDriver(_)) => return Ok(()),
        Format::Markdown if !has_findings && !has_report => "audit, validate, impact, classify, debt and sweep",
        Format::Sarif | Format::Github if !has_findings => "audit, validate and impact",
        Format::Legacy if !matches!(command, Command::Validate(_)) => "validate",
        _ => return Ok(()),
    };
    Err(Error::new(format!("that format is for {commands} only"), "use --format text or --format json"))
}

fn exit_with(has_findings: bool) -> Exit {
    if has_findings { Exit::Findings } else { Exit::Done }
}
