//! Archive and delete.

use super::{Decision, Drafter};
use crate::error::{Error, Result};
use crate::store::frontmatter::{Block, Frontmatter};
use crate::store::{QUARANTINED, Verb};
use crate::text::{self, Document, links, paths, safe};

pub const MARK: &str = "Archived because: ";
const ORIGIN: &str = " (was ";

/// File systems allow 255 bytes to a name.
const MOST_TOPIC_BYTES: usize = 200;

impl Drafter<'_> {
    pub fn archive(&self, path: &str, reason: &str) -> Result<Decision> {
        self.require_movable(path)?;
        self.require_not_imported(path)?;
        let mut note = self.open(path)?;
        let (why, origin) = (safe::line(&text::shorten(reason, 120)).into_owned(), links::spell(path));
        note.insert(line_of_mark(&note), &format!("{MARK}{why}{ORIGIN}{origin})"));
        let (_, within) = self.home_of(path);
        let within = within.trim_end_matches(QUARANTINED);
        let name = match self.store.place.is_shared() {
            true => format!("{}/{}", self.clock.today.format("%Y-%m"), paths::name(within)),
            false => {
                let topic = paths::without_extension(within).replace('/', "-");
                let end = topic.char_indices().map(|(at, _)| at).find(|at| *at >= MOST_TOPIC_BYTES);
                let topic = &topic[..end.unwrap_or(topic.len())];
                format!("archived-{}-{topic}.md", self.clock.today)
            }
        };
        let name = name + self.store.place.agent.archive_suffix;
        let archived = self.free_name(&paths::join(&self.archive_for(path), &name));
        Ok(self.taking_out(Verb::Archive, path, reason).writing(&archived, note.bytes()))
    }

    /// The folder that a note would be archived in.
    pub fn archive_for(&self, path: &str) -> String {
        paths::join(self.home_of(path).0, &self.store.place.settings.archive_dir)
    }

    pub fn delete(&self, path: &str, reason: &str) -> Result<Decision> {
        self.require_movable(path)?;
        self.require_not_imported(path)?;
        self.read(path)?;
        Ok(self.taking_out(Verb::Delete, path, reason))
    }

    fn require_not_imported(&self, path: &str) -> Result<()> {
        let Some(importer) = self.store.importer_of(path)? else { return Ok(()) };
        let cause = format!("{} imports {path}, and would be left without it", crate::folders::abbreviate(importer));
        Err(Error::new(cause, "take that `@` line out first, or edit the note"))
    }

    /// Removes a note and every index line for it.
    pub(super) fn taking_out(&self, verb: Verb, path: &str, reason: &str) -> Decision {
        Decision {
            edits: vec![(path.to_string(), None)],
            index_edits: self.unlisting(path),
            ..Decision::on(verb, path, reason)
        }
    }
}

fn line_of_mark(note: &Document) -> usize {
    match Frontmatter::read(&note.text()).block {
        Block::Closed { close, .. } => close + 1,
        _ => 0,
    }
}

/// Takes the added line out of an archived note, and returns the path that it gives.
pub fn unmark(note: &mut Document) -> Option<String> {
    let number = note.lines().position(|line| line.starts_with(MARK))?;
    let origin = note.line(number)?.rsplit_once(ORIGIN).and_then(|(_, path)| path.strip_suffix(')'));
    let origin = origin.map(|path| percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned());
    note.remove(number);
    origin.filter(|path| paths::stays_inside(path))
}
