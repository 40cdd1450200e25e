//! `compact`: archives what is least missed, and moves the rest into sub-indexes, until the agent loads the whole
//! index.

use foldhash::HashSet;
use serde_json::{Value, json};

use super::{Context, classify};
use crate::audit::Audit;
use crate::decision::{Decision, Verb};
use crate::error::{Exit, Result};
use crate::life::class::{Class, Standing};
use crate::life::split;
use crate::locate::claude;
use crate::review::Review;
use crate::review::log::Log;
use crate::store::Store;
use crate::store::budget::Budget;
use crate::store::index::{Index, is_index_like};
use crate::store::note::{Note, Type};
use crate::terminal;
use crate::text::{count, encoding, paths};

pub fn run(context: &Context) -> Result<Exit> {
    context.deciding_with(|review| propose(context, review))
}

pub fn propose(context: &Context, review: &mut Review) -> Result<Value> {
    let audit = context.audit(review.files())?;
    let store = &audit.store;
    let bloated: Vec<&Note> = store
        .scopes
        .iter()
        .filter_map(|scope| store.index_in(scope))
        .filter(|index| Budget::of(index).needs_compacting())
        .collect();
    if bloated.is_empty() {
        terminal::say("The index is under its limits: nothing to compact.");
        return report_lines(&audit, review);
    }
    let (standings, known) = (standings(context, review, &audit)?, review.decisions.len());
    let open = archivable(review, &audit, &standings)?;
    for index in bloated {
        let here = || open.iter().copied().filter(|standing| store.index_path_for(&standing.note) == index.path);
        archive_all(
            review,
            &audit,
            &here().filter(|standing| standing.class == Class::Stale).collect::<Vec<_>>(),
            None,
        )?;
        let warm =
            least_valuable(review, store, index, here().filter(|standing| standing.class == Class::Warm).collect())?;
        archive_all(review, &audit, &warm, None)?;
        split_if_needed(review, store, index, &standings)?;
    }
    if review.decisions.len() == known {
        terminal::say("The agent loads the whole index, and no note is STALE: nothing to compact.");
    }
    report_lines(&audit, review)
}

pub fn standings(context: &Context, review: &Review, audit: &Audit) -> Result<Vec<Standing>> {
    let rules = review.read_outside(&claude::rules_file(&context.place))?;
    Ok(classify::judging(context, audit, review.files(), rules.as_deref(), |judge| judge.standings()))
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
    let is_open = |note: &Note| {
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

/// The fewest that bring the index under its limit. Where all of them would not, only those that `CLAUDE.md` has.
fn least_valuable<'a>(
    review: &Review,
    store: &Store,
    index: &Note,
    mut warm: Vec<&'a Standing>,
) -> Result<Vec<&'a Standing>> {
    let drafter = review.drafter(store);
    let edits_of = |standing: &Standing| {
        drafter.unlisting(&standing.note).into_iter().filter(|(path, _)| *path == index.path).map(|(_, edit)| edit)
    };
    warm.retain(|standing| edits_of(standing).next().is_some());
    // A person's rule works from its index line without ever being read.
    let is_rule = |standing: &Standing| {
        matches!(store.note(&standing.note).and_then(Note::kind), Some(Type::Feedback | Type::User))
    };
    warm.sort_by_key(|standing| {
        (
            !standing.duplicate,
            is_rule(standing),
            standing.last_referenced,
            store.note(&standing.note).and_then(|note| note.modified),
        )
    });
    let bytes = drafter.read(&index.path)?;
    let fits_without = |going: &[&Standing]| {
        let mut edited = Index::open(&bytes);
        going.iter().flat_map(|standing| edits_of(standing)).for_each(|edit| edited.apply(&edit));
        split::fits(&index.path, &edited.bytes())
    };
    let enough = match fits_without(&warm) {
        true => (0..warm.len()).collect::<Vec<_>>().partition_point(|&number| !fits_without(&warm[..number])),
        false => warm.partition_point(|standing| standing.duplicate),
    };
    warm.truncate(enough);
    Ok(warm)
}

fn split_if_needed(review: &mut Review, store: &Store, index: &Note, standings: &[Standing]) -> Result<()> {
    let drafter = review.drafter(store);
    let bytes = drafter.read(&index.path)?;
    if split::fits(&index.path, &bytes) {
        return Ok(());
    }
    drafter.require_changeable(&index.path)?;
    let precious: HashSet<&str> = standings
        .iter()
        .filter(|standing| matches!(standing.class, Class::Enforce | Class::Hot))
        .map(|standing| standing.note.as_str())
        .collect();
    let subindex = |topic: &str| {
        let path = paths::join(paths::folder(&index.path), &format!("index-{topic}.md"));
        match drafter.read(&path).ok().filter(|known| is_index_like(&path, &encoding::plain(known))) {
            Some(known) => (path, known),
            None => (drafter.free_name(&path), Vec::new()),
        }
    };
    let split = split::split(store, &index.path, &bytes, |note| precious.contains(note), subindex);
    let decision = Decision {
        notes: vec![index.path.clone()],
        ..Decision::new(Verb::Compact, split.subject(), "The agent did not load the whole index.")
    };
    let decision =
        split.subindexes.into_iter().fold(decision, |decision, (path, bytes)| decision.writing(&path, bytes));
    if !split::fits(&index.path, &split.index) {
        terminal::notice(&format!("{} is still over the limit: shorten its header by hand", index.path));
    }
    review.commit(decision.writing(&index.path, split.index)).map(drop)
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
