//! `prune`: proposes archives and index repairs. It never edits a note's body.

use foldhash::HashSet;
use serde_json::{Value, json};

use super::Context;
use crate::audit::Audit;
use crate::cli::report;
use crate::cli::report::text::tone_of;
use crate::cli::terminal::{self, Line, Tone, prompt, table};
use crate::decision::{Decision, proposals};
use crate::error::{Exit, Result};
use crate::review::{Branch, Log, Review, StoreRepo};
use crate::rules::{Action, Finding, Fix, Severity};
use crate::store::{Files, Type};
use crate::text::{count, encoding};

const CATEGORIES: &str = "dead-reference, past-dated, orphaned, duplicate, contradicted";

#[derive(clap::Args)]
pub struct Args {
    /// Ask about each proposal
    #[arg(long, short, conflicts_with = "dry_run")]
    interactive: bool,
    /// Delete instead of archiving; git still has the text
    #[arg(long)]
    delete: bool,
    /// List the proposals and commit nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    if args.dry_run {
        return rehearse(context, args);
    }
    context.deciding_with(|review| {
        let audit = context.audit(review.files())?;
        let (wanted, before) = (proposals::all(&audit, &Log::read(review.store)?.refused()), review.files().clone());
        let mut taken = Vec::new();
        if args.interactive {
            ask_each(review, &audit, &wanted, args, &mut taken)?;
        } else {
            review.commit_many(wanted.len(), |review| {
                for finding in &wanted {
                    terminal::progress::step("Committing the proposals");
                    taken.extend(review.add_or_explain(draft(review, &audit, finding, args))?.then_some(*finding));
                }
                Ok(())
            })?;
        }
        if !context.is_json() {
            summarize(&audit, &taken, &before, review.files(), args);
        }
        Ok(json!({ "notes": audit.store.open_notes().count() }))
    })
}

fn draft(review: &Review, audit: &Audit, finding: &Finding, args: &Args) -> Result<Decision> {
    let drafter = review.drafter(&audit.store);
    match finding.asks_for(Action::Archive) {
        true if args.delete => {
            Ok(drafter.delete(&finding.note, &finding.reason())?.answering(finding, audit.fingerprint(finding)))
        }
        true => drafter.answer(audit, finding, Action::Archive),
        false => drafter.answer(audit, finding, Action::Fix),
    }
}

fn action_name(finding: &Finding, args: &Args) -> &'static str {
    match finding.fix {
        _ if finding.asks_for(Action::Archive) => {
            if args.delete {
                "delete"
            } else {
                "archive"
            }
        }
        Some(Fix::Unlist { .. }) => "unlist",
        Some(Fix::Repoint { .. }) => "repoint",
        _ => "list",
    }
}

fn ask_each<'a>(
    review: &mut Review,
    audit: &Audit,
    wanted: &[&'a Finding],
    args: &Args,
    taken: &mut Vec<&'a Finding>,
) -> Result<()> {
    let mut approved_rules = Vec::new();
    for (number, finding) in (1..).zip(wanted) {
        if !approved_rules.contains(&finding.rule) {
            let kind = audit.store.note(&finding.note).and_then(|note| note.kind()).map_or("no type", Type::name);
            terminal::say("");
            terminal::say(
                Line::of(tone_of(finding.severity), format!("[{} {number}/{}] ", finding.rule, wanted.len()))
                    .and(Tone::Strong, &finding.note)
                    .and(Tone::Dim, format!(" ({kind})")),
            );
            table::indented("> ", &finding.message.as_str().into());
            let question = format!("Proposal: {}.", action_name(finding, args));
            match prompt::choose(
                &question,
                &[('y', "approve"), ('s', "skip"), ('a', "approve this category"), prompt::QUIT],
            ) {
                'a' => approved_rules.push(finding.rule),
                's' => {
                    review.commit(review.drafter(&audit.store).answer(audit, finding, Action::Keep)?)?;
                    continue;
                }
                'q' => break,
                _ => {}
            }
        }
        review.commit_many(1, |review| {
            review
                .add_or_explain(draft(review, audit, finding, args))
                .map(|is_made| taken.extend(is_made.then_some(*finding)))
        })?;
    }
    Ok(())
}

fn summarize(audit: &Audit, taken: &[&Finding], before: &Files, after: &Files, args: &Args) {
    let (reviewed, pruned) =
        (audit.store.open_notes().count(), taken.iter().filter(|finding| finding.asks_for(Action::Archive)).count());
    if taken.is_empty() {
        terminal::say(format!("Nothing to prune in {}. Checked: {CATEGORIES}.", count(reviewed, "note")));
    } else {
        terminal::say(format!(
            "Memory pruned: {pruned}/{reviewed} reviewed. Kept: {}.",
            reviewed.saturating_sub(pruned)
        ));
    }
    for index in audit
        .store
        .scopes
        .iter()
        .map(|scope| audit.store.index_path_for(&crate::text::paths::join(scope, crate::store::INDEX)))
    {
        let [old, new] = [before, after].map(|files| encoding::plain(&files.read(&index).unwrap_or_default()));
        let [old, new] = [&old, &new].map(|text| text.lines().collect::<HashSet<_>>());
        if old != new {
            terminal::say(format!(
                "Index updated: {index} (+{}/-{} lines).",
                new.difference(&old).count(),
                old.difference(&new).count()
            ));
        }
    }
    let is_left = |finding: &&Finding| {
        finding.severity != Severity::Hint && !proposals::is_one(finding) && after.exists(&finding.note)
    };
    if let left @ 1.. = audit.findings.iter().filter(is_left).count()
        && !args.dry_run
    {
        terminal::say(format!("Left for `git memtriage sweep` or `review`: {}.", count(left, "finding")));
    }
}

fn rehearse(context: &Context, args: &Args) -> Result<Exit> {
    let store = StoreRepo::find(&context.place, &crate::cli::terminal::Terminal)?;
    let files = match store.as_ref().map(Branch::find).transpose()?.flatten().zip(store.as_ref()) {
        Some((branch, store)) => branch.preview(store)?,
        None => context.files(),
    };
    let audit = context.audit(&files)?;
    let refused = store.as_ref().map(Log::read).transpose()?.map(|log| log.refused()).unwrap_or_default();
    let wanted = proposals::all(&audit, &refused);
    if context.is_json() {
        let proposal = |finding: &&Finding| {
            json!({
                "action": action_name(finding, args),
                "id": finding.id,
                "rule": finding.rule,
                "note": finding.note,
                "message": finding.message,
            })
        };
        report::print_json([json!({ "proposals": wanted.iter().map(proposal).collect::<Vec<Value>>() })]);
    } else if wanted.is_empty() {
        summarize(&audit, &[], &files, &files, args);
    } else {
        let row = |finding: &&Finding| {
            vec![
                Line::of(Tone::Name, action_name(finding, args)),
                Line::of(Tone::Strong, &finding.note),
                finding.reason().into(),
            ]
        };
        table::print(wanted.iter().map(row).collect());
        terminal::say(format!("{}; nothing was committed.", count(wanted.len(), "proposal")));
    }
    Ok(Exit::Done)
}
