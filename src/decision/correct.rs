//! Changes inside a note: a proven fix, the user's edit, and a sweep's stamp.

use super::{Decision, Drafter};
use crate::audit::Audit;
use crate::claims::{Checked, Verdict};
use crate::error::{Error, Result};
use crate::rules::{Finding, Fix};
use crate::store::Verb;
use crate::store::frontmatter::{self, Level};
use crate::text::Document;

/// What a sweep writes under `metadata:`.
pub struct Stamp {
    pub day: chrono::NaiveDate,
    pub confidence: String,
}

impl Stamp {
    /// Frontmatter that cannot be edited safely stays as it is.
    pub fn put_on(&self, note: &mut Document) {
        frontmatter::set(note, Level::Metadata, "last_verified", &self.day.to_string());
        frontmatter::set(note, Level::Metadata, "confidence", &self.confidence);
    }
}

impl Drafter<'_> {
    pub fn fix(&self, audit: &Audit, finding: &Finding) -> Result<Decision> {
        let reason = &finding.reason();
        match &finding.fix {
            Some(Fix::List { notes }) => self.list(notes, reason),
            Some(Fix::Unlist { target }) => Ok(self.mend_entry(&finding.note, target, None, reason)),
            Some(Fix::Repoint { target, note }) => Ok(self.mend_entry(&finding.note, target, Some(note), reason)),
            Some(Fix::Respell { old, new }) => {
                let mut note = self.open(&finding.note)?;
                let claims =
                    self.store.page(&finding.note).map_or(&[][..], |page| &audit.evidence.records.of(page).claims);
                Self::respell(&mut note, claims, old, new);
                Ok(Decision {
                    subject: format!("Correct {old} in {}", finding.note),
                    ..Decision::on(Verb::Fix, &finding.note, reason)
                }
                .writing(&finding.note, note.bytes()))
            }
            None => Err(Error::new(
                format!("finding {} has no fix of its own", finding.id),
                "choose another action with --action",
            )),
        }
    }

    /// Rewrites a path where it was proven to have moved, and nowhere else: not in a fence, nor inside a longer path.
    pub fn respell(note: &mut Document, claims: &[Checked], old: &str, new: &str) {
        let proven = claims.iter().filter(|checked| checked.text == old && checked.verdict() == Verdict::Moved);
        // A stamp since the audit moves every line down, so lines are known by the claims that they hold.
        let now = crate::store::page::Page::from_bytes("note.md", &note.bytes());
        let settings: Vec<_> = proven.map(|checked| checked.claim.setting).collect();
        for claim in crate::claims::of(&now)
            .into_iter()
            .rev()
            .filter(|claim| now.text[claim.range.clone()] == *old && settings.contains(&claim.setting))
        {
            let number = now.line_at(claim.range.start) - 1;
            let nth = now.text[crate::text::line_around(&now.text, claim.range.start).start..claim.range.start]
                .matches(old)
                .count();
            let mut line = note.line(number).unwrap_or_default().to_string();
            let Some((at, _)) = line.match_indices(old).nth(nth) else { continue };
            line.replace_range(at..at + old.len(), new);
            if claim.setting == crate::claims::Setting::Link {
                line = relabelled(&line, at, old, new);
            }
            note.replace(number, &line);
        }
    }

    /// The user's own text, which is also their word that it is true.
    pub fn edit(&self, path: &str, bytes: &[u8]) -> Result<Decision> {
        self.require_changeable(path)?;
        let mut note = Document::open(bytes);
        self.mark_verified(path, &mut note);
        Ok(Decision::on(Verb::Edit, path, "Edited in a review.").writing(path, note.bytes()))
    }
}

/// `[src/a.rs](../src/a.rs)` spells its target twice.
fn relabelled(line: &str, target_at: usize, old: &str, new: &str) -> String {
    let mut line = line.to_string();
    if let Some(link) = crate::text::links::local(&line).into_iter().find(|link| link.spelling.start == target_at) {
        let label = line[link.label.clone()].trim_matches('`').to_string();
        let lead = old
            .strip_suffix(label.as_str())
            .filter(|lead| label.contains(['/', '.']) && (lead.is_empty() || lead.ends_with('/')));
        if let Some(lead) = lead {
            let shown = if label.contains('/') {
                new.strip_prefix(lead).unwrap_or(new.trim_start_matches(['.', '/']))
            } else {
                crate::text::paths::name(new)
            };
            let relabelled = line[link.label.clone()].replace(&label, shown);
            line.replace_range(link.label, &relabelled);
        }
    }
    line
}
