//! Git's pager, for output that is longer than the terminal.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use super::output;
use crate::{git, shell};

/// Runs `print`, and shows what it wrote in the pager if that fills the screen.
pub fn paged(folder: &Path, print: impl FnOnce()) {
    let Some((rows, _)) = console::Term::stdout().size_checked() else { return print() };
    output().is_held = true;
    print();
    let mut output = output();
    output.is_held = false;
    let is_long = memchr::memchr_iter(b'\n', &output.buffer).count() >= usize::from(rows);
    if is_long && show(folder, &output.buffer).is_some() {
        output.buffer.clear();
    }
    output.flush();
}

fn show(folder: &Path, text: &[u8]) -> Option<()> {
    let mut command = shell::command(&git::user_program("GIT_PAGER", folder)?);
    // Git's own defaults: keep colours, and leave the text on the screen.
    command.envs([("LESS", "FRX"), ("LV", "-c")].into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
    let mut pager = command.stdin(Stdio::piped()).spawn().ok()?;
    pager.stdin.take()?.write_all(text).ok();
    (!shell::was_not_found(pager.wait().ok()?)).then_some(())
}
