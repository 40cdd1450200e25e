//! Proves what is stale in a coding agent's memory, from the project's own history.
//!
//! The library looks and never changes anything. To decide and to land, run `git memtriage`.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let store = tempfile::tempdir()?;
//! std::fs::write(store.path().join("MEMORY.md"), "- [Plan](project_plan.md)\n")?;
//!
//! let report = git_memtriage::audit(Some(store.path()), None)?;
//! for finding in &report.findings {
//!     println!("{}:{} {}", finding.note, finding.line, finding.message);
//! }
//! assert_eq!(report.findings[0].rule, "orphan-link");
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

mod audit;
mod claims;
mod cli;
mod clock;
mod commands;
mod debt;
mod decision;
mod error;
mod evidence;
mod folders;
mod git;
mod life;
mod locate;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod properties;
mod report;
mod review;
mod rules;
mod settings;
mod setup;
mod shell;
mod store;
mod sync;
mod terminal;
mod text;
mod whole_file;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

pub use audit::Report;
pub use error::Error;
use error::Exit;
pub use evidence::Proof;
pub use rules::{Finding, Severity};

/// Audits a store, as `git memtriage audit` does. What is `None` is found from the current folder.
///
/// # Errors
///
/// Where there is no store, it holds no notes, or its settings cannot be read.
pub fn audit(store: Option<&Path>, project: Option<&Path>) -> Result<Report, Error> {
    let place = locate::find(store, project)?;
    let clock = clock::Clock::new(None, place.settings.zone());
    Ok(audit::Audit::of(&place, &store::files::Files::on_disk(&place.root), &clock)?.report())
}

/// Runs the command line. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let exit = match cli::Cli::try_parse_from(&arguments) {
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

fn execute(cli: cli::Cli) -> Exit {
    terminal::set_up(cli.global.color, !matches!(cli.global.format, cli::Format::Text | cli::Format::Legacy));
    let outcome = commands::run(cli);
    let written = terminal::finish();
    outcome.and_then(|exit| written.map(|()| exit)).unwrap_or_else(|error| {
        terminal::error(&error);
        error.exit
    })
}
