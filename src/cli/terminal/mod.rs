//! The only module that writes to the terminal. Whatever passes through it is masked and cannot move the cursor.

pub mod editor;
mod line;
mod pager;
pub mod progress;
pub mod prompt;
pub mod table;

use std::io::{IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::Format;
use crate::error::Error;
use crate::text::{safe, secrets};
use crate::ui::Ui;
pub use line::{Line, Tone};
pub use pager::paged;

const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

#[derive(Default)]
struct Output {
    buffer: Vec<u8>,
    format: Format,
    /// The pager is waiting for all of it.
    is_held: bool,
    noticed: Vec<String>,
    failure: Option<std::io::Error>,
}

fn output() -> MutexGuard<'static, Output> {
    static OUTPUT: LazyLock<Mutex<Output>> = LazyLock::new(Mutex::default);
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    fn write(&mut self, text: &str) {
        self.buffer.extend(text.as_bytes());
        if !self.is_held && (self.buffer.len() > BUFFER_BYTES || std::io::stdout().is_terminal()) {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let (bytes, mut out) = (std::mem::take(&mut self.buffer), std::io::stdout());
        // A reader that has seen enough, such as `head`, is no failure.
        if let Err(cause) = out.write_all(&bytes).and_then(|()| out.flush())
            && cause.kind() != std::io::ErrorKind::BrokenPipe
        {
            self.failure.get_or_insert(cause);
        }
    }

    fn write_aside(&mut self, text: &str) {
        if !self.is_held {
            self.flush();
        }
        std::io::stderr().write_all(text.as_bytes()).ok();
    }
}

pub fn set_up(color: Color, format: Format) {
    let is_allowed = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    let is_on = |is_terminal: bool| color == Color::Always || (color == Color::Auto && is_allowed && is_terminal);
    console::set_colors_enabled(is_on(std::io::stdout().is_terminal()));
    console::set_colors_enabled_stderr(is_on(std::io::stderr().is_terminal()));
    output().format = format;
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
    progress::pause();
    let mut output = output();
    match output.format {
        Format::Text | Format::Legacy => output.write(&(line.painted(console::colors_enabled()) + end)),
        // Standard output belongs to a document.
        _ => output.write_aside(&(line.painted(console::colors_enabled_stderr()) + end)),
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

fn aside(line: &Line) {
    progress::pause();
    output().write_aside(&(line.painted(console::colors_enabled_stderr()) + "\n"));
}

/// Something to know that does not stop the command.
pub fn notice(text: &str) {
    aside(&Line::of(Tone::Warning, "note: ").and(Tone::Plain, text));
}

pub fn error(error: &Error) {
    aside(&Line::of(Tone::Bad, "error: ").and(Tone::Plain, error.to_string()));
    error.next.iter().for_each(|step| aside(&Line::of(Tone::Name, " help: ").and(Tone::Plain, step)));
}

/// Text for standard output whose parts were made safe by whoever composed it.
pub fn document(text: &str) {
    progress::pause();
    output().write(text);
}

pub fn json(mut value: Value) {
    // Masking the finished text could break its quoting.
    mask_strings(&mut value);
    let text = format!("{value:#}\n");
    // JSON escapes only the ASCII control characters by itself.
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character != '\n' && safe::is_harmful(character) {
            true => escaped.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            false => escaped.push(character),
        }
    }
    document(&escaped);
}

fn mask_strings(value: &mut Value) {
    match value {
        Value::String(text) if secrets::may_hold_one(text) => *text = secrets::mask(text).into_owned(),
        Value::Array(values) => values.iter_mut().for_each(mask_strings),
        Value::Object(fields) => fields.values_mut().for_each(mask_strings),
        _ => {}
    }
}

/// Writes what is still buffered.
pub fn finish() -> Result<(), Error> {
    progress::pause();
    let mut output = output();
    output.flush();
    output.failure.take().map_or(Ok(()), |cause| Err(Error::file("standard output".as_ref(), &cause)))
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
}
