//! Has each kind check its claims, and each distinct one only once.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::hash::Hash;

use foldhash::HashMap;
use rayon::prelude::*;

use super::find::claims_up_to_limit;
use super::kinds::{Check, link, name, path, quote, subcommand};
use super::receipts::Standing;
use super::{Checked, Claim, Kind, Ruling, Setting, Verdict, changed};
use crate::cache::Memo;
use crate::clock::Clock;
use crate::git::Id;
use crate::project::removals::{self, Removals};
use crate::project::source::NameKind;
use crate::project::{Authorship, Mentions, Project, SLACK_SECONDS, Written, manifests};
use crate::store::{Page, Store};
use crate::{disk, text};

/// All that a check may ask.
pub struct Checker<'a> {
    pub store: &'a Store,
    pub project: Option<&'a Project>,
    pub clock: &'a Clock,
    pub memo: &'a Memo,
    /// The files that have each name that a claim cites.
    pub mentions: &'a Mentions,
    /// The commit that removed each missing name, once all other checks are done.
    pub removals: OnceCell<Removals>,
    pub(super) authorship: Option<&'a Authorship>,
    pub(super) receipts: &'a HashMap<String, Vec<Standing>>,
    pub(super) programs: OnceCell<Vec<String>>,
}

/// The claims of each page, and the index of the names that they cite. It needs no history.
pub fn find(
    pages: &[&Page],
    project: Option<&Project>,
    memo: &Memo,
) -> (Vec<Vec<Claim>>, Vec<Option<usize>>, Mentions) {
    let (found, unread): (Vec<Vec<Claim>>, Vec<Option<usize>>) =
        pages.par_iter().map(|page| memo.recall(("claims", page.hash()), || claims_up_to_limit(page))).unzip();
    // Of two readings of one name, the one that more files satisfy.
    let names = names_in(found.iter().flatten(), NameKind::max);
    let mentions = project.map(|project| Mentions::find(project, &names, memo)).unwrap_or_default();
    (found, unread, mentions)
}

fn names_in<'a>(
    claims: impl Iterator<Item = &'a Claim>,
    choose: fn(NameKind, NameKind) -> NameKind,
) -> BTreeMap<&'a str, NameKind> {
    let mut names = BTreeMap::new();
    for (claim, kind) in claims.filter_map(|claim| Some((claim, (claim.kind.names)(claim)?))) {
        names.entry(claim.key.as_str()).and_modify(|known| *known = choose(kind, *known)).or_insert(kind);
    }
    names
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

    /// The ruling that `check` gives. Beside the page, it may read only `also` and the versions of `files`.
    pub fn recall(
        &self,
        (page, claim): (&Page, &Claim),
        files: &[&str],
        also: impl Hash,
        check: impl FnOnce() -> Option<Ruling>,
    ) -> Option<Ruling> {
        let project = self.project.filter(|_| !files.is_empty())?;
        let then = files.iter().any(|file| project.has_changed(file)).then(|| self.then(page, claim.range.start));
        let files = Vec::from_iter(files.iter().map(|file| project.state_of(file)));
        self.memo.recall((claim.kind.name, page.hash(), &claim.range, &claim.key, then, files, also), check)
    }

    pub fn is_own_program(&self, program: &str) -> bool {
        self.programs
            .get_or_init(|| self.project.map(manifests::programs).unwrap_or_default())
            .iter()
            .any(|own| own == program)
    }

    /// The claims of each page, with their rulings.
    pub(super) fn rule_on_all(&self, pages: &[&Page], found: Vec<Vec<Claim>>) -> Vec<Vec<Checked>> {
        let all = pages.iter().zip(&found).flat_map(|(page, claims)| claims.iter().map(move |claim| (*page, claim)));
        let all = Vec::from_iter(all);
        let mut rulings = vec![None; all.len()];
        self.rule_in_page(&all, &mut rulings, &|claim| claim.is(&name::KIND));
        let open = all.iter().zip(&rulings).filter(|(_, ruling)| ruling.is_none()).map(|((_, claim), _)| *claim);
        let missing = names_in(open.filter(|claim| self.is_missing_name(claim)), NameKind::min);
        // History is searched for names and renames meanwhile, so the checks that need neither come first.
        self.find_removed_names(&missing, || {
            self.find_renames(&all, || {
                self.rule_in_page(&all, &mut rulings, &|claim| claim.is(&quote::KIND));
                self.rule_on_open(&all, &mut rulings, &|claim| claim.is(&name::KIND) && !self.is_missing_name(claim));
                for ((page, claim), ruling) in all.iter().zip(&mut rulings) {
                    if let Some(drifted) = ruling.as_ref().and_then(|own| changed::definition(self, page, claim, own)) {
                        *ruling = Some(self.cite(drifted));
                    }
                }
            });
            self.rule_in_page(&all, &mut rulings, &|claim| !claim.is(&name::KIND));
            self.rule_on_open(&all, &mut rulings, &|claim| !self.is_missing_name(claim));
        });
        self.rule_on_open(&all, &mut rulings, &|_| true);
        let mut rulings = rulings.into_iter().flatten();
        let with_rulings = |(page, claims): (&&Page, Vec<Claim>)| {
            let ruled = claims.into_iter().zip(&mut rulings);
            let known = ruled.filter(|(claim, ruling)| !(claim.is_guess && ruling.verdict == Verdict::Unverifiable));
            let mut checked: Vec<Checked> = known.map(|(claim, ruling)| Checked::of(page, claim, ruling)).collect();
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

    fn find_removed_names(&self, missing: &BTreeMap<&str, NameKind>, meanwhile: impl FnOnce()) {
        let Some(project) = self.project else { return meanwhile() };
        let removals = removals::find(project, missing, meanwhile);
        self.removals.get_or_init(|| removals);
    }

    fn find_renames(&self, all: &[(&Page, &Claim)], meanwhile: impl FnOnce()) {
        let Some(project) = self.project else { return meanwhile() };
        let files = all.iter().filter(|(_, claim)| claim.label == path::KIND.name || claim.is(&link::KIND));
        let paths = files.map(|(_, claim)| claim.key.trim_start_matches("./").trim_end_matches(['/', '*']));
        project.prepare_for(paths, meanwhile);
    }

    /// Only these claims have to wait for the search through history.
    fn is_missing_name(&self, claim: &Claim) -> bool {
        (claim.is(&name::KIND) || subcommand::is_ours(self, claim)) && self.mentions.place_of(&claim.key).is_none()
    }

    fn rule_in_page(&self, all: &[(&Page, &Claim)], rulings: &mut [Option<Ruling>], is_due: &dyn Fn(&Claim) -> bool) {
        for ((page, claim), slot) in
            all.iter().zip(rulings).filter(|((_, claim), slot)| slot.is_none() && is_due(claim))
        {
            *slot = (claim.kind.check_in_page)(self, page, claim).map(|ruling| self.cite(ruling));
        }
    }

    fn rule_on_open(&self, all: &[(&Page, &Claim)], rulings: &mut [Option<Ruling>], is_due: &dyn Fn(&Claim) -> bool) {
        let due = all.iter().zip(rulings).filter(|((_, claim), slot)| slot.is_none() && is_due(claim));
        let mut open = Vec::from_iter(due.map(|((_, claim), slot)| (*claim, slot)));
        while let Some(kind) = open.first().map(|(claim, _)| claim.kind) {
            self.rule_on(kind, open.extract_if(.., |(claim, _)| claim.is(kind)).collect());
        }
    }

    fn rule_on(&self, kind: &Kind, claims: Vec<(&Claim, &mut Option<Ruling>)>) {
        let (mut places, mut distinct) = (HashMap::default(), Vec::new());
        for (claim, _) in &claims {
            places.entry(question(claim)).or_insert_with(|| {
                distinct.push(*claim);
                distinct.len() - 1
            });
        }
        let rulings = match kind.check {
            Check::Each(check) => distinct.iter().map(|claim| check(self, claim)).collect(),
            Check::All(check) => check(self, &distinct),
        };
        let rulings = Vec::from_iter(rulings.into_iter().map(|ruling| self.cite(ruling)));
        for (claim, slot) in claims {
            *slot = rulings.get(places[&question(claim)]).cloned();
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
