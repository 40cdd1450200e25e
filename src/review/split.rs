//! Parts a branch that a store and the instruction files share, for a command that is about only one of them.

use super::{Branch, INSTRUCTION_FILES, Review, Scan, StoreRepo, branch, numbers, transplant};
use crate::clock::Clock;
use crate::error::Result;
use crate::git::Commit;
use crate::store::{Trailers, trailers};

/// Afterwards the decisions on instruction files have a branch of their own, and keep their numbers.
pub fn if_shared(store: &StoreRepo, clock: &Clock) -> Result<()> {
    let Some(shared) = Branch::find(store)?.filter(|branch| branch.owners.contains(INSTRUCTION_FILES)) else {
        return Ok(());
    };
    let (Some(owner), Some(head)) = (shared.notes_owner(), store.repo.head()?) else { return Ok(()) };
    let notes = store.housemate(owner)?;
    let mut review = Review::resume(&notes, clock)?;
    let is_on_instructions =
        |decision: &Commit| Trailers::of(&decision.message).get(trailers::STORE) == Some(INSTRUCTION_FILES);
    let (leaving, staying): (Vec<_>, Vec<_>) =
        numbers::fixed(review.decisions.clone()).into_iter().partition(is_on_instructions);
    let (moved, lapsed) =
        transplant::replay(&notes, &Scan::of_tree(notes.repo.commit(head)?.tree), &leaving, head, true)?;
    lapsed.iter().for_each(|lapsed| lapsed.report(store));
    // The new branch comes first. If we are killed here, a decision is on both, and lands once.
    if let Some(last) = moved.last() {
        let (name, landed) = branch::free_name(&notes, clock)?;
        notes.repo.move_ref(&name, landed, last.id, "split")?;
    }
    review.rebuild(&staying, false)?.iter().for_each(|lapsed| lapsed.report(store));
    Ok(())
}
