//! Findings as Markdown: the audit report, and a table for a pull request.

use chrono::NaiveDate;

use crate::rules::{Category, Finding};
use crate::text::{count, links, safe};

/// In the order of [`Category::SECTIONS`].
pub const HEADINGS: [&str; 4] = ["1. Validator Findings", "2. Stale", "3. Duplicate Suspects", "4. Broken References"];

/// `unused` is each unused note with the day of its last use; `None` where nothing shows what was used.
pub fn audit(
    day: NaiveDate,
    notes: usize,
    findings: &[Finding],
    unused: Option<&[(String, Option<NaiveDate>)]>,
) -> String {
    let mut report = format!(
        "# Memory Audit — {day}\n\n## Summary\n\n{}: {}.\n",
        count(notes, "note"),
        super::text::tally(findings)
    );
    for (category, heading) in Category::SECTIONS.into_iter().zip(HEADINGS) {
        let bullet = |finding: &Finding| {
            format!(
                "{} — {}, line {}: {}",
                link(&finding.note),
                finding.rule,
                finding.line,
                safe::markdown(&finding.message)
            )
        };
        report += &section(heading, findings.iter().filter(|finding| category.holds(finding)).map(bullet));
    }
    let bullet = |(note, last): &(String, Option<NaiveDate>)| {
        format!("{} — {}", link(note), last.map_or("no use on record".into(), |day| format!("last used {day}")))
    };
    match unused {
        Some(unused) => report + &section("5. Unused", unused.iter().map(bullet)),
        None => report + "\n## 5. Unused\n\n(unknown: no transcript or session summary covers the last weeks)\n",
    }
}

pub fn link(note: &str) -> String {
    format!("[{}]({})", safe::markdown(note), safe::line(&links::spell(note)))
}

/// A heading with a bullet for each item, whose text is safe already.
pub fn section(heading: &str, items: impl Iterator<Item = String>) -> String {
    let bullets: String = items.map(|item| format!("- {item}\n")).collect();
    format!("\n## {heading}\n\n{}", if bullets.is_empty() { "(none)\n" } else { &bullets })
}

pub fn table<const CELLS: usize>(header: [&str; CELLS], rows: impl Iterator<Item = [String; CELLS]>) -> String {
    let rows: String = rows.map(|row| format!("| {} |\n", row.map(|cell| safe::markdown(&cell)).join(" | "))).collect();
    format!("| {} |\n|{}\n{rows}", header.join(" | "), "---|".repeat(CELLS))
}

pub fn summary(title: &str, findings: &[Finding]) -> String {
    let row = |finding: &Finding| {
        [format!("{}:{}", finding.note, finding.line), finding.rule.to_string(), finding.message.clone()]
    };
    match findings {
        [] => format!("## {title}\n"),
        _ => format!("## {title}\n\n{}", table(["Note", "Rule", "Finding"], findings.iter().map(row))),
    }
}
