//! All that the check of one claim may ask.

use foldhash::HashMap;

use super::answers::Answers;
use super::claim::{About, Claim, Setting};
use super::fact::Fact;
use super::receipts::Voucher;
use crate::clock::Clock;
use crate::git::Id;
use crate::once_map::OnceMap;
use crate::project::{Authorship, Mentions, Name, Project, SLACK_SECONDS, Written};
use crate::store::{Page, Store};
use crate::{disk, text};

pub struct Checker<'a> {
    pub store: &'a Store,
    pub project: Option<&'a Project>,
    pub clock: &'a Clock,
    pub answers: &'a Answers,
    pub authorship: Option<&'a Authorship>,
    /// By note.
    pub vouchers: &'a HashMap<String, Vec<Voucher>>,
    pub known: OnceMap<Question, Fact>,
}

/// All of a claim that its fact depends on, where its page does not matter.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    about: About,
    is_in_prose: bool,
}

impl<'a> Checker<'a> {
    pub fn mentions(&self) -> &'a Mentions {
        &self.answers.mentions
    }

    /// The files that define a name today.
    pub fn homes_of(&self, name: &Name) -> Vec<&'a str> {
        self.project.map(|project| self.mentions().homes_of(project, name)).unwrap_or_default()
    }

    /// Checks claims that say the same only once. `check` must not look at the page.
    pub fn once(&self, claim: &Claim, check: impl FnOnce() -> Fact) -> Fact {
        self.known.get_or(&Question { about: claim.about.clone(), is_in_prose: claim.setting == Setting::Prose }, check)
    }

    /// The project's commit when a claim was written, or last found true by a person or a judge.
    pub fn written_at(&self, page: &Page, claim: &Claim) -> Option<Id> {
        let project = self.project.filter(|project| project.limit.is_none())?;
        let mut vouchers = self.vouchers.get(&page.path).into_iter().flatten();
        if let Some(judged) = vouchers.find_map(|voucher| voucher.judged_at(claim.range.start)) {
            return Some(judged);
        }
        let written = self.line_written(page, claim.range.start)?;
        let latest = self.verified_since(page, written).unwrap_or(written);
        // A note is often written just before the work that it tells of is committed.
        latest.commit.or_else(|| project.history.commit_at(latest.time + SLACK_SECONDS))
    }

    /// A line that is not committed is as old as its file.
    fn line_written(&self, page: &Page, offset: usize) -> Option<Written> {
        let line = &page.text[text::line_around(&page.text, offset)];
        if let Some(committed) = self.authorship.and_then(|authorship| authorship.written(page, line)) {
            return Some(committed);
        }
        let time = page.modified.or_else(|| disk::modified(&self.store.place.root.join(&page.path)))?;
        Some(Written { time, commit: None })
    }

    /// When a person verified the note. The stamp gives only the day, so its own line may know better.
    fn verified_since(&self, page: &Page, written: Written) -> Option<Written> {
        let (day, offset) = page.verified_by_person().filter(|(day, _)| *day >= self.clock.day_of(written.time))?;
        let end_of_day = Written { time: self.clock.end_of(day) - SLACK_SECONDS, commit: None };
        let is_of_that_day = |stamp: &Written| {
            page.modified.is_some() && stamp.time <= end_of_day.time && self.clock.day_of(stamp.time) == day
        };
        Some(self.line_written(page, offset).filter(is_of_that_day).unwrap_or(end_of_day))
    }

    /// The Unix time at which a person's stamp was committed, if that was on the stamp's own day.
    pub fn stamped_at(&self, page: &Page) -> Option<i64> {
        let (day, offset) = page.verified_by_person()?;
        let stamp = self.authorship?.written(page, &page.text[text::line_around(&page.text, offset)])?;
        (self.clock.day_of(stamp.time) == day).then_some(stamp.time)
    }

    /// The version that a file had when a claim was written, if it has changed since.
    pub fn earlier(&self, page: &Page, claim: &Claim, path: &str) -> Option<Id> {
        let project = self.project.filter(|project| project.has_changed(path))?;
        project.earlier(self.written_at(page, claim)?, path)
    }

    /// Adds the date and the subject of the commit that a fact names.
    pub fn cite(&self, mut fact: Fact) -> Fact {
        if let Some(commit) = self.project.and_then(|project| project.history.commit(fact.commit?)) {
            fact.proof.date = Some(self.clock.day_of(commit.time));
            fact.proof.commit_subject = Some(text::secrets::mask(&commit.subject).into_owned());
        }
        fact
    }
}
