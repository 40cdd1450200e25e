//! Checks the claims of some pages, and gathers all else that the rules may ask of the world.

use std::sync::Arc;

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::answers::Answers;
use super::checked::{Checked, FINISHED_PLAN};
use super::checker::Checker;
use super::fact::{Fact, Verdict};
use super::find::Found;
use super::receipts::{self, Voucher};
use super::wiring::{self, Broken};
use super::{churn, copies, guards, kinds, logs, outdated_marks};
use crate::agents::claude;
use crate::agents::instructions::loading_of;
use crate::clock::Clock;
use crate::disk::read_text;
use crate::git::Commit;
use crate::project::{Authorship, Project, Written};
use crate::store::{Files, Page, Statement, Store, Target};
use crate::text::{paths, pattern};

/// All that is known of one page.
#[derive(Default)]
pub struct Record {
    /// In the page's order.
    pub claims: Vec<Checked>,
    /// When it last changed, in Unix seconds.
    pub changed: Option<i64>,
    /// When a person verified it, in Unix seconds, where more than the day is known.
    pub stamped_at: Option<i64>,
    /// Commits to the files that it cites, since it was last verified.
    pub churn: usize,
    pub vouchers: Vec<Voucher>,
    /// The offset from which it was not checked, because it has too many claims.
    pub unread_from: Option<usize>,
    /// All of it tells of its day: it is a report, a log, a hand-off, or a plan that was carried out.
    pub is_history: bool,
}

/// Everything that the rules may ask of the world.
pub struct Records {
    by_note: HashMap<String, Record>,
    /// The new path of each note that an index still lists under its old one.
    pub renamed_notes: HashMap<String, String>,
    /// The name and text of `CLAUDE.md` and its kin.
    pub standing_rules: Vec<(String, String)>,
    /// The notes that a skill or another instruction file opens by name.
    pub opened_by_name: HashSet<String>,
    /// The hooks, servers and links to skills that lead nowhere.
    pub broken_wiring: Vec<Broken>,
    /// The instruction files whose copy has changed.
    pub left_behind: HashMap<String, Fact>,
}

pub struct Evidence {
    pub records: Records,
    /// Why proof is not to be had, if so.
    pub limit: Option<String>,
    pub answers: Arc<Answers>,
    authorship: Option<Authorship>,
}

/// What the project proves of each claim of some pages, before any guard has seen it.
pub struct Facts<'a> {
    store: &'a Store,
    project: Option<&'a Project>,
    clock: &'a Clock,
    answers: Arc<Answers>,
    authorship: Option<Authorship>,
    pages: Vec<(&'a Page, Record)>,
    broken_wiring: Vec<Broken>,
    left_behind: HashMap<String, Fact>,
}

impl<'a> Facts<'a> {
    pub fn of(
        found: Vec<Found<'a>>,
        store: &'a Store,
        project: Option<&'a Project>,
        answers: Arc<Answers>,
        clock: &'a Clock,
    ) -> Self {
        let authorship = Authorship::read(&store.place, project);
        let mut vouchers = receipts::in_force(store, &Vec::from_iter(found.iter().map(|found| found.page)), project);
        let checker = Checker {
            store,
            project,
            clock,
            answers: &answers,
            authorship: authorship.as_ref(),
            vouchers: &vouchers,
            known: Default::default(),
        };
        // They belong to no page, so a look at some pages leaves them out.
        let broken_wiring = if found.len() < store.pages().count() { Vec::new() } else { wiring::check(&checker) };
        let left_behind = copies::left_behind(&checker);
        let mut pages: Vec<_> = found.into_par_iter().map(|found| (found.page, record_of(&checker, found))).collect();
        for (page, record) in &mut pages {
            record.vouchers = vouchers.remove(&page.path).unwrap_or_default();
        }
        Self { store, project, clock, answers, authorship, pages, broken_wiring, left_behind }
    }

    /// Lets each guard speak to each fact.
    pub fn guarded(mut self) -> Evidence {
        let all = self.pages.iter().flat_map(|(_, record)| &record.claims);
        let world = guards::World::of(self.project, self.authorship.as_ref(), all);
        self.pages.par_iter_mut().for_each(|(page, record)| guards::apply(&world, page, &mut record.claims));
        self.into_evidence()
    }

    fn into_evidence(self) -> Evidence {
        let Self { store, project, clock, answers, authorship, pages, broken_wiring, left_behind } = self;
        let mut by_note = HashMap::default();
        for (page, mut record) in pages {
            let is_finished_plan = record.claims.iter().any(|checked| checked.guards().contains(&FINISHED_PLAN));
            record.is_history = is_finished_plan || logs::is_named_as_record(page);
            // It only orders the `stale` hints.
            if let (Some(day), Some(project)) = (record.known_good(page, clock), project)
                && clock.days_since(day) > i64::from(store.place.settings.stale_after_days)
            {
                record.churn = churn::since(day, &record.claims, &project.history, clock);
            }
            by_note.insert(page.path.clone(), record);
        }
        let limit = match project {
            Some(project) => project.limit.clone(),
            None => Some("this store has no project (name it with --project DIR)".to_string()),
        };
        let standing_rules = store.place.standing_rules();
        let records = Records {
            by_note,
            opened_by_name: opened_by_name(store, project, &standing_rules),
            renamed_notes: authorship.as_ref().map(|authorship| renamed_notes(store, authorship)).unwrap_or_default(),
            standing_rules,
            broken_wiring,
            left_behind,
        };
        Evidence { records, limit, answers, authorship }
    }
}

fn record_of(checker: &Checker, Found { page, claims, unread_from }: Found) -> Record {
    let check = |claim| {
        let fact = kinds::check(checker, page, &claim).unwrap_or_else(|| Fact::unverifiable("cannot be checked"));
        let is_ordinary_word = claim.is_guess && fact.verdict == Verdict::Unverifiable;
        (!is_ordinary_word).then(|| Checked::of(page, claim, checker.cite(fact)))
    };
    let mut claims: Vec<Checked> = claims.into_par_iter().filter_map(check).collect();
    claims.extend(outdated_marks::find(checker, page, &claims));
    // A person who has verified the note since knows better than the receipt.
    let verified = page.verified_by_person().map(|(day, _)| day);
    for receipt in checker.vouchers.get(&page.path).into_iter().flatten().flat_map(|voucher| voucher.claims(page)) {
        let fact = checker.cite(receipt.fact);
        if fact.proof.date.is_none_or(|day| Some(day) > verified) {
            claims.push(Checked { fact, ..receipt });
        }
    }
    claims.sort_by_key(|checked| checked.claim.range.start);
    let changed = checker.authorship.and_then(|authorship| authorship.last_change(page)).or(page.modified);
    Record { claims, changed, stamped_at: checker.stamped_at(page), unread_from, ..Record::default() }
}

impl Evidence {
    /// For pages that are looked at outside an audit, such as a note after its repairs.
    pub fn gather(store: &Store, pages: &[&Page], project: Option<&Project>, clock: &Clock) -> Self {
        let found: Vec<Found> = pages.par_iter().map(|page| Found::in_page(page)).collect();
        let answers =
            Answers::to(&Vec::from_iter(found.iter().flat_map(|found| &found.claims)), project, &store.place.settings);
        Facts::of(found, store, project, Arc::new(answers), clock).guarded()
    }

    /// When the oldest line of a page was written.
    pub fn first_written(&self, page: &Page) -> Option<Written> {
        let lines = page.body().lines().filter(|line| line.len() > 20).take(200);
        let written = lines.filter_map(|line| self.authorship.as_ref()?.written(page, line));
        written
            .chain(self.records.of(page).changed.map(|time| Written { time, commit: None }))
            .min_by_key(|written| written.time)
    }

    /// False where the store's branch surely has no commit of ours.
    pub fn may_have_decisions(&self) -> bool {
        !self.authorship.as_ref().is_some_and(Authorship::is_untouched)
    }

    /// The commits that changed a note, newest first.
    pub fn history_of(&self, note: &Page) -> Vec<Commit> {
        self.authorship.as_ref().map(|authorship| authorship.commits_of(&note.path)).unwrap_or_default()
    }
}

fn renamed_notes(store: &Store, authorship: &Authorship) -> HashMap<String, String> {
    let mut renamed = HashMap::default();
    for index in &store.indexes {
        for link in &index.links {
            if let Target::Missing(old) = store.follow(&index.path, link)
                && !renamed.contains_key(&old)
                && let Some(new) = authorship.renamed(&old)
            {
                renamed.insert(old, new);
            }
        }
    }
    renamed
}

fn opened_by_name(store: &Store, project: Option<&Project>, standing_rules: &[(String, String)]) -> HashSet<String> {
    if !store.place.agent.has_index || store.unlisted().next().is_none() {
        return HashSet::default();
    }
    let mut texts: Vec<String> = standing_rules.iter().map(|(_, text)| text.clone()).collect();
    for folder in ["skills", "commands"].map(|folder| claude::config_dir().join(folder)) {
        let files = Files::on_disk(&folder).list().into_iter().filter(|path| paths::is_markdown(path));
        texts.extend(files.filter_map(|path| read_text(&folder.join(path))));
    }
    if let Some(project) = project {
        texts.extend(
            project.files.iter().filter(|path| loading_of(path).is_some()).filter_map(|path| project.text_of(path)),
        );
    }
    let words = texts.iter().flat_map(|text| pattern!(r"[\w./-]+\.md\b").find_iter(text)).map(|word| word.as_str());
    // `docs/setup.md` is the project's file, and not the note `setup.md`.
    let is_projects =
        |word: &str| project.is_some_and(|project| project.ending_with(word).any(|file| !project.is_memory(file)));
    let names: HashSet<&str> = words.filter(|word| !is_projects(word)).map(paths::name).collect();
    store.unlisted().filter(|note| names.contains(paths::name(&note.path))).map(|note| note.path.clone()).collect()
}

impl Records {
    pub fn of(&self, note: &Page) -> &Record {
        static NOTHING: Record = Record {
            claims: Vec::new(),
            changed: None,
            stamped_at: None,
            churn: 0,
            vouchers: Vec::new(),
            unread_from: None,
            is_history: false,
        };
        self.by_note.get(&note.path).unwrap_or(&NOTHING)
    }
}

impl Record {
    pub fn claims_of(&self, statement: &Statement) -> &[Checked] {
        statement.among(&self.claims, |checked| checked.claim.range.start)
    }

    /// How many things a mark or a banner calls false.
    pub fn stopgaps(&self) -> usize {
        HashSet::from_iter(self.claims.iter().filter(|checked| checked.is_marked()).map(|checked| &checked.text)).len()
    }

    /// The note's stamp, else the day of its last change, which the agent may have written down.
    pub fn known_good(&self, note: &Page, clock: &Clock) -> Option<NaiveDate> {
        note.vouched_for().or(note.date("modified")).or_else(|| self.changed.map(|time| clock.day_of(time)))
    }
}
