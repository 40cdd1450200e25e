//! Verify and quarantine, and the trust fields that they write.

use super::{Decision, Drafter};
use crate::advice;
use crate::agents::{Layout, shared};
use crate::error::{Error, Exit, Result};
use crate::rules;
use crate::store::frontmatter::{self, Level};
use crate::store::index::Listing;
use crate::store::{IndexEdit, Page, QUARANTINED, Verb};
use crate::text::{self, Document, paths, safe};

const DAYS_BEFORE_PROMOTION: i64 = 7;

pub const QUARANTINE_FIELDS: [&str; 3] = ["quarantined-at", "quarantined-by", "quarantine-reason"];

impl Drafter<'_> {
    pub fn verify(&self, path: &str, reason: &str) -> Result<Decision> {
        self.require_changeable(path)?;
        if self.store.is_index(path) {
            return Err(Error::new(format!("{path} is an index, which takes no stamp"), "name a note"));
        }
        if self.store.place.is_put_away(path) {
            let next = format!("name a note; `{restore}` brings one back", restore = advice::command("restore"));
            return Err(Error::new(format!("{path} is not a note that the agent reads"), next));
        }
        let mut note = self.open(path)?;
        self.mark_verified(path, &mut note);
        self.require_valid(path, &note.bytes())?;
        Ok(Decision::on(Verb::Verify, path, reason).writing(path, note.bytes()))
    }

    pub(super) fn mark_verified(&self, path: &str, document: &mut Document) {
        let note = Page::from_bytes(path, &document.bytes());
        if self.store.is_index(path) || !self.store.place.policy.is_ours_to_keep {
            return;
        }
        frontmatter::set(document, Level::Top, "last-verified", &self.clock.today.to_string());
        let created =
            note.date("created_at").or_else(|| self.store.note(path)?.modified.map(|time| self.clock.day_of(time)));
        let has_aged = created.is_some_and(|day| self.clock.days_since(day) >= DAYS_BEFORE_PROMOTION);
        if has_aged && note.front.get("trust_level").is_some_and(|level| level.eq_ignore_ascii_case("inferred")) {
            set_trust(document, "verified");
        }
    }

    pub fn require_valid(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let errors =
            rules::errors(&Page::from_bytes(path, bytes), &self.store.place.settings, |name| self.store.keeps(name));
        let Some(error) = errors.first() else { return Ok(()) };
        let cause = format!("{path}:{}: {}", error.line, error.message);
        Err(Error::new(cause, "correct the note first, or quarantine it").exiting(Exit::Findings))
    }

    pub fn quarantine(&self, path: &str, reason: &str) -> Result<Decision> {
        if self.store.place.is_put_away(path) {
            let next = format!("nothing to do; `{restore}` brings it back", restore = advice::command("restore"));
            return Err(Error::new(format!("{path} is already put away"), next));
        }
        self.require_movable(path)?;
        let (held, bytes) = self.quarantined_copy(path, reason)?;
        let mut decision = self.taking_out(Verb::Quarantine, path, reason);
        let index = self.store.index_path_for(path);
        if self.store.page(&index).is_some_and(crate::store::index::is_generated) {
            let listing =
                Listing { section: "quarantine".into(), ..Listing::of(&Page::from_bytes(&held, &bytes), &index) };
            decision.index_edits.push((index, IndexEdit::Add(listing)));
        }
        Ok(decision.writing(&held, bytes))
    }

    /// For a bad version that came from another machine: the last good one stays with the agent.
    pub fn hold_back(&self, path: &str, good: Option<Vec<u8>>, reason: &str) -> Result<Decision> {
        if good.is_none() && !self.store.is_index(path) && self.store.place.agent.layout == Layout::Notes {
            return self.quarantine(path, reason);
        }
        let (held, bytes) = self.quarantined_copy(path, reason)?;
        Ok(Decision { edits: vec![(path.to_string(), good)], ..Decision::on(Verb::Quarantine, path, reason) }
            .writing(&held, bytes))
    }

    fn quarantined_copy(&self, path: &str, reason: &str) -> Result<(String, Vec<u8>)> {
        let mut document = Document::open(&self.read(path)?);
        let note = Page::from_bytes(path, &document.bytes());
        if note.fault.is_none() && note.front.excess.is_none() && set_trust(&mut document, "quarantined") {
            let machine = note.front.get("source_machine").map_or_else(crate::folders::host_name, String::from);
            let reason = frontmatter::quoted(&safe::line(&text::shorten(reason, 200)));
            let values = [self.clock.utc_stamp(), frontmatter::plain_or_quoted(&machine), reason];
            for (key, value) in QUARANTINE_FIELDS.iter().zip(values) {
                frontmatter::set(&mut document, Level::Top, key, &value);
            }
        }
        let (home, within) = self.home_of(path);
        let name = if self.store.place.is_shared() {
            paths::below(within, shared::NOTES).unwrap_or(within).to_string()
        } else {
            format!("{within}{QUARANTINED}")
        };
        let folder = paths::join(home, &self.store.place.settings.quarantine_dir);
        Ok((self.free_name(&paths::join(&folder, &name)), document.bytes()))
    }
}

/// Writes the level where the note has it, since the agent may have moved it under `metadata:`.
pub(super) fn set_trust(document: &mut Document, level: &str) -> bool {
    let front = frontmatter::Frontmatter::read(&document.text());
    let place = front.all("trust_level").map(|field| field.level).min_by_key(|place| *place != Level::Top);
    frontmatter::set(document, place.unwrap_or(Level::Top), "trust-level", level)
}
