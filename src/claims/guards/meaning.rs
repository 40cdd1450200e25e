//! Guards for a word that the project once had, and that the page may use for something else.

use super::case::Case;
use crate::claims::checked::Checked;
use crate::claims::claim::About;
use crate::claims::fact::Verdict;
use crate::project::{Project, source};
use crate::store::Page;
use crate::text::file_kind::{is_code, is_file_name};
use crate::text::markdown::covering;
use crate::text::{self, Cue, FileKind, paths, pattern};

/// What follows a folder that the page calls another repository may be about that one.
pub(super) fn follows_other_checkout(case: &Case) -> bool {
    let Some(project) = case.world.project else { return false };
    case.sheet
        .other_checkout
        .get_or_init(|| other_checkout_in(case.page, project))
        .is_some_and(|named| named <= case.start())
}

fn other_checkout_in(page: &Page, project: &Project) -> Option<usize> {
    let is_foreign = |found: &regex::Match| {
        let folder = found.as_str().trim_end_matches(['.', '/']);
        let words = text::words::all(&page.text[text::line_around(&page.text, found.start())]);
        paths::extension(folder).is_none()
            && !folder.contains("/.")
            && project.path_of(&format!("{folder}/")).is_none()
            && words.iter().any(|word| ["repo", "repository", "checkout"].contains(&word.as_str()))
    };
    Some(pattern!(r"(?:~|/Users|/home)/[A-Za-z0-9_./-]+").find_iter(&page.text).find(is_foreign)?.end())
}

/// In `npm run -w web lint src/a.ts` the path starts from that package, and not from the root.
pub(super) fn is_relative_to_other_folder(case: &Case) -> bool {
    let (Some(project), Some(cited)) = (case.world.project, case.claim.path()) else { return false };
    let outline = case.page.outline();
    let Some(code) = covering(&outline.code, case.start()).or(covering(&outline.fences, case.start())) else {
        return false;
    };
    let before = &case.page.text[code.start..case.start()];
    let command = before.rsplit(['\n', '&', ';']).next().unwrap_or_default();
    let flag = pattern!(
        r"(?:\b(?:p?npm|yarn|bun|turbo)\b.*\s(?:-w|-F|--filter|workspace)|\s(?:-C|--workspace|--prefix|--cwd|--dir|--directory|--project))[ =]\S+\s"
    );
    let last_cd = pattern!(r"\bcd +([^\s;&]+)").captures_iter(before).last();
    let has_left_root =
        last_cd.and_then(|groups| paths::normalize(&groups[1])).is_some_and(|folder| project.has_folder(&folder));
    let is_from_root = case.fact.path() == paths::normalize(cited).as_deref();
    let is_for_other_repository =
        command.contains("gh ") && [" --repo", " -R "].iter().any(|flag| case.line().contains(flag));
    is_for_other_repository || (is_from_root && (flag.is_match(command) || has_left_root))
}

/// "Errors go to BugJar" names a dependency, even where the code once had a wrapper of that name.
pub(super) fn names_dependency(case: &Case) -> bool {
    let (Some(project), Some(name)) = (case.world.project, case.claim.name()) else { return false };
    case.claim.is_guess && !name.text.contains('_') && project.depends_on(&name.text.to_lowercase())
}

/// In `tests/test_x.py::test_y`, a file that the project never had makes the name a stand-in too.
pub(super) fn is_in_invented_file(case: &Case) -> bool {
    let (Some(project), Some(lead)) = (case.world.project, case.lead().strip_suffix("::")) else { return false };
    let last_word = lead.rsplit([' ', '`', '"', '\'', '(']).next().unwrap_or_default();
    let file = last_word.split("::").next().unwrap_or_default();
    let mut namesakes =
        project.ending_with(paths::name(file)).chain(project.history.removed_ending_with(paths::name(file)));
    case.claim.name().is_some()
        && case.fact.is_false()
        && file.contains('/')
        && is_file_name(file)
        && namesakes.next().is_none()
}

/// What left git while the code still names it is made at run time, or comes from elsewhere.
pub(super) fn is_still_used(case: &Case) -> bool {
    let name = case.world.project.and_then(|project| name_in_code(project, case.checked));
    name.is_some_and(|name| case.world.still_quoted.contains(&name))
}

/// What the code would call a removed file, folder or command, if it may still use it.
pub(super) fn name_in_code(project: &Project, checked: &Checked) -> Option<String> {
    let (Verdict::Gone, Some(old)) = (checked.fact.verdict, checked.fact.path()) else { return None };
    let cited = match &checked.claim.about {
        About::Skill(name) => return Some(format!("/{name}")),
        About::Path(cited) if !cited.contains('*') => cited,
        _ => return None,
    };
    let is_made = FileKind::of(old).may_be_made
        || (paths::extension(old).is_some() && !is_file_name(old))
        || (source::is_test(old) && !source::is_test(cited));
    let is_folder = paths::extension(old).is_none() && old.contains('/');
    let name = if is_folder { old } else { paths::name(old) };
    ((is_made || is_folder) && project.ending_with(name).next().is_none()).then(|| name.to_string())
}

/// In `MAX_TRIES = 3` the value's own claim says what has changed, so the name gets no hint beside it. And in
/// `ctest -R SmokeTests` the word is a test's name, whatever else it looks like.
pub(super) fn has_statement_of_its_own(case: &Case) -> bool {
    let is_entry = |other: &Checked| {
        matches!(other.claim.about, About::Configured(_))
            && other.claim.part == case.claim.range
            && (other.fact.verdict == Verdict::Holds || other.fact.is_false())
    };
    if (case.claim.name().is_some() || case.claim.path().is_some()) && case.in_line().iter().any(is_entry) {
        return true;
    }
    let is_around = |other: &Checked| {
        matches!(other.claim.about, About::Value(_) | About::Quote { .. }) && other.claim.range.contains(&case.start())
    };
    case.fact.drift.is_some() && case.claim.name().is_some() && case.in_line().iter().any(is_around)
}

/// Lombok makes `getTotal()` of the field `total`, and .NET's toolkit makes `SaveCommand` of the method `Save`.
/// Rails makes `customer_email` of `delegate :email, to: :customer, prefix: true`.
pub(super) fn may_be_generated(case: &Case) -> bool {
    let Some(name) = case.claim.name().filter(|_| case.fact.verdict == Verdict::Gone) else { return false };
    let Some(text) =
        case.world.project.zip(case.fact.proof.path.as_ref()).and_then(|(project, path)| project.text_of(path))
    else {
        return false;
    };
    let source = pattern!("^(?:get|set|is|with)|Command$").replace_all(&name.text, "").to_lowercase();
    pattern!(r"import lombok|\[(?:RelayCommand|ObservableProperty)|\bdelegate .*prefix:").is_match(&text)
        && source.split('_').all(|part| text.to_lowercase().contains(part))
}

/// "The build generates `data/tides.dat`" is still true after the file has left git.
pub(super) fn is_said_to_be_made(case: &Case) -> bool {
    case.fact.verdict == Verdict::Gone
        && case.file().is_some_and(|old| paths::extension(old).is_some() && !is_code(old))
        && Cue::Generating.is_in(&case.around().before)
}
