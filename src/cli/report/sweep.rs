//! The sweep's report: what persists, what was updated, what is measured and what is auditable.

use std::collections::BTreeMap;
use std::path::Path;

use chrono::NaiveDate;
use serde::Serialize;

use super::markdown::{section, table};
use crate::disk::read_text;
use crate::text::{count, dates, safe};

pub const SCORES: [&str; 4] = ["verified", "unverifiable", "drifted", "propose-archive"];

/// In the order of [`SCORES`].
#[derive(Clone, Copy, PartialEq)]
pub enum Score {
    Verified,
    Unverifiable,
    Drifted,
    ProposeArchive,
}

#[derive(Serialize)]
pub struct Correction {
    pub note: String,
    pub old: String,
    pub new: String,
}

#[derive(Serialize)]
pub struct Remark {
    pub note: String,
    pub message: String,
}

#[derive(Default)]
pub struct Sweep {
    pub types: BTreeMap<String, usize>,
    pub scores: [usize; 4],
    pub corrections: Vec<Correction>,
    /// Stamps and index repairs.
    pub changes: Vec<Remark>,
    pub archives: Vec<Remark>,
    pub waiting: Vec<Remark>,
}

/// The scorecard of the newest report that `pattern`, with its `{date}`, names.
pub fn last_scores(pattern: &Path) -> Option<[usize; 4]> {
    let name = pattern.file_stem()?.to_string_lossy();
    let (start, end) = name.split_once("{date}").unwrap_or((&name, ""));
    let names = pattern
        .parent()?
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut reports: Vec<_> = names
        .filter(|(name, _)| name.starts_with(start) && name.contains(end))
        .map(|(name, file)| (dates::read(&name), name.len(), file))
        .collect();
    reports.sort();
    reports.iter().rev().find_map(|(.., file)| read_scores(&read_text(file)?))
}

/// Reads a row of ours, or `verified: 12` as an agent writes it.
pub fn read_scores(report: &str) -> Option<[usize; 4]> {
    let lower = report.to_lowercase();
    let card = &lower[lower.find("what is measured").unwrap_or(0)..];
    let score = |name: &str| {
        let after = card
            .match_indices(name)
            .map(|(at, _)| card[at + name.len()..].trim_start_matches([' ', '\t', '|', ':', '*', '`', '=']));
        after.filter_map(|text| text.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()).next()
    };
    SCORES.iter().map(|name| score(name)).collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl Sweep {
    pub fn scorecard(&self) -> String {
        SCORES.iter().zip(self.scores).map(|(name, score)| format!("{score} {name}")).collect::<Vec<_>>().join(", ")
    }

    /// `branch` holds the changes; `last` is the scorecard of the sweep before.
    pub fn report(&self, day: NaiveDate, branch: &str, last: Option<[usize; 4]>) -> String {
        let remark = |remark: &Remark| safe::markdown(&format!("{}: {}", remark.note, remark.message));
        let mut report = format!("# Memory sweep — {day}\n");
        report += &section(
            "What persists?",
            self.types.iter().map(|(kind, notes)| safe::markdown(&format!("{kind}: {notes}"))),
        );
        report += &section(
            "What updated?",
            self.corrections.iter().map(|fix| {
                format!("{}: {} -> {}", safe::markdown(&fix.note), safe::markdown(&fix.old), safe::markdown(&fix.new))
            }),
        );
        let change = |number: usize| {
            last.map_or("no earlier sweep".into(), |last| {
                format!("{:+}", self.scores[number] as i128 - last[number] as i128)
            })
        };
        let rows = SCORES
            .iter()
            .enumerate()
            .map(|(number, name)| [name.to_string(), self.scores[number].to_string(), change(number)]);
        report += &format!("\n## What is measured?\n\n{}", table(["Result", "Notes", "Since the last sweep"], rows));
        report += &section("What is auditable?", self.changes.iter().map(remark));
        report += &section("Propose archive", self.archives.iter().map(remark));
        let has_changes = !self.corrections.is_empty() || !self.changes.is_empty();
        let steps = [
            has_changes.then(|| {
                format!("The changes on `{branch}`: read with `git memtriage diff`, land with `git memtriage sync`")
            }),
            (!self.archives.is_empty())
                .then(|| format!("{}: `git memtriage prune`", count(self.archives.len(), "proposed archive"))),
        ];
        report + &section("Waiting on you", steps.into_iter().flatten().chain(self.waiting.iter().map(remark)))
    }
}
