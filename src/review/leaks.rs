//! Whether a change brings a secret into git. Moving one that is already there does not.

use crate::decision::ARCHIVE_MARK;
use crate::error::Result;
use crate::git::{Change, Entry, Repo};
use crate::store::note::Note;
use crate::text::document::Document;
use crate::text::{encoding, secrets};

/// The kind of the first secret in `bytes` that none of the `known` files has.
pub fn new_secret(repo: &Repo, bytes: &[u8], known: &[(&str, Option<Entry>)]) -> Result<Option<&'static str>> {
    let text = encoding::plain(bytes);
    let mut found = secrets::find(&text);
    found.retain(|secret| !secret.is_example);
    for (path, entry) in known {
        if !found.is_empty() {
            let old = encoding::plain(&repo.read_entry(path, *entry)?);
            found.retain(|secret| !old.contains(&text[secret.range.clone()]));
        }
    }
    Ok(found.first().map(|secret| secret.kind))
}

/// The path and kind of the first secret that these changes add.
pub fn added_by(repo: &Repo, changes: &[Change]) -> Result<Option<(String, &'static str)>> {
    let known: Vec<_> = changes.iter().map(|change| (change.path.as_str(), change.old)).collect();
    for change in changes {
        let in_name = new_secret(repo, change.path.as_bytes(), &[])?.filter(|_| change.old.is_none());
        if let Some(kind) = new_secret(repo, &repo.read_entry(&change.path, change.new)?, &known)?.or(in_name) {
            return Ok(Some((change.path.clone(), kind)));
        }
    }
    Ok(None)
}

/// The same file with its secrets masked, and the rest of each one's paragraph: a password often stands beside its key.
pub fn masked(bytes: &[u8]) -> Vec<u8> {
    let (note, mut file) = (Note::from_bytes("", bytes), Document::open(bytes));
    let (text, body) = (secrets::mask(&file.text()).into_owned(), note.front.body_line());
    let lines: Vec<&str> = text.lines().collect();
    let (head, rest) = lines.split_at(body.min(lines.len()));
    let paragraphs = rest.chunk_by(|one, other| one.trim().is_empty() == other.trim().is_empty());
    let blank_out = |paragraph: &[&str]| paragraph.iter().any(|line| line.contains(secrets::MASK));
    // The archive's own line says where the note was.
    let rest = paragraphs.flat_map(|paragraph| {
        paragraph
            .iter()
            .map(move |line| if blank_out(paragraph) && !line.starts_with(ARCHIVE_MARK) { secrets::MASK } else { line })
    });
    file.become_lines(&head.iter().copied().chain(rest).collect::<Vec<_>>());
    file.bytes()
}
