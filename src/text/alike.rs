//! Finds the bags of words that are alike without comparing every pair (MinHash with bands).

use rayon::prelude::*;

use super::words::Bag;

/// Up to this many bags, comparing every pair is quick and misses nothing.
const ALL_PAIRS_UP_TO: usize = 150;

/// Two hashes to a band: a pair with a likeness of 0.55 shares one of 16 bands 99.7% of the time.
const BANDS: usize = 16;

/// In a crowded bucket, a bag is compared with this many neighbours only.
const NEIGHBOURS: usize = 4;

const FEWEST_WORDS: usize = 3;

/// Pairs of places in `bags`, each pair in order, whose likeness is at least `least`.
pub fn pairs_alike(bags: &[&Bag], least: f64) -> Vec<(usize, usize)> {
    let is_alike = |&(one, other): &(usize, usize)| {
        let (one, other) = (bags[one], bags[other]);
        let is_of_like_size = one.len().min(other.len()) as f64 / one.len().max(other.len()) as f64 >= least;
        one.len() >= FEWEST_WORDS && is_of_like_size && one.likeness(other) >= least
    };
    let candidates = match bags.len() {
        count @ ..=ALL_PAIRS_UP_TO => (0..count).flat_map(|other| (0..other).map(move |one| (one, other))).collect(),
        _ => pairs_in_one_bucket(bags),
    };
    candidates.into_par_iter().filter(is_alike).collect()
}

fn pairs_in_one_bucket(bags: &[&Bag]) -> Vec<(usize, usize)> {
    let common = common_words(bags);
    let signatures: Vec<[u32; BANDS * 2]> = bags.par_iter().map(|bag| signature(bag, &common)).collect();
    let in_band = |band: usize| {
        // The band's two hashes, a third that orders a crowded bucket, and the bag's place.
        let key = |hashes: &[u32; BANDS * 2]| [0, 1, 2].map(|row| hashes[(band * 2 + row) % hashes.len()]);
        let mut keys: Vec<([u32; 3], usize)> = signatures.iter().map(key).zip(0..).collect();
        keys.sort_unstable();
        let mut pairs = Vec::new();
        for (at, (key, place)) in keys.iter().enumerate() {
            let same_bucket = keys[at + 1..].iter().take(NEIGHBOURS).take_while(|(other, _)| other[..2] == key[..2]);
            pairs.extend(same_bucket.map(|(_, other)| (*place.min(other), *place.max(other))));
        }
        pairs
    };
    let mut candidates: Vec<(usize, usize)> = (0..BANDS).into_par_iter().flat_map_iter(in_band).collect();
    candidates.par_sort_unstable();
    candidates.dedup();
    candidates
}

/// Words in more than a fifth of a sample of the bags, sorted. They would put everything in one bucket.
fn common_words(bags: &[&Bag]) -> Vec<u32> {
    let sample: Vec<&Bag> = bags.iter().copied().step_by(bags.len().div_ceil(500)).collect();
    let mut hashes: Vec<u32> = sample.iter().flat_map(|bag| bag.hashes()).copied().collect();
    hashes.sort_unstable();
    hashes.chunk_by(PartialEq::eq).filter(|same| same.len() * 5 > sample.len()).map(|same| same[0]).collect()
}

fn signature(bag: &Bag, common: &[u32]) -> [u32; BANDS * 2] {
    let mut least = [u32::MAX; BANDS * 2];
    for hash in bag.hashes().iter().filter(|hash| common.binary_search(hash).is_err()) {
        for (row, least) in (0u32..).zip(&mut least) {
            *least = (hash ^ row.wrapping_mul(0x9e37_79b9))
                .wrapping_mul(0x85eb_ca6b_u32.wrapping_add(row.wrapping_mul(0x2545_f492)))
                .min(*least);
        }
    }
    least
}
