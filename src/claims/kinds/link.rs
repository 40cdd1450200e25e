//! A Markdown link or a wikilink. One that leads to no note is a path like any other.

use super::correction::Correction;
use super::path;
use crate::agents::instructions::owner_of;
use crate::agents::serena;
use crate::claims::checked::Checked;
use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::places;
use crate::claims::places::Start;
use crate::claims::word::Word;
use crate::folders;
use crate::project::{Project, is_on_this_machine};
use crate::store::{Page, Store, Target};
use crate::text::{Cue, links, paths, pattern};

pub fn find(page: &Page) -> Vec<Claim> {
    let claim = |link: &links::Link| {
        Word::at(page, link.spelling.clone(), Setting::Link).claim(About::Link(link.target.clone()))
    };
    page.links.iter().map(claim).collect()
}

/// Serena's `mem:name`.
pub fn find_memory(span: Word) -> Vec<Claim> {
    let is_name = |name: &&str| {
        !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "_-/.".contains(letter))
    };
    // Serena starts each store with a note on how to write such links, and its samples lead nowhere.
    let is_meant = |_: &&str| {
        let before = span.around().before;
        !Cue::Example.is_in(&before) && !pattern!(r"\b(?:reference|link)s? like\b").is_match(&before)
    };
    Vec::from_iter(
        span.text
            .strip_prefix("mem:")
            .filter(is_name)
            .filter(is_meant)
            .map(|name| span.claim(About::Memory(name.to_string())).guessed(true)),
    )
}

pub fn check_memory(store: &Store, name: &str) -> Fact {
    let file = format!("{}.md", name.trim_end_matches(".md"));
    if !(serena::AGENT.owns)(&store.place.root) || name.starts_with("global/") || store.tracking.may_have(&file) {
        Fact::unverifiable("may be in another store")
    } else if store.file(&file).is_some() || store.files_under(name.trim_end_matches('/')).next().is_some() {
        Fact::holds("is in the store")
    } else {
        Fact::new(Verdict::Gone, Proof::saying("is not in the store"))
    }
}

pub fn check(checker: &Checker, page: &Page, claim: &Claim, target: &str) -> Option<Fact> {
    let link = page.link_at(claim.range.start)?;
    // `a.rs:12` is a line of that file, but `C:/a.rs` is no line.
    let file = if paths::is_absolute(target) { target } else { target.split(':').next()? };
    let in_own_part = paths::join(owner_of(&page.path), file);
    let is_in_own_part =
        page.loading.is_some() && checker.project.is_some_and(|project| project.has_file(&in_own_part));
    Some(match checker.store.follow(&page.path, link) {
        Target::File(_) | Target::Folder(_) => Fact::holds("is in the store"),
        Target::Unread => Fact::unverifiable("may be among the files that are not checked out"),
        _ if link.is_wiki => Fact::unverifiable("names no note"),
        _ if is_in_own_part => Fact::holds_at(&in_own_part),
        Target::Outside => check_outside(checker, page, file),
        Target::Missing(_) => check_missing(checker.project, file),
    })
}

/// A link that leaves the store, or stands in an instruction file.
fn check_outside(checker: &Checker, page: &Page, file: &str) -> Fact {
    let folder = checker.store.place.root.join(paths::folder(&page.path));
    let beside_page = folders::real(&folder.join(folders::expand_home(file)));
    let Some((project, path)) =
        checker.project.and_then(|project| Some((project, folders::relative(&beside_page, &project.root)?)))
    else {
        return match is_on_this_machine(&beside_page.to_string_lossy()) {
            true => Fact::holds("is on this machine"),
            false => places::check(checker.project, file, Setting::Link),
        };
    };
    let beside = places::check_within(project, &path, Setting::Link, Start::Root);
    if beside.verdict == Verdict::Holds || page.loading.is_none() {
        return beside;
    }
    // Instruction files often link from the project's root.
    let from_root = places::check_within(project, file, Setting::Link, Start::Root);
    if from_root.verdict == Verdict::Holds || !beside.is_false() { from_root } else { beside }
}

/// Only a link that could be to a note is broken by the lack of one.
fn check_missing(project: Option<&Project>, file: &str) -> Fact {
    let as_path = places::check(project, file, Setting::Link);
    let top = file.split_once('/').map(|(top, _)| top);
    let is_projects =
        project.is_some_and(|project| project.has_file(file) || top.is_some_and(|top| project.has_folder(top)));
    let is_broken =
        paths::is_markdown(file) && !is_projects && (as_path.verdict == Verdict::Unverifiable || top.is_none());
    if is_broken { Fact::new(Verdict::Gone, Proof::saying("is not in the store")) } else { as_path }
}

pub fn correction(page: &Page, checked: &Checked, target: &str) -> Option<Correction> {
    let link = page.link_at(checked.claim.range.start)?;
    let (file, line) = target.split_at(target.rfind(':').filter(|at| *at > 1).unwrap_or(target.len()));
    let folder = paths::folder(&page.path);
    let is_from_folder = page.loading.is_some()
        && !folder.is_empty()
        && paths::normalize(&paths::join(folder, file)).as_deref() == checked.fact.path();
    let respelled = path::respelled(&checked.fact, file, Setting::Link)?;
    let moved = if is_from_folder { paths::from_folder(folder, checked.fact.moved_to()?) } else { respelled };
    let new = links::spell(&moved) + line;
    let mut edits = vec![page.edit(link.spelling.clone(), &new)?];
    // `[src/a.rs](../src/a.rs)` spells its target twice.
    let label = page.text[link.label.clone()].trim_matches('`');
    if let Some(lead) = checked.text.strip_suffix(label)
        && label.contains(['/', '.'])
        && (lead.is_empty() || lead.ends_with('/'))
    {
        let from_lead = new.strip_prefix(lead).unwrap_or(new.trim_start_matches(['.', '/']));
        let shown = if label.contains('/') { from_lead } else { paths::name(&new) };
        edits.extend(page.edit(link.label.clone(), &page.text[link.label.clone()].replace(label, shown)));
    }
    Some(Correction { new, edits })
}
