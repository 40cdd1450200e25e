//! Findings for a terminal.

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};

use crate::cli::terminal::{self, Line, Tone, table};
use crate::rules::{Finding, Severity, secret};
use crate::settings::Settings;
use crate::store::Page;
use crate::text::{safe, shorten};

const LONGEST_LINE: usize = 160;

pub fn tone_of(severity: Severity) -> Tone {
    match severity {
        Severity::Error => Tone::Bad,
        Severity::Warning => Tone::Warning,
        Severity::Hint => Tone::Name,
    }
}

pub fn print<'a>(findings: impl IntoIterator<Item = &'a Finding>) {
    let row = |finding: &Finding| {
        vec![
            Line::of(Tone::Strong, format!("{}:{}", finding.note, finding.line)),
            Line::of(tone_of(finding.severity), finding.rule),
            Line::of(Tone::Dim, &finding.id),
            Line::from(&finding.message),
        ]
    };
    table::print(findings.into_iter().map(row).collect());
}

/// Errors and warnings, each with its line.
pub fn print_serious(findings: &[Finding], notes: &[Page], settings: &Settings) {
    for finding in findings.iter().filter(|finding| finding.severity != Severity::Hint) {
        if let Some(note) = notes.iter().find(|note| note.path == finding.note) {
            print_excerpt(finding, note, settings);
        }
    }
}

/// A finding with the line that it points at, drawn by miette.
fn print_excerpt(finding: &Finding, note: &Page, settings: &Settings) {
    let (text, above) = (secret::masked_text(note, settings), finding.line.saturating_sub(1));
    let line = safe::line(&shorten(text.lines().nth(above).unwrap_or_default(), LONGEST_LINE)).into_owned();
    // Only that line is handed over, under its own number, so nothing around it can leak.
    let source = "\n".repeat(above) + &line;
    let label = (!line.is_empty()).then(|| LabeledSpan::underline(above..source.len()));
    let severity =
        if finding.severity == Severity::Error { miette::Severity::Error } else { miette::Severity::Warning };
    let message =
        safe::line(&format!("{}:{}: {}: {}", finding.note, finding.line, finding.rule, finding.message)).into_owned();
    let diagnostic = MietteDiagnostic::new(&message).with_severity(severity).with_labels(label);
    let report = miette::Report::new(diagnostic).with_source_code(NamedSource::new(safe::line(&finding.note), source));
    let theme = if console::colors_enabled() { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_break_words(false);
    let mut drawn = String::new();
    match handler.with_width(terminal::columns().unwrap_or(1000)).render_report(&mut drawn, report.as_ref()) {
        Ok(()) => terminal::document(&drawn),
        Err(_) => terminal::say(message),
    }
}
