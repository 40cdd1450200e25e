//! A claim that may not be about this project at all gets a hint at most.

use super::kinds::{entry, name, path};
use super::wording::plain;
use super::{Checked, Setting, tree};
use crate::agents::instructions::{home_of, is_agents_place};
use crate::project::{Authorship, Project, SLACK_SECONDS};
use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{self, Cue, paths, pattern};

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
    let is_procedure = page.loading?.is_procedure;
    if is_plain_word(checked) || (is_procedure && is_common(page, all, checked)) {
        Some("may mean any project's")
    } else if is_in_sample(page, all, checked) {
        Some("stands in a sample")
    } else if is_older_than_its_file(page, checked, history?) == Some(true) {
        Some("was written before there was such a file")
    } else {
        is_long_after_its_end(page, checked, history?)?.then_some("was written long after the change")
    }
}

/// `Context` or a bare user_id is in every library, and was in this project by chance.
fn is_plain_word(checked: &Checked) -> bool {
    let claim = &checked.claim;
    claim.label == name::KIND.name
        && (pattern!("^[A-Z][a-z]+$").is_match(&claim.key)
            || (claim.is_guess && !claim.key.contains(char::is_uppercase)))
}

/// `server.ts` or `migrations/` is in many projects, and `InjectQualifiers.java` in one.
fn is_common(page: &Page, all: &[Checked], checked: &Checked) -> bool {
    let (claim, name) = (&checked.claim, checked.text.trim_start_matches("./").trim_end_matches('/'));
    if claim.is(&name::KIND) {
        return claim.is_guess || !all.iter().any(|other| is_projects_file(page, other));
    }
    let is_common_name = !name.contains(|character: char| character == '/' || character.is_uppercase());
    claim.label == path::KIND.name
        && (is_common_name || is_agents_place(name))
        && page.link_at(claim.range.start).is_none()
}

/// A page that names such a file was written for this project.
fn is_projects_file(page: &Page, checked: &Checked) -> bool {
    let is_own = |file: &String| {
        let is_skills = paths::name(&page.path) == "SKILL.md" && paths::below(file, home_of(&page.path)).is_some();
        checked.claim.key.trim_end_matches('/').contains('/') && !is_skills && !is_agents_place(file)
    };
    checked.claim.label == path::KIND.name && checked.ruling.proof.path.as_ref().is_some_and(is_own)
}

/// Whether a path only shows how a tree, a command or a report might look.
fn is_in_sample(page: &Page, all: &[Checked], checked: &Checked) -> bool {
    let (claim, text) = (&checked.claim, &page.text);
    let line = text::line_around(text, claim.range.start);
    let above = |offset: usize| text[..offset].trim_end().lines().next_back().unwrap_or_default();
    match covering(&page.outline().fences, claim.range.start) {
        Some(fence) if claim.is(&entry::KIND) => {
            let drawn = tree::entries(page).iter().filter(|entry| fence.contains(&entry.word.start)).count();
            let known =
                all.iter().filter(|other| other.claim.is(&entry::KIND) && fence.contains(&other.claim.range.start));
            Cue::Sample.is_in(&plain(above(fence.start))) || known.count() * 2 < drawn
        }
        _ if !claim.is(&path::KIND) => false,
        Some(_) => {
            let before = &text[line.start..claim.range.start];
            let comments =
                [above(line.start), &text[line.clone()]].map(|line| line.split_once('#').unwrap_or_default().1);
            let is_argument = !before.trim().is_empty();
            pattern!(r"(?:\b(?:touch|mkdir(?: -p)?|vim?|nano)|>) +$").is_match(before)
                || (is_argument && comments.iter().any(|comment| Cue::AnyOne.is_in(&plain(comment))))
        }
        // A procedure has no reason to cite a line, except to show what its report looks like.
        None if claim.setting == Setting::Prose && page.loading.is_some_and(|loading| loading.is_procedure) => {
            pattern!(r"^:[0-9]").is_match(&text[claim.range.end..])
        }
        None => {
            let span =
                covering(&page.outline().code, claim.range.start).filter(|span| span.start + 1 < claim.range.start);
            span.is_some_and(|span| Cue::AnyOne.is_in(&plain(&text[line.start.min(span.start)..span.start])))
        }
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
    let is_at_path = |path: &str| path == old || paths::below(path, old).is_some();
    let first = project.past().changes.iter().rfind(|change| is_at_path(&change.path))?;
    Some(project.commit_of(Some(&first.commit.to_string()))?.time > written.time + SLACK_SECONDS)
}

/// Who names a thing months after it went means another of that name.
fn is_long_after_its_end(
    page: &Page,
    checked: &Checked,
    (project, authorship): (&Project, &Authorship),
) -> Option<bool> {
    let change = project.commit_of(checked.ruling.proof.commit.as_deref())?;
    let writer = authorship.first_to_write(page, &page.text[checked.claim.range.clone()])?;
    Some(writer.time > change.committed + LONG_AFTER_SECONDS)
}
