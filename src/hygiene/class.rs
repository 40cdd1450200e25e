//! ENFORCE, HOT, WARM, STALE or UNKNOWN, each with its evidence.

use chrono::NaiveDate;
use foldhash::HashMap;
use serde::Serialize;

use super::correction;
use super::overrides::Overrides;
use super::usage::{self, Correction, Usage, Use};
use crate::audit::Audit;
use crate::claims::Verdict;
use crate::clock::Clock;
use crate::rules::{self, Action, Finding, Severity};
use crate::store::{Page, Type};
use crate::text::{count, paths, shorten};

const HOT_DAYS: i64 = 7;
const REPEAT_DAYS: i64 = 30;
pub const QUIET_DAYS: i64 = 60;
const SESSIONS_FOR_A_LESSON: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Class {
    Enforce,
    Hot,
    Warm,
    Stale,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Keep,
    Promote,
    Demote,
    Archive,
    /// An index entry whose note is gone.
    Unlist,
    /// Nothing is known, so a person must look.
    Review,
}

#[derive(Serialize)]
pub struct Standing {
    pub note: String,
    pub class: Class,
    pub last_referenced: Option<NaiveDate>,
    pub action: Step,
    /// Whether `CLAUDE.md` has it already.
    pub duplicate: bool,
    pub evidence: String,
}

pub struct Judge<'a> {
    pub audit: &'a Audit,
    pub usage: &'a Usage,
    pub overrides: &'a Overrides,
    pub clock: &'a Clock,
    pub lessons: &'a [Page],
}

impl Judge<'_> {
    /// Every note, every lesson that has earned an index line, and every entry without a note.
    pub fn standings(&self) -> Vec<Standing> {
        let store = &self.audit.store;
        let mut findings: HashMap<&str, Vec<&Finding>> = HashMap::default();
        self.audit.findings.iter().for_each(|finding| findings.entry(&finding.note).or_default().push(finding));
        let own_findings = |note: &Page| findings.get(note.path.as_str()).map_or(&[][..], Vec::as_slice);
        let notes = store.open_notes().map(|note| self.of_note(note, own_findings(note)));
        let orphans = self.audit.findings.iter().filter(|finding| finding.is(&rules::orphan_link::RULE));
        let dangling = orphans.map(|finding| {
            let class = if self.usage.covers(store, self.clock) { Class::Stale } else { Class::Unknown };
            let note = paths::join(paths::folder(&finding.note), &finding.subject);
            Standing::new(note, class, Step::Unlist, None, finding.message.clone())
        });
        notes.chain(self.lessons.iter().filter_map(|lesson| self.of_lesson(lesson))).chain(dangling).collect()
    }

    fn of_note(&self, note: &Page, findings: &[&Finding]) -> Standing {
        let (store, used) = (&self.audit.store, self.usage.of(&note.path));
        let last = used.and_then(|used| used.last);
        let is_recent = usage::is_recent(last, store, self.clock);
        let said = last.map_or("no use on record".to_string(), |day| format!("last used {day}"));
        let (class, action, evidence) = match self.as_rule(note, used) {
            Some((action, evidence)) => (Class::Enforce, action, evidence),
            None if note.is_pinned() => (Class::Hot, Step::Keep, "it is pinned, so always loaded".into()),
            None if last.is_some_and(|day| self.clock.days_since(day) <= HOT_DAYS) => (Class::Hot, Step::Keep, said),
            None if is_recent && used.is_some_and(|used| used.is_in_recent_summary) => {
                (Class::Hot, Step::Keep, format!("{said}, in one of the last three session summaries"))
            }
            None if is_recent => (Class::Warm, Step::Keep, said),
            None if !self.usage.covers(store, self.clock) => {
                (Class::Unknown, Step::Review, "no transcript or summary covers the last weeks".into())
            }
            None => match self.outdated(note, findings) {
                Some(finding) => (Class::Stale, Step::Archive, format!("{said}, and {}", finding.reason())),
                None => (Class::Warm, Step::Keep, format!("{said}, but it is not outdated")),
            },
        };
        let duplicate = findings.iter().any(|finding| finding.is(&rules::redundant::RULE));
        Standing { duplicate, ..Standing::new(note.path.clone(), class, action, last, evidence) }
    }

    /// One dead path does not outdate a note that is otherwise true, and never a person's rule.
    fn outdated<'f>(&self, note: &Page, findings: &[&'f Finding]) -> Option<&'f Finding> {
        let verdicts = || self.audit.evidence.records.of(note).claims.iter().map(|checked| checked.verdict());
        let standing = verdicts().filter(|verdict| matches!(verdict, Verdict::Holds | Verdict::Moved)).count();
        let is_mostly_false =
            verdicts().filter(|verdict| matches!(verdict, Verdict::Gone | Verdict::Contradicted)).count()
                > standing.max(usize::from(rules::further_sentences(note) > 2));
        let decays = !matches!(note.kind(), Some(Type::Feedback | Type::User));
        let outdates = |finding: &&Finding| {
            finding.asks_for(Action::Archive) || (decays && is_mostly_false && finding.proves_false())
        };
        findings.iter().copied().filter(|finding| finding.severity == Severity::Warning).find(outdates)
    }

    fn as_rule(&self, note: &Page, used: Option<&Use>) -> Option<(Step, String)> {
        let corrections: Vec<&Correction> = used.iter().flat_map(|used| &used.corrections).collect();
        let logged = self.overrides.logged_on(note);
        if self.overrides.block_of(note).is_none() {
            let is_fresh =
                |day: NaiveDate| self.clock.days_since(day) <= QUIET_DAYS && logged.is_none_or(|demoted| day > demoted);
            let fresh: Vec<&Correction> =
                corrections.into_iter().filter(|correction| is_fresh(correction.date)).collect();
            return self.case_for(note, &fresh, is_fresh).map(|case| (Step::Promote, case));
        }
        let related = self.lessons.iter().filter(|lesson| self.overrides.is_related(lesson, note));
        let slips = corrections
            .iter()
            .map(|correction| correction.date)
            .chain(related.filter_map(|lesson| self.written_on(lesson)));
        let quiet_since = logged.map(|promoted| slips.fold(promoted, Ord::max));
        Some(match quiet_since.filter(|day| self.clock.days_since(*day) >= QUIET_DAYS) {
            Some(day) => (Step::Demote, format!("no slip on record since {day}")),
            None => (Step::Keep, "it stands under Hard Overrides".into()),
        })
    }

    /// Why a note should become a hard rule, if it should.
    fn case_for(
        &self,
        note: &Page,
        corrections: &[&Correction],
        is_fresh: impl Fn(NaiveDate) -> bool,
    ) -> Option<String> {
        let quoted = |correction: &Correction| format!("\"{}\" ({})", correction.quote, correction.date);
        let forbidden =
            || Some(format!("the user said {}", quoted(corrections.iter().rfind(|said| said.forbids_a_repeat)?)));
        let repeated = || {
            let pair = corrections.windows(2).rfind(|pair| (pair[1].date - pair[0].date).num_days() <= REPEAT_DAYS)?;
            Some(format!("corrected twice: {} and {}", quoted(pair[0]), quoted(pair[1])))
        };
        let slipped = || {
            let last = corrections.last()?;
            (self.written_on(note)? < last.date).then(|| format!("a slip despite the note: {}", quoted(last)))
        };
        let recorded = || {
            let line = note.body().lines().find(|line| line.contains("again") && correction::forbids_a_repeat(line))?;
            let day = self.written_on(note)?;
            is_fresh(day).then(|| format!("the note says \"{}\" ({day})", shorten(line, 160)))
        };
        forbidden().or_else(repeated).or_else(slipped).or_else(recorded)
    }

    /// The earliest day on which the note is known to have existed.
    pub fn written_on(&self, note: &Page) -> Option<NaiveDate> {
        let times = self.audit.evidence.history_of(note).pop().map(|first| first.time).into_iter().chain(note.modified);
        let stated = ["created_at", "created", "date"].into_iter().filter_map(|key| note.date(key));
        let in_name = crate::text::dates::read(paths::name(&note.path));
        times.map(|time| self.clock.day_of(time)).chain(stated).chain(in_name).min()
    }

    fn of_lesson(&self, lesson: &Page) -> Option<Standing> {
        let used = self.usage.of(&lesson.path).filter(|used| {
            used.sessions.len() >= SESSIONS_FOR_A_LESSON && self.audit.store.listings_of(&lesson.path).is_empty()
        })?;
        let evidence = format!("a lesson seen in {}", count(used.sessions.len(), "session"));
        Some(Standing::new(lesson.path.clone(), Class::Warm, Step::Promote, used.last, evidence))
    }
}

impl Standing {
    fn new(note: String, class: Class, action: Step, last_referenced: Option<NaiveDate>, evidence: String) -> Self {
        Self { note, class, last_referenced, action, duplicate: false, evidence }
    }
}

impl Class {
    pub fn name(self) -> String {
        format!("{self:?}").to_uppercase()
    }
}

impl Step {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
