//! All that the rules can tell from the notes alone. It is worked out while the evidence is gathered.

use rayon::prelude::*;

use super::{Check, Finding, conflict_copy, contradicted, duplicate, reversal};
use crate::store::{Page, Store};

/// A note, and its description or its first sentence.
pub type Lead<'a> = (&'a Page, &'a str);

#[derive(Default)]
pub struct Reading<'a> {
    /// The notes and indexes to check, without conflict copies.
    pub(super) pages: Vec<&'a Page>,
    /// The notes that say something of their own, and so can repeat or contradict another.
    pub(super) statements: Vec<&'a Page>,
    /// Pairs of places in `statements`.
    pub(super) repeating: Vec<(usize, usize)>,
    pub(super) disagreeing: Vec<[Lead<'a>; 2]>,
    /// Pairs of rules on one subject.
    pub(super) related: Vec<[Lead<'a>; 2]>,
    pub(super) findings: Vec<Finding>,
}

/// A small store's work stays on one core, since the evidence takes longer and needs the other.
fn shared_if_many<'a>(pages: &[&'a Page]) -> impl ParallelIterator<Item = &'a Page> {
    pages.par_iter().with_min_len(200).copied()
}

impl<'a> Reading<'a> {
    pub fn of(store: &'a Store, pages: &[&'a Page]) -> Self {
        let (mut findings, pages) = conflict_copy::sort_out(store, pages);
        for check in super::checks_for(store) {
            if let Check::Page(check) = check {
                findings.par_extend(shared_if_many(&pages).flat_map_iter(|page| check(page, &store.place.settings)));
            }
        }
        let says_something =
            |page: &&Page| !store.is_listing(page) && !page.body().trim().is_empty() && page.undecoded.is_empty();
        // Instruction files repeat each other on purpose: each is for another agent.
        let statements =
            Vec::from_iter(pages.iter().copied().filter(|page| page.loading.is_none()).filter(says_something));
        shared_if_many(&statements).for_each(|note| _ = note.bag());
        let (repeating, (disagreeing, related)) = rayon::join(
            || duplicate::pairs_in(store, &statements),
            || (contradicted::pairs_in(store, &statements), reversal::pairs_in(store, &statements)),
        );
        Self { repeating, disagreeing, related, pages, statements, findings }
    }
}
