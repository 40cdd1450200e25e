//! A claim that may not be about this project at all gets a hint at most.

mod folder;
mod form;
mod output;
mod procedure;
mod sample;
mod symbol;

use super::kinds::path;
use super::{Checked, Setting, Verdict};
use crate::agents::instructions::home_of;
use crate::project::{Authorship, Project, SLACK_SECONDS};
use crate::store::Page;
use crate::text::{self, paths};

/// No branch is open so long that its author has not seen the change.
const LONG_AFTER_SECONDS: i64 = 30 * 24 * 3600;

/// `all` are the claims of the page.
pub fn reason(
    page: &Page,
    all: &[Checked],
    checked: &Checked,
    history: Option<(&Project, &Authorship)>,
) -> Option<&'static str> {
    if checked.claim.setting == Setting::Fence {
        return Some("stands in a code block");
    }
    let loading = page.loading?;
    if symbol::is_plain_word(checked) || procedure::is_common(page, all, checked) {
        Some("may mean any project's")
    } else if symbol::was_a_namesake(page, checked) {
        Some("may mean another of that name")
    } else if output::is_one(page, all, checked, loading.is_procedure) {
        Some("may be made when it is needed")
    } else if sample::is_one(page, all, checked) || form::may_be_shown(page, all, checked) {
        Some("may only be an example")
    } else if is_any_namesake(page, checked) {
        Some("may mean any file of that name")
    } else if folder::may_be_empty(page, checked, history?.0) {
        Some("may be a folder that is empty for now")
    } else if is_older_than_its_file(page, checked, history?) == Some(true) {
        Some("was written before there was such a file")
    } else {
        is_after_its_end(page, checked, history?)?.then_some("was written after the change")
    }
}

/// A bare name that fits several old files, or a document that lay far from the page.
fn is_any_namesake(page: &Page, checked: &Checked) -> bool {
    let (claim, home) = (&checked.claim, home_of(&page.path));
    let is_far = |old: &str| !claim.key.contains('/') && ![home, "docs", ""].contains(&paths::folder(old));
    match checked.ruling.proof.path.as_deref() {
        _ if claim.label != path::KIND.name => false,
        Some(old) => paths::is_markdown(old) && is_far(old),
        None => checked.verdict() == Verdict::Moved,
    }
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
    let first = project.past().changes.iter().rfind(|change| paths::is_within(&change.path, old))?;
    Some(project.commit_of(Some(&first.commit.to_string()))?.time > written.time + SLACK_SECONDS)
}

/// Who names a thing after it went knows of that, or means another of that name. Only a file's whole path is
/// sure enough to have been written on a branch that lagged.
fn is_after_its_end(page: &Page, checked: &Checked, (project, authorship): (&Project, &Authorship)) -> Option<bool> {
    let change = project.commit_of(checked.ruling.proof.commit.as_deref())?;
    let writer = authorship.first_to_write(page, &page.text[checked.claim.range.clone()])?;
    let is_whole_path = checked.ruling.proof.path.as_ref() == Some(&checked.claim.key)
        && path::is_file_name(&checked.claim.key)
        && !page.loading?.is_procedure;
    Some(
        writer.time > change.committed + LONG_AFTER_SECONDS || (!is_whole_path && authorship.follows(&writer, &change)),
    )
}
