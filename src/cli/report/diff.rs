//! One commit as a unified diff, with secrets masked.

use crate::cli::terminal::{self, Line, Tone};
use crate::clock;
use crate::decision::projection::{self, Projection};
use crate::error::Result;
use crate::git::{Change, Commit};
use crate::review::StoreRepo;
use crate::rules::secret;
use crate::settings::Settings;
use crate::store::{KEPT, Page, RECEIPTS, Trailers, Verb};
use crate::text::{diff, encoding, paths, secrets, words};

/// Two versions that differ in more ways than can be aligned in this time are shown as replaced.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(1);

pub fn of_commit(store: &StoreRepo, decision: &Commit) -> Result<Vec<String>> {
    let mut changes = store.repo.changes_of(decision)?;
    let is_record = |path: &str| [KEPT, RECEIPTS].iter().any(|folder| paths::ends_with(paths::folder(path), folder));
    changes.retain(|change| !is_record(&change.path));
    let read = |change: &Change, entry| {
        store.repo.read_entry(&change.path, entry).map(|bytes| masked(&bytes, &store.place.settings))
    };
    let mut lines = Vec::new();
    // A decision that removes one file and adds one has moved it.
    let is_snapshot = Trailers::of(&decision.message).is(Verb::Snapshot);
    let removed = changes.iter().position(|change| change.new.is_none() && !is_snapshot);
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
    let sign = |line: &String| match line.chars().next() {
        _ if line.starts_with("--- ") || line.starts_with("+++ ") => 'f',
        first => first.unwrap_or(' '),
    };
    let mut runs = lines.chunk_by(|one, other| sign(one) == sign(other)).peekable();
    while let Some(run) = runs.next() {
        let tone = match sign(&run[0]) {
            'f' => Tone::Strong,
            '+' => Tone::Good,
            '-' => Tone::Bad,
            '@' => Tone::Name,
            _ => Tone::Plain,
        };
        match runs.next_if(|next| tone == Tone::Bad && sign(&next[0]) == '+') {
            Some(added) => with_words_marked(run, added).into_iter().for_each(terminal::say),
            None => run.iter().for_each(|line| terminal::say(Line::of(tone, line))),
        }
    }
}

/// Some lines that are taken out and those that take their place, with the words that differ set off.
fn with_words_marked(removed: &[String], added: &[String]) -> Vec<Line> {
    let [old_text, new_text] =
        [removed, added].map(|lines| Vec::from_iter(lines.iter().map(|line| &line[1..])).join("\n"));
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let [old, new] = [&old_text, &new_text].map(|text| words::chunks(text, is_in_word));
    let (mut old_lines, mut new_lines) = (vec![Line::of(Tone::Bad, "-")], vec![Line::of(Tone::Good, "+")]);
    for step in diff::steps_by(Some(clock::deadline_in(PATIENCE)), &old, &new) {
        let is_same = step.tag() == similar::DiffTag::Equal;
        let (old_tone, new_tone) = if is_same { (Tone::Bad, Tone::Good) } else { (Tone::Removed, Tone::Added) };
        append(&mut old_lines, &old[step.old_range()].concat(), old_tone, Line::of(Tone::Bad, "-"));
        append(&mut new_lines, &new[step.new_range()].concat(), new_tone, Line::of(Tone::Good, "+"));
    }
    [old_lines, new_lines].concat()
}

fn append(lines: &mut Vec<Line>, text: &str, tone: Tone, start_of_line: Line) {
    for (number, piece) in text.split('\n').enumerate() {
        let line = if number == 0 { lines.pop().unwrap_or_default() } else { start_of_line.clone() };
        lines.push(if piece.is_empty() { line } else { line.and(tone, piece) });
    }
}
