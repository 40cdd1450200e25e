//! Has each kind check its claims, and each distinct one only once.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;

use super::kinds::{Check, KINDS};
use super::{Checked, Claim, Kind, Ruling, Setting, Verdict, claims_in};
use crate::clock::Clock;
use crate::project::Project;
use crate::store::{Page, Store};

/// All that a check may ask.
pub struct Checker<'a> {
    pub store: &'a Store,
    pub project: Option<&'a Project>,
    pub clock: &'a Clock,
    /// The project's files that the claims checked so far cite.
    pub cited: HashSet<String>,
}

/// All of a claim that its ruling depends on.
fn question(claim: &Claim) -> (&str, &str, &str, bool) {
    (&claim.key, claim.label, &claim.value, claim.setting == Setting::Prose)
}

impl Checker<'_> {
    /// The claims of each page, with their rulings.
    pub fn check(mut self, pages: &[&Page]) -> Vec<Vec<Checked>> {
        let found: Vec<Vec<Claim>> = pages.par_iter().map(|page| claims_in(page)).collect();
        let all = pages.iter().zip(&found).flat_map(|(page, claims)| claims.iter().map(move |claim| (*page, claim)));
        let mut rulings: Vec<Option<Ruling>> = vec![None; all.clone().count()];
        for kind in KINDS {
            let own = all.clone().zip(&mut rulings).filter(|((_, claim), _)| claim.is(kind));
            self.rule_on(kind, own.collect());
        }
        let mut rulings = rulings.into_iter().flatten();
        let with_rulings = |(page, claims): (&&Page, Vec<Claim>)| {
            let checked = claims.into_iter().zip(&mut rulings).map(|(claim, ruling)| Checked::of(page, claim, ruling));
            checked.filter(|checked| !(checked.claim.is_guess && checked.verdict() == Verdict::Unverifiable)).collect()
        };
        pages.iter().zip(found).map(with_rulings).collect()
    }

    fn rule_on(&mut self, kind: &Kind, claims: Vec<((&Page, &Claim), &mut Option<Ruling>)>) {
        let mut open: BTreeMap<_, (&Claim, Vec<&mut Option<Ruling>>)> = BTreeMap::new();
        for ((page, claim), slot) in claims {
            match (kind.check_in_page)(self, page, claim) {
                Some(ruling) => *slot = Some(self.cite(ruling)),
                None => open.entry(question(claim)).or_insert((claim, Vec::new())).1.push(slot),
            }
        }
        let (distinct, slots): (Vec<&Claim>, Vec<_>) = open.into_values().unzip();
        let rulings = match kind.check {
            Check::Each(check) => distinct.iter().map(|claim| check(self, claim)).collect(),
            Check::All(check) => check(self, &distinct),
        };
        for (ruling, slots) in rulings.into_iter().zip(slots) {
            let ruling = self.cite(ruling);
            slots.into_iter().for_each(|slot| *slot = Some(ruling.clone()));
        }
    }

    /// Adds the date and the subject of the commit that a ruling names.
    fn cite(&mut self, mut ruling: Ruling) -> Ruling {
        self.cited.extend(ruling.proof.moved_to.clone().or_else(|| ruling.proof.path.clone()));
        if let Some(commit) = self.project.and_then(|project| project.commit_of(ruling.proof.commit.as_deref())) {
            let proof = std::sync::Arc::make_mut(&mut ruling.proof);
            proof.date = Some(self.clock.day_of(commit.time));
            proof.commit_subject = Some(crate::text::secrets::mask(commit.subject()).into_owned());
        }
        ruling
    }
}
