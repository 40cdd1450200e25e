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
    // The npm launcher says so where npx has started it, and the program is not on PATH.
    let is_by_npx = std::env::var_os("MEMTRIAGE_CALLED_AS").is_some_and(|caller| caller == "npx");
    let mut line = format!("{} {arguments}", if is_by_npx { "npx git-memtriage" } else { "git memtriage" });
    for flag in FLAGS.get().into_iter().flatten() {
        if !line.contains(flag.as_str()) {
            line = format!("{line} {flag}");
        }
    }
    line
}
