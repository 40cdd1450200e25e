//! A word that the configuration defines: a task, a package, a feature, a CI job, a port or a heading's anchor.
//! It is false if a commit took its entry out, and nothing in the project supplies it now.

use percent_encoding::percent_decode_str;

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Configured, Part, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::folders;
use crate::project::config::{self, Ending, Row, Standing};
use crate::project::{Name, Project};
use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{paths, pattern};

/// What a page names outside a command. `command.rs` finds the rest.
pub fn find(page: &Page) -> Vec<Claim> {
    let rows = config::rows().iter().filter(|row| row.signs.iter().any(|sign| page.text.contains(sign)));
    rows.flat_map(|row| spelled_in(page, row)).chain(anchors_in(page)).collect()
}

fn spelled_in(page: &Page, row: &'static Row) -> Vec<Claim> {
    let mut claims = Vec::new();
    // An instruction file's header has settings, such as the tools of a subagent.
    let first = if page.loading.is_some() { 0 } else { page.body_start };
    for groups in row.spelled.iter().flat_map(|pattern| pattern.get().captures_iter(&page.text)) {
        let Some(list) = groups.iter().skip(1).flatten().next().filter(|list| list.start() >= first) else { continue };
        if covering(&page.outline().fences, list.start()).is_some() {
            continue;
        }
        let names = Word::at(page, list.range(), Setting::Prose).split(|character| "`, ".contains(character));
        for name in names.filter(|name| !["and", "or"].contains(&name.text)) {
            let entry = Configured { row, name: name.text.to_string(), part: None };
            claims.push(name.claim(About::Configured(entry)).guessed(true));
        }
    }
    claims.sort_by_key(|claim| claim.range.start);
    claims.dedup_by_key(|claim| claim.range.start);
    claims
}

/// `seeding` in `[steps](docs/guide.md#seeding)`.
fn anchors_in(page: &Page) -> Vec<Claim> {
    if !page.text.contains(".md#") && !page.text.contains("](#") {
        return Vec::new();
    }
    let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let claim = |groups: regex::Captures| {
        let fragment = groups.get(2).filter(|fragment| !page.outline().is_literal(fragment.start()))?;
        let file = if groups[1].is_empty() { paths::name(&page.path).to_string() } else { decoded(&groups[1]) };
        let entry =
            Configured { row: config::row("anchor"), name: decoded(fragment.as_str()), part: Some(Part::Link(file)) };
        Some(Word::at(page, fragment.range(), Setting::Link).claim(About::Configured(entry)).guessed(true))
    };
    pattern!(r"\]\(((?:[^()#:\s]+\.md)?)#([^()\s]+)\)").captures_iter(&page.text).filter_map(claim).collect()
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, entry: &Configured) -> Option<Fact> {
    let (project, Configured { row, name, part }) = (checker.project?, entry);
    let place = match part {
        Some(Part::Link(file)) => Some(linked_file(checker, page, file)?),
        Some(Part::Path(folder)) => Some(folder_named(project, page, folder)?),
        Some(Part::Package(package)) => Some(folder_of_package(project, package)?),
        None => None,
    };
    // A word that may be anything, as in `uv run python`, counts only if the project had it when the line was written.
    let since = || {
        let written = if claim.is_guess { checker.written_at(page, claim) } else { None };
        written.and_then(|commit| project.history.commit(commit)).map_or(i64::MIN, |commit| commit.committed)
    };
    Some(match project.standing_of(row, name, place.as_deref(), since) {
        Standing::Declared(path) => Fact::holds_at(&path),
        Standing::Ended(_) if row.is_kept_by_code && !checker.mentions().of(&Name::in_code(name)).is_empty() => {
            Fact::unverifiable("may be supplied by the code")
        }
        Standing::Ended(_) if row.label == "tool" && installs_the_project(project, page, claim) => {
            Fact::unverifiable("is for the project's users")
        }
        Standing::Ended(ending) => ended(project, entry, ending),
        Standing::Undeclared if row.is_complete => Fact::doubtful("is not defined by the project"),
        Standing::Undeclared => Fact::unverifiable("is not defined by the project"),
        Standing::Unknown(why) => Fact::unverifiable(why),
    })
}

/// Users may get the project with any package manager, whichever its own people use.
fn installs_the_project(project: &Project, page: &Page, claim: &Claim) -> bool {
    let rest = &page.text[claim.range.end..crate::text::line_around(&page.text, claim.range.end).end];
    let words = Vec::from_iter(rest.split('`').next().unwrap_or_default().split_whitespace());
    let ["install" | "i" | "add", packages @ ..] = &words[..] else { return false };
    ["npm package", "Python package"].map(config::row).into_iter().any(|row| {
        let entries = |path: &String| project.entries_in(row, path, None).unwrap_or_default();
        let is_named =
            |path: &String| entries(path).iter().any(|entry| !entry.only_keeps && packages.contains(&&*entry.name));
        project.files_of(row).iter().any(is_named)
    })
}

fn ended(project: &Project, entry: &Configured, Ending { commit, path, successors }: Ending) -> Fact {
    let proof = Proof::at(&path);
    if entry.row.is_value {
        let proof = proof.and_saying(format!("is out of date: {path} says {}", successors.join(", ")));
        let only = if let [only] = &successors[..] { Some(only.clone()) } else { None };
        return Fact::proven_by(commit, Verdict::Contradicted, proof).replaced_by(only);
    }
    // An entry that is called by its file's name follows that file.
    let fate = if paths::name(&path) == entry.name { project.fate_of(&path) } else { None };
    match fate.filter(|fate| fate.survives && paths::folder(&fate.last_path) == paths::folder(&path)) {
        Some(fate) => {
            Fact::moved(commit, &fate.last_path, proof).replaced_by(Some(paths::name(&fate.last_path).into()))
        }
        None if successors.is_empty() => Fact::proven_by(commit, Verdict::Gone, proof),
        None => {
            let proof = proof.and_saying(format!("was replaced by {}", successors.join(", ")));
            let rival = if let [only] = &successors[..] { Some(only.clone()) } else { None };
            Fact { rival, ..Fact::proven_by(commit, Verdict::Gone, proof) }
        }
    }
}

fn linked_file(checker: &Checker, page: &Page, file: &str) -> Option<String> {
    let project = checker.project?;
    let beside_page = checker.store.place.root.join(paths::folder(&page.path)).join(file);
    folders::relative(&folders::real(&beside_page), &project.root).filter(|path| project.has_file(path))
}

/// A nested instruction file speaks of its own folder first.
fn folder_named(project: &Project, page: &Page, folder: &str) -> Option<String> {
    let spellings =
        [page.own_folder(), ""].into_iter().filter_map(|start| paths::normalize(&paths::join(start, folder)));
    spellings.into_iter().find(|path| path.is_empty() || project.has_folder(path))
}

fn folder_of_package(project: &Project, package: &str) -> Option<String> {
    let row = config::row("npm package");
    let has_name = |path: &&String| {
        let entries = project.entries_in(row, path, None).unwrap_or_default();
        entries.iter().any(|entry| entry.name == package.trim_start_matches("./"))
    };
    let files = project.files_of(row);
    if let [only] = Vec::from_iter(files.iter().filter(has_name))[..] { Some(paths::folder(only).into()) } else { None }
}
