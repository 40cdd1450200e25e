//! Findings as GitHub's workflow commands, which annotate a pull request and need no code scanning.

use crate::cli::terminal;
use crate::operations::impact::Impact;
use crate::rules::{Finding, Severity};
use crate::store::Place;
use crate::text::safe;

pub fn print_serious(place: &Place, findings: &[Finding]) {
    findings.iter().filter(|finding| finding.severity != Severity::Hint).for_each(|finding| print(place, finding));
}

pub fn print_impact(place: &Place, impact: &Impact) {
    impact.findings.iter().for_each(|finding| print(place, finding));
    for entry in impact.likely() {
        let message = format!("This change bears on \"{}\". Is it still true? See {}.", entry.text, entry.places());
        annotate("notice", &file_of(place, &entry.note), entry.line, "to read", &message);
    }
}

fn print(place: &Place, finding: &Finding) {
    let level = if finding.severity == Severity::Hint { "notice" } else { finding.severity.name() };
    annotate(level, &file_of(place, &finding.note), finding.line, finding.rule, &finding.message);
}

fn file_of(place: &Place, note: &str) -> String {
    place.path_in_checkout(note).unwrap_or_else(|| place.root.join(note).to_string_lossy().into_owned())
}

fn annotate(level: &str, file: &str, line: usize, title: &str, message: &str) {
    // The runner decodes `%0A`, and a line break would start a command of the text's own.
    let escaped = |text: &str| safe::line(text).replace('%', "%25");
    let (file, line) = (escaped(file).replace(':', "%3A").replace(',', "%2C"), line.max(1));
    terminal::document(&format!("::{level} file={file},line={line},title=memtriage {title}::{}\n", escaped(message)));
}
