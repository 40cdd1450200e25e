//! Archiving notes by their class, for `archive --stale` and `compact`.

use foldhash::HashSet;
use serde_json::{Value, json};

use super::{Context, classify};
use crate::audit::Audit;
use crate::cli::terminal;
use crate::decision::Decision;
use crate::error::Result;
use crate::life::class::{Class, Standing};
use crate::review::{Log, Review};
use crate::store::Page;
use crate::text::{count, encoding};

pub fn standings(context: &Context, review: &Review, audit: &Audit) -> Result<Vec<Standing>> {
    let rules = review.read_outside(&context.place.rules_file())?;
    classify::judging(context, audit, review.files(), rules.as_deref(), |judge| judge.standings())
}

/// Not what the user has kept or taken back, nor a sub-index, nor the note that a duplicate gives way to.
pub fn archivable<'a>(review: &Review, audit: &Audit, standings: &'a [Standing]) -> Result<Vec<&'a Standing>> {
    let (store, refused) = (&audit.store, Log::read(review.store)?.refused());
    let spared = audit
        .findings
        .iter()
        .filter(|finding| refused.contains(&audit.fingerprint(finding)))
        .map(|finding| &finding.note);
    let spared: HashSet<&String> =
        audit.findings.iter().filter_map(|finding| finding.other.as_ref()).chain(spared).chain(&audit.spared).collect();
    let is_open = |note: &Page| {
        let fingerprint = Audit::fingerprint_of_note(note);
        !store.is_listing(note)
            && !spared.contains(&note.path)
            && !store.keeps(&fingerprint)
            && !refused.contains(&fingerprint)
    };
    Ok(standings.iter().filter(|standing| store.note(&standing.note).is_some_and(is_open)).collect())
}

pub fn archive_all(review: &mut Review, audit: &Audit, standings: &[&Standing], reason: Option<&str>) -> Result<()> {
    review.commit_many(standings.len(), |review| {
        for (standing, note) in
            standings.iter().filter_map(|standing| Some((standing, audit.store.note(&standing.note)?)))
        {
            terminal::progress::step("Committing the archives");
            let why = match standing.class {
                Class::Stale => format!("STALE: {}", standing.evidence),
                _ if standing.duplicate => "the index is over its limit, and CLAUDE.md has this already".into(),
                _ => format!("the index is over its limit; WARM: {}", standing.evidence),
            };
            let draft = review.drafter(&audit.store).archive(&note.path, reason.unwrap_or(&why));
            review.add_or_explain(
                draft.map(|decision| Decision { proposals: vec![Audit::fingerprint_of_note(note)], ..decision }),
            )?;
        }
        Ok(())
    })
}

pub fn report_lines(audit: &Audit, review: &Review) -> Result<Value> {
    let (mut before, mut after) = (0, 0);
    for index in &audit.store.indexes {
        let (old, new) = (
            index.text.lines().count(),
            encoding::plain(&review.drafter(&audit.store).read(&index.path)?).lines().count(),
        );
        if old != new {
            terminal::say(format!("{}: {old} -> {} ({:+}).", index.path, count(new, "line"), new as i64 - old as i64));
        }
        (before, after) = (before + old, after + new);
    }
    Ok(json!({ "lines_before": before, "lines_after": after }))
}
