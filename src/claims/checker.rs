//! Has each kind check its claims, and each distinct one only once.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::kinds::{Check, KINDS, link, path};
use super::receipts::Standing;
use super::{Checked, Claim, Kind, Ruling, Setting, Verdict, changed, claims_in};
use crate::clock::Clock;
use crate::git::Id;
use crate::project::{Authorship, Mentions, Project, SLACK_SECONDS, Written, manifests};
use crate::store::{Page, Store};
use crate::{disk, text};

/// All that a check may ask.
pub struct Checker<'a> {
    pub store: &'a Store,
    pub project: Option<&'a Project>,
    pub clock: &'a Clock,
    /// The files that have each name that a claim cites.
    pub mentions: Mentions,
    authorship: Option<&'a Authorship>,
    receipts: &'a HashMap<String, Vec<Standing>>,
    programs: OnceCell<Vec<String>>,
}

/// The claims of each page, with their rulings, and the index of the names that they cite.
pub fn check(
    store: &Store,
    pages: &[&Page],
    project: Option<&Project>,
    authorship: Option<&Authorship>,
    receipts: &HashMap<String, Vec<Standing>>,
    clock: &Clock,
) -> (Vec<Vec<Checked>>, Mentions) {
    let found: Vec<Vec<Claim>> = pages.par_iter().map(|page| claims_in(page)).collect();
    let mut names = BTreeMap::new();
    for (claim, kind) in found.iter().flatten().filter_map(|claim| Some((claim, (claim.kind.names)(claim)?))) {
        // Of two readings of one name, the one that more files satisfy.
        names.entry(claim.key.as_str()).and_modify(|known| *known = kind.max(*known)).or_insert(kind);
    }
    let mentions = project.map(|project| Mentions::find(project, &names)).unwrap_or_default();
    if let Some(project) = project {
        let files = found.iter().flatten().filter(|claim| claim.label == path::KIND.name || claim.is(&link::KIND));
        project.prepare_for(files.map(|claim| claim.key.trim_start_matches("./").trim_end_matches(['/', '*'])));
    }
    let checker = Checker { store, project, clock, mentions, authorship, receipts, programs: OnceCell::new() };
    (checker.rule_on_all(pages, found), checker.mentions)
}

/// All of a claim that its ruling depends on.
fn question(claim: &Claim) -> (&str, &str, &str, bool) {
    (&claim.key, claim.label, &claim.value, claim.setting == Setting::Prose)
}

impl Checker<'_> {
    /// The project's commit at the time that a line was written, or last found true by a person or a judge.
    pub fn then(&self, page: &Page, offset: usize) -> Option<Id> {
        let project = self.project.filter(|project| project.limit.is_none())?;
        let mut vouchers = self.receipts.get(&page.path).into_iter().flatten();
        if let Some(judged) = vouchers.find_map(|voucher| voucher.judged_at(offset)) {
            return Some(judged);
        }
        let written = |offset: usize| {
            let committed = self
                .authorship
                .and_then(|authorship| authorship.written(page, &page.text[text::line_around(&page.text, offset)]));
            let on_disk = || page.modified.or_else(|| disk::modified(&self.store.place.root.join(&page.path)));
            committed.or_else(|| Some(Written { time: on_disk()?, commit: None }))
        };
        let mut latest = written(offset)?;
        if let Some((day, at)) = page.verified_by_person().filter(|(day, _)| *day >= self.clock.day_of(latest.time)) {
            let end_of_day = Written { time: self.clock.end_of(day) - SLACK_SECONDS, commit: None };
            let stamp = written(at).filter(|stamp| page.modified.is_some() && stamp.time <= end_of_day.time);
            latest = stamp.filter(|stamp| self.clock.day_of(stamp.time) == day).unwrap_or(end_of_day);
        }
        // A note is often written just before the work that it tells of is committed.
        latest.commit.or_else(|| project.commit_at(latest.time + SLACK_SECONDS))
    }

    /// The version that a file had when a line was written, if it has changed since.
    pub fn earlier(&self, page: &Page, offset: usize, path: &str) -> Option<Id> {
        let project = self.project.filter(|project| project.has_changed(path))?;
        project.earlier(self.then(page, offset)?, path)
    }

    pub fn is_own_program(&self, program: &str) -> bool {
        self.programs
            .get_or_init(|| self.project.map(manifests::programs).unwrap_or_default())
            .iter()
            .any(|own| own == program)
    }

    fn rule_on_all(&self, pages: &[&Page], found: Vec<Vec<Claim>>) -> Vec<Vec<Checked>> {
        let all = pages.iter().zip(&found).flat_map(|(page, claims)| claims.iter().map(move |claim| (*page, claim)));
        let mut rulings: Vec<Option<Ruling>> = vec![None; all.clone().count()];
        for kind in KINDS {
            let own = all.clone().zip(&mut rulings).filter(|((_, claim), _)| claim.is(kind));
            self.rule_on(kind, own.collect());
        }
        let mut rulings = rulings.into_iter().flatten();
        let with_rulings = |(page, claims): (&&Page, Vec<Claim>)| {
            let ruled = claims.into_iter().zip(&mut rulings);
            let known = ruled.filter(|(claim, ruling)| !(claim.is_guess && ruling.verdict == Verdict::Unverifiable));
            let with_drift = |(claim, ruling): (Claim, Ruling)| {
                let drifted = changed::definition(self, page, &claim, &ruling).map(|drifted| self.cite(drifted));
                Checked::of(page, claim, drifted.unwrap_or(ruling))
            };
            let mut checked: Vec<Checked> = known.map(with_drift).collect();
            changed::leave_to_statements(&mut checked);
            let receipts = self.receipts.get(&page.path).into_iter().flatten().flat_map(|voucher| voucher.claims(page));
            // A person who has verified the note since knows better than the receipt.
            let verified = page.verified_by_person().map(|(day, _)| day);
            let receipts = receipts.map(|receipt| Checked { ruling: self.cite(receipt.ruling), ..receipt });
            checked.extend(receipts.filter(|receipt| receipt.ruling.proof.date.is_none_or(|day| Some(day) > verified)));
            checked
        };
        pages.iter().zip(found).map(with_rulings).collect()
    }

    fn rule_on(&self, kind: &Kind, claims: Vec<((&Page, &Claim), &mut Option<Ruling>)>) {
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
    fn cite(&self, mut ruling: Ruling) -> Ruling {
        if let Some(commit) = self.project.and_then(|project| project.commit_of(ruling.proof.commit.as_deref())) {
            let proof = std::sync::Arc::make_mut(&mut ruling.proof);
            proof.date = Some(self.clock.day_of(commit.time));
            proof.commit_subject = Some(crate::text::secrets::mask(commit.subject()).into_owned());
        }
        ruling
    }
}
