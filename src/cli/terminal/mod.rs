//! The only module that writes to the terminal. Whatever passes through it is masked and cannot move the cursor.

pub mod editor;
mod line;
mod progress;
pub mod prompt;
pub mod table;

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::Format;
use crate::error::Error;
use crate::text::safe;
use crate::ui::Ui;
use crate::{git, shell};
pub use line::{Line, Tone};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

#[derive(Default)]
struct Output {
    format: Format,
    /// What is written while the pager waits for all of it.
    held: Option<String>,
    noticed: Vec<String>,
    failure: Option<std::io::Error>,
}

fn output() -> MutexGuard<'static, Output> {
    static OUTPUT: LazyLock<Mutex<Output>> = LazyLock::new(Mutex::default);
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn set_up(color: Color, format: Format) {
    let is_allowed = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    let is_on = |is_terminal: bool| color == Color::Always || (color == Color::Auto && is_allowed && is_terminal);
    console::set_colors_enabled(is_on(std::io::stdout().is_terminal()));
    console::set_colors_enabled_stderr(is_on(std::io::stderr().is_terminal()));
    output().format = format;
}

/// `MEMTRIAGE_LOG=debug` says on standard error what could not be read, and which guard capped which claim.
pub fn start_log() {
    let Ok(filter) = std::env::var("MEMTRIAGE_LOG") else { return };
    let mut logger = env_logger::Builder::new();
    logger
        .parse_filters(&filter)
        .format(|out, record| writeln!(out, "{}: {}", record.level(), safe::line(&record.args().to_string())));
    // It fails only where a program that uses the library has a logger already.
    logger.try_init().ok();
}

pub fn format() -> Format {
    output().format
}

pub fn is_json() -> bool {
    format() == Format::Json
}

/// The width of the terminal; `None` in a pipe.
pub fn columns() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns).max(20))
}

fn write_for_people(line: &Line, end: &str) {
    match format() {
        Format::Text | Format::Legacy => document(&(line.painted(console::colors_enabled()) + end)),
        // Standard output belongs to a document.
        _ => write_aside(line, end),
    }
}

pub fn say(line: impl Into<Line>) {
    write_for_people(&line.into(), "\n");
}

/// Names the command to run next.
pub fn next_step(lead: &str, command: &str) {
    let line = Line::from(lead).and(Tone::Strong, command);
    if columns().is_none_or(|columns| line.width() < columns) {
        return say(line);
    }
    // A command is never broken, so that it can be copied.
    table::indented("", &lead.into());
    say(Line::of(Tone::Strong, format!("  {command}")));
}

fn write_aside(line: &Line, end: &str) {
    progress::pause();
    std::io::stderr().write_all((line.painted(console::colors_enabled_stderr()) + end).as_bytes()).ok();
}

/// Something to know that does not stop the command.
pub fn notice(text: &str) {
    write_aside(&Line::of(Tone::Warning, "note: ").and(Tone::Plain, text), "\n");
}

pub fn error(error: &Error) {
    write_aside(&Line::of(Tone::Bad, "error: ").and(Tone::Plain, error.to_string()), "\n");
    error.next.iter().for_each(|step| write_aside(&Line::of(Tone::Name, " help: ").and(Tone::Plain, step), "\n"));
}

/// Text for standard output whose parts were made safe by whoever composed it.
pub fn document(text: &str) {
    progress::pause();
    if let Some(held) = &mut output().held {
        return held.push_str(text);
    }
    let written = std::io::stdout().write_all(text.as_bytes()).and_then(|()| std::io::stdout().flush());
    // A reader that has seen enough, such as `head`, is no failure.
    if let Some(cause) = written.err().filter(|cause| cause.kind() != std::io::ErrorKind::BrokenPipe) {
        output().failure.get_or_insert(cause);
    }
}

/// Runs `print`, and shows what it wrote in git's pager if that fills the screen.
pub fn paged(folder: &Path, print: impl FnOnce()) {
    let Some((rows, _)) = console::Term::stdout().size_checked() else { return print() };
    output().held = Some(String::new());
    print();
    let text = output().held.take().unwrap_or_default();
    if text.lines().count() < usize::from(rows) || run_pager(folder, text.as_bytes()).is_none() {
        document(&text);
    }
}

fn run_pager(folder: &Path, text: &[u8]) -> Option<()> {
    let mut command = shell::command(&git::user_program("GIT_PAGER", folder)?);
    // Git's own defaults: keep colours, and leave the text on the screen.
    command.envs([("LESS", "FRX"), ("LV", "-c")].into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
    let mut pager = command.stdin(Stdio::piped()).spawn().ok()?;
    pager.stdin.take()?.write_all(text).ok();
    (!shell::was_not_found(pager.wait().ok()?)).then_some(())
}

pub fn json(value: impl Serialize) {
    match serde_json::to_string_pretty(&value) {
        Ok(text) => document(&(safe::json(text) + "\n")),
        Err(cause) => _ = output().failure.get_or_insert(cause.into()),
    }
}

/// Clears the progress line, and returns the first failure to write.
pub fn finish() -> Result<(), Error> {
    progress::pause();
    output().failure.take().map_or(Ok(()), |cause| Err(Error::file("standard output".as_ref(), &cause)))
}

pub struct Terminal;

impl Ui for Terminal {
    fn notice(&self, text: &str) {
        if !output().noticed.iter().any(|known| known == text) {
            output().noticed.push(text.to_string());
            notice(text);
        }
    }

    fn detail(&self, line: &str) {
        say(format!("  {line}"));
    }

    fn step(&self, step: &'static str) {
        progress::step(step);
    }

    fn progress(&self, done: usize, total: usize) {
        progress::bar(done, total);
    }
}
