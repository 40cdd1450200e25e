//! One stop of the walk, from a fresh audit or a saved report.

use std::path::Path;

use crate::agents::Care;
use crate::audit::Audit;
use crate::cli::report::{diff, saved};
use crate::cli::terminal::{self, Line, Tone, table};
use crate::clock::Clock;
use crate::decision::{Decision, Drafter, keep};
use crate::disk::read_regular;
use crate::error::{Error, Result};
use crate::folders;
use crate::review::Review;
use crate::rules::{self, Action, Category, Finding, Severity, secret};
use crate::store::{KEPT, Page, Store};
use crate::text::{count, encoding, paths, shorten};

const MOST_DIFF_LINES: usize = 40;

pub struct Entry<'a> {
    pub category: Category,
    pub note: String,
    reason: String,
    other: Option<String>,
    /// A saved report may name what today's audit does not find.
    finding: Option<&'a Finding>,
}

pub fn from_audit(audit: &Audit) -> Vec<Entry<'_>> {
    audit.findings.iter().map(Entry::of).collect()
}

pub fn from_report<'a>(audit: &'a Audit, file: Option<&Path>, clock: &Clock) -> Result<Vec<Entry<'a>>> {
    let place = &audit.store.place;
    let (folder, next) = (
        place.root.join(&place.settings.audit_dir),
        "save one with `git memtriage audit --save`, or leave out --report",
    );
    let file = match file {
        Some(file) if !file.is_dir() => file.to_path_buf(),
        _ => saved::latest(file.unwrap_or(&folder)).ok_or_else(|| {
            Error::new(format!("no audit report found in {}", file.unwrap_or(&folder).display()), next)
        })?,
    };
    let bytes =
        read_regular(&file).map_err(|cause| Error::new(format!("the report {} {cause}", file.display()), next))?;
    let listed = saved::read(&encoding::plain(&bytes))
        .ok_or_else(|| Error::new(format!("{} has none of an audit report's sections", file.display()), next))?;
    terminal::say(format!("Found audit report: {}", folders::abbreviate(&file)));
    let entries = listed.into_iter().filter_map(|listed| {
        let path = resolve(&audit.store, &listed.note)
            .inspect_err(|why| terminal::notice(&format!("skipped {}: {why}", listed.note)))
            .ok()?;
        let mut related =
            audit.findings.iter().filter(|finding| finding.note == path && finding.category == listed.category);
        let finding =
            related.clone().find(|finding| listed.reason.contains(&finding.subject)).or_else(|| related.next());
        // The walk goes on where an earlier one stopped.
        let is_done = finding.is_none()
            && audit.store.note(&path).is_some_and(|note| note.date("last_verified") == Some(clock.today));
        let other =
            listed.other.and_then(|other| resolve(&audit.store, &other).ok()).or_else(|| finding?.other.clone());
        (!is_done).then_some(Entry { category: listed.category, note: path, reason: listed.reason, other, finding })
    });
    Ok(entries.collect())
}

fn resolve(store: &Store, name: &str) -> Result<String, &'static str> {
    let in_store = if paths::is_absolute(name) {
        folders::relative(&folders::real(&folders::expand_home(name)), &store.place.root)
    } else {
        paths::normalize(name)
    };
    // A link may also start at the report's own folder.
    let from_report = || {
        paths::normalize(name.trim_start_matches("../"))
            .filter(|path| store.page(path).is_some() && name.starts_with("../memories/"))
    };
    let path = in_store.or_else(from_report).ok_or("it lies outside the store")?;
    let is_held = |note: &Page| {
        note.path == path || paths::stem(note.path.trim_end_matches(crate::store::QUARANTINED)) == paths::stem(&path)
    };
    match store.note_named(&path) {
        Ok(note) if note.is_immutable() => Err("it is immutable"),
        Ok(note) => Ok(note.path.clone()),
        Err(_) if store.quarantined.iter().any(is_held) => Err("it is in quarantine already"),
        Err(_) => Err("it is no longer in the store"),
    }
}

impl<'a> Entry<'a> {
    fn of(finding: &'a Finding) -> Self {
        Self {
            category: finding.category,
            note: finding.note.clone(),
            reason: finding.reason(),
            other: finding.other.clone(),
            finding: Some(finding),
        }
    }

    fn current(review: &Review, path: &str) -> Page {
        Page::read(path, review.files().read_dated(path))
    }

    /// Whether an earlier answer of this walk has dealt with it.
    pub fn is_settled(&self, review: &Review, audit: &Audit) -> bool {
        let is_gone = |path: &String| audit.store.file(path).is_some() && !review.files().exists(path);
        let Some(finding) = self.finding.filter(|_| !is_gone(&self.note) && !self.other.iter().any(is_gone)) else {
            return is_gone(&self.note) || self.other.iter().any(is_gone);
        };
        let (now, before) =
            (Self::current(review, &self.note), audit.store.page(&self.note).map_or("", |note| &note.text));
        let is_mended = match finding.severity {
            Severity::Error => rules::first_error(&now, &audit.store.place.settings).is_none(),
            _ if finding.is(&rules::stale::RULE) => now.date("last_verified") == Some(review.clock.today),
            _ => before.contains(&finding.subject) && !now.text.contains(&finding.subject),
        };
        is_mended || review.files().exists(&paths::join(KEPT, &audit.fingerprint(finding)))
    }

    pub fn offers(&self, action: Action, audit: &Audit) -> bool {
        let is_note = audit.store.note(&self.note).is_some();
        match action {
            Action::Verify => is_note,
            Action::Quarantine => is_note && audit.store.place.agent.care == Care::Notes,
            Action::Edit => audit.store.page(&self.note).is_some(),
            _ => self.finding.is_some_and(|finding| finding.actions.contains(&action)),
        }
    }

    pub fn decision(&self, drafter: Drafter, audit: &Audit, action: Action) -> Result<Decision> {
        let mut decision = match self.finding {
            Some(finding) => drafter.answer(audit, finding, action)?,
            None if action == Action::Verify => drafter.verify(&self.note, &self.reason)?,
            None => drafter.quarantine(&self.note, &self.reason)?,
        };
        // "It is true" answers this finding too, or the next walk would ask again.
        if let Some(finding) =
            self.finding.filter(|finding| action == Action::Verify && !finding.is(&rules::stale::RULE))
        {
            decision.edits.extend(keep(&self.note, &[audit.fingerprint(finding)], "").edits);
        }
        Ok(decision)
    }

    pub fn present(&self, review: &Review, audit: &Audit) {
        let masked = |path: &str| {
            Page::from_bytes(
                path,
                secret::masked_text(&Self::current(review, path), &audit.store.place.settings).as_bytes(),
            )
        };
        let (note, known) = (masked(&self.note), audit.store.page(&self.note));
        let field =
            |label: &str, value: &str| table::indented("> ", &Line::of(Tone::Dim, label).and(Tone::Plain, value));
        if let Some(known) = known.filter(|known| !audit.store.is_index(&known.path)) {
            field("", &format!("\"{}\"", shorten(note.description(), 200)));
            let age = |day| {
                format!("{day} ({} ago)", count(usize::try_from(review.clock.days_since(day)).unwrap_or(0), "day"))
            };
            let changed = audit
                .evidence
                .records
                .of(known)
                .changed
                .map(|time| format!("; last changed {}", age(review.clock.day_of(time))));
            field(
                "last-verified: ",
                &note.date("last_verified").map_or_else(|| format!("never{}", changed.unwrap_or_default()), age),
            );
        }
        table::indented("> ", &Line::of(Tone::Dim, "reason: ").and(Tone::Warning, &self.reason));
        if let Some(finding) = self.finding {
            let text = known.map(|known| secret::masked_text(known, &audit.store.place.settings)).unwrap_or_default();
            let line = text
                .lines()
                .nth(finding.line.saturating_sub(1))
                .filter(|_| finding.span.is_some() || finding.line > 1 && finding.severity == Severity::Error);
            line.inspect(|line| field(&format!("line {}: ", finding.line), &shorten(line, 300)));
            finding
                .evidence
                .detail
                .as_ref()
                .filter(|detail| !self.reason.contains(*detail))
                .inspect(|detail| field("evidence: ", detail));
        }
        if let Some(other) = self.other.as_deref().map(masked) {
            field(&format!("{}: ", other.path), &format!("\"{}\"", shorten(other.description(), 200)));
            let lines = diff::between(&note.path, &other.path, &note.text, &other.text);
            diff::print(&lines[..lines.len().min(MOST_DIFF_LINES)]);
            if lines.len() > MOST_DIFF_LINES {
                terminal::say(Line::of(
                    Tone::Dim,
                    format!("… and {} more", count(lines.len() - MOST_DIFF_LINES, "line")),
                ));
            }
        }
    }
}
