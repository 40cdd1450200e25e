//! `impact`: the notes that were true before a change to the code, and are false after it.

use serde_json::json;

use super::Context;
use crate::audit::Audit;
use crate::cli::report::{self, markdown, sarif};
use crate::cli::{Format, terminal};
use crate::error::{Error, Exit, Result};
use crate::git::{Id, Repo};
use crate::project::Project;
use crate::review::StoreRepo;
use crate::rules::{self, Finding, Fix};
use crate::store::Files;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// A..B, A...B, or a commit that HEAD is compared with; without it, what is staged
    range: Option<String>,
    /// Exit with 0 whatever is found
    #[arg(long)]
    exit_zero: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let findings = findings(context, args.range.as_deref())?;
    let summary = summary(&findings);
    match context.format {
        Format::Json => report::print_json([report::place_json(&context.place), json!({ "findings": findings })]),
        Format::Sarif => sarif::print([(&context.place, &findings[..])]),
        Format::Markdown => terminal::document(&markdown::summary(&summary, &findings)),
        Format::Text | Format::Legacy => print(&findings),
    }
    Ok(if args.exit_zero { Exit::Done } else { report::exit_for(&findings) })
}

pub fn warn_of_staged(context: &Context) -> Result<()> {
    let findings = findings(context, None)?;
    if !findings.is_empty() {
        print(&findings);
    }
    Ok(())
}

fn summary(findings: &[Finding]) -> String {
    match findings.iter().map(|finding| &finding.note).collect::<foldhash::HashSet<_>>().len() {
        0 => "This change makes no note false".to_string(),
        notes => format!("This change makes {} false", count(notes, "note")),
    }
}

fn print(findings: &[Finding]) {
    report::text::print(findings);
    match findings {
        [] => terminal::say(format!("{}.", summary(findings))),
        _ if findings.iter().any(|finding| finding.fix.is_some()) => {
            terminal::next_step(&format!("{}. With the change in HEAD: ", summary(findings)), "git memtriage sweep")
        }
        _ => terminal::next_step(&format!("{}. With the change in HEAD: ", summary(findings)), "git memtriage review"),
    }
}

fn findings(context: &Context, range: Option<&str>) -> Result<Vec<Finding>> {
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
    terminal::progress::step("Checking the notes");
    let false_at = |commit: Id| -> Result<Vec<Finding>> {
        let audit =
            Audit::with(context.load(&files)?, &[], Some(&Project::at(place, repo.reopen()?, commit)?), &context.clock);
        super::context::warn_of_limit(&audit);
        Ok(audit
            .findings
            .into_iter()
            .filter(|finding| {
                finding.proves_false() && !finding.is(&rules::past_dated::RULE) && finding.other.is_none()
            })
            .collect())
    };
    let mut findings = false_at(after)?;
    let known = before.filter(|_| !findings.is_empty()).map(false_at).transpose()?.unwrap_or_default();
    findings.retain(|finding| {
        known.iter().all(|old| (&old.id, &old.evidence.moved_to) != (&finding.id, &finding.evidence.moved_to))
    });
    for finding in &mut findings {
        if range.is_none() {
            // The staged commit is ours, and nobody can look it up.
            finding.message = finding.message.replace(&finding.evidence.citation(), "");
            (finding.evidence.commit, finding.evidence.date, finding.evidence.commit_subject) = (None, None, None);
        }
        finding.message += &match &finding.fix {
            Some(Fix::Respell { new, .. }) if Some(new) != finding.evidence.moved_to.as_ref() => {
                format!("; write {new}")
            }
            Some(_) => String::new(),
            None => "; edit or archive the note".into(),
        };
    }
    Ok(findings)
}

/// A note that the same commit corrects is not made false by it.
fn staged_notes(context: &Context) -> Result<Files> {
    let mut files = context.files();
    if let Some(store) = StoreRepo::find(&context.place, &crate::cli::terminal::Terminal)?.filter(StoreRepo::is_hosted)
    {
        for change in store.repo.staged(&store.prefix)? {
            files.lay_over(
                store.shown(&change.path),
                change.new.map(|entry| store.repo.read_entry(&change.path, Some(entry))).transpose()?,
            );
        }
    }
    Ok(files)
}

fn ends_of(repo: &Repo, range: &str) -> Result<(Option<Id>, Id)> {
    let resolve = |name: &str| {
        let unknown = || {
            Error::new(
                format!("{name} is not a commit of the project"),
                "give a range such as origin/main...HEAD; a shallow clone may have to fetch it",
            )
        };
        repo.resolve(if name.is_empty() { "HEAD" } else { name }).ok_or_else(unknown)
    };
    let (from, to) = range.split_once("...").or(range.split_once("..")).unwrap_or((range, ""));
    match (resolve(from)?, resolve(to)?) {
        // `impact HEAD` can only mean the last commit.
        (from, to) if from == to && !range.contains("..") => Ok((repo.commit(to)?.parents.first().copied(), to)),
        (from, to) => Ok((repo.merge_base(from, to)?, to)),
    }
}
