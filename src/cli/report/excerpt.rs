//! A finding with the line that it points at, drawn by miette.

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};

use crate::cli::terminal;
use crate::rules::{Finding, Severity, secret};
use crate::settings::Settings;
use crate::store::Page;
use crate::text::{safe, shorten};

const LONGEST_LINE: usize = 160;

pub fn print(finding: &Finding, note: &Page, settings: &Settings) {
    let text = secret::masked_text(note, settings);
    let line = text
        .lines()
        .nth(finding.line.saturating_sub(1))
        .map(|line| safe::line(&shorten(line, LONGEST_LINE)).into_owned());
    // Only that line is handed over, under its own number, so nothing around it can leak.
    let source = "\n".repeat(finding.line.saturating_sub(1)) + line.as_deref().unwrap_or_default();
    let label = line
        .filter(|line| !line.is_empty())
        .map(|line| LabeledSpan::underline(source.len() - line.len()..source.len()));
    let severity =
        if finding.severity == Severity::Error { miette::Severity::Error } else { miette::Severity::Warning };
    let message =
        safe::line(&format!("{}:{}: {}: {}", finding.note, finding.line, finding.rule, finding.message)).into_owned();
    let diagnostic = MietteDiagnostic::new(&message).with_severity(severity).with_labels(label);
    let report = miette::Report::new(diagnostic).with_source_code(NamedSource::new(safe::line(&finding.note), source));
    let theme = if console::colors_enabled() { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .with_break_words(false)
        .with_width(terminal::columns().unwrap_or(1000));
    let mut drawn = String::new();
    match handler.render_report(&mut drawn, report.as_ref()) {
        Ok(()) => terminal::document(&drawn),
        Err(_) => terminal::say(message),
    }
}
