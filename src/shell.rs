//! Commands from the user's own settings: the editor, the pager and the writer. Nothing from a note is ever run.

use std::io::{Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

const MOST_OUTPUT_BYTES: u64 = 1 << 20;

/// Runs as git would run it, through the shell. Further arguments are passed on as they are.
pub fn command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{line} \"$@\"")).arg(line);
    command
}

pub fn was_not_found(status: ExitStatus) -> bool {
    matches!(status.code(), Some(126 | 127))
}

/// Runs a filter: text in, text out. The error says what went wrong.
pub fn filter(line: &str, input: &str, patience: Duration) -> Result<String, String> {
    // Files, since a command may read nothing or leave a child behind, and either would block a pipe.
    let run = || -> std::io::Result<_> {
        let (mut given, mut written) = (tempfile::tempfile()?, tempfile::tempfile()?);
        given.write_all(input.as_bytes())?;
        given.rewind()?;
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).stdin(given).stdout(written.try_clone()?).stderr(Stdio::null());
        let status = crate::clock::wait_for(&mut shell.spawn()?, patience)?;
        let mut text = Vec::new();
        written.rewind()?;
        written.take(MOST_OUTPUT_BYTES).read_to_end(&mut text)?;
        Ok((status, crate::text::encoding::plain(&text)))
    };
    match run().map_err(|cause| format!("could not be run: {cause}"))? {
        (None, _) => Err(format!("gave no answer in {} s", patience.as_secs())),
        (Some(status), _) if !status.success() => Err(format!("ended with {status}")),
        (_, text) if text.trim().is_empty() => Err("wrote nothing".into()),
        (_, text) => Ok(text),
    }
}
