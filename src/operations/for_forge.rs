//! Findings and statements on their way to a forge, without the words of a private note.

use super::Context;
use super::impact::Impact;
use crate::error::Result;
use crate::rules::Finding;

const LEFT_OUT: &str = "The words are left out here, because the file is private or encrypted.";

fn is_hidden(context: &Context, note: &str) -> Result<bool> {
    let Some(store) = context.find_repo()? else { return Ok(false) };
    let path = store.in_repo(note);
    Ok(store.repo.cipher_of(&path)?.is_some() || store.is_ignored(store.head_tree()?, &path)?)
}

pub fn screen_findings(context: &Context, findings: &mut [Finding]) -> Result<()> {
    for own in findings.chunk_by_mut(|one, other| one.note == other.note) {
        if is_hidden(context, &own[0].note)? {
            own.iter_mut().for_each(|finding| finding.message = LEFT_OUT.to_string());
        }
    }
    Ok(())
}

pub fn screen_impact(context: &Context, impact: &mut Impact) -> Result<()> {
    screen_findings(context, &mut impact.findings)?;
    // A statement is quoted whole, so none is taken from a store that the project's people cannot read.
    let is_private = context.place.project.as_ref().is_some_and(|project| !context.place.root.starts_with(project));
    for entry in std::mem::take(&mut impact.to_read) {
        if !is_private && !is_hidden(context, &entry.note)? {
            impact.to_read.push(entry);
        }
    }
    Ok(())
}
