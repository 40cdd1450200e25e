//! Whether a change brings a secret into git. Moving one that is already there does not.

use crate::error::Result;
use crate::git::{Change, Entry, Repo};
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
        if let Some(kind) = new_secret(repo, &repo.read_entry(&change.path, change.new)?, &known)? {
            return Ok(Some((change.path.clone(), kind)));
        }
    }
    Ok(None)
}

/// The same file with its secrets masked.
pub fn masked(bytes: &[u8]) -> Vec<u8> {
    let (text, encoding) = encoding::decode(bytes);
    encoding.encode(&secrets::mask(&text))
}
