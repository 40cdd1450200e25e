//! `show` and `classify`: what is known of each note.

use super::*;
use crate::claims::{Checked, Verdict};
use crate::disk::read_regular;
use crate::git::{self, Commit};
use crate::hygiene::class::{Class, Standing, Step};
use crate::operations;
use crate::store::{Page, Type};
use crate::text::shorten;

#[derive(clap::Args)]
pub struct ShowArgs {
    /// The note's path, file name or `name`
    note: String,
    /// Also check URLs and remote branches
    #[arg(long)]
    online: bool,
}

pub fn show(mut parts: Vec<Context>, args: &ShowArgs) -> Result<Exit> {
    parts.iter_mut().for_each(|context| context.place.settings.online |= args.online);
    let context = parts::owner_of(&parts, &args.note)?;
    let audit = context.audit(&context.files())?;
    let note = audit.store.note_named(&args.note)?;
    let (claims, history) = (&audit.evidence.records.of(note).claims, audit.evidence.history_of(note));
    let findings: Vec<_> = audit.findings_of(&note.path).cloned().collect();
    if terminal::is_json() {
        let claim = |checked: &Checked| {
            json!({
                "kind": checked.claim.about.label(),
                "text": checked.text,
                "line": checked.line,
                "verdict": checked.verdict(),
                "evidence": checked.proof(),
                "guards": checked.guards(),
            })
        };
        let commit = |commit: &Commit| {
            let date = context.clock.day_of(commit.time);
            json!({ "commit": commit.id.to_string(), "date": date, "subject": commit.subject() })
        };
        print_json([json!({
            "note": note.path,
            "type": note.kind().map(Type::name),
            "description": note.description(),
            "body": note.body(),
            "claims": claims.iter().map(claim).collect::<Vec<_>>(),
            "findings": findings,
            "history": history.iter().map(commit).collect::<Vec<_>>(),
        })]);
    } else {
        terminal::paged(&context.place.root, || print_note(context, &audit, note, &history));
    }
    Ok(exit_with(report::is_any_serious(&findings)))
}

fn print_note(context: &Context, audit: &Audit, note: &Page, history: &[Commit]) {
    let heading = |title: &str| ["", title].iter().for_each(|text| say(Line::of(Tone::Strong, text)));
    let kind = note.kind().map(|kind| format!("  {}", kind.name())).unwrap_or_default();
    say(Line::of(Tone::Strong, &note.path).and(Tone::Dim, kind));
    table::indented("> ", &shorten(note.description(), 300).into());
    if note.is_immutable() {
        return say("It is immutable, so it is not checked.");
    }
    if note.is_all_silenced() {
        return say("A comment or the setting `exclude` says to ignore it, so it is not checked.");
    }
    let claims = &audit.evidence.records.of(note).claims;
    heading(if claims.is_empty() { "It makes no claim that can be checked." } else { "Claims" });
    table::print(claims.iter().map(claim_row).collect());
    if audit.findings_of(&note.path).next().is_some() {
        heading("Findings");
        text::print(audit.findings_of(&note.path));
    }
    heading(if history.is_empty() { "The note has no history in git yet." } else { "History" });
    let row = |commit: &Commit| {
        let when = format!("{}  {}", git::short(commit.id), context.clock.day_of(commit.time));
        vec![Line::of(Tone::Dim, when), commit.subject().into()]
    };
    table::print(history.iter().map(row).collect());
}

fn claim_row(checked: &Checked) -> Vec<Line> {
    let tone = match checked.verdict() {
        Verdict::Holds => Tone::Good,
        verdict if verdict.is_false() => Tone::Warning,
        _ => Tone::Dim,
    };
    let guards =
        if checked.objections.is_empty() { String::new() } else { format!(" [{}]", checked.guards().join(", ")) };
    vec![
        Line::of(Tone::Dim, format!("{:>4}", checked.line)),
        Line::of(tone, checked.verdict().name()),
        checked.claim.about.label().into(),
        Line::of(Tone::Strong, &checked.text)
            .and(Tone::Plain, format!(" {}", checked.outcome()))
            .and(Tone::Dim, guards),
    ]
}

pub fn classify(context: &Context, save: bool) -> Result<Exit> {
    let (files, rules) = (context.files(), read_regular(&context.place.rules_file()).ok());
    let audit = context.audit(&files)?;
    let (standings, skipped) =
        context.judge(&audit, &files, rules.as_deref(), |judge| (judge.standings(), judge.usage.skipped))?;
    let hygiene = || markdown::hygiene(context.clock.today, &audit.store, &standings);
    let found = json!({ "notes": standings, "skipped_lines": skipped });
    match terminal::format() {
        Format::Json => print_json([place_json(&context.place), found]),
        Format::Markdown => terminal::document(&hygiene()),
        _ => terminal::paged(&context.place.root, || print_classes(&audit, &standings)),
    }
    if skipped > 0 {
        terminal::notice(&format!("skipped {} that could not be read", count(skipped, "transcript line")));
    }
    if save {
        let name = context.place.settings.hygiene_report.replace("{date}", &context.clock.today.to_string());
        let file = operations::report::save(context, &context.place.workspace(), &name, &hygiene(), true)?;
        say(format!("Saved {}", folders::abbreviate(&file)));
    }
    Ok(Exit::Done)
}

fn print_classes(audit: &Audit, standings: &[Standing]) {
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
    let rows = classes.into_iter().flat_map(|(class, tone)| of(class).map(move |standing| row(standing, tone)));
    table::print(rows.collect());
    let counts = classes.map(|(class, _)| format!("{} {}", of(class).count(), class.name()));
    say(format!("{}. {}", counts.join(", "), markdown::size_verdict(&audit.store)));
    for (step, command) in [
        (Step::Archive, "archive --stale"),
        (Step::Promote, "promote"),
        (Step::Demote, "demote"),
        (Step::Unlist, "prune"),
        (Step::Review, "review"),
    ] {
        if standings.iter().any(|standing| standing.action == step) {
            terminal::next_step("Next: ", &advice::command(command));
        }
    }
}
