//! Git's own complaint, with the advice that fits it.

use std::path::Path;
use std::process::Output;

use crate::error::Error;

/// Words of a complaint in lower case, and the next step. The first row that fits counts.
const ADVICE: [(&[&str], &str); 11] = [
    (
        &["no space left", "out of diskspace", "disk quota", "file too large"],
        "check that the disk has room, then run the command again",
    ),
    (
        &["permission denied", "read-only file system", "insufficient permission"],
        "check that you may read and write the repository, then run the command again",
    ),
    (&["would be replaced by"], "give the file one kind of line end, or set core.safecrlf to warn"),
    (&["filter"], "repair or unlock that filter until `git add` works, then run the command again"),
    (&[".lock"], "if no other git command is running, remove the .lock file named above and run the command again"),
    (
        &["cannot lock references", "data is locked"],
        "if no other git command is running, remove reftable/tables.list.lock in the git directory",
    ),
    (&["dubious ownership", "not owned by"], "if you trust it: git config --global --add safe.directory <its folder>"),
    (&["config"], "correct that setting, then run the command again"),
    (&["check-rules"], "a sparse checkout needs git 2.41 or later: upgrade git, or run `git sparse-checkout disable`"),
    (&["old reference value", "but expected"], "another program moved the branch; run the command again"),
    (
        &["not found", "bad object", "unable to read", "missing"],
        "run `git fsck` to see what the repository lacks; in a partial clone, fetch it",
    ),
];

pub(super) fn error(complaint: &str) -> Error {
    let lower = complaint.to_lowercase();
    let fitting = ADVICE.iter().find(|(words, _)| words.iter().any(|word| lower.contains(word)));
    let next = fitting.map_or("repair what git reports, then run the command again", |(_, next)| next);
    // A file with mixed line ends is no reason to give up on the others.
    Error::new(format!("git: {complaint}"), next).stopping_all(!lower.contains("would be replaced by"))
}

impl From<git2::Error> for Error {
    fn from(cause: git2::Error) -> Self {
        error(cause.message())
    }
}

/// What the program said went wrong, on one line.
pub(super) fn of(done: &Output) -> String {
    let text = String::from_utf8_lossy(&done.stderr);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("hint:"));
    let lines: Vec<&str> =
        lines.map(|line| line.trim_start_matches("fatal: ").trim_start_matches("error: ")).take(4).collect();
    if lines.is_empty() { format!("it ended with {}", done.status) } else { lines.join("; ") }
}

pub(super) fn cannot_open(root: &Path, cause: &git2::Error) -> Error {
    let cause = format!("cannot open the repository at {}: {}", root.display(), cause.message());
    Error::new(cause, "run `git status` there and repair what it reports")
}
