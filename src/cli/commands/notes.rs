//! The commands that make one decision for each note or finding that is named.

use super::*;
use crate::agents::claude;
use crate::decision::{Decision, Drafter};
use crate::hygiene::overrides;
use crate::operations::parts::Share;
use crate::operations::{compact, notes, promote};
use crate::rules::Action;
use crate::store::Verb;

const BY_NAME: &str = "The user named it.";

#[derive(clap::Args)]
pub struct Named {
    /// A note's path, file name or `name`
    #[arg(value_name = "NOTE", required = true)]
    notes: Vec<String>,
    /// Why, for the commit message
    #[arg(long, default_value = BY_NAME, hide_default_value = true)]
    reason: String,
}

pub fn commit(review: &mut Review, decision: Decision) -> Result<()> {
    let outside = Vec::from_iter(decision.outside.iter().map(|edit| folders::abbreviate(&edit.file)));
    let subject = decision.subject.clone();
    if review.commit(decision)? {
        outside.iter().for_each(|file| say(format!("{file} is written at sync.")));
    } else {
        say(format!("\"{subject}\" would change nothing."));
    }
    Ok(())
}

fn decide_each(context: &Context, names: &[String], draft: impl Fn(Drafter, &str) -> Result<Decision>) -> Result<Exit> {
    deciding(context, |review| {
        let store = context.load(review.files())?;
        for path in notes::paths_of(&store, names)? {
            commit(review, draft(review.drafter(&store), &path)?)?;
        }
        Ok(())
    })
}

pub fn verify(context: &Context, args: &Named) -> Result<Exit> {
    decide_each(context, &args.notes, |drafter, path| drafter.verify(path, &args.reason))
}

pub fn quarantine(context: &Context, args: &Named) -> Result<Exit> {
    deciding(context, |review| notes::quarantine(review, &args.notes, &args.reason))
}

pub fn restore(context: &Context, args: &Named) -> Result<Exit> {
    deciding(context, |review| notes::restore(review, &args.notes, &args.reason))
}

#[derive(clap::Args)]
pub struct KeepArgs {
    /// A finding's id, as `audit` shows it; or a note, for each finding that it has now
    #[arg(value_name = "ID|NOTE", required = true)]
    names: Vec<String>,
    /// Why, for the commit message. A finding of `invalid`, `secret` or `injection` needs it
    #[arg(long)]
    reason: Option<String>,
}

pub fn keep(parts: &[Context], args: &KeepArgs) -> Result<Exit> {
    let (mut work, reason) = (Work::default(), args.reason.as_deref());
    for Share { context, names } in parts::share_out(parts, &args.names)? {
        work.on(context, |review| {
            let audit = context.audit(review.files())?;
            let is_id = |name: &String| parts::is_id(name) && audit.store.note_named(name).is_err();
            let (ids, names): (Vec<String>, Vec<String>) = names.into_iter().partition(is_id);
            let mut keeps = Vec::new();
            for id in ids {
                let (finding, action) = notes::choose(&audit, &id, Some(Action::Keep))?;
                keeps.push(notes::answer(review, &audit, finding, action, reason)?);
            }
            for path in notes::paths_of(&audit.store, &names)? {
                keeps.push(notes::keep(review, &audit, &path, reason.unwrap_or(BY_NAME))?);
            }
            keeps.into_iter().try_for_each(|keep| commit(review, keep)).map(|()| json!({}))
        });
    }
    work.finish(&parts[0])
}

#[derive(clap::Args)]
pub struct ArchiveArgs {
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

pub fn archive(context: &Context, args: &ArchiveArgs) -> Result<Exit> {
    let reason = args.reason.as_deref();
    if !args.stale {
        return decide_each(context, &args.notes, |drafter, path| drafter.archive(path, reason.unwrap_or(BY_NAME)));
    }
    deciding(context, |review| {
        let audit = context.audit_to_decide(review.files())?;
        if compact::archive_stale(context, review, &audit, reason)? == 0 {
            say("No note is STALE.");
        }
        tidy::report_lines(&audit, review).map(drop)
    })
}

#[derive(clap::Args)]
pub struct ApplyArgs {
    /// A finding's id, as `audit` shows it
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    /// Another action than the finding's first
    #[arg(long, value_name = "NAME")]
    action: Option<Action>,
    /// Why, for the commit message
    #[arg(long)]
    reason: Option<String>,
}

pub fn apply(parts: &[Context], args: &ApplyArgs) -> Result<Exit> {
    let mut work = Work::default();
    for Share { context, names } in parts::share_out(parts, &args.ids)? {
        work.on(context, |review| apply_each(context, review, &names, args).map(|()| json!({})));
    }
    work.finish(&parts[0])
}

fn apply_each(context: &Context, review: &mut Review, ids: &[String], args: &ApplyArgs) -> Result<()> {
    let audit = context.audit_to_decide(review.files())?;
    let chosen = ids.iter().map(|id| notes::choose(&audit, id, args.action)).collect::<Result<Vec<_>>>()?;
    for (finding, action) in chosen {
        match action {
            _ if audit.store.page(&finding.note).is_some() && !review.files().exists(&finding.note) => {
                say(format!("{} is put away already.", finding.note))
            }
            Action::Edit => _ = edit::note(review, &audit.store, &finding.note, finding.line)?,
            Action::Compact => _ = tidy::compact_in(context, review)?,
            _ => commit(review, notes::answer(review, &audit, finding, action, args.reason.as_deref())?)?,
        }
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct Candidates {
    /// A note's path, file name or `name`; without any, each candidate is offered
    #[arg(value_name = "NOTE")]
    notes: Vec<String>,
    /// Why, for the commit message
    #[arg(long)]
    reason: Option<String>,
}

/// `promote`, `demote` and `graduate`: named notes at once, or each candidate with its own approval.
pub fn change_rank(context: &Context, args: &Candidates, verb: Verb) -> Result<Exit> {
    deciding(context, |review| {
        if args.notes.is_empty() {
            return offer_each(context, review, verb, args.reason.as_deref());
        }
        let store = context.load(review.files())?;
        for note in promote::named(review, &store, verb, &args.notes)? {
            commit(review, promote::draft(review, &store, verb, &note, args.reason.as_deref().unwrap_or(BY_NAME))?)?;
        }
        Ok(())
    })
}

fn offer_each(context: &Context, review: &mut Review, verb: Verb, reason: Option<&str>) -> Result<()> {
    let audit = context.audit(review.files())?;
    let rules = review.read_outside(&context.place.rules_file())?;
    let candidates = promote::candidates(context, review, &audit, verb)?;
    if candidates.is_empty() {
        say(format!("No note is a candidate. To {} one anyway, name it.", verb.name()));
    }
    for (note, evidence) in candidates {
        say(Line::of(Tone::Strong, &note.path));
        table::indented("> ", &evidence.as_str().into());
        if verb == Verb::Promote && audit.store.note(&note.path).is_some() {
            let is_first = review.drafter(&audit.store).overrides(rules.as_deref())?.section().is_none();
            let heading = is_first.then(|| claude::OVERRIDES_HEADING.to_string());
            let block = heading.into_iter().chain(overrides::block_for(&note, &evidence));
            diff::print(&block.map(|line| format!("+{line}")).collect::<Vec<_>>());
        }
        match prompt::choose(&format!("{verb:?} it?"), &[prompt::YES, prompt::NO, prompt::QUIT]) {
            'y' => match promote::draft(review, &audit.store, verb, &note, reason.unwrap_or(&evidence)) {
                Ok(decision) => commit(review, decision)?,
                Err(cause) => terminal::error(&cause),
            },
            'q' => break,
            _ => {}
        }
    }
    Ok(())
}
