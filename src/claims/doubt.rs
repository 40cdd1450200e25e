//! A claim that may not be about this project at all gets a hint at most.

use super::kinds::{name, path};
use super::{Checked, Setting};
use crate::project::{Authorship, Project, SLACK_SECONDS};
use crate::store::Page;
use crate::text::{self, paths};

pub fn reason(page: &Page, checked: &Checked, history: Option<(&Project, &Authorship)>) -> Option<&'static str> {
    if checked.claim.setting == Setting::Fence {
        Some("stands in a code block")
    } else if page.loading?.is_procedure && is_common(page, checked) {
        Some("may mean any project's")
    } else {
        is_older_than_its_file(page, checked, history?)?.then_some("was written before there was such a file")
    }
}

/// `server.ts` or `migrations/` is in many projects, and `InjectQualifiers.java` in one.
fn is_common(page: &Page, checked: &Checked) -> bool {
    let (claim, name) = (&checked.claim, checked.text.trim_end_matches('/'));
    let is_common_file = claim.label == path::KIND.name
        && !name.contains(|character: char| character == '/' || character.is_uppercase())
        && page.link_at(claim.range.start).is_none();
    is_common_file || (claim.is(&name::KIND) && claim.is_guess)
}

/// "Write the steps into `tasks.md`" is a template, whatever became of the files that were made from it.
fn is_older_than_its_file(
    page: &Page,
    checked: &Checked,
    (project, authorship): (&Project, &Authorship),
) -> Option<bool> {
    let (claim, old) = (&checked.claim, checked.ruling.proof.path.as_deref()?);
    if claim.label != path::KIND.name || !checked.verdict().is_false() || claim.key.trim_end_matches('/').ends_with(old)
    {
        return None;
    }
    let written = authorship.written(page, &page.text[text::line_around(&page.text, claim.range.start)])?;
    let is_at_path = |path: &str| path == old || paths::below(path, old).is_some();
    let first = project.past().changes.iter().rfind(|change| is_at_path(&change.path))?;
    Some(project.commit_of(Some(&first.commit.to_string()))?.time > written.time + SLACK_SECONDS)
}
