//! Skills, commands, subagents and rules are often written for any project, and copied in.

use crate::agents::instructions::{home_of, is_agents_place};
use crate::claims::kinds::{name, path};
use crate::claims::{Checked, Verdict};
use crate::store::Page;
use crate::text::paths;

/// Any project may have a `server.ts`, a `STACK.md` or a `fetchUser()`, so only a path with its folder is sure.
pub(super) fn is_common(page: &Page, all: &[Checked], checked: &Checked) -> bool {
    let is_borrowed = || !all.iter().any(|other| is_projects_file(page, other));
    if !page.loading.is_some_and(|loading| loading.is_procedure || (loading.scope_key.is_some() && is_borrowed())) {
        return false;
    }
    let (claim, name) = (&checked.claim, checked.text.trim_start_matches("./").trim_end_matches('/'));
    let Some(old) = file_of(checked).filter(|_| page.link_at(claim.range.start).is_none()) else {
        return claim.is(&name::KIND);
    };
    // Any project may keep `docs/adr/`, or not.
    let is_convention = checked.verdict() == Verdict::Gone && !is_code(old) && !is_skills_own(page, old);
    !name.contains('/') || is_agents_place(name) || (is_convention && is_borrowed())
}

pub(super) fn file_of(checked: &Checked) -> Option<&str> {
    checked.ruling.proof.path.as_deref().filter(|_| checked.claim.label == path::KIND.name)
}

pub(super) fn is_code(file: &str) -> bool {
    paths::extension(file).is_some() && !paths::is_markdown(file)
}

fn is_skills_own(page: &Page, file: &str) -> bool {
    paths::name(&page.path) == "SKILL.md" && paths::below(file, home_of(&page.path)).is_some()
}

/// A page that names such a file was written for this project.
fn is_projects_file(page: &Page, checked: &Checked) -> bool {
    let is_own = |file: &str| {
        let is_there = is_code(file) || (paths::is_markdown(file) && checked.stands());
        is_there && checked.claim.key.contains('/') && !is_skills_own(page, file) && !is_agents_place(file)
    };
    file_of(checked).is_some_and(is_own)
}
