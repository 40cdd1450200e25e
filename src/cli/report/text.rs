//! Findings for a terminal.

use crate::cli::terminal::{Line, Tone, table};
use crate::rules::{Finding, Severity};
use crate::text::count;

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

/// "1 error, 3 warnings, 5 hints".
pub fn tally(findings: &[Finding]) -> String {
    let counts = [Severity::Error, Severity::Warning, Severity::Hint]
        .map(|severity| (super::count_of(findings, severity), severity.name()));
    let parts: Vec<String> =
        counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)).collect();
    if parts.is_empty() { "no findings".to_string() } else { parts.join(", ") }
}
