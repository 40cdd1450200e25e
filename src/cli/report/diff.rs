//! One decision as a unified diff, with secrets masked.

use crate::cli::terminal::{self, Line, Tone};
use crate::clock;
use crate::decision::projection::{self, Projection};
use crate::error::Result;
use crate::git::{Change, Commit};
use crate::review::StoreRepo;
use crate::rules::secret;
use crate::settings::Settings;
use crate::store::{KEPT, Page};
use crate::text::{diff, encoding, paths, secrets};

/// Two versions that differ in more ways than can be aligned in this time are shown as replaced.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(1);

pub fn of_decision(store: &StoreRepo, decision: &Commit) -> Result<Vec<String>> {
    let mut changes = store.repo.changes_of(decision)?;
    changes.retain(|change| paths::below(store.shown(&change.path), KEPT).is_none());
    let read = |change: &Change, entry| {
        store.repo.read_entry(&change.path, entry).map(|bytes| masked(&bytes, &store.place.settings))
    };
    let mut lines = Vec::new();
    // A decision that removes one file and adds one has moved it.
    let removed = changes.iter().position(|change| change.new.is_none());
    if let Some((from, to)) = removed.zip(changes.iter().position(|change| change.old.is_none())) {
        let (old, new) = (&changes[from], &changes[to]);
        lines = between(store.shown(&old.path), store.shown(&new.path), &read(old, old.old)?, &read(new, new.new)?);
        changes.remove(from.max(to));
        changes.remove(from.min(to));
    }
    for change in changes {
        let name = |is_there: bool| if is_there { store.shown(&change.path) } else { "/dev/null" };
        let is_record = paths::below(store.shown(&change.path), projection::FOLDER).is_some();
        let record = if is_record { change.new } else { None };
        let (old, new) = (name(change.old.is_some()), name(change.new.is_some()));
        match Projection::read(&store.repo.read_entry(&change.path, record)?) {
            Some(projection) => lines.extend(of_projection(&projection)),
            None => lines.extend(between(old, new, &read(&change, change.old)?, &read(&change, change.new)?)),
        }
    }
    Ok(lines)
}

fn masked(bytes: &[u8], settings: &Settings) -> String {
    let note = Page::from_bytes("", bytes);
    match note.fault {
        Some(_) => secrets::mask(&encoding::plain(bytes)).into_owned(),
        None => secret::masked_text(&note, settings),
    }
}

fn of_projection(projection: &Projection) -> Vec<String> {
    let mut lines = vec![format!("--- {}", projection.file), format!("+++ {}", projection.file)];
    for hunk in &projection.hunks {
        lines.push("@@ outside the store: written at sync @@".to_string());
        lines.extend(hunk.old.iter().map(|line| format!("-{line}")));
        lines.extend(hunk.new.iter().map(|line| format!("+{line}")));
    }
    lines
}

pub fn between(old_name: &str, new_name: &str, old: &str, new: &str) -> Vec<String> {
    let mut lines = vec![format!("--- {old_name}"), format!("+++ {new_name}")];
    for (header, changes) in diff::hunks(old, new, 2, clock::deadline_in(PATIENCE)) {
        lines.push(header);
        lines.extend(
            changes.iter().map(|line| format!("{}{}", line.tag(), line.value().trim_end_matches(['\r', '\n']))),
        );
    }
    lines
}

pub fn print(lines: &[String]) {
    for line in lines {
        let tone = match line.bytes().next() {
            _ if line.starts_with("--- ") || line.starts_with("+++ ") => Tone::Strong,
            Some(b'+') => Tone::Good,
            Some(b'-') => Tone::Bad,
            Some(b'@') => Tone::Name,
            _ => Tone::Plain,
        };
        terminal::say(Line::of(tone, line));
    }
}
