//! Which notes a reader has still to read, and which of their statements.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;

use crate::audit::Audit;
use crate::change::{self, Because, Diff, Index};
use crate::claims::receipts::{self, SavedVoucher, digest_as_read};
use crate::claims::{Record, marks};
use crate::clock::Clock;
use crate::error::OrLog;
use crate::git::Id;
use crate::project::Project;
use crate::store::{Page, Statement, Type, is_index};
use crate::text::Cue;

/// In the order of urgency.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// It was read, and since then its words changed, or the code under them.
    Lapsed,
    Never,
    Current,
}

pub struct Standing {
    pub note: String,
    pub state: State,
    /// Of a lapsed note, in its order.
    pub doubts: Vec<Doubt>,
    /// The project's commit when it was read.
    pub read_at: Option<Id>,
}

#[derive(Clone)]
pub struct Doubt {
    /// The statement's place in its page.
    pub span: Range<usize>,
    pub because: Vec<Because>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Share {
    pub current: usize,
    pub lapsed: usize,
    pub never: usize,
}

/// What a reader has seen of one note.
struct Reading {
    /// Digests of statements and of faults. `None` where a person vouched for the note as it is.
    seen: Option<HashSet<String>>,
    commit: Option<Id>,
}

impl Share {
    pub fn of(standings: &[Standing]) -> Self {
        let count = |state| standings.iter().filter(|standing| standing.state == state).count();
        Self { current: count(State::Current), lapsed: count(State::Lapsed), never: count(State::Never) }
    }

    pub fn due(self) -> usize {
        self.lapsed + self.never
    }
}

/// One for each page that a judge may correct. A record tells of its day, and is never due.
pub fn of(audit: &Audit, clock: &Clock) -> Vec<Standing> {
    let mut saved: HashMap<String, Vec<(&String, SavedVoucher)>> = HashMap::default();
    for (file, voucher) in
        receipts::vouchers(&audit.store).filter(|(_, voucher)| voucher.whole || !voucher.read.is_empty())
    {
        saved.entry(voucher.note.clone()).or_default().push((file, voucher));
    }
    let is_to_read = |page: &&Page| {
        let is_private = audit.store.tracking.private.contains(&page.path);
        page.fault.is_none()
            && !is_private
            && !page.body().trim().is_empty()
            && !audit.evidence.records.of(page).is_history
    };
    let (mut standings, mut by_commit) = (Vec::new(), BTreeMap::<Id, Vec<&Page>>::new());
    for page in audit.store.pages().filter(is_to_read) {
        let record = audit.evidence.records.of(page);
        let by_judge =
            saved.get(&page.path).into_iter().flatten().map(|(file, voucher)| reading_in(audit, file, voucher));
        let readings = by_judge.chain(reading_by_person(audit, page, record, clock));
        let best = readings
            .map(|reading| (doubts_of(page, record, &reading), reading.commit))
            .min_by_key(|(doubts, _)| doubts.len());
        let state = if best.is_some() { State::Current } else { State::Never };
        let (doubts, read_at) = best.unwrap_or_default();
        if let Some(commit) = read_at {
            by_commit.entry(commit).or_default().push(page);
        }
        standings.push(Standing { note: page.path.clone(), state, doubts, read_at });
    }
    let mut borne_on: HashMap<&str, Vec<Doubt>> = HashMap::default();
    if let Some(project) = audit.project.as_deref() {
        let found: Vec<_> =
            by_commit.par_iter().flat_map_iter(|(commit, pages)| borne_on_since(project, *commit, pages)).collect();
        found.into_iter().for_each(|(note, doubt)| borne_on.entry(note).or_default().push(doubt));
    }
    for standing in &mut standings {
        // Those that say where to look come first, and so stay.
        standing.doubts.splice(0..0, borne_on.remove(&*standing.note).unwrap_or_default());
        standing.doubts.sort_by_key(|doubt| doubt.span.start);
        standing.doubts.dedup_by_key(|doubt| doubt.span.start);
        if !standing.doubts.is_empty() {
            standing.state = State::Lapsed;
        }
    }
    standings
}

fn reading_in(audit: &Audit, file: &str, voucher: &SavedVoucher) -> Reading {
    let seen = Some(voucher.read.iter().chain(&voucher.sentences).cloned().collect());
    let Some((project, judged)) = audit.project.as_ref().zip(voucher.commit.as_ref()) else {
        return Reading { seen, commit: None };
    };
    // A squash merge destroys the commit that was judged, and brings the record in with the same code.
    let brought_in = || Some(project.history.changes_to(&audit.store.place.path_in_checkout(file)?).next()?.commit);
    match project.repo().and_then(|repo| repo.resolve(judged)).or_else(brought_in) {
        None if project.limit.is_none() => Reading { seen: Some(HashSet::default()), commit: None },
        commit => Reading { seen, commit },
    }
}

fn reading_by_person(audit: &Audit, page: &Page, record: &Record, clock: &Clock) -> Option<Reading> {
    let (day, _) = page.verified_by_person()?;
    let verified_at = record.stamped_at.unwrap_or_else(|| clock.end_of(day));
    let is_reworded = record.changed.is_some_and(|time| time > verified_at);
    let commit = audit.project.as_ref().and_then(|project| project.history.commit_at(verified_at));
    Some(Reading { seen: is_reworded.then(HashSet::default), commit })
}

/// The statements that the reader has not seen as they are, or that have a fault which it was not shown.
fn doubts_of(page: &Page, record: &Record, reading: &Reading) -> Vec<Doubt> {
    let is_seen = |digest: String| reading.seen.as_ref().is_some_and(|seen| seen.contains(&digest));
    let is_read = |statement: &Statement| {
        // Format 2 knew a note by its sentences, one of which may be several statements.
        let sentence = crate::text::markdown::covering(page.sentences(), statement.span.start);
        reading.seen.is_none()
            || is_seen(digest_as_read(statement))
            || sentence.is_some_and(|range| is_seen(receipts::digest_of(page, range)))
    };
    let is_in_doubt = |statement: &Statement| {
        !is_read(statement)
            || !record.claims_of(statement).iter().filter_map(|checked| checked.digest_of_fault()).all(is_seen)
    };
    let in_doubt = marks::own_statements(page).into_iter().filter(is_in_doubt);
    in_doubt.map(|statement| Doubt { span: statement.span, because: Vec::new() }).collect()
}

/// The statements of some pages that the code's changes since a commit make likely, each with its page's path.
fn borne_on_since<'a>(project: &Project, commit: Id, pages: &[&'a Page]) -> Vec<(&'a str, Doubt)> {
    let Some((repo, head)) = project.repo().zip(project.head).filter(|(_, head)| *head != commit) else {
        return Vec::new();
    };
    let commits =
        project.history.commits.iter().take_while(|later| later.id != commit).filter(|later| !later.is_ours).count();
    let Some(diff) =
        Diff::between(project, repo, Some(commit), head, commits).or_log().filter(|diff| !diff.edits.is_empty())
    else {
        return Vec::new();
    };
    let likely =
        change::rank(&Index::of(pages.iter().copied()), &diff, project).take_while(|bearing| bearing.is_likely);
    likely
        .map(|bearing| {
            (&*bearing.statement.page.path, Doubt { span: bearing.statement.span, because: bearing.because })
        })
        .collect()
}

/// How likely a note that nobody has read is to be false. It only orders the queue.
pub fn risk_of(page: &Page, record: &Record) -> f64 {
    let in_doubt = record.claims.iter().filter(|checked| checked.has_changed() || checked.is_doubtful()).count();
    let passing = Cue::Status.pattern().find_iter(&page.text).count();
    let signs = [(in_doubt, 2.0), (passing, 1.0), (record.churn, 1.0), (record.claims.len(), 1.0)];
    let weight = match (page.loading, page.kind()) {
        (Some(loading), _) if loading.is_procedure => 0.4,
        (None, Some(Type::User | Type::Feedback)) => 0.5,
        (None, _) if !is_index(&page.path) => 1.0,
        _ => 1.5,
    };
    weight * signs.iter().map(|(count, weight)| weight * (*count as f64).ln_1p()).sum::<f64>()
}
