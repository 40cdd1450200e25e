//! Commands from the user's own settings: the editor, the pager and the writer. Nothing from a note is ever run.

use std::process::{Command, ExitStatus};

/// Runs as git would run it, through the shell. Further arguments are passed on as they are.
pub fn command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{line} \"$@\"")).arg(line);
    command
}

pub fn was_not_found(status: ExitStatus) -> bool {
    matches!(status.code(), Some(126 | 127))
}
