//! Each note's class, from how the agent really used it, and the archives that follow from a class.

use foldhash::HashSet;

use super::Context;
use crate::audit::Audit;
use crate::decision::Decision;
use crate::error::Result;
use crate::life::class::{Class, Judge, Standing};
use crate::life::overrides::Overrides;
use crate::life::usage;
use crate::review::{self, Log, Review};
use crate::store::{Files, Page};

/// `rules` is the user's `CLAUDE.md`.
pub fn judging<Answer>(
    context: &Context,
    audit: &Audit,
    files: &Files,
    rules: Option<&[u8]>,
    ask: impl FnOnce(&Judge) -> Answer,
) -> Result<Answer> {
    let overrides = Overrides::read(rules, &files.read_or_empty(&context.place.settings.enforce_log)?);
    let usage = review::usage::gather(&audit.store, files, &context.clock, context.ui)?;
    let lessons = usage::lessons(&audit.store, files);
    Ok(ask(&Judge { audit, usage: &usage, overrides: &overrides, clock: &context.clock, lessons: &lessons }))
}

pub fn standings(context: &Context, review: &Review, audit: &Audit) -> Result<Vec<Standing>> {
    let rules = review.read_outside(&context.place.rules_file())?;
    judging(context, audit, review.files(), rules.as_deref(), |judge| judge.standings())
}

/// Not what the user has kept or taken back, nor a sub-index, nor the note that a duplicate gives way to.
pub fn archivable<'a>(review: &Review, audit: &Audit, standings: &'a [Standing]) -> Result<Vec<&'a Standing>> {
    let (store, refused) = (&audit.store, Log::read(review.store)?.refused());
    let mut spared: HashSet<&String> = audit.spared.iter().collect();
    for finding in &audit.findings {
        spared.extend(&finding.other);
        if refused.contains(&audit.fingerprint(finding)) {
            spared.insert(&finding.note);
        }
    }
    let is_open = |note: &Page| {
        let fingerprint = Audit::fingerprint_of_note(note);
        let is_kept = store.keeps(&fingerprint) || refused.contains(&fingerprint);
        !is_kept && !store.is_listing(note) && !spared.contains(&note.path)
    };
    Ok(standings.iter().filter(|standing| store.note(&standing.note).is_some_and(is_open)).collect())
}

/// Returns how many notes are STALE.
pub fn archive_stale(context: &Context, review: &mut Review, audit: &Audit, reason: Option<&str>) -> Result<usize> {
    let standings = standings(context, review, audit)?;
    let mut stale = archivable(review, audit, &standings)?;
    stale.retain(|standing| standing.class == Class::Stale);
    archive_all(review, audit, &stale, reason)?;
    Ok(stale.len())
}

pub fn archive_all(review: &mut Review, audit: &Audit, standings: &[&Standing], reason: Option<&str>) -> Result<()> {
    review.commit_many(standings.len(), |review| {
        for standing in standings {
            let Some(note) = audit.store.note(&standing.note) else { continue };
            review.store.ui.step("Committing the archives");
            let why = match standing.class {
                Class::Stale => format!("STALE: {}", standing.evidence),
                _ if standing.duplicate => "the index is over its limit, and CLAUDE.md has this already".into(),
                _ => format!("the index is over its limit; WARM: {}", standing.evidence),
            };
            let draft = review.drafter(&audit.store).archive(&note.path, reason.unwrap_or(&why));
            let proposals = vec![Audit::fingerprint_of_note(note)];
            review.add_or_explain(draft.map(|decision| Decision { proposals, ..decision }))?;
        }
        Ok(())
    })
}
