//! Archives notes by their class: the STALE ones, or as many as it takes for the agent to load the whole index.

use foldhash::{HashMap, HashSet};

use super::Context;
use crate::audit::Audit;
use crate::decision::{Decision, Drafter};
use crate::error::Result;
use crate::hygiene::class::{Class, Standing};
use crate::hygiene::split;
use crate::review::{Log, Review};
use crate::store::index::{self, is_index_like};
use crate::store::{Budget, Page, Store, Type, Verb};
use crate::text::{Document, encoding, paths};

/// A newer note has had no time to be used.
const DAYS_OF_GRACE: i64 = 7;

/// Returns whether any index was over its limits.
pub fn run(context: &Context, review: &mut Review, audit: &Audit) -> Result<bool> {
    let store = &audit.store;
    let indexes = store.scopes.iter().filter_map(|scope| store.index_in(scope));
    let bloated: Vec<&Page> = indexes.filter(|index| Budget::of(index).needs_compacting()).collect();
    if bloated.is_empty() {
        return Ok(false);
    }
    let standings = standings(context, review, audit)?;
    let mut open = archivable(review, audit, &standings)?;
    let age =
        |note: &Page| Some(context.clock.days_since(context.clock.day_of(audit.evidence.records.of(note).changed?)));
    open.retain(|standing| store.note(&standing.note).and_then(age).is_some_and(|days| days >= DAYS_OF_GRACE));
    for index in bloated {
        let here = open.iter().copied().filter(|standing| store.index_path_for(&standing.note) == index.path);
        let of_class = |class| here.clone().filter(|standing| standing.class == class).collect::<Vec<_>>();
        archive_all(review, audit, &of_class(Class::Stale), None)?;
        let warm = least_valuable(review.drafter(store), index, of_class(Class::Warm))?;
        archive_all(review, audit, &warm, None)?;
        split_if_needed(review, store, index, &standings)?;
    }
    Ok(true)
}

/// The fewest that bring the index under its limit. Where all of them would not, only those that `CLAUDE.md` has.
fn least_valuable<'a>(drafter: Drafter, index: &Page, mut warm: Vec<&'a Standing>) -> Result<Vec<&'a Standing>> {
    let edits_of = |standing: &Standing| {
        drafter.unlisting(&standing.note).into_iter().filter(|(path, _)| *path == index.path).map(|(_, edit)| edit)
    };
    let curated = String::from_iter(index.text.lines().take(split::curated_lines(&Document::open(&index.bytes))));
    warm.retain(|standing| edits_of(standing).next().is_some() && !curated.contains(paths::name(&standing.note)));
    warm.sort_by_key(|standing| {
        let note = drafter.store.note(&standing.note);
        // A person's rule works from its index line without ever being read.
        let is_rule = matches!(note.and_then(Page::kind), Some(Type::Feedback | Type::User));
        (!standing.duplicate, is_rule, standing.last_referenced, note.and_then(|note| note.modified))
    });
    let bytes = drafter.read(&index.path)?;
    let fits_without = |going: &[&Standing]| {
        let mut edited = Document::open(&bytes);
        going.iter().flat_map(|standing| edits_of(standing)).for_each(|edit| index::apply(&mut edited, &edit));
        split::fits(drafter.store, &index.path, &edited.bytes())
    };
    let enough = match fits_without(&warm) {
        true => (0..warm.len()).collect::<Vec<_>>().partition_point(|&number| !fits_without(&warm[..number])),
        false => warm.partition_point(|standing| standing.duplicate),
    };
    warm.truncate(enough);
    Ok(warm)
}

/// Moves entries into sub-indexes.
fn split_if_needed(review: &mut Review, store: &Store, index: &Page, standings: &[Standing]) -> Result<()> {
    let drafter = review.drafter(store);
    let bytes = drafter.read(&index.path)?;
    if split::fits(drafter.store, &index.path, &bytes) {
        return Ok(());
    }
    drafter.require_changeable(&index.path)?;
    let precious = standings.iter().filter(|standing| matches!(standing.class, Class::Enforce | Class::Hot));
    let precious: HashSet<&str> = precious.map(|standing| standing.note.as_str()).collect();
    let days = HashMap::from_iter(standings.iter().map(|standing| (&standing.note, standing.last_referenced)));
    let last_use = |note: &Page| (days.get(&note.path).copied().flatten(), note.modified);
    let subindex = |topic: &str| {
        let path = paths::join(paths::folder(&index.path), &format!("index-{topic}.md"));
        match drafter.read(&path).ok().filter(|known| is_index_like(&path, &encoding::plain(known))) {
            Some(known) => (path, known),
            None => (drafter.free_name(&path), Vec::new()),
        }
    };
    let split = split::split(store, &index.path, &bytes, |note| precious.contains(note), last_use, subindex);
    let mut decision = Decision::new(Verb::Compact, split.subject(), "The index had no room left.");
    decision.notes.push(index.path.clone());
    decision.edits.extend(split.subindexes.into_iter().map(|(path, bytes)| (path, Some(bytes))));
    if !split::fits(drafter.store, &index.path, &split.index) {
        review.store.ui.notice(&format!("{} is still over the limit: shorten its header by hand", index.path));
    }
    review.commit(decision.writing(&index.path, split.index)).map(drop)
}

fn standings(context: &Context, review: &Review, audit: &Audit) -> Result<Vec<Standing>> {
    let rules = review.read_outside(&context.place.rules_file())?;
    context.judge(audit, review.files(), rules.as_deref(), |judge| judge.standings())
}

/// Not what the user has kept or taken back, nor a sub-index, nor the note that a duplicate gives way to.
fn archivable<'a>(review: &Review, audit: &Audit, standings: &'a [Standing]) -> Result<Vec<&'a Standing>> {
    let (store, refused) = (&audit.store, Log::read(review.store)?.refused());
    let mut spared: HashSet<&String> = audit.spared.iter().collect();
    for finding in &audit.findings {
        spared.extend(&finding.other);
        if audit.is_among(finding, &refused) {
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

fn archive_all(review: &mut Review, audit: &Audit, standings: &[&Standing], reason: Option<&str>) -> Result<()> {
    review.make_room(
        standings.iter().map(|standing| review.drafter(&audit.store).archive_for(&standing.note)).collect(),
    )?;
    review.commit_many(standings.len(), |review| {
        for standing in standings {
            let Some(note) = audit.store.note(&standing.note) else { continue };
            review.store.ui.step("Committing the archives");
            let why = match standing.class {
                Class::Stale => format!("STALE: {}", standing.evidence),
                _ if standing.duplicate => "the index is too full, and CLAUDE.md has this already".into(),
                _ => format!("the index is too full; WARM: {}", standing.evidence),
            };
            let draft = review.drafter(&audit.store).archive(&note.path, reason.unwrap_or(&why));
            let proposals = vec![Audit::fingerprint_of_note(note)];
            review.add_or_explain(draft.map(|decision| Decision { proposals, ..decision }))?;
        }
        Ok(())
    })
}
