//! The commands that messages advise. Each has the flags of this run that say what to work on, so it works as printed.

use std::fmt::Display;
use std::sync::OnceLock;

static FLAGS: OnceLock<Vec<String>> = OnceLock::new();

/// `flags` are words for a shell, such as `--store '/my notes'`. Only the first call counts.
pub fn carry(flags: Vec<String>) {
    FLAGS.get_or_init(|| flags);
}

/// `command("sync")` is "git memtriage sync", and then those flags.
pub fn command(arguments: impl Display) -> String {
    let mut line = format!("git memtriage {arguments}");
    for flag in FLAGS.get().into_iter().flatten() {
        if !line.contains(flag.as_str()) {
            line = format!("{line} {flag}");
        }
    }
    line
}
