//! Git keeps no empty folder, so one that is gone may only be waiting for its next file.

use super::procedure::file_of;
use crate::agents::instructions::is_agents_place;
use crate::claims::kinds::path;
use crate::claims::wording::halves;
use crate::claims::{Checked, Verdict};
use crate::project::Project;
use crate::store::Page;
use crate::text::Cue;

/// A drawn tree and a rule's glob say that the folder is there, and are not meant here.
pub(super) fn may_be_empty(page: &Page, checked: &Checked, project: &Project) -> bool {
    let Some(old) = file_of(checked).filter(|_| checked.claim.is(&path::KIND)) else { return false };
    let last_files = Vec::from_iter(project.past().last_files_in(old));
    let is_prescribed = || Cue::Placing.is_in(&halves(page, &checked.claim.range).0);
    match checked.verdict() {
        _ if last_files.is_empty() => false,
        Verdict::Moved => last_files.len() == 1 && (is_prescribed() || was_filed_away(checked, project) == Some(true)),
        Verdict::Gone => {
            !checked.claim.key.trim_end_matches('/').contains('/')
                || is_agents_place(old)
                || !last_files.iter().any(|file| path::is_program_text(file))
                || is_prescribed()
        }
        _ => false,
    }
}

/// A last file that joins an older folder does not make that one the successor.
fn was_filed_away(checked: &Checked, project: &Project) -> Option<bool> {
    let proof = &checked.ruling.proof;
    let before = *project.commit_of(proof.commit.as_deref())?.parents.first()?;
    Some(project.id_at(before, proof.moved_to.as_deref()?).is_some())
}
