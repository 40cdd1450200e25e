//! What a judge has vouched for, and whether its receipts still hold. Each audit checks them, without a model.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::checked::Checked;
use super::claim::{About, Setting};
use super::fact::{Drift, Fact, Proof, Verdict};
use super::word::Word;
use crate::git::Id;
use crate::project::Project;
use crate::project::receipt::{Examiner, Lapse, Receipt};
use crate::store::{Page, Statement, Store};

/// One file of `.memtriage/receipts/`, which is a stored format. It is as private as its note.
#[derive(Serialize, Deserialize)]
pub struct SavedVoucher {
    pub note: String,
    /// A digest of each sentence that it is about. It counts while the note has them all.
    pub sentences: Vec<String>,
    /// Whether those were all of the note's sentences.
    pub whole: bool,
    /// The project's commit that was judged.
    pub commit: Option<String>,
    pub receipts: Vec<Receipt>,
    /// In the record of a reading: a digest of each statement that a judge has read, and of each fault that it was shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
}

/// A voucher whose sentences are still in its note.
pub struct Voucher {
    pub sentences: Vec<Range<usize>>,
    pub is_whole: bool,
    commit: Option<Id>,
    receipts: Vec<(Receipt, Result<(), Lapse>)>,
}

pub fn digest_of(page: &Page, sentence: &Range<usize>) -> String {
    Statement::at(page, sentence.clone()).digest()
}

/// What a reading knows a statement by. A mark beside its words does not change it.
pub fn digest_as_read(statement: &Statement) -> String {
    let words = statement.text();
    let unmarked = if words.contains(" (") { super::marks::pattern().replace_all(words, "") } else { words.into() };
    crate::text::digest(&[&crate::text::unspaced(&unmarked)], 12)
}

pub fn vouchers(store: &Store) -> impl Iterator<Item = (&String, SavedVoucher)> {
    // A damaged file vouches for nothing.
    store.receipts.iter().filter_map(|(file, bytes)| Some((file, serde_json::from_slice(bytes).ok()?)))
}

/// By note.
pub fn in_force(store: &Store, pages: &[&Page], project: Option<&Project>) -> HashMap<String, Vec<Voucher>> {
    let mut in_force: HashMap<String, Vec<Voucher>> = HashMap::default();
    let Some(project) = project.filter(|_| !store.receipts.is_empty()) else { return in_force };
    let pages: HashMap<&str, &Page> = pages.iter().map(|page| (page.path.as_str(), *page)).collect();
    let vouchers = Vec::from_iter(
        vouchers(store).filter(|(_, voucher)| pages.contains_key(&*voucher.note) && !voucher.receipts.is_empty()),
    );
    let examiner = Examiner::of(project, vouchers.iter().flat_map(|(_, voucher)| &voucher.receipts));
    let mut digests: HashMap<&str, HashMap<String, Range<usize>>> = HashMap::default();
    for (_, voucher) in &vouchers {
        let page = pages[&*voucher.note];
        let known = digests
            .entry(&page.path)
            .or_insert_with(|| page.sentences().iter().map(|range| (digest_of(page, range), range.clone())).collect());
        let Some(sentences) =
            voucher.sentences.iter().map(|digest| known.get(digest).cloned()).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        in_force.entry(voucher.note.clone()).or_default().push(Voucher {
            is_whole: voucher.whole && sentences.len() == page.sentences().len(),
            sentences,
            commit: voucher
                .commit
                .as_ref()
                .and_then(|commit| crate::git::parse_id(commit).ok())
                .filter(|commit| project.history.commit(*commit).is_some()),
            receipts: voucher.receipts.iter().map(|receipt| (receipt.clone(), examiner.check(receipt))).collect(),
        });
    }
    in_force
}

impl Voucher {
    pub fn holds(&self) -> bool {
        self.receipts.iter().all(|(_, outcome)| outcome.is_ok())
    }

    pub fn vouches_for_all(&self) -> bool {
        self.is_whole && self.holds()
    }

    /// The commit at which the words at an offset were found true.
    pub fn judged_at(&self, offset: usize) -> Option<Id> {
        self.commit.filter(|_| self.holds() && self.sentences.iter().any(|sentence| sentence.contains(&offset)))
    }

    /// Each receipt as a claim of the note, which has `changed` where it no longer holds.
    pub(super) fn claims<'a>(&'a self, page: &'a Page) -> impl Iterator<Item = Checked> + 'a {
        let first = self.sentences.iter().find(|sentence| sentence.start >= page.body_start).or(self.sentences.first());
        let start = first.map_or(0, |first| first.end - page.text[first.clone()].trim_start().len());
        self.receipts.iter().map(move |(receipt, outcome)| {
            let fact = match outcome {
                Ok(()) => Fact::holds("is a receipt that holds"),
                Err(lapse) => fact_of(lapse),
            };
            let claim = Word::at(page, start..start, Setting::Prose).claim(About::Receipt);
            Checked {
                text: crate::text::secrets::mask(&receipt.to_string()).into_owned(),
                ..Checked::of(page, claim, fact)
            }
        })
    }
}

fn fact_of(Lapse { why, path, commit }: &Lapse) -> Fact {
    let proof = Proof { path: path.clone(), ..Proof::saying(format!("(a receipt that no longer holds: {why})")) };
    match commit {
        Some(commit) => Fact::changed(*commit, Drift::Lapsed, proof),
        None => Fact { drift: Some(Drift::Lapsed), ..Fact::new(Verdict::Holds, proof) },
    }
}
