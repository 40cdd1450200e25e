//! Whether a change brings a secret into git. Moving one that is already there does not.

use super::StoreRepo;
use crate::decision::ARCHIVE_MARK;
use crate::error::Result;
use crate::git::{Change, Commit, Entry};
use crate::rules;
use crate::store::frontmatter::Frontmatter;
use crate::text::{Document, encoding, secrets};

/// The kind and text of each secret.
pub fn secrets_in(bytes: &[u8]) -> Vec<(&'static str, String)> {
    // The NULs of UTF-16 must not hide one.
    let text = encoding::plain(bytes).replace('\0', "");
    secrets::real(&text).into_iter().map(|secret| (secret.kind, text[secret.range].to_string())).collect()
}

/// The kind of the first secret in `bytes` that none of the `known` texts has, and that the user has not called a false alarm.
fn first_unknown(
    store: &StoreRepo,
    bytes: &[u8],
    mut known: impl Iterator<Item = Result<Vec<u8>>>,
) -> Result<Option<&'static str>> {
    let mut found = secrets_in(bytes);
    found.retain(|(_, secret)| !store.place.keeps(&rules::name_for_secret(secret)));
    while !found.is_empty()
        && let Some(old) = known.next()
    {
        let old = encoding::plain(&old?).replace('\0', "");
        found.retain(|(_, secret)| !old.contains(secret));
    }
    Ok(found.first().map(|(kind, _)| *kind))
}

/// The kind of the first secret in a file's text that none of the `known` files has.
pub fn new_secret(store: &StoreRepo, bytes: &[u8], known: &[(&str, Option<Entry>)]) -> Result<Option<&'static str>> {
    first_unknown(store, bytes, known.iter().map(|(path, entry)| store.repo.read_entry(path, *entry)))
}

/// The path and kind of the first secret that a commit adds, in its objects as a push sends them.
pub fn added_by(store: &StoreRepo, commit: &Commit, changes: &[Change]) -> Result<Option<(String, &'static str)>> {
    let (repo, mut known) = (&store.repo, Vec::new());
    for tree in commit.parents.iter().map(|parent| repo.tree_of(Some(*parent))) {
        let entries = repo.entries(tree?, changes.iter().map(|change| change.path.as_str()))?;
        known.extend(changes.iter().zip(entries).filter_map(|(change, entry)| Some((&change.path, entry?))));
    }
    let as_sent = |path: &str, entry: Entry| match repo.is_sent_beside(path)? {
        _ if entry.is_submodule() => Ok(Vec::new()),
        true => repo.read(path, entry.id),
        false => repo.read_raw(entry.id),
    };
    for (change, new) in changes.iter().filter_map(|change| Some((change, change.new?))) {
        // A version that cannot be read excuses nothing.
        let known = known.iter().map(|(path, entry)| as_sent(path, *entry).or_else(|_| Ok(Vec::new())));
        let in_name =
            secrets_in(change.path.as_bytes()).first().filter(|_| change.old.is_none()).map(|(kind, _)| *kind);
        if let Some(kind) = first_unknown(store, &as_sent(&change.path, new)?, known)?.or(in_name) {
            return Ok(Some((change.path.clone(), kind)));
        }
    }
    Ok(None)
}

/// The same file with its secrets masked, and the rest of each one's paragraph: a password often stands beside its key.
pub fn masked(file: &Document) -> Vec<u8> {
    let (mut file, text) = (file.clone(), secrets::mask(&file.text()).into_owned());
    let body = Frontmatter::read(&text).body_line();
    let lines: Vec<&str> = text.lines().collect();
    let (head, rest) = lines.split_at(body.min(lines.len()));
    let paragraphs = rest.chunk_by(|one, other| one.trim().is_empty() == other.trim().is_empty());
    let blank_out = |paragraph: &[&str]| paragraph.iter().any(|line| line.contains(secrets::MASK));
    // The archive's own line says where the note was.
    let rest = paragraphs.flat_map(|paragraph| paragraph.iter().zip(std::iter::repeat(blank_out(paragraph))));
    let rest =
        rest.map(|(line, is_hidden)| if is_hidden && !line.starts_with(ARCHIVE_MARK) { secrets::MASK } else { line });
    file.become_lines(&head.iter().copied().chain(rest).collect::<Vec<_>>());
    file.bytes()
}
