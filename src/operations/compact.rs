//! Archives what is least missed, and moves the rest into sub-indexes, until the agent loads the whole index.

use foldhash::HashSet;

use super::Context;
use super::classify::{archivable, archive_all, standings};
use crate::audit::Audit;
use crate::decision::Decision;
use crate::error::Result;
use crate::life::class::{Class, Standing};
use crate::life::split;
use crate::review::Review;
use crate::store::index::{Index, is_index_like};
use crate::store::{Budget, Page, Store, Type, Verb};
use crate::text::{encoding, paths};

/// Returns whether any index was over its limits.
pub fn run(context: &Context, review: &mut Review, audit: &Audit) -> Result<bool> {
    let store = &audit.store;
    let indexes = store.scopes.iter().filter_map(|scope| store.index_in(scope));
    let bloated: Vec<&Page> = indexes.filter(|index| Budget::of(index).needs_compacting()).collect();
    if bloated.is_empty() {
        return Ok(false);
    }
    let standings = standings(context, review, audit)?;
    let open = archivable(review, audit, &standings)?;
    for index in bloated {
        let here = open.iter().copied().filter(|standing| store.index_path_for(&standing.note) == index.path);
        let of_class = |class| here.clone().filter(|standing| standing.class == class).collect::<Vec<_>>();
        archive_all(review, audit, &of_class(Class::Stale), None)?;
        let warm = least_valuable(review, store, index, of_class(Class::Warm))?;
        archive_all(review, audit, &warm, None)?;
        split_if_needed(review, store, index, &standings)?;
    }
    Ok(true)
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
    warm.sort_by_key(|standing| {
        let note = store.note(&standing.note);
        // A person's rule works from its index line without ever being read.
        let is_rule = matches!(note.and_then(Page::kind), Some(Type::Feedback | Type::User));
        (!standing.duplicate, is_rule, standing.last_referenced, note.and_then(|note| note.modified))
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
    let precious = standings.iter().filter(|standing| matches!(standing.class, Class::Enforce | Class::Hot));
    let precious: HashSet<&str> = precious.map(|standing| standing.note.as_str()).collect();
    let subindex = |topic: &str| {
        let path = paths::join(paths::folder(&index.path), &format!("index-{topic}.md"));
        match drafter.read(&path).ok().filter(|known| is_index_like(&path, &encoding::plain(known))) {
            Some(known) => (path, known),
            None => (drafter.free_name(&path), Vec::new()),
        }
    };
    let split = split::split(store, &index.path, &bytes, |note| precious.contains(note), subindex);
    let mut decision = Decision::new(Verb::Compact, split.subject(), "The agent did not load the whole index.");
    decision.notes.push(index.path.clone());
    decision.edits.extend(split.subindexes.into_iter().map(|(path, bytes)| (path, Some(bytes))));
    if !split::fits(&index.path, &split.index) {
        review.store.ui.notice(&format!("{} is still over the limit: shorten its header by hand", index.path));
    }
    review.commit(decision.writing(&index.path, split.index)).map(drop)
}
