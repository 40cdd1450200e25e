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

/// Declares a module for each row, and a list of the value that each defines.
macro_rules! table {
    ($list:ident: $type:ty = $value:ident of $($row:ident,)*) => {
        $(pub mod $row;)*
        pub static $list: &[&$type] = &[$(&$row::$value),*];
    };
}

mod advice;
mod agents;
mod audit;
mod cache;
mod change;
mod claims;
mod cli;
mod clock;
mod debt;
mod decision;
mod disk;
mod error;
mod folders;
mod git;
mod hygiene;
mod once_map;
mod operations;
mod project;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod properties;
mod review;
mod rules;
mod settings;
mod shell;
mod store;
mod sync;
mod text;
mod ui;

use std::path::Path;

pub use audit::Report;
pub use claims::Proof;
pub use cli::run;
pub use error::Error;
pub use rules::{Finding, Severity};

/// Audits a store, as `git memtriage audit` does. What is `None` is found from the current folder.
///
/// # Errors
///
/// Where there is no store, it holds no notes, or its settings cannot be read.
pub fn audit(store: Option<&Path>, project: Option<&Path>) -> Result<Report, Error> {
    let place = store::locate::find(store, project)?;
    let clock = clock::Clock::new(None, place.settings.zone());
    Ok(audit::Audit::of(&place, &store::Files::on_disk(&place.root), &clock)?.report())
}
