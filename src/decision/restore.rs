//! Brings a note back from the archive or from quarantine.

use super::{Decision, Drafter, archive, trust};
use crate::advice;
use crate::agents::shared;
use crate::error::{Error, Result};
use crate::store::frontmatter::{self, Level};
use crate::store::page::Fault;
use crate::store::{IndexEdit, Page, QUARANTINED, Verb};
use crate::text::{Document, paths, safe};

/// The path and bytes of each index that listed a note, before it was put away.
pub type OldIndexes = Vec<(String, Vec<u8>)>;

/// A note that was put away.
pub struct PutAway {
    pub path: String,
    /// Where it was.
    pub origin: String,
    document: Document,
}

impl Drafter<'_> {
    /// The put-away note that a user means, by its old path, its new one or its `name`. Of several, the latest.
    pub fn put_away(&self, name: &str) -> Result<PutAway> {
        let on_disk = crate::folders::relative(&crate::folders::real(name.as_ref()), &self.store.place.root);
        let is_meant = |path: &str| {
            [path, paths::name(path), paths::stem(path), paths::without_extension(path)].contains(&name)
                || on_disk.as_deref() == Some(path)
        };
        let files = self.store.files.iter().filter(|path| {
            self.store.place.is_put_away(path)
                && paths::is_markdown(
                    path.trim_end_matches(QUARANTINED).trim_end_matches(self.store.place.agent.archive_suffix),
                )
        });
        let is_called_so = |found: &PutAway| {
            let page = Page::from_bytes(&found.origin, &found.document.bytes());
            page.front.get("name").is_some_and(|own| paths::loosely(own) == paths::loosely(name))
        };
        let (by_path, others): (Vec<_>, Vec<_>) = files
            .filter_map(|path| self.trace(path))
            .partition(|found| is_meant(&found.path) || is_meant(&found.origin));
        let found = if by_path.is_empty() { others.into_iter().filter(is_called_so).collect() } else { by_path };
        let latest = found.into_iter().max_by_key(|found| {
            (is_meant(&found.path), is_meant(&found.origin), paths::without_extension(&found.path).to_string())
        });
        let next = format!(
            "`{log}` lists what was put away; `{undo}` brings back what was deleted",
            log = advice::command("log"),
            undo = advice::command("undo")
        );
        latest.ok_or_else(|| Error::new(format!("{name} is neither in the archive nor in quarantine"), next))
    }

    fn trace(&self, path: &str) -> Option<PutAway> {
        let (place, mut document) = (&self.store.place, Document::open(&self.read(path).ok()?));
        let marked = if place.is_quarantined(path) { None } else { archive::unmark(&mut document) };
        let from = marked.as_deref().unwrap_or(path);
        let (home, within) = self.home_of(from);
        let name = match paths::below(within, &place.settings.quarantine_dir) {
            Some(name) => name.trim_end_matches(QUARANTINED),
            None if marked.is_some() => {
                return Some(PutAway { path: path.to_string(), origin: from.to_string(), document });
            }
            None => paths::name(within)
                .strip_prefix("archived-")
                .and_then(|dated| dated.get("YYYY-MM-DD-".len()..))
                .unwrap_or(paths::name(within)),
        };
        let origin = paths::join(if place.is_shared() { shared::NOTES } else { home }, name);
        Some(PutAway { path: path.to_string(), origin, document })
    }

    pub fn restore(&self, found: PutAway, old_indexes: Option<OldIndexes>, reason: &str) -> Result<Decision> {
        let PutAway { path, origin, mut document } = found;
        if self.files.exists(&origin) || !self.store.place.is_memory(&origin) {
            let next = format!("rename or archive {} first", safe::argument(&origin));
            return Err(Error::new(format!("{path} cannot go back to {origin}: that name is taken"), next));
        }
        // What no agent can read went away as it was, and comes back so.
        let page = Page::from_bytes(&origin, &document.bytes());
        if page.fault != Some(Fault::Wide) {
            if page.front.get("quarantined_at").is_some() || self.store.place.is_quarantined(&path) {
                trust::QUARANTINE_FIELDS.iter().for_each(|key| frontmatter::remove(&mut document, key));
                trust::set_trust(&mut document, "verified");
                frontmatter::set(&mut document, Level::Top, "last-verified", &self.clock.today.to_string());
            }
            let next = format!("correct {} first", safe::argument(&path));
            self.require_valid(&origin, &document.bytes())
                .map_err(|cause| Error::new(cause.to_string(), next).exiting(cause.exit))?;
        }
        let mut index_edits = self.unlisting(&path);
        match old_indexes.filter(|_| !self.store.place.is_shared()) {
            Some(old) => {
                for (index, before) in old.into_iter().filter(|(index, _)| self.files.exists(index)) {
                    let note = paths::from_folder(paths::folder(&index), &origin);
                    index_edits.push((index, IndexEdit::Relist(note, before)));
                }
            }
            None => index_edits.extend(self.listing(&Page::from_bytes(&origin, &document.bytes()))),
        }
        Ok(Decision { edits: vec![(path, None)], index_edits, ..Decision::on(Verb::Restore, &origin, reason) }
            .writing(&origin, document.bytes()))
    }
}
