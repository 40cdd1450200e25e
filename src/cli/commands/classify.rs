//! `classify`: each note's class, from how the agent really used it.

use serde_json::json;

use super::Context;
use crate::audit::Audit;
use crate::cli::Format;
use crate::cli::report::{self, hygiene};
use crate::cli::terminal::{self, Line, Tone, table};
use crate::disk::read_regular;
use crate::error::{Exit, Result};
use crate::folders;
use crate::life::class::{Class, Judge, Standing, Step};
use crate::life::overrides::Overrides;
use crate::life::usage::{self};
use crate::store::Files;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// Write the hygiene report to the workspace
    #[arg(long)]
    save: bool,
}

/// `rules` is the user's `CLAUDE.md`.
pub fn judging<Answer>(
    context: &Context,
    audit: &Audit,
    files: &Files,
    rules: Option<&[u8]>,
    ask: impl FnOnce(&Judge) -> Answer,
) -> Result<Answer> {
    let overrides = Overrides::read(rules, &files.read_or_empty(&context.place.settings.enforce_log)?);
    let (usage, lessons) = (
        crate::review::usage::gather(&audit.store, files, &context.clock, &crate::cli::terminal::Terminal)?,
        usage::lessons(&audit.store, files),
    );
    Ok(ask(&Judge { audit, usage: &usage, overrides: &overrides, clock: &context.clock, lessons: &lessons }))
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let (files, rules) = (context.files(), read_regular(&context.place.rules_file()).ok());
    let audit = context.audit(&files)?;
    let (standings, skipped) =
        judging(context, &audit, &files, rules.as_deref(), |judge| (judge.standings(), judge.usage.skipped))?;
    let markdown = || hygiene::report(context.clock.today, &audit.store, &standings);
    match context.format {
        Format::Json => report::print_json([
            report::place_json(&context.place),
            json!({ "notes": standings, "skipped_lines": skipped }),
        ]),
        Format::Markdown => terminal::document(&markdown()),
        _ => terminal::paged(&context.place.root, || print(&audit, &standings)),
    }
    if skipped > 0 {
        terminal::notice(&format!("skipped {} that could not be read", count(skipped, "transcript line")));
    }
    if args.save {
        let name = context.place.settings.hygiene_report.replace("{date}", &context.clock.today.to_string());
        terminal::say(format!(
            "Saved {}",
            folders::abbreviate(&report::file::save(
                &context.place,
                &context.place.workspace(),
                &name,
                &markdown(),
                true
            )?)
        ));
    }
    Ok(Exit::Done)
}

fn print(audit: &Audit, standings: &[Standing]) {
    let classes = [
        (Class::Enforce, Tone::Bad),
        (Class::Hot, Tone::Good),
        (Class::Warm, Tone::Plain),
        (Class::Stale, Tone::Warning),
        (Class::Unknown, Tone::Dim),
    ];
    let of = |class: Class| standings.iter().filter(move |standing| standing.class == class);
    let row = |standing: &Standing, tone| {
        let duplicate = if standing.duplicate { "; already in CLAUDE.md" } else { "" };
        vec![
            Line::of(tone, standing.class.name()),
            Line::of(Tone::Strong, &standing.note),
            standing.action.name().into(),
            Line::of(Tone::Dim, format!("{}{duplicate}", standing.evidence)),
        ]
    };
    table::print(
        classes.into_iter().flat_map(|(class, tone)| of(class).map(move |standing| row(standing, tone))).collect(),
    );
    terminal::say(format!(
        "{}. {}",
        classes.map(|(class, _)| format!("{} {}", of(class).count(), class.name())).join(", "),
        hygiene::size_verdict(&audit.store)
    ));
    for (step, command) in [
        (Step::Archive, "archive --stale"),
        (Step::Promote, "promote"),
        (Step::Demote, "demote"),
        (Step::Unlist, "prune"),
        (Step::Review, "review"),
    ] {
        if standings.iter().any(|standing| standing.action == step) {
            terminal::next_step("Next: ", &format!("git memtriage {command}"));
        }
    }
}
