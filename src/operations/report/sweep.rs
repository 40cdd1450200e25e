//! The sweep's report: what persists, what was updated, what is measured and what is auditable.

use std::collections::BTreeMap;
use std::path::Path;

use chrono::NaiveDate;
use serde::Serialize;

use super::{section, table};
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
    let files = pattern.parent()?.read_dir().ok()?.flatten();
    let names = files.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let names = names.filter(|(name, _)| name.starts_with(start) && name.contains(end));
    let mut reports: Vec<_> = names.map(|(name, file)| (dates::read(&name), name.len(), file)).collect();
    reports.sort();
    reports.iter().rev().find_map(|(.., file)| read_scores(&read_text(file)?))
}

/// Reads a row of ours, or `verified: 12` as an agent writes it.
pub fn read_scores(report: &str) -> Option<[usize; 4]> {
    let lower = report.to_lowercase();
    let card = &lower[lower.find("what is measured").unwrap_or(0)..];
    let score = |name: &str| {
        let after = card.split(name).skip(1).map(|rest| rest.trim_start_matches([' ', '\t', '|', ':', '*', '`', '=']));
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
        let types = self.types.iter().map(|(kind, notes)| safe::markdown(&format!("{kind}: {notes}")));
        report += &section("What persists?", types);
        let correction = |fix: &Correction| {
            format!("{}: {} -> {}", safe::markdown(&fix.note), safe::markdown(&fix.old), safe::markdown(&fix.new))
        };
        report += &section("What updated?", self.corrections.iter().map(correction));
        let change = |number: usize| match last {
            Some(last) => format!("{:+}", self.scores[number] as i128 - last[number] as i128),
            None => "no earlier sweep".into(),
        };
        let rows = (0..SCORES.len()).map(|at| [SCORES[at].to_string(), self.scores[at].to_string(), change(at)]);
        report += &format!("\n## What is measured?\n\n{}", table(["Result", "Notes", "Since the last sweep"], rows));
        report += &section("What is auditable?", self.changes.iter().map(remark));
        report += &section("Propose archive", self.archives.iter().map(remark));
        let mut steps = Vec::new();
        if !self.corrections.is_empty() || !self.changes.is_empty() {
            steps.push(format!(
                "The changes on `{branch}`: read with `git memtriage diff`, land with `git memtriage sync`"
            ));
        }
        if !self.archives.is_empty() {
            steps.push(format!("{}: `git memtriage prune`", count(self.archives.len(), "proposed archive")));
        }
        report + &section("Waiting on you", steps.into_iter().chain(self.waiting.iter().map(remark)))
    }
}
