//! Markdown: the audit report, the hygiene report, and a table for a pull request.

use chrono::NaiveDate;

use crate::advice;
use crate::hygiene::class::{Class, Standing, Step};
use crate::hygiene::overrides;
use crate::operations::report::saved::HEADINGS;
use crate::operations::report::{section, table};
use crate::rules::{Category, Finding};
use crate::store::{Budget, Store};
use crate::text::{count, links, safe};

const HEALTHY_ENTRIES: usize = 30;
const TARGET_ENTRIES: usize = 40;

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

/// Says nothing of whether the notes are true.
pub fn size_verdict(store: &Store) -> String {
    let budgets = || store.indexes.iter().map(Budget::of);
    match budgets().map(|budget| budget.entries).max().unwrap_or(0) {
        _ if budgets().any(|budget| budget.cut.is_some()) => {
            format!("The index is too large: {compact}", compact = advice::command("compact"))
        }
        ..HEALTHY_ENTRIES => "The index is healthy in size.".into(),
        entries => format!("The index has {entries} entries; the target is {TARGET_ENTRIES}."),
    }
}

/// Each note's class, the proposed promotions and a summary.
pub fn hygiene(day: NaiveDate, store: &Store, standings: &[Standing]) -> String {
    let entries: usize = store.indexes.iter().map(|index| Budget::of(index).entries).sum();
    let lines: usize = store.indexes.iter().map(|index| index.text.lines().count()).sum();
    let kilobytes = store.open_notes().map(|note| note.text.len()).sum::<usize>().div_ceil(1024);
    let mut report = format!("# Memory Hygiene — {day}\n\n**MEMORY.md:** {entries} entries / {lines} lines\n");
    report += &format!("**Topic files:** {} files, total {kilobytes} KB\n\n", store.open_notes().count());
    report += &format!("{}\n\n## Classification\n\n", size_verdict(store));
    let row = |standing: &Standing| {
        let last = standing.last_referenced.map_or("—".into(), |day| day.to_string());
        let duplicate = if standing.duplicate { "Yes" } else { "No" };
        [standing.note.clone(), standing.class.name(), last, duplicate.into(), format!("{:?}", standing.action)]
    };
    let header = ["Entry / file", "Class", "Last referenced", "Duplicate?", "Proposed action"];
    report += &table(header, standings.iter().map(row));
    let with = |step: Step| standings.iter().filter(move |standing| standing.action == step);
    let promotions = || with(Step::Promote).filter(|standing| standing.class == Class::Enforce);
    let promotion = |standing: &Standing| {
        let rule = store.note(&standing.note).map(|note| overrides::block_for(note, &standing.evidence)[1].clone());
        safe::markdown(&format!("{} — reason: {} — {}", standing.note, standing.evidence, rule.unwrap_or_default()))
    };
    report += &section("Proposed ENFORCE promotions (need approval)", promotions().map(promotion));
    let (stale, promoted) = (with(Step::Archive).count(), promotions().count());
    let freed: usize = with(Step::Archive).map(|standing| store.listings_of(&standing.note).len()).sum();
    let summary = [
        format!("Archive: {stale} stale entries (-{freed} lines)"),
        format!("Promote: {promoted} entries to ENFORCE (review needed)"),
        format!("Keep: {}", store.open_notes().count().saturating_sub(stale + promoted)),
    ];
    report + &section("Summary", summary.into_iter())
}
