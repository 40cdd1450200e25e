//! What a change to the code makes false, and what else it bears on.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;

use super::Context;
use super::range::Range;
use super::to_read::{self, ToRead};
use crate::audit::{self, Audit, Collection};
use crate::change::{self, Bearing, Index};
use crate::error::Result;
use crate::git::{Id, Repo};
use crate::project::Project;
use crate::review::StoreRepo;
use crate::rules::{self, Finding, Fix};
use crate::store::{Files, Store};
use crate::text::encoding;

/// Of one part of the memory.
#[derive(Default)]
pub struct Impact {
    /// What was true before the change, and is false or in doubt after it.
    pub findings: Vec<Finding>,
    pub to_read: Vec<ToRead>,
}

impl Impact {
    /// The likely statements, apart from those that have a finding on their lines.
    pub fn likely(&self) -> impl Iterator<Item = &ToRead> {
        let has_finding = |entry: &ToRead| {
            let lines = entry.line..=entry.end_line;
            self.findings.iter().any(|finding| finding.note == entry.note && lines.contains(&finding.line))
        };
        self.to_read.iter().filter(move |entry| entry.likely && !has_finding(entry))
    }
}

/// One for each part. Without a range, the change is what is staged.
pub fn of(parts: &[Context], range: Option<&str>) -> Result<Vec<Impact>> {
    let (parts, mut impacts) = match parts {
        // A store that serves several projects has no part in one project's change.
        [store, rest @ ..] if store.place.project.is_none() && (!rest.is_empty() || range.is_none()) => {
            (rest, vec![Impact::default()])
        }
        _ => (parts, Vec::new()),
    };
    let Some(first) = parts.first() else { return Ok(impacts) };
    match Range::of(&first.place, range)? {
        Some(range) => impacts.extend(of_range(parts, &range)?),
        None => {
            for context in parts {
                impacts.push(context.load(&context.files()).map(|_| Impact::default())?);
            }
        }
    }
    Ok(impacts)
}

fn of_range(parts: &[Context], range: &Range) -> Result<Vec<Impact>> {
    let first = &parts[0];
    first.ui.step("Checking the notes");
    let load =
        |context: &Context| context.load(&if range.name.is_none() { staged_notes(context)? } else { context.files() });
    let project_at = |commit: Id| Project::at(&first.place, range.repo().reopen()?, commit).map(Arc::new);
    let (project, stores) = (project_at(range.after)?, parts.iter().map(load).collect::<Result<Vec<_>>>()?);
    let after = audit::run(stores.into_iter().map(Collection::whole).collect(), Some(project.clone()), &first.clock);
    after.iter().for_each(|audit| first.warn_of_limit(audit));
    let mut findings = Vec::from_iter(after.iter().map(about_the_code));

    if let Some(before) = range.before.filter(|_| findings.iter().any(|found| !found.is_empty())) {
        let mut faulted = Vec::new();
        for (context, found) in parts.iter().zip(&findings) {
            let only = Some(found.iter().map(|finding| finding.note.clone()).collect());
            faulted.push(Collection { only, ..Collection::whole(load(context)?) });
        }
        for (audit, found) in audit::run(faulted, Some(project_at(before)?), &first.clock).iter().zip(&mut findings) {
            let known = about_the_code(audit);
            found.retain(|new| {
                known.iter().all(|old| {
                    old.id != new.id || (!old.proves_false() && old.evidence.moved_to != new.evidence.moved_to)
                })
            });
        }
    }

    let stores = Vec::from_iter(after.iter().map(|audit| &audit.store));
    let listed = bearing_on(range, &stores, &project, &findings)?;
    let mut impacts = Vec::new();
    for (part, mut findings) in findings.into_iter().enumerate() {
        for finding in &mut findings {
            explain(finding, &parts[part], range)?;
        }
        impacts.push(Impact { findings, to_read: listed.iter().filter(|entry| entry.part == part).cloned().collect() });
    }
    Ok(impacts)
}

fn about_the_code(audit: &Audit) -> Vec<Finding> {
    let is_about_the_code =
        |finding: &&Finding| finding.casts_doubt() && !finding.is(&rules::past_dated::RULE) && finding.other.is_none();
    audit.findings.iter().filter(is_about_the_code).cloned().collect()
}

/// Leaves out the statements that the change itself wrote, and those that a warning is about.
fn bearing_on(range: &Range, stores: &[&Store], project: &Project, findings: &[Vec<Finding>]) -> Result<Vec<ToRead>> {
    let index = Index::of(stores.iter().flat_map(|store| store.pages()));
    let (mut earlier, mut open) = (HashMap::default(), Vec::<Bearing>::new());
    for bearing in change::rank(&index, &range.diff(project)?, project) {
        let (statement, page) = (&bearing.statement, bearing.statement.page);
        let part = to_read::part_of(page, stores);
        let before = match earlier.entry((part, &page.path)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(range.statements_before(&stores[part].place, page)?),
        };
        let is_rewritten = before.as_ref().is_some_and(|before| !before.contains(&statement.digest()));
        let is_faulted = findings[part].iter().any(|finding| {
            let is_inside = finding.span.as_ref().is_some_and(|span| statement.span.contains(&span.start));
            finding.proves_false() && finding.note == page.path && is_inside
        });
        if !is_rewritten && !is_faulted {
            open.push(bearing);
        }
        if open.len() == to_read::MOST_LISTED {
            break;
        }
    }
    Ok(to_read::list(open.into_iter(), stores))
}

/// Adds where the cause is, and what to do.
fn explain(finding: &mut Finding, context: &Context, range: &Range) -> Result<()> {
    if range.name.is_none() {
        // The staged commit is ours, and nobody can look it up.
        finding.message = finding.message.replace(&finding.evidence.citation(), "");
        (finding.evidence.commit, finding.evidence.date, finding.evidence.commit_subject) = (None, None, None);
    }
    finding.cause = changed_line(range.repo(), [range.before, Some(range.after)], finding)?;
    match &finding.fix {
        Some(Fix::Correct(new)) if Some(new) != finding.evidence.moved_to.as_ref() => {
            finding.message += &format!("; write {new}")
        }
        Some(Fix::Correct(_)) => {}
        _ if finding.proves_false() && !context.place.policy.is_ours_to_keep => finding.message += "; edit the file",
        _ if finding.proves_false() => finding.message += "; edit or archive the note",
        _ => {}
    }
    Ok(())
}

/// Where the change took the thing away or put it. A deleted file has no line.
fn changed_line(repo: &Repo, commits: [Option<Id>; 2], finding: &Finding) -> Result<Option<(String, usize)>> {
    let Some(path) = finding.evidence.moved_to.as_ref().or(finding.evidence.path.as_ref()) else { return Ok(None) };
    let [old, new] = commits.map(|commit| repo.entry(repo.tree_of(commit)?, path));
    let (old, Some(new)) = (old?.filter(|entry| entry.is_file()), new?.filter(|entry| entry.is_file())) else {
        return Ok(None);
    };
    let [old, new] = [old, Some(new)].map(|entry| repo.read_entry(path, entry).map(|bytes| encoding::plain(&bytes)));
    let (old, new) = (old?, new?);
    let [old, new] = [&old, &new].map(|text| Vec::from_iter(text.lines()));
    let name = finding.subject.trim_end_matches("()").rsplit([' ', '.']).next().unwrap_or_default();
    let mut steps = crate::text::diff::steps(&old, &new);
    steps.retain(|step| step.tag() != similar::DiffTag::Equal);
    let named = steps.iter().find(|step| old[step.old_range()].iter().any(|line| line.contains(name)));
    Ok(named.or(steps.first()).map(|step| (path.clone(), (step.new_range().start + 1).min(new.len()))))
}

/// A note that the same commit corrects is not made false by it.
fn staged_notes(context: &Context) -> Result<Files> {
    let mut files = context.files();
    if let Some(store) = context.find_repo()?.filter(StoreRepo::is_hosted) {
        for change in store.repo.staged(&store.prefix)?.iter().filter(|change| store.in_store(&change.path).is_some()) {
            let bytes = change.new.map(|entry| store.repo.read_entry(&change.path, Some(entry))).transpose()?;
            files.lay_over(store.shown(&change.path), bytes);
        }
    }
    Ok(files)
}
