//! `compact`: archives what is least missed, and moves the rest into sub-indexes, until the agent loads the whole
//! index.

use foldhash::HashSet;
use serde_json::Value;

use super::Context;
use super::archiving::{archivable, archive_all, report_lines, standings};
use crate::cli::terminal;
use crate::decision::Decision;
use crate::error::{Exit, Result};
use crate::life::class::{Class, Standing};
use crate::life::split;
use crate::review::Review;
use crate::store::index::{Index, is_index_like};
use crate::store::{Budget, Page, Store, Type, Verb};
use crate::text::{encoding, paths};

pub fn run(context: &Context) -> Result<Exit> {
    context.deciding_with(|review| propose(context, review))
}

pub fn propose(context: &Context, review: &mut Review) -> Result<Value> {
    let audit = context.audit(review.files())?;
    let store = &audit.store;
    let bloated: Vec<&Page> = store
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

/// The fewest that bring the index under its limit. Where all of them would not, only those that `CLAUDE.md` has.
fn least_valuable<'a>(
    review: &Review,
    store: &Store,
    index: &Page,
    mut warm: Vec<&'a Standing>,
) -> Result<Vec<&'a Standing>> {
    let drafter = review.drafter(store);
    let edits_of = |standing: &Standing| {
        drafter.unlisting(&standing.note).into_iter().filter(|(path, _)| *path == index.path).map(|(_, edit)| edit)
    };
    warm.retain(|standing| edits_of(standing).next().is_some());
    // A person's rule works from its index line without ever being read.
    let is_rule = |standing: &Standing| {
        matches!(store.note(&standing.note).and_then(Page::kind), Some(Type::Feedback | Type::User))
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

fn split_if_needed(review: &mut Review, store: &Store, index: &Page, standings: &[Standing]) -> Result<()> {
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
