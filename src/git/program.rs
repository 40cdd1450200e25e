//! Runs the `git` program.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use super::{Repo, complaint};
use crate::error::{Error, Result};

/// What git exports to hooks; left set, it would point us at the wrong repository.
pub(super) const INHERITED: [&str; 11] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_DIFF_OPTS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

pub(super) fn clean() -> Command {
    let mut command = Command::new("git");
    super::leave_repository(&mut command);
    command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_FLUSH", "0"), ("LANGUAGE", "en")]);
    command
}

pub(super) fn cannot_run(cause: std::io::Error) -> Error {
    Error::new(format!("cannot run git: {cause}"), "install git and put it on PATH").stopping_all(true)
}

/// Runs a command to its end, whatever its exit code.
pub(super) fn attempt(command: &mut Command, input: &[u8]) -> Result<Output> {
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    let mut child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(cannot_run)?;
    std::thread::scope(|scope| {
        if let Some(mut stdin) = child.stdin.take() {
            // A failed write shows in git's own exit code.
            std::thread::Builder::new().spawn_scoped(scope, move || stdin.write_all(input).ok()).map_err(cannot_run)?;
        }
        child.wait_with_output().map_err(cannot_run)
    })
}

pub(super) fn output(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    succeeded(attempt(command, input)?)
}

pub(super) fn succeeded(done: Output) -> Result<Vec<u8>> {
    if done.status.success() {
        return Ok(done.stdout);
    }
    super::require_recent()?;
    Err(complaint::error(&complaint::of(&done)))
}

/// The output without the space around it.
pub(super) fn text(command: &mut Command, input: &[u8]) -> Result<String> {
    output(command, input).map(|answer| String::from_utf8_lossy(&answer).trim().to_string())
}

/// The fields of `-z` output.
pub(super) fn fields(output: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    output.split(|&byte| byte == 0).filter(|field| !field.is_empty()).map(String::from_utf8_lossy)
}

/// The shell command that git would use as `GIT_EDITOR` or `GIT_PAGER`.
pub fn user_program(variable: &str, folder: &Path) -> Option<String> {
    text(clean().current_dir(folder).args(["var", variable]), &[]).ok()
}

/// Git's own text merge, in place and with markers. Returns whether it was clean.
pub fn run_merge_file(base: &Path, ours: &Path, theirs: &Path) -> Result<bool> {
    let labels = ["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--"];
    Ok(attempt(clean().args(labels).args([ours, base, theirs]), &[])?.status.success())
}

/// Asks a remote for a ref, with no credentials and no prompt. `None` means no answer in time.
pub fn has_remote_ref(url: &str, name: &str, patience: Duration) -> Option<bool> {
    let mut command = clean();
    command.envs([
        ("GIT_TERMINAL_PROMPT", "0"),
        ("GIT_ASKPASS", ""),
        ("SSH_ASKPASS", ""),
        ("GIT_ALLOW_PROTOCOL", "http:https"),
    ]);
    command.args(["-c", "credential.helper=", "-c", "http.followRedirects=false", "-c", "http.extraHeader="]);
    command.args(["ls-remote", "--exit-code", "--", url, name]).current_dir(std::env::temp_dir());
    finish_within(&mut command, patience).map(|code| code == 0)
}

pub(super) fn finish_within(command: &mut Command, patience: Duration) -> Option<i32> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    crate::clock::wait_for(&mut child, patience).ok()??.code()
}

impl Repo {
    /// Git, for a command that the user is to type. A bare `git` might reach their project and not this repository.
    pub fn as_typed(&self) -> String {
        format!("git -C {}", crate::text::safe::argument(&self.root.to_string_lossy()))
    }

    /// For commands that run the user's hooks, which expect ordinary pathspecs.
    pub(super) fn porcelain(&self) -> Command {
        let mut command = clean();
        command.arg("--git-dir").arg(&self.own);
        if self.root.is_dir() {
            command.arg("--work-tree").arg(&self.root).current_dir(&self.root);
        }
        command
    }

    /// May reach a remote.
    pub(super) fn online(&self) -> Command {
        let mut command = self.porcelain();
        command.env_remove("GIT_NO_LAZY_FETCH");
        command
    }

    /// Offline, with history as the user sees it.
    pub(super) fn as_seen(&self) -> Command {
        let mut command = self.porcelain();
        // Before git 2.45, only this keeps a partial clone from fetching what it lacks.
        command.env("GIT_ALLOW_PROTOCOL", "none");
        command
    }

    /// Offline, with literal paths, and with objects as git2 and a push see them.
    pub(super) fn git(&self) -> Command {
        let mut command = self.as_seen();
        command.args(["--literal-pathspecs", "--no-replace-objects"]);
        command
    }

    pub(super) fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        output(self.git().args(arguments), &[])
    }
}
