//! Commands from the user's own settings: the editor, the pager, the writer and the judge. Nothing from a note is ever run.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::clock::Stopwatch;
use crate::text;

const MOST_OUTPUT_BYTES: usize = 1 << 20;

/// How long output may still come after the command has ended, from a child that it left behind.
const LINGERING: Duration = Duration::from_millis(200);

/// Runs as git would run it, through the shell. Further arguments are passed on as they are.
pub fn command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{line} \"$@\"")).arg(line);
    command
}

pub fn was_not_found(status: ExitStatus) -> bool {
    matches!(status.code(), Some(126 | 127))
}

/// Runs a filter in a folder: text in, text out. The error says what went wrong.
pub fn filter(line: &str, input: &str, folder: &Path, patience: Duration) -> Result<String, String> {
    let run = || -> std::io::Result<_> {
        // A file, since a command that reads nothing would block a pipe.
        let mut given = tempfile::tempfile()?;
        given.write_all(input.as_bytes())?;
        given.rewind()?;
        let mut shell = Command::new("sh");
        let mut child = shell
            .args(["-c", line])
            .current_dir(folder)
            .stdin(given)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (output, complaint) = (drained(child.stdout.take())?, drained(child.stderr.take())?);
        Ok((crate::clock::wait_for(&mut child, patience)?, output, complaint))
    };
    let (status, output, complaint) = run().map_err(|cause| format!("could not be run: {cause}"))?;
    let watch = Stopwatch::start();
    let next = |parts: &mpsc::Receiver<_>| {
        if watch.has_run(LINGERING) { parts.try_recv().ok() } else { parts.recv_timeout(LINGERING).ok() }
    };
    let [output, complaint] =
        [output, complaint].map(|parts| Vec::<u8>::from_iter(std::iter::from_fn(|| next(&parts)).flatten()));
    let last_words =
        text::shorten(text::encoding::plain(&complaint).trim_end().lines().last().unwrap_or_default(), 200);
    match (status, text::encoding::plain(&output)) {
        _ if output.len() > MOST_OUTPUT_BYTES => Err(format!("wrote more than {} KB", MOST_OUTPUT_BYTES >> 10)),
        (None, _) => Err(format!("gave no answer in {} s", patience.as_secs())),
        (Some(status), _) if !status.success() => {
            Err(format!("ended with {status}{}{last_words}", if last_words.is_empty() { "" } else { ": " }))
        }
        (_, text) if text.trim().is_empty() => Err("wrote nothing".into()),
        (_, text) => Ok(text),
    }
}

/// What a pipe brings, in parts. It is closed when it has brought too much, which ends a command that floods it.
fn drained(pipe: Option<impl Read + Send + 'static>) -> std::io::Result<mpsc::Receiver<Vec<u8>>> {
    let (sender, parts) = mpsc::channel();
    let drain = move || {
        let (mut pipe, mut part) = (pipe?.take(2 * MOST_OUTPUT_BYTES as u64), [0; 8192]);
        while let Ok(length @ 1..) = pipe.read(&mut part) {
            sender.send(part[..length].to_vec()).ok()?;
        }
        Some(())
    };
    std::thread::Builder::new().spawn(drain).map(|_| parts)
}
