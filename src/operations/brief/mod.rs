//! All that a reader needs to judge one note against today's code.

mod code;
mod history;
mod others;
mod passages;
mod sheet;
mod sources;

use std::cmp::Reverse;

use foldhash::HashSet;
use serde::Serialize;

use crate::claims::{Checked, Drift, Setting, Verdict};
use crate::clock::Clock;
use crate::decision::verdict::{MOST_BYTES_READ, version_of};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::rules::{Severity, secret};
use crate::store::Page;
use crate::text::{self, Cue, secrets};
pub use sheet::MOST_BYTES;
use sheet::Sheet;
pub use sources::Sources;

const TASK: &str = include_str!("task.md");
const MOST_SENTENCES: usize = 12;

#[derive(Serialize)]
pub struct Brief {
    pub note: String,
    /// Changes with the note's text.
    pub version: String,
    pub bytes: usize,
    /// What did not fit.
    pub left_out: Vec<String>,
    #[serde(rename = "brief")]
    pub text: String,
}

/// The named notes; without any, those with a warning, a mark or `changed` (or `all`), worst first.
pub fn choose<'a>(sources: &'a Sources, names: &[String], all: bool) -> Result<Vec<&'a Page>> {
    let (audit, store) = (&sources.audit, &sources.audit.store);
    let named = |name: &String| match store.note_named(name)? {
        page if sources.may_send(page) => Ok(page),
        page => Err(Error::new(
            format!(
                "{} is immutable, unreadable, ignored by git or a new instruction file, so it gets no brief",
                page.path
            ),
            "name another note",
        )),
    };
    if !names.is_empty() {
        let mut seen = HashSet::default();
        return names
            .iter()
            .map(named)
            .filter(|page| page.as_ref().map_or(true, |page| seen.insert(&page.path)))
            .collect();
    }
    let by_note = audit.by_note();
    let urgency = |page: &Page| {
        let (claims, findings) =
            (&audit.evidence.records.of(page).claims, by_note.get(&*page.path).map_or(&[][..], Vec::as_slice));
        let warnings = findings
            .iter()
            .filter(|finding| {
                finding.severity == Severity::Warning && (finding.proves_false() || finding.other.is_some())
            })
            .count();
        let changed =
            findings.iter().filter(|finding| finding.severity == Severity::Hint && finding.casts_doubt()).count();
        let has_lapsed = changed > 0 && claims.iter().any(|checked| checked.drift() == Some(Drift::Lapsed));
        (has_lapsed, warnings + claims.iter().filter(|checked| checked.is_marked()).count(), changed)
    };
    let mut pages =
        Vec::from_iter(store.pages().filter(|page| sources.may_send(page)).map(|page| (urgency(page), page)));
    pages.retain(|(urgency, _)| all || *urgency != (false, 0, 0));
    pages.sort_by_key(|(urgency, _)| Reverse(*urgency));
    Ok(pages.into_iter().map(|(_, page)| page).collect())
}

/// What the briefs of one audit share.
pub struct Briefer<'a> {
    sources: &'a Sources,
    clock: &'a Clock,
    log: history::Log,
    others: others::Others<'a>,
    passages: passages::Passages,
}

impl<'a> Briefer<'a> {
    pub fn of(sources: &'a Sources, clock: &'a Clock) -> Self {
        let (log, others) = (history::Log::of(sources.audit.project.as_deref()), others::Others::of(sources, clock));
        Self { sources, clock, log, others, passages: passages::Passages::default() }
    }

    pub fn brief(&self, page: &Page) -> Brief {
        let (audit, version) = (&self.sources.audit, version_of(page));
        let whole = secret::masked_text(page, &audit.store.place.settings);
        let end = (0..=whole.len().min(MOST_BYTES_READ)).rfind(|end| whole.is_char_boundary(*end)).unwrap_or(0);
        let mut sheet = Sheet::for_note_of(end);
        sheet
            .left_out
            .extend((end < whole.len()).then(|| format!("the note from line {} on", text::line_of(&whole, end))));
        let (claims, written) = (&audit.evidence.records.of(page).claims, audit.evidence.first_written(page));
        sheet.section("What git shows of its claims", 4, claim_rows(self.sources, page, claims));
        sheet.section("Sentences that are apt to rot", 10, apt_to_rot(page));
        sheet.section("Other notes on its subject", 12, self.others.on_subject_of(page));
        sheet.section("What newer notes say of the same things", 7, self.others.newer_sentences(page));
        if let Some(project) = &audit.project {
            let cited = code::Cited::of(project, &audit.evidence.answers.mentions, page, claims, written);
            sheet.section(
                "Later commits that share its words",
                5,
                self.log.about(page, written.map(|written| written.time), self.clock),
            );
            sheet.section("Its files today", 6, cited.outlines());
            sheet.section("What it cites, as defined today", 2, cited.definitions());
            sheet.section("The lines of its files that are nearest to its words, today", 2, self.passages.of(&cited));
            sheet.section("Folders and scripts today", 4, cited.listings());
            sheet.section("What has changed in its files", 1, self.log.changes(&cited, self.clock));
        }
        let since = written.map_or(String::new(), |written| {
            format!(" Its oldest line is from {} or before.", self.clock.day_of(written.time))
        });
        let head = format!(
            "{}\n## The note {}\n\nToday is {}.{since}\n\n",
            TASK.replace("\"NOTE\"", &serde_json::json!(page.path).to_string()).replace("VERSION", &version),
            text::safe::line(&page.path),
            self.clock.today
        );
        let text = secrets::mask(&format!("{head}{}{}", sheet::fenced(&whole[..end]), sheet.text())).into_owned();
        Brief { note: page.path.clone(), version, bytes: text.len(), left_out: sheet.left_out, text }
    }
}

/// What is false or in doubt comes first. What holds shares one row.
fn claim_rows(sources: &Sources, page: &Page, claims: &[Checked]) -> Vec<(String, String)> {
    let (audit, mut seen) = (&sources.audit, HashSet::default());
    let distinct =
        claims.iter().filter(|checked| checked.claim.setting != Setting::Fence && seen.insert(&checked.text));
    let is_open = |checked: &&Checked| {
        checked.fact.proof.commit.is_some()
            || checked.verdict().is_false()
            || checked.has_changed()
            || checked.is_doubtful()
    };
    let (mut open, rest): (Vec<&Checked>, Vec<&Checked>) = distinct.partition(is_open);
    open.sort_by_key(|checked| Reverse((checked.verdict().is_false() || checked.is_marked(), checked.drift())));
    let row = |checked: &Checked| {
        // The outcome for a value gives the value that its file has now.
        let is_closed = |(project, path): (&Project, &String)| project.has_file(path) && !project.may_quote(path);
        let outcome = if audit.project.as_deref().zip(checked.fact.proof.path.as_ref()).is_some_and(is_closed) {
            format!("is {}, by a file that is not shown here", checked.verdict().name())
        } else {
            checked.outcome()
        };
        ("claims".to_string(), format!("line {}: {} {outcome}", checked.line, checked.text))
    };
    let between = audit
        .findings_of(&page.path)
        .filter(|finding| finding.other.as_ref().is_some_and(|other| sources.may_quote(other)))
        .map(|finding| ("claims".to_string(), finding.reason()));
    let listed = [(Verdict::Holds, "These exist"), (Verdict::Unverifiable, "Not found, or not checked")]
        .into_iter()
        .filter_map(|(verdict, lead)| {
            let names = Vec::from_iter(
                rest.iter().filter(|checked| checked.verdict() == verdict).map(|checked| checked.text.as_str()),
            );
            (!names.is_empty())
                .then(|| ("claims".to_string(), text::shorten(&format!("{lead}: {}", names.join(", ")), 600)))
        });
    between.chain(open.into_iter().map(row)).chain(listed).collect()
}

fn apt_to_rot(page: &Page) -> Vec<(String, String)> {
    let is_apt = |sentence: &str| Cue::AptToRot.is_in(&sentence.to_lowercase()) || Cue::Unfinished.is_in(sentence);
    let apt = page.sentences().iter().filter(|range| is_apt(&page.text[(*range).clone()])).take(MOST_SENTENCES);
    apt.map(|range| ("sentences".to_string(), text::shorten(&page.text[range.clone()], 90))).collect()
}
