//! Picks decisions of the open review by their numbers, and drops them.

use crate::clock::Clock;
use crate::decision::{self, Decision};
use crate::error::{Error, Result};
use crate::git::Commit;
use crate::review::{Branch, Review, StoreRepo, numbers};
use crate::store::{Trailers, Verb, trailers};
use crate::text::count;

pub struct Dropped<'a> {
    /// What is left.
    pub review: Review<'a>,
    pub subjects: Vec<String>,
    /// The subjects of decisions that depended on those.
    pub dependents: Vec<String>,
}

/// The decisions with these numbers; without any, all.
pub fn numbered<'a>(open: &'a [Commit], wanted: &[usize]) -> Result<Vec<(usize, &'a Commit)>> {
    let mut listed = numbers::listed(open, 0);
    if let Some(number) = wanted.iter().find(|wanted| listed.iter().all(|(number, _)| number != *wanted)) {
        let cause = format!("there is no decision {number}: the open review has {}", count(open.len(), "decision"));
        return Err(Error::new(cause, "`git memtriage status` numbers them"));
    }
    listed.retain(|(number, _)| wanted.is_empty() || wanted.contains(number));
    Ok(listed)
}

/// Without numbers, it abandons the whole review and records nothing.
pub fn drop<'a>(store: &'a StoreRepo, clock: &'a Clock, numbers: &[usize]) -> Result<Dropped<'a>> {
    store.current_branch()?;
    let listed = Branch::find(store)?
        .ok_or_else(|| Error::new("no review is open", "`git memtriage undo` takes back one that has landed"))?;
    let dropped = numbered(&listed.decisions, numbers)?;
    if numbers.is_empty() && !store.repo.is_checked_out_elsewhere(&listed.name)? {
        store.save_commit(listed.tip, "Keep an abandoned review")?;
        store.repo.delete_ref(&listed.name)?;
    }
    let (mut review, mut dependents) = (Review::begin(store, clock)?, Vec::new());
    if !numbers.is_empty() {
        let is_dropped = |open: &Commit| {
            let is_same = |(number, gone): &(usize, &Commit)| match numbers::stated_by(open) {
                Some(stated) => stated == *number,
                None => (&gone.message, gone.time) == (&open.message, open.time),
            };
            dropped.iter().any(is_same)
        };
        let staying = Vec::from_iter(review.decisions.iter().filter(|open| !is_dropped(open)).cloned());
        dependents.extend(review.rebuild(&staying, true)?.iter().map(|lapsed| lapsed.decision.subject().to_string()));
        for (number, commit) in &dropped {
            review.commit_in_place_of(*number, keep_instead(commit))?;
        }
    }
    Ok(Dropped { review, subjects: dropped.iter().map(|(_, gone)| gone.subject().to_string()).collect(), dependents })
}

fn keep_instead(dropped: &Commit) -> Decision {
    let ours = Trailers::of(&dropped.message);
    let proposals = if ours.is(Verb::Keep) { vec![] } else { ours.all(trailers::PROPOSAL).map(String::from).collect() };
    let reason = format!("Instead of \"{}\".", dropped.subject());
    let keep = decision::keep(ours.get(trailers::NOTE).unwrap_or_default(), &proposals, &reason);
    // With them it stays turned down even if the whole review is undone.
    Decision { proposals, ..keep }
}
