//! Findings as Markdown: the audit report, and a table for a pull request.

use chrono::NaiveDate;

use crate::operations::report::saved::HEADINGS;
use crate::operations::report::{section, table};
use crate::rules::{Category, Finding};
use crate::text::{count, links, safe};

/// An unused note, with the day of its last use.
type Unused = (String, Option<NaiveDate>);

/// `unused` is `None` where nothing shows what was used.
pub fn audit(day: NaiveDate, notes: usize, findings: &[Finding], unused: Option<&[Unused]>) -> String {
    let summary = format!("{}: {}", count(notes, "note"), super::tally(findings));
    let mut report = format!("# Memory Audit — {day}\n\n## Summary\n\n{summary}.\n");
    for (category, heading) in Category::SECTIONS.into_iter().zip(HEADINGS) {
        let bullet = |Finding { note, rule, line, message, .. }: &Finding| {
            format!("{} — {rule}, line {line}: {}", link(note), safe::markdown(message))
        };
        report += &section(heading, findings.iter().filter(|finding| category.holds(finding)).map(bullet));
    }
    let bullet = |(note, last): &Unused| {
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

pub fn summary(title: &str, findings: &[Finding]) -> String {
    let row = |finding: &Finding| {
        [format!("{}:{}", finding.note, finding.line), finding.rule.to_string(), finding.message.clone()]
    };
    match findings {
        [] => format!("## {title}\n"),
        _ => format!("## {title}\n\n{}", table(["Note", "Rule", "Finding"], findings.iter().map(row))),
    }
}
