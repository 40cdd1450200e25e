//! `show`: one note's claims, verdicts and history.

use serde_json::json;

use super::Context;
use crate::audit::Audit;
use crate::claims::{Checked, Verdict};
use crate::cli::report;
use crate::cli::terminal::{self, Line, Tone, table};
use crate::error::{Exit, Result};
use crate::git::{self, Commit};
use crate::store::{Page, Type};
use crate::text::shorten;

#[derive(clap::Args)]
pub struct Args {
    /// The note's path, file name or `name`
    note: String,
    /// Also check URLs and remote branches
    #[arg(long)]
    online: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let mut context = context.clone();
    context.place.settings.online |= args.online;
    let audit = context.audit(&context.files())?;
    let note = audit.store.note_named(&args.note)?;
    let (claims, history) = (&audit.evidence.records.of(note).claims, audit.evidence.history_of(note));
    let findings: Vec<_> = audit.findings_of(&note.path).cloned().collect();
    if context.is_json() {
        let claim = |checked: &Checked| {
            json!({
                "kind": checked.claim.kind.name(),
                "text": checked.text,
                "line": checked.line,
                "verdict": checked.verdict(),
                "evidence": *checked.ruling.proof,
            })
        };
        let commit = |commit: &Commit| {
            json!({
                "commit": commit.id.to_string(),
                "date": context.clock.day_of(commit.time),
                "subject": commit.subject(),
            })
        };
        report::print_json([json!({
            "note": note.path,
            "type": note.kind().map(Type::name),
            "description": note.description(),
            "body": note.body(),
            "claims": claims.iter().map(claim).collect::<Vec<_>>(),
            "findings": findings,
            "history": history.iter().map(commit).collect::<Vec<_>>(),
        })]);
    } else {
        terminal::paged(&context.place.root, || print(&context, &audit, note, &history));
    }
    Ok(report::exit_for(&findings))
}

fn print(context: &Context, audit: &Audit, note: &Page, history: &[Commit]) {
    let heading = |title: &str| ["", title].iter().for_each(|text| terminal::say(Line::of(Tone::Strong, text)));
    terminal::say(
        Line::of(Tone::Strong, &note.path)
            .and(Tone::Dim, note.kind().map(|kind| format!("  {}", kind.name())).unwrap_or_default()),
    );
    table::indented("> ", &shorten(note.description(), 300).into());
    if note.is_immutable() {
        return terminal::say("It is immutable, so it is not checked.");
    }
    let claims = &audit.evidence.records.of(note).claims;
    heading(if claims.is_empty() { "It makes no claim that can be checked." } else { "Claims" });
    table::print(claims.iter().map(claim_row).collect());
    if audit.findings_of(&note.path).next().is_some() {
        heading("Findings");
        report::text::print(audit.findings_of(&note.path));
    }
    heading(if history.is_empty() { "Git has no history of it yet." } else { "History" });
    let row = |commit: &Commit| {
        vec![
            Line::of(Tone::Dim, format!("{}  {}", git::short(commit.id), context.clock.day_of(commit.time))),
            commit.subject().into(),
        ]
    };
    table::print(history.iter().map(row).collect());
}

fn claim_row(checked: &Checked) -> Vec<Line> {
    let tone = match checked.verdict() {
        Verdict::Holds => Tone::Good,
        verdict if verdict.is_false() => Tone::Warning,
        _ => Tone::Dim,
    };
    vec![
        Line::of(Tone::Dim, format!("{:>4}", checked.line)),
        Line::of(tone, checked.verdict().name()),
        checked.claim.kind.name().into(),
        Line::of(Tone::Strong, &checked.text).and(Tone::Plain, format!(" {}", checked.outcome())),
    ]
}
