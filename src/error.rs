//! The one error type: a cause, the next step, and an exit code.

use std::fmt;
use std::path::Path;

/// The exit codes of the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    Findings = 1,
    CannotRun = 2,
    Conflict = 3,
    PushFailed = 4,
    LockBusy = 5,
    /// Only `validate --format legacy` uses the old script's usage code.
    LegacyUsage = 64,
}

/// Why a command could not run. [`miette::Diagnostic::help`] gives the next step.
#[derive(Debug)]
pub struct Error {
    cause: String,
    pub(crate) next: Vec<String>,
    pub(crate) exit: Exit,
    /// The repository is at fault, and not one note, so going on with the next is pointless.
    pub(crate) stops_all: bool,
    /// No store was found, which for some commands is no fault.
    pub(crate) lacks_store: bool,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(cause: impl Into<String>, next: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            next: vec![next.into()],
            exit: Exit::CannotRun,
            stops_all: false,
            lacks_store: false,
        }
    }

    pub(crate) fn stopping_all(self, stops_all: bool) -> Self {
        Self { stops_all, ..self }
    }

    pub(crate) fn for_lack_of_store(self) -> Self {
        Self { lacks_store: true, ..self }
    }

    pub(crate) fn file(path: &Path, cause: &std::io::Error) -> Self {
        let next = match cause.kind() {
            std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => {
                "free some disk space, then run the command again"
            }
            std::io::ErrorKind::NotFound => "check the path, then run the command again",
            std::io::ErrorKind::PermissionDenied if cfg!(windows) => {
                "close any program that has it open and check its permissions, then run the command again"
            }
            std::io::ErrorKind::PermissionDenied => "check its permissions, then run the command again",
            _ => "repair that, then run the command again",
        };
        Self::new(format!("{}: {cause}", path.display()), next)
    }

    /// Puts what has followed from it before its cause.
    pub(crate) fn after(self, consequence: &str) -> Self {
        Self { cause: format!("{consequence}: {}", self.cause), ..self }
    }

    pub(crate) fn or(mut self, next: impl Into<String>) -> Self {
        self.next.push(next.into());
        self
    }

    pub(crate) fn exiting(mut self, exit: Exit) -> Self {
        self.exit = exit;
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

impl miette::Diagnostic for Error {
    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(self.next.join("\n")))
    }
}

/// For a command that looks, where what cannot be read proves nothing. `MEMTRIAGE_LOG` shows the cause.
pub(crate) trait OrLog<T> {
    fn or_log(self) -> Option<T>;
}

impl<T, E: fmt::Display> OrLog<T> for Result<T, E> {
    #[track_caller]
    fn or_log(self) -> Option<T> {
        let place = std::panic::Location::caller();
        self.inspect_err(|cause| log::warn!("{cause} ({place})")).ok()
    }
}

/// Names the file in an I/O error.
pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::file(path, &cause))
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::new(format!("a record of ours is damaged: {cause}"), "run `git fsck`, then run the command again")
    }
}
