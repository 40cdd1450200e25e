//! A project's memory has up to two parts: its store, and its instruction files. Which of them has what?

use super::Context;
use crate::error::Result;
use crate::review::{Branch, Private, StoreRepo};
use crate::rules::Severity;
use crate::store::{Store, Trailers};

/// Some of the user's words, and the part that they are about.
pub struct Share<'a> {
    pub context: &'a Context,
    pub names: Vec<String>,
}

/// Gives each name to the part that has such a page, or such a finding. Where both do, the store gets it.
pub fn share_out<'a>(parts: &'a [Context], names: &[String]) -> Result<Vec<Share<'a>>> {
    let [notes, files] = parts else {
        return Ok(parts.iter().map(|context| Share { context, names: names.to_vec() }).collect());
    };
    let store = Store::load(&notes.place, &notes.files_as_decided()?)?;
    let instructions = Store::load(&files.place, &files.files())?;
    let mut ids_of_files = Vec::new();
    if names.iter().any(|name| is_id(name)) {
        ids_of_files.extend(files.audit(&files.files_as_decided()?)?.findings.into_iter().map(|finding| finding.id));
    }
    let is_of_files = |name: &String| {
        store.note_named(name).is_err() && (instructions.note_named(name).is_ok() || ids_of_files.contains(name))
    };
    let (of_files, of_notes) = names.iter().cloned().partition(is_of_files);
    let shares = [Share { context: notes, names: of_notes }, Share { context: files, names: of_files }];
    Ok(shares.into_iter().filter(|share| !share.names.is_empty()).collect())
}

/// The part that has a page of this name.
pub fn owner_of<'a>(parts: &'a [Context], name: &str) -> Result<&'a Context> {
    Ok(share_out(parts, &[name.to_string()])?.first().map_or(&parts[0], |share| share.context))
}

/// Whether a word has the form of a finding's id.
pub fn is_id(word: &str) -> bool {
    word.len() == 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// For a command that goes through all of the memory. A part that takes no decisions is left out while the other can
/// go on: a store that its agent manages, and instruction files that have no warning.
pub fn to_decide_on(parts: &[Context]) -> Result<Vec<&Context>> {
    let [notes, files] = parts else { return Ok(parts.iter().collect()) };
    if StoreRepo::require_changeable(&notes.place).is_err() {
        return Ok(vec![files]);
    }
    let is_ready = matches!(files.find_repo(), Ok(Some(store)) if store.current_branch().is_ok());
    if is_ready || files.audit(&files.files())?.findings.iter().any(|finding| finding.severity != Severity::Hint) {
        return Ok(vec![notes, files]);
    }
    Ok(vec![notes])
}

impl Context {
    /// Whether a review is open, or a landing was cut short.
    pub fn has_something_to_land(&self) -> Result<bool> {
        let Some(store) = self.find_repo()? else { return Ok(false) };
        Ok(Branch::find(&store)?.is_some() || store.private(Private::Landing).tip()?.is_some())
    }

    /// Whether the last commit is one of ours, and so may wait for a push.
    pub fn has_just_landed(&self) -> Result<bool> {
        let Some(store) = self.find_repo()? else { return Ok(false) };
        let Some(head) = store.repo.head()? else { return Ok(false) };
        Ok(store.owns(&Trailers::of(&store.repo.commit(head)?.message)))
    }

    /// Whether one repository keeps both.
    pub fn shares_repository_with(&self, other: &Self) -> Result<bool> {
        Ok(self.find_repo()?.zip(other.find_repo()?).is_some_and(|(one, other)| one.repo.root == other.repo.root))
    }
}
