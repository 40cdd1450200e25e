//! What harms the agent, in files, in the store or in the staging area.

use std::path::Path;

use rayon::prelude::*;

use super::Context;
use crate::disk::{Unreadable, read_regular};
use crate::error::{Error, Result};
use crate::folders;
use crate::review::StoreRepo;
use crate::rules::{self, Finding};
use crate::store::{Files, Page};

/// A note, or the notes of a folder.
pub fn named(context: &Context, file: &Path, may_be_missing: bool) -> Result<Vec<Page>> {
    let root = &context.place.root;
    let is_in_store = file.symlink_metadata().is_err() && root.join(file).exists();
    let file = if is_in_store { folders::real(&root.join(file)) } else { folders::real(file) };
    let name = |file: &Path| folders::relative(file, root).unwrap_or_else(|| file.display().to_string());
    let read = |file: &Path| Page::read(&name(file), read_regular(file).map(|bytes| (bytes, None)));
    if file.is_dir() {
        let is_memory = |file: &Path| match folders::relative(file, root) {
            Some(path) => context.place.is_memory(&path),
            None => context.place.is_memory(&file.file_name().unwrap_or_default().to_string_lossy()),
        };
        let files = Files::on_disk(&file).list().into_iter().map(|path| file.join(path));
        let notes: Vec<Page> = files.filter(|file| is_memory(file)).map(|file| read(&file)).collect();
        if notes.is_empty() {
            return Err(Error::new(format!("{} holds no notes", file.display()), "name a note, or a folder of notes"));
        }
        return Ok(notes);
    }
    if !file.exists() && !may_be_missing {
        return Err(Error::new(format!("{} {}", file.display(), Unreadable::Missing), "check the path"));
    }
    Ok(Vec::from_iter((!context.place.is_immutable(&name(&file))).then(|| read(&file))))
}

/// A move into the archive or quarantine passes. A file that is no note counts only if it holds a secret.
pub fn staged(store: &StoreRepo) -> Result<Vec<Page>> {
    let mut notes = Vec::new();
    for change in store.repo.staged(&store.prefix)? {
        let (path, Some(entry)) = (change.path, change.new) else { continue };
        let name = store.shown(&path);
        if entry.is_file()
            && store.in_store(&path).is_some()
            && !store.place.is_put_away(name)
            && !store.place.is_immutable(name)
        {
            let note =
                Page::from_bytes(name, &store.repo.read(&path, entry.id)?).loaded_as(store.place.loading_of(name));
            notes.extend((store.is_memory(&path) || !note.secrets.is_empty()).then_some(note));
        }
    }
    Ok(notes)
}

pub fn check(context: &Context, notes: &[Page]) -> Vec<Finding> {
    let (place, settings) = (&context.place, &context.place.settings);
    let open_findings = |note: &Page| {
        let mut findings = rules::validate(note, settings);
        findings.retain(|finding| !finding.is_kept(Some(note), settings, |name| place.keeps(name)));
        findings
    };
    notes.par_iter().flat_map_iter(open_findings).collect()
}
