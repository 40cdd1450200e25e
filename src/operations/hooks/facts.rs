//! What an agent is told at its start, and as it opens or writes a note: the facts, briefly, and no orders.

use std::path::Path;

use crate::agents::instructions::loading_of;
use crate::audit::{Audit, Collection};
use crate::error::Result;
use crate::operations::to_read::may_be_quoted;
use crate::operations::{self, Context};
use crate::project::Project;
use crate::rules::{self, Finding, Severity};
use crate::store::Store;
use crate::text::{count, paths, safe, shorten};
use crate::{advice, folders, git};

const MOST_FACTS: usize = 8;

/// By its name alone, since the hook runs on every file.
pub fn may_be_memory(file: &Path) -> bool {
    let path = file.to_string_lossy().replace('\\', "/");
    paths::is_markdown(&path) || loading_of(&path).is_some()
}

/// What is proven false, or cut off. A line number that has slid is not worth a word here.
pub fn at_start(parts: &[Context]) -> Result<Option<String>> {
    let mut facts = Vec::new();
    for audit in operations::audit_all(parts)? {
        let is_told = |finding: &&Finding| {
            finding.severity == Severity::Warning && (finding.proves_false() || finding.is(&rules::over_budget::RULE))
        };
        for finding in audit.findings.iter().filter(is_told) {
            let is_quoted = audit.store.page(&finding.note).is_none_or(|page| may_be_quoted(page, &audit.store));
            let words = if is_quoted { in_words(finding) } else { finding.rule.to_string() };
            facts.push((finding.note.clone(), format!("{}:{}: {words}", safe::line(&finding.note), finding.line)));
        }
    }
    if facts.is_empty() {
        return Ok(None);
    }
    // Each note gets its turn before any has a second.
    let mut seen = foldhash::HashSet::default();
    let (first, further): (Vec<_>, Vec<_>) = facts.into_iter().partition(|(note, _)| seen.insert(note.clone()));
    Ok(Some(format!(
        "git memtriage checked this project's memory against its history, and found text that is false or cut off in {}:{}\n`{}` lists all.",
        count(first.len(), "file"),
        listed(first.into_iter().chain(further).map(|(_, fact)| fact).collect()),
        advice::command("audit"),
    )))
}

/// A file that the agent wrote also gets a word on what the project does not have.
pub fn of_file(context: &Context, file: &Path, is_written: bool) -> Result<Option<String>> {
    let Some(path) = folders::relative(file, &context.place.root).filter(|path| context.place.is_memory(path)) else {
        return Ok(None);
    };
    let store = Store::load(&context.place, &context.files())?;
    let page = Collection { only: Some(vec![path.clone()]), ..Collection::whole(store) };
    let audit = Audit::with(page, Project::open(&context.place).map(Into::into), &context.clock);
    let is_told = |finding: &&Finding| match finding.severity {
        Severity::Hint => finding.casts_doubt() || (is_written && finding.is(&rules::unproven_reference::RULE)),
        // The agent lists a new note in its next step.
        _ => !finding.is(&rules::orphan_note::RULE),
    };
    let fact = |finding: &Finding| format!("line {}: {}", finding.line, in_words(finding));
    let facts = Vec::from_iter(audit.findings_of(&path).filter(is_told).map(fact));
    if facts.is_empty() {
        return Ok(None);
    }
    Ok(Some(format!("git memtriage checked {} against the project's history:{}", safe::line(&path), listed(facts))))
}

/// A commit's subject is someone else's words, and stays out of the agent's context.
fn in_words(finding: &Finding) -> String {
    let (proof, message) = (&finding.evidence, finding.message.replace(&finding.evidence.citation(), ""));
    let when = proof.commit.as_ref().zip(proof.date).map(|(commit, day)| format!(" ({}, {day})", git::short(commit)));
    format!("{}{}", safe::line(&shorten(&message, 240)), when.unwrap_or_default())
}

fn listed(facts: Vec<String>) -> String {
    let more = (facts.len() > MOST_FACTS).then(|| format!("and {} more", facts.len() - MOST_FACTS));
    facts.into_iter().take(MOST_FACTS).chain(more).map(|fact| format!("\n- {fact}")).collect()
}
