//! The notes that were true before a change to the code, and are false or in doubt after it.

use super::Context;
use crate::audit::{Audit, Collection};
use crate::error::{Error, Result};
use crate::git::{Id, Repo};
use crate::project::Project;
use crate::review::StoreRepo;
use crate::rules::{self, Finding, Fix};
use crate::store::Files;
use crate::text::encoding;

/// Without a range, the change is what is staged.
pub fn findings(context: &Context, range: Option<&str>) -> Result<Vec<Finding>> {
    let place = &context.place;
    let repo = place.project.as_deref().map(Repo::around).transpose()?.flatten();
    let repo = repo.ok_or_else(|| {
        Error::new("the store has no project under git, so there is no change to look at", "name it with --project DIR")
    })?;
    let staging = range.is_none().then(|| repo.staged_as_commit()).transpose()?;
    let (repo, before, after) = match (&staging, range) {
        (Some(Some(staged)), _) => (&staged.repo, repo.head()?, staged.commit),
        (_, Some(range)) => ends_of(&repo, range).map(|(before, after)| (&repo, before, after))?,
        _ => return context.load(&context.files()).map(|_| Vec::new()),
    };
    let files = if range.is_none() { staged_notes(context)? } else { context.files() };
    context.ui.step("Checking the notes");
    let false_at = |commit: Id| -> Result<Vec<Finding>> {
        let (store, project) = (context.load(&files)?, Project::at(place, repo.reopen()?, commit)?);
        let audit = Audit::with(Collection::whole(store), Some(project.into()), &context.clock);
        context.warn_of_limit(&audit);
        let found = audit.findings.into_iter().filter(Finding::casts_doubt);
        Ok(found.filter(|finding| !finding.is(&rules::past_dated::RULE) && finding.other.is_none()).collect())
    };
    let mut findings = false_at(after)?;
    let known = if findings.is_empty() { None } else { before.map(false_at).transpose()? };
    for old in known.unwrap_or_default() {
        findings.retain(|new| (&old.id, &old.evidence.moved_to) != (&new.id, &new.evidence.moved_to));
    }
    for finding in &mut findings {
        if range.is_none() {
            // The staged commit is ours, and nobody can look it up.
            finding.message = finding.message.replace(&finding.evidence.citation(), "");
            (finding.evidence.commit, finding.evidence.date, finding.evidence.commit_subject) = (None, None, None);
        }
        finding.cause = changed_line(repo, [before, Some(after)], finding)?;
        let moved_to = finding.evidence.moved_to.as_ref();
        match &finding.fix {
            Some(Fix::Correct(new)) if Some(new) != moved_to => finding.message += &format!("; write {new}"),
            Some(Fix::Correct(_)) => {}
            _ if finding.proves_false() && !place.policy.is_ours_to_keep => finding.message += "; edit the file",
            _ if finding.proves_false() => finding.message += "; edit or archive the note",
            _ => {}
        }
    }
    Ok(findings)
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

fn ends_of(repo: &Repo, range: &str) -> Result<(Option<Id>, Id)> {
    let resolve = |name: &str| {
        let next = "give a range such as origin/main...HEAD; a shallow clone may have to fetch it";
        let commit = repo.resolve(if name.is_empty() { "HEAD" } else { name });
        commit.ok_or_else(|| Error::new(format!("{name} is not a commit of the project"), next))
    };
    let (from, to) = range.split_once("...").or(range.split_once("..")).unwrap_or((range, ""));
    match (resolve(from)?, resolve(to)?) {
        // `impact HEAD` can only mean the last commit.
        (from, to) if from == to && !range.contains("..") => Ok((repo.commit(to)?.parents.first().copied(), to)),
        (from, to) => Ok((repo.merge_base(from, to)?, to)),
    }
}
