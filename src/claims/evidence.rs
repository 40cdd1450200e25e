//! Checks claims against the project, its history and this machine.

use std::sync::Arc;

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::churn::Churn;
use super::receipts::{self, Standing};
use super::{Checked, Checker, Claim, Wording, checker, excuse, marks};
use crate::agents::claude;
use crate::agents::instructions::loading_of;
use crate::cache::Memo;
use crate::clock::Clock;
use crate::disk::read_text;
use crate::git::{Commit, Repo};
use crate::project::{Authorship, Mentions, Project, Written};
use crate::store::{Files, Page, Store, Target};
use crate::text::{paths, pattern};

/// All that is known of one note.
#[derive(Default)]
pub struct Record {
    pub claims: Vec<Checked>,
    /// When it last changed, in Unix seconds.
    pub changed: Option<i64>,
    /// Commits to the files that it cites, since it was last verified.
    pub churn: usize,
    pub vouchers: Vec<Standing>,
    /// The offset from which it was not checked, because it has too many claims.
    pub unread_from: Option<usize>,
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
}

pub struct Evidence {
    pub records: Records,
    /// Why proof is not to be had, if so.
    pub limit: Option<String>,
    pub mentions: Mentions,
    pub memo: Arc<Memo>,
    authorship: Option<Authorship>,
}

impl Evidence {
    /// `pages` are the store's own, or others that speak of the same project. Another core does `meanwhile`.
    pub fn gather(
        store: &Store,
        pages: &[&Page],
        project: Option<&Project>,
        clock: &Clock,
        meanwhile: impl FnOnce() + Send,
    ) -> Self {
        let keeper = keeper_of(store, project);
        let memo = Arc::new(memo_for(store, pages, keeper.as_ref().map(|(repo, _)| repo)));
        let (is_first, found) = (memo.is_empty(), checker::find(pages, project, &memo));
        // Most of what follows is work for one core.
        rayon::in_place_scope(|scope| {
            if is_first {
                scope.spawn(|_| Wording::warm_up());
            }
            scope.spawn(|_| meanwhile());
            Self::of((store, pages, project), clock, keeper, memo, found)
        })
    }

    fn of(
        (store, pages, project): (&Store, &[&Page], Option<&Project>),
        clock: &Clock,
        keeper: Option<(Repo, String)>,
        memo: Arc<Memo>,
        (found, unread, mentions): (Vec<Vec<Claim>>, Vec<Option<usize>>, Mentions),
    ) -> Self {
        // Git starts its dialogues while history is still being read.
        for page in pages.iter().take(4) {
            keeper.iter().for_each(|(repo, prefix)| _ = repo.attributes(&paths::join(prefix, &page.path)));
        }
        project.inspect(|project| _ = project.ignores(".gitignore"));
        let authorship = keeper.and_then(|keeper| Authorship::read(&store.place, keeper, project, memo.clone()));
        let mut vouchers = receipts::standing(store, pages, project);
        let checker = Checker {
            store,
            project,
            clock,
            memo: &memo,
            mentions: &mentions,
            authorship: authorship.as_ref(),
            receipts: &vouchers,
            removals: Default::default(),
            programs: Default::default(),
        };
        let mut claims = checker.rule_on_all(pages, found);
        let (mut by_note, mut churn) = (HashMap::default(), None);
        for (page, claims) in pages.iter().zip(&mut claims) {
            marks::apply(page, claims, |stopgap, file| {
                is_our_stopgap(page, stopgap, file, project, authorship.as_ref())
            });
        }
        let read = |(page, claims): (&&Page, &Vec<Checked>)| excuse::in_wording(page, claims, &memo);
        let worded: Vec<_> = pages.par_iter().zip(&claims).map(read).collect();
        for (((page, mut claims), worded), unread_from) in pages.iter().zip(claims).zip(worded).zip(unread) {
            excuse::apply(page, &mut claims, &worded, project, authorship.as_ref());
            let changed = authorship.as_ref().and_then(|authorship| authorship.last_change(page)).or(page.modified);
            let vouchers = vouchers.remove(&page.path).unwrap_or_default();
            let mut record = Record { claims, changed, churn: 0, vouchers, unread_from };
            // It only orders the `stale` hints.
            let is_stale = |day: &NaiveDate| clock.days_since(*day) > i64::from(store.place.settings.stale_after_days);
            if let Some((day, project)) = record.known_good(page, clock).filter(is_stale).zip(project) {
                record.churn = churn.get_or_insert_with(|| Churn::of(project, clock)).since(day, &record.claims);
            }
            by_note.insert(page.path.clone(), record);
        }
        let targets = store
            .indexes
            .par_iter()
            .flat_map(|index| index.links.par_iter().map(|link| store.follow(&index.path, link)));
        let missing: HashSet<String> =
            targets.filter_map(|target| if let Target::Missing(path) = target { Some(path) } else { None }).collect();
        let renamed = missing.into_iter().filter_map(|old| Some((authorship.as_ref()?.renamed(&old)?, old)));
        let limit = match project {
            Some(project) => project.limit.clone().or_else(|| project.failure()),
            None => Some("this store has no project (name it with --project DIR)".to_string()),
        };
        let standing_rules = store.place.standing_rules();
        let records = Records {
            by_note,
            opened_by_name: opened_by_name(store, project, &standing_rules),
            renamed_notes: renamed.map(|(new, old)| (old, new)).collect(),
            standing_rules,
        };
        Self { records, limit, mentions, memo, authorship }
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

/// The note's history knows who wrote a stopgap. Where it does not, ours is one whose commit did change that file.
fn is_our_stopgap(
    page: &Page,
    stopgap: &str,
    file: &str,
    project: Option<&Project>,
    history: Option<&Authorship>,
) -> bool {
    // A banner loses names from its list as they come back.
    let lasting = stopgap.split(": `").next().unwrap_or(stopgap);
    if let Some(by_fix) = history.and_then(|history| history.was_written_by_fix(&page.path, lasting)) {
        return by_fix;
    }
    let (Some(project), Some(cited)) = (project, marks::cited_commit(stopgap)) else { return false };
    let mut changes =
        project.past().changes.iter().filter(|change| paths::is_within(&change.path, file.trim_end_matches('/')));
    changes.any(|change| change.commit.to_string().starts_with(cited))
}

/// The repository that keeps the store, and the store's path in it. The project's has read its settings already.
fn keeper_of(store: &Store, project: Option<&Project>) -> Option<(Repo, String)> {
    let (repo, prefix) = store.place.repository().ok()??;
    let host = project.and_then(|project| project.repo.as_ref()).filter(|host| host.root == repo.root);
    Some((host.and_then(|host| host.reopen().ok()).unwrap_or(repo), prefix))
}

/// Answers hold words of the notes, so none are kept of a store that may be encrypted.
fn memo_for(store: &Store, pages: &[&Page], repo: Option<&Repo>) -> Memo {
    let is_plain = repo.is_none_or(|repo| matches!(repo.may_encrypt(), Ok(false)));
    let topic = if store.place.holds_instructions() { "instructions" } else { "notes" };
    if is_plain && pages.len() == store.pages().count() {
        Memo::open(&store.place.root, topic)
    } else {
        Memo::default()
    }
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
        static NOTHING: Record =
            Record { claims: Vec::new(), changed: None, churn: 0, vouchers: Vec::new(), unread_from: None };
        self.by_note.get(&note.path).unwrap_or(&NOTHING)
    }
}

impl Record {
    /// The note's stamp, else the day of its last change, which the agent may have written down.
    pub fn known_good(&self, note: &Page, clock: &Clock) -> Option<NaiveDate> {
        note.vouched_for().or(note.date("modified")).or_else(|| self.changed.map(|time| clock.day_of(time)))
    }
}
