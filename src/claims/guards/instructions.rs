//! Guards for instruction files alone. They are often copied from another project, and often say where new things go.

use super::case::{Case, file_of};
use crate::agents::instructions::{home_of, is_agents_place, owner_of};
use crate::claims::checked::Checked;
use crate::claims::claim::Setting;
use crate::claims::fact::Verdict;
use crate::project::{NameKind, source};
use crate::store::Page;
use crate::text::file_kind::is_code;
use crate::text::{Cue, FileKind, paths, pattern};

/// A commit that deletes this many files of a folder means the folder itself.
const MANY_FILES: usize = 5;

const OUTPUT_FOLDERS: &str = "out output outputs build dist generated results reports logs tmp temp artifacts";

/// One word that a nested file gives says nothing of a namesake which another part of the project once had.
pub(super) fn was_in_other_part(case: &Case) -> bool {
    let (Some(cited), Some(old)) = (case.claim.path(), case.fact.path()) else { return false };
    case.is_in_instructions()
        && !cited.trim_end_matches('/').contains('/')
        && paths::below(old, owner_of(&case.page.path)).is_none()
}

/// `Context` or a bare user_id is in every library, and was in this project by chance.
pub(super) fn is_plain_word(case: &Case) -> bool {
    let Some(name) = case.claim.name().filter(|name| name.kind == NameKind::Symbol) else { return false };
    case.is_in_instructions()
        && (pattern!("^[A-Z][a-z]+$").is_match(&name.text)
            || (case.claim.is_guess && !name.text.contains(char::is_uppercase)))
}

/// What left was in a test, in a file of data, or in a part of the project that the page is not for.
pub(super) fn may_mean_other_symbol(case: &Case) -> bool {
    let is_meant = |home: &str| {
        (is_code(home) || paths::name(home).starts_with(".env"))
            && !source::is_test(home)
            && paths::below(home, owner_of(&case.page.path)).is_some()
    };
    case.is_in_instructions()
        && case.claim.name().is_some()
        && case.fact.is_false()
        && !case.fact.path().is_some_and(is_meant)
}

/// A bare name that fits several old files, or a document that lay far from the page.
pub(super) fn may_mean_other_file(case: &Case) -> bool {
    let (true, Some(cited)) = (case.is_in_instructions(), case.claim.path_or_entry()) else { return false };
    let is_far = |old: &str| ![home_of(&case.page.path), "docs", ""].contains(&paths::folder(old));
    match case.fact.path() {
        Some(old) => paths::is_markdown(old) && !cited.contains('/') && is_far(old),
        None => case.fact.verdict == Verdict::Moved,
    }
}

/// Skills, commands, subagents and rules are often written for any project. Any may have a `server.ts`, a `STACK.md` or
/// a `fetchUser()`, so only a path with its folder is sure.
pub(super) fn may_be_any_projects(case: &Case) -> bool {
    let page = case.page;
    let is_borrowed =
        || !case.sheet.names_own_file.get_or_init(|| case.all.iter().any(|other| is_projects_file(page, other)));
    let is_scoped_rule = page.loading.is_some_and(|loading| loading.scope_key.is_some());
    if !(case.is_in_procedure() || (is_scoped_rule && is_borrowed())) {
        return false;
    }
    let is_link = case.claim.setting == Setting::Link || page.link_at(case.start()).is_some();
    let (Some(old), false) = (case.file(), is_link) else { return case.claim.name().is_some() };
    let cited = case.checked.text.trim_start_matches("./").trim_end_matches('/');
    // Any project may keep `docs/adr/`, or not.
    let is_convention = case.fact.verdict == Verdict::Gone && is_document_or_folder(old) && !is_skills_own(page, old);
    !cited.contains('/') || is_agents_place(cited) || (is_convention && is_borrowed())
}

fn is_document_or_folder(path: &str) -> bool {
    paths::extension(path).is_none() || paths::is_markdown(path)
}

fn is_skills_own(page: &Page, file: &str) -> bool {
    paths::name(&page.path) == "SKILL.md" && paths::below(file, home_of(&page.path)).is_some()
}

/// A page that names such a file was written for this project.
fn is_projects_file(page: &Page, checked: &Checked) -> bool {
    let Some(file) = file_of(checked) else { return false };
    let is_there = matches!(checked.fact.verdict, Verdict::Holds | Verdict::Moved);
    (!is_document_or_folder(file) || (paths::is_markdown(file) && is_there))
        && checked.claim.about.thing().contains('/')
        && !is_skills_own(page, file)
        && !is_agents_place(file)
}

/// What the agent or a program makes is missing until it is made again: a bare or a personal file of data, a file among
/// outputs, or what the page has the agent make.
pub(super) fn is_output(case: &Case) -> bool {
    // A procedure makes its documents anew, wherever the last ones went.
    let lost_file = |checked| {
        let is_remade =
            |old: &str| case.is_in_procedure() && Checked::verdict(checked).is_false() && is_document_or_folder(old);
        file_of(checked).filter(|old| checked.fact.verdict == Verdict::Gone || is_remade(old))
    };
    let (true, Some(old)) = (case.is_in_instructions(), lost_file(case.checked)) else { return false };
    let is_among_outputs = old.split('/').any(|folder| OUTPUT_FOLDERS.split(' ').any(|name| name == folder));
    let mut holders = case.all.iter().filter(|other| lost_file(other).is_some_and(|made| paths::is_within(old, made)));
    (FileKind::of(old).may_be_made && (!case.claim.about.thing().contains('/') || old.contains(".local.")))
        || (is_among_outputs && !is_code(old))
        || holders.any(|other| Cue::Making.is_in(&case.beside(other).around().before))
}

/// Git keeps no empty folder, so one that is gone may only be waiting for its next file. A drawn tree and a rule's glob
/// say that the folder is there, and are not meant here.
pub(super) fn may_be_empty_folder(case: &Case) -> bool {
    let (Some(project), Some(cited), Some(old)) = (case.world.project, case.claim.path(), case.fact.path()) else {
        return false;
    };
    let last_files = if case.is_in_instructions() { project.last_files_in(old) } else { Vec::new() };
    let is_prescribed = || Cue::Placing.is_in(&case.around().before);
    match case.fact.verdict {
        _ if last_files.is_empty() => false,
        // A last file that joins an older folder does not make that one the successor.
        Verdict::Moved => last_files.len() == 1 && (is_prescribed() || project.last_file_joined_older_folder(old)),
        Verdict::Gone if is_agents_place(old) || is_prescribed() => true,
        Verdict::Gone
            if last_files.len() >= MANY_FILES && cited.trim_start_matches("./").trim_end_matches('/') == old =>
        {
            false
        }
        Verdict::Gone => !cited.trim_end_matches('/').contains('/') || !last_files.iter().any(|file| is_code(file)),
        _ => false,
    }
}
