//! Brings in another store's notes, one decision each. It overwrites nothing, and leaves that store alone.

use std::path::Path;

use crate::agents::{Search, claude, shared};
use crate::decision::Decision;
use crate::error::{AtPath, Error, Result};
use crate::folders;
use crate::review::{Review, StoreRepo};
use crate::store::{Files, Page, Place, Store, Verb, locate};
use crate::text::paths;

/// `name` is the store's folder, the one above it, or the agent's name for that one.
pub fn find_stranded(name: &Path) -> Result<Store> {
    let folders = [name.join("memory"), name.to_path_buf(), claude::projects_dir().join(name).join("memory")];
    let folder = folders.into_iter().find(|folder| folder.is_dir() && locate::has_notes(folder));
    let place = locate::find(folder.as_deref().or(Some(name)), None)?;
    let stranded = Store::load(&place, &Files::on_disk(&place.root))?;
    stranded.require_notes()?;
    Ok(stranded)
}

/// Makes the store's folder, which a project that has just moved does not have yet.
pub fn new_home(project: Option<&Path>) -> Result<Place> {
    let project = Search::from(&folders::real(project.unwrap_or(".".as_ref()))).main;
    let root = claude::folder_for(&project).join("memory");
    std::fs::create_dir_all(&root).at(&root)?;
    locate::place_at(&folders::real(&root), Some(project))
}

/// Returns how many of the notes were here already.
pub fn run(review: &mut Review, stranded: &Store) -> Result<usize> {
    let own = Store::load(&review.store.place, review.files())?;
    let bodies: foldhash::HashSet<&str> = own.notes.iter().map(|note| note.body().trim()).collect();
    let notes = stranded.notes.iter().filter(|note| !stranded.is_listing(note));
    let (present, new): (Vec<&Page>, Vec<&Page>) = notes.partition(|note| bodies.contains(note.body().trim()));
    let its_repo = StoreRepo::find(&stranded.place, review.store.ui).ok().flatten();
    review.commit_many(new.len(), |review| {
        for note in new {
            review.add_or_explain(draft(review, &own, stranded, its_repo.as_ref(), note))?;
        }
        Ok(())
    })?;
    Ok(present.len())
}

fn draft(
    review: &Review,
    own: &Store,
    stranded: &Store,
    its_repo: Option<&StoreRepo>,
    note: &Page,
) -> Result<Decision> {
    let (drafter, source) = (review.drafter(own), Files::on_disk(&stranded.place.root));
    let bytes =
        source.read(&note.path).map_err(|cause| Error::new(format!("{} {cause}", note.path), "copy it by hand"))?;
    let shared_path = paths::join(shared::NOTES, paths::name(&note.path));
    let path = drafter.free_name(if own.place.is_shared() { &shared_path } else { &note.path });
    let was_encrypted =
        its_repo.map_or(Ok(None), |its_repo| its_repo.repo.cipher_of(&its_repo.in_repo(&note.path)))?.is_some();
    if stranded.tracking.private.contains(&note.path)
        || (was_encrypted && review.store.repo.cipher_of(&review.store.in_repo(&path))?.is_none())
    {
        let cause = format!("git ignores or encrypts {} there, and would show it here", note.path);
        return Err(Error::new(cause, "copy it by hand"));
    }
    let reason = format!("It was {} in {}.", note.path, folders::abbreviate(&source.root));
    let index_edits = Vec::from_iter(drafter.listing(&Page::from_bytes(&path, &bytes)));
    Ok(Decision { index_edits, ..Decision::on(Verb::Adopt, &path, &reason) }.writing(&path, bytes))
}
