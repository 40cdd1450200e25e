//! One `git` process that answers many questions about paths, as they come.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::{complaint, program};
use crate::error::Result;

/// The dot keeps a name that starts with a colon from being a pathspec's magic.
pub(super) fn question(path: &str) -> String {
    format!("./{}\0", path.replace('\0', ""))
}

pub(super) struct Dialogue {
    child: Option<Child>,
    answers: BufReader<ChildStdout>,
}

impl Dialogue {
    /// The `fields` fields of git's answer for one path. `slot` keeps the process, unless it has failed.
    pub fn ask(
        slot: &mut Option<Self>,
        command: impl FnOnce() -> Command,
        path: &str,
        fields: usize,
    ) -> Result<Vec<String>> {
        let mut dialogue = slot.take().map_or_else(|| Self::start(command()), Ok)?;
        if let Some(answer) = dialogue.exchange(path, fields) {
            *slot = Some(dialogue);
            return Ok(answer);
        }
        let done = dialogue.child.take().map(Child::wait_with_output).transpose().map_err(program::cannot_run)?;
        Err(complaint::error(&done.as_ref().map(complaint::of).unwrap_or_default()))
    }

    fn start(mut command: Command) -> Result<Self> {
        command.env("GIT_FLUSH", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(program::cannot_run)?;
        let answers = child.stdout.take().ok_or_else(|| complaint::error("its output cannot be read"))?;
        Ok(Self { child: Some(child), answers: BufReader::new(answers) })
    }

    /// `None` where git has ended.
    fn exchange(&mut self, path: &str, fields: usize) -> Option<Vec<String>> {
        self.child.as_mut()?.stdin.as_mut()?.write_all(question(path).as_bytes()).ok()?;
        let mut field = || {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).ok()?;
            Some(String::from_utf8_lossy(bytes.strip_suffix(&[0])?).into_owned())
        };
        (0..fields).map(|_| field()).collect()
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.child.as_mut().map(Child::wait);
    }
}
