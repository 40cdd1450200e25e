//! Commands from the user's own settings: the editor, the pager, the writer and the judge. Nothing from a note is ever run.

use std::collections::VecDeque;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::clock::Stopwatch;
use crate::text;

/// Of each of a command's two outputs, the end is kept.
const MOST_OUTPUT_BYTES: usize = 1 << 20;

/// How long output may still come after the command has ended, from a child that has left its process group.
const LINGERING: Duration = Duration::from_millis(500);

/// Runs as git would run it, through the shell. Further arguments are passed on as they are.
pub fn command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{line} \"$@\"")).arg(line);
    command
}

pub fn was_not_found(status: ExitStatus) -> bool {
    matches!(status.code(), Some(126 | 127))
}

/// A command line for [`filter`].
pub fn script(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

pub struct Output {
    /// The end of what it wrote.
    pub text: String,
    pub is_whole: bool,
}

/// Runs a filter: text in, text out. All that it starts ends with it. The error says what went wrong.
pub fn filter(mut command: Command, input: &str, patience: Duration) -> Result<Output, String> {
    let mut run = || -> std::io::Result<_> {
        // A file, since a command that reads nothing would block a pipe.
        let mut given = tempfile::tempfile()?;
        given.write_all(input.as_bytes())?;
        given.rewind()?;
        let _group = AtEnd::killing_group_of(&mut command)?;
        let mut child = command.stdin(given).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (output, complaint) = (Tail::of(child.stdout.take())?, Tail::of(child.stderr.take())?);
        Ok((crate::clock::wait_for(&mut child, patience)?, output, complaint))
    };
    let (status, output, complaint) = run().map_err(|cause| format!("could not be run: {cause}"))?;
    let (output, complaint) = (output.finish(), complaint.finish());
    let Some(status) = status else { return Err(format!("gave no answer in {} s", patience.as_secs())) };
    if !status.success() {
        let said = [&complaint, &output].into_iter().find_map(|said| said.text.trim_end().lines().last());
        let last_words = said.map(|line| format!(": {}", text::shorten(line, 200))).unwrap_or_default();
        return Err(format!("ended with {status}{last_words}"));
    }
    if output.text.trim().is_empty() { Err("wrote nothing".into()) } else { Ok(output) }
}

/// A shell that cleans up when this value is dropped or this program ends, also by Ctrl-C or SIGKILL. It waits for the
/// end of its input, which the system closes in each case.
pub struct AtEnd(Child);

impl AtEnd {
    pub fn removing(folder: &Path) -> std::io::Result<Self> {
        Self::start(script("read _; rm -rf \"$0\"").arg(folder))
    }

    /// Puts a command in a new process group, which is killed at the end. Windows has no such groups.
    fn killing_group_of(command: &mut Command) -> std::io::Result<Self> {
        let guard = Self::start(&mut script(if cfg!(unix) { "read _; kill -s KILL -- -$$" } else { "read _" }))?;
        join_group(command, guard.0.id());
        Ok(guard)
    }

    fn start(shell: &mut Command) -> std::io::Result<Self> {
        // In a group of its own, the terminal's Ctrl-C does not reach it.
        join_group(shell, 0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for AtEnd {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.0.wait().ok();
    }
}

#[cfg(unix)]
fn join_group(command: &mut Command, leader: u32) {
    std::os::unix::process::CommandExt::process_group(command, leader.cast_signed());
}

#[cfg(not(unix))]
fn join_group(_: &mut Command, _: u32) {}

/// Reads a pipe to its end, however much it brings.
struct Tail {
    /// The last bytes, and how many came in all.
    read: Arc<Mutex<(VecDeque<u8>, usize)>>,
    reader: JoinHandle<()>,
}

impl Tail {
    fn of(pipe: Option<impl Read + Send + 'static>) -> std::io::Result<Self> {
        let read = Arc::<Mutex<(VecDeque<u8>, usize)>>::default();
        let shared = read.clone();
        let reader = std::thread::Builder::new().spawn(move || {
            let (Some(mut pipe), mut part) = (pipe, [0; 8192]) else { return };
            while let Ok(length @ 1..) = pipe.read(&mut part) {
                let (bytes, total) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend(&part[..length]);
                bytes.drain(..bytes.len().saturating_sub(MOST_OUTPUT_BYTES));
                *total += length;
            }
        })?;
        Ok(Self { read, reader })
    }

    fn finish(self) -> Output {
        let watch = Stopwatch::start();
        while !self.reader.is_finished() && !watch.has_run(LINGERING) {
            std::thread::sleep(Duration::from_millis(1));
        }
        let (bytes, total) = &mut *self.read.lock().unwrap_or_else(PoisonError::into_inner);
        Output { is_whole: bytes.len() == *total, text: text::encoding::plain(bytes.make_contiguous()) }
    }
}
