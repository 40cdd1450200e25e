//! Findings for a terminal.

use crate::cli::terminal::{Line, Tone, table};
use crate::rules::{Finding, Severity};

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
