//! The numbers of a review's decisions. Each keeps its own until the review ends.

use crate::git::Commit;
use crate::store::{Trailers, trailers};

pub fn stated_by(decision: &Commit) -> Option<usize> {
    Trailers::of(&decision.message).get(trailers::NUMBER)?.parse::<u32>().ok().map(|number| number as usize)
}

/// In the order of the decisions. One that states no number, such as a commit made by hand, gets the next.
pub fn of(decisions: &[Commit]) -> Vec<usize> {
    let mut highest = 0;
    let number = |decision: &Commit| {
        let number = stated_by(decision).unwrap_or(highest + 1);
        highest = highest.max(number);
        number
    };
    decisions.iter().map(number).collect()
}

/// Each decision with its number, in the order of the numbers.
pub fn listed(decisions: &[Commit]) -> Vec<(usize, &Commit)> {
    let mut listed = Vec::from_iter(of(decisions).into_iter().zip(decisions));
    listed.sort_by_key(|(number, _)| *number);
    listed
}

/// The same decisions, each of ours with its number in its message, for when some are about to leave.
pub fn fixed(mut decisions: Vec<Commit>) -> Vec<Commit> {
    for (number, decision) in of(&decisions).into_iter().zip(&mut decisions) {
        let ours = Trailers::of(&decision.message);
        if ours.get(trailers::ACTION).is_some() && ours.get(trailers::NUMBER).is_none() {
            decision.message = ours.with(trailers::NUMBER, [number]).replacing_those_of(&decision.message);
        }
    }
    decisions
}
