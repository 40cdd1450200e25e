//! `verify`, `quarantine`, `restore` and `keep`: one decision for each note that is named.

use super::Context;
use crate::audit::Audit;
use crate::cli::terminal;
use crate::decision::{self, Decision, Drafter};
use crate::error::{Exit, Result};
use crate::review::{Log, Review, log};
use crate::rules::Severity;
use crate::store::Store;

#[derive(clap::Args)]
pub struct Named {
    /// A note's path, file name or `name`
    #[arg(value_name = "NOTE", required = true)]
    notes: Vec<String>,
    /// Why, for the commit message
    #[arg(long)]
    reason: Option<String>,
}

#[derive(clap::Args)]
pub struct Candidates {
    /// A note's path, file name or `name`; without any, each candidate is offered
    #[arg(value_name = "NOTE")]
    pub notes: Vec<String>,
    /// Why, for the commit message
    #[arg(long)]
    pub reason: Option<String>,
}

pub const BY_NAME: &str = "The user named it.";

impl Named {
    fn reason(&self) -> &str {
        self.reason.as_deref().unwrap_or(BY_NAME)
    }
}

/// Every name is looked up before the first is decided, so a typo decides nothing.
pub fn paths_of(store: &Store, names: &[String]) -> Result<Vec<String>> {
    let quarantined =
        |name: &str| store.quarantined.iter().find(|note| note.path == name).map(|note| note.path.clone());
    let mut paths = Vec::new();
    for name in names {
        let path = quarantined(name).map_or_else(|| store.note_named(name).map(|note| note.path.clone()), Ok)?;
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    Ok(paths)
}

pub fn commit_or_say(review: &mut Review, decision: Decision) -> Result<()> {
    let subject = decision.subject.clone();
    if !review.commit(decision)? {
        terminal::say(format!("\"{subject}\" would change nothing."));
    }
    Ok(())
}

pub fn decide_each(
    context: &Context,
    names: &[String],
    draft: impl Fn(Drafter, &str) -> Result<Decision>,
) -> Result<Exit> {
    context.deciding(|review| {
        let store = context.load(review.files())?;
        for path in paths_of(&store, names)? {
            let decision = draft(review.drafter(&store), &path)?;
            commit_or_say(review, decision)?;
        }
        Ok(())
    })
}

pub fn verify(context: &Context, args: &Named) -> Result<Exit> {
    decide_each(context, &args.notes, |drafter, path| drafter.verify(path, args.reason()))
}

pub fn quarantine(context: &Context, args: &Named) -> Result<Exit> {
    context.deciding(|review| {
        let store = Store::load(&context.place, review.files())?;
        let is_held = |name: &String| {
            store.note_named(name).is_err()
                && review.drafter(&store).put_away(name).is_ok_and(|found| store.place.is_quarantined(&found.path))
        };
        let (held, open): (Vec<String>, Vec<String>) = args.notes.iter().cloned().partition(is_held);
        held.iter().for_each(|name| terminal::notice(&format!("{name} is in quarantine already")));
        for path in paths_of(&store, &open)? {
            review.commit(review.drafter(&store).quarantine(&path, args.reason())?)?;
            if store.note(&path).is_some_and(|note| !note.secrets.is_empty()) {
                terminal::notice("a secret that was once committed stays in git's history: rotate it");
            }
        }
        Ok(())
    })
}

pub fn restore(context: &Context, args: &Named) -> Result<Exit> {
    context.deciding(|review| {
        let log = Log::read(review.store)?;
        for name in &args.notes {
            let store = Store::load(&context.place, review.files())?;
            let drafter = review.drafter(&store);
            let found = drafter.put_away(name)?;
            let old_indexes =
                log::indexes_before(review.store, review.decisions.iter().rev().chain(log.commits()), &found.origin)?;
            review.commit(drafter.restore(found, old_indexes, args.reason())?)?;
        }
        Ok(())
    })
}

pub fn keep(context: &Context, args: &Named) -> Result<Exit> {
    context.deciding(|review| {
        let audit = context.audit(review.files())?;
        for path in paths_of(&audit.store, &args.notes)? {
            review.drafter(&audit.store).require_changeable(&path)?;
            let (errors, others): (Vec<_>, Vec<_>) =
                audit.findings_of(&path).partition(|finding| finding.severity == Severity::Error);
            errors.iter().for_each(|error| {
                terminal::notice(&format!("an error cannot be kept: {path}:{}: {}", error.line, error.message))
            });
            let fingerprints = others
                .into_iter()
                .map(|finding| audit.fingerprint(finding))
                .chain(audit.store.note(&path).map(Audit::fingerprint_of_note));
            commit_or_say(review, decision::keep(&path, &fingerprints.collect::<Vec<_>>(), args.reason()))?;
        }
        Ok(())
    })
}
