//! What an agent is told as it opens or writes a note: the facts, briefly, and no orders.

use std::path::Path;

use super::Context;
use crate::agents::instructions::loading_of;
use crate::audit::{Audit, Collection};
use crate::error::Result;
use crate::project::Project;
use crate::rules::{self, Finding, Severity};
use crate::store::Store;
use crate::text::{paths, safe, shorten};
use crate::{folders, git};

const MOST_FACTS: usize = 8;

/// By its name alone, since the hook runs on every file.
pub fn may_be_memory(file: &Path) -> bool {
    let path = file.to_string_lossy().replace('\\', "/");
    paths::is_markdown(&path) || loading_of(&path).is_some()
}

pub fn facts(mut context: Context, file: &Path) -> Result<Option<String>> {
    context.place.settings.online = false;
    let Some(path) = folders::relative(file, &context.place.root).filter(|path| context.place.is_memory(path)) else {
        return Ok(None);
    };
    let page = Collection { only: Some(&path), ..Collection::whole(Store::load(&context.place, &context.files())?) };
    let audit = Audit::with(page, Project::open(&context.place).map(Into::into), &context.clock);
    // The agent lists a new note in its next step.
    let is_told = |finding: &&Finding| {
        (finding.severity != Severity::Hint || finding.casts_doubt()) && !finding.is(&rules::orphan_note::RULE)
    };
    let found = Vec::from_iter(audit.findings_of(&path).filter(is_told));
    // A commit's subject is someone else's words, and stays out of the agent's context.
    let fact = |finding: &&Finding| {
        let (proof, message) = (&finding.evidence, finding.message.replace(&finding.evidence.citation(), ""));
        let when =
            proof.commit.as_ref().zip(proof.date).map(|(commit, day)| format!(" ({}, {day})", git::short(commit)));
        format!("\n- line {}: {}{}", finding.line, safe::line(&shorten(&message, 240)), when.unwrap_or_default())
    };
    let more =
        if found.len() > MOST_FACTS { format!("\n- and {} more", found.len() - MOST_FACTS) } else { String::new() };
    let listed: String = found.iter().take(MOST_FACTS).map(fact).collect();
    Ok((!found.is_empty())
        .then(|| format!("git memtriage checked {} against the project's history:{listed}{more}", safe::line(&path))))
}
