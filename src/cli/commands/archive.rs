//! `archive`: named notes, or the STALE class.

use super::notes::{self, BY_NAME};
use super::{Context, archiving};
use crate::cli::terminal;
use crate::error::{Exit, Result};
use crate::life::class::Class;

#[derive(clap::Args)]
pub struct Args {
    /// A note's path, file name or `name`
    #[arg(value_name = "NOTE", required_unless_present = "stale", conflicts_with = "stale")]
    notes: Vec<String>,
    /// Every note that `classify` calls STALE
    #[arg(long)]
    stale: bool,
    /// Why, for the commit message and the archived note
    #[arg(long)]
    reason: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    if !args.stale {
        return notes::decide_each(context, &args.notes, |drafter, path| {
            drafter.archive(path, args.reason.as_deref().unwrap_or(BY_NAME))
        });
    }
    context.deciding(|review| {
        let audit = context.audit(review.files())?;
        let standings = archiving::standings(context, review, &audit)?;
        let stale: Vec<_> = archiving::archivable(review, &audit, &standings)?
            .into_iter()
            .filter(|standing| standing.class == Class::Stale)
            .collect();
        if stale.is_empty() {
            terminal::say("No note is STALE.");
        }
        archiving::archive_all(review, &audit, &stale, args.reason.as_deref())?;
        archiving::report_lines(&audit, review).map(drop)
    })
}
