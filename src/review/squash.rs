//! A review as one commit, for a branch that is not to get many.

use super::StoreRepo;
use super::scaffold::ATTRIBUTES;
use crate::error::Result;
use crate::git::{Commit, Id};
use crate::store::{Trailers, Verb, trailers};
use crate::text::{count, paths};

/// `decisions` are in a row, oldest first. A snapshot below them stays, unless it holds only the scaffold.
pub fn of(store: &StoreRepo, decisions: &[Commit], head: Option<Id>) -> Result<Option<Id>> {
    let (Some(first), Some(last)) = (decisions.first(), decisions.last()) else { return Ok(None) };
    let mut parents = first.parents.clone();
    if let Some(base) =
        parents.first().filter(|base| Some(**base) != head).map(|base| store.repo.commit(*base)).transpose()?
    {
        let is_scaffold = |change: &crate::git::Change| {
            change.old.is_none() && [".ignore", ATTRIBUTES].contains(&paths::name(&change.path))
        };
        if base.parents == head.as_slice()
            && Trailers::of(&base.message).is(Verb::Snapshot)
            && store.repo.changes_of(&base)?.iter().all(is_scaffold)
        {
            parents = base.parents;
        }
    }
    let all = decisions.iter().fold(Trailers::default(), |all, decision| all.and(Trailers::of(&decision.message)));
    let ours = store
        .trailers(Verb::Fix)
        .with(trailers::STORE, super::merged::owners_of(store, decisions).into_iter().skip(1))
        .with(trailers::PROOF, all.get(trailers::PROOF))
        .with(trailers::REVIEW, all.get(trailers::REVIEW));
    let ours = [trailers::NOTE, trailers::PROPOSAL, trailers::WITHHELD]
        .into_iter()
        .fold(ours, |ours, key| ours.with(key, all.all(key)));
    let subjects = Vec::from_iter(decisions.iter().map(|decision| decision.subject().to_string()));
    let message = ours.message(&format!("Review the memory: {}", count(decisions.len(), "decision")), &subjects);
    store.repo.write_commit(last.tree, &parents, &message).map(Some)
}
