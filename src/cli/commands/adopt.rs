//! `adopt`: brings in another store's notes, one decision each. It overwrites nothing, and leaves that store alone.

use std::path::PathBuf;

use super::{Context, init};
use crate::agents::{Search, claude};
use crate::cli::report::{self, decisions};
use crate::cli::{Global, terminal};
use crate::decision::Decision;
use crate::error::{AtPath, Error, Exit, Result};
use crate::folders;
use crate::review::{Review, StoreRepo};
use crate::store::{Files, Page, Store, Verb, locate};
use crate::text::{count, paths};

#[derive(clap::Args)]
pub struct Args {
    /// The stranded store's folder, as `stores` lists it
    #[arg(value_name = "STORE", allow_hyphen_values = true)]
    stranded: PathBuf,
}

pub fn run(global: &Global, args: &Args) -> Result<Exit> {
    let folders = [
        args.stranded.join("memory"),
        args.stranded.clone(),
        claude::projects_dir().join(&args.stranded).join("memory"),
    ];
    let source = locate::find(
        Some(folders.iter().find(|folder| folder.is_dir() && locate::has_notes(folder)).unwrap_or(&args.stranded)),
        None,
    )?;
    let files = Files::on_disk(&source.root);
    let stranded = Store::load(&source, &files)?;
    stranded.require_notes()?;
    let context = new_home(global)?;
    if context.place.root == source.root {
        return Err(Error::new(
            format!("{} is this project's own store", source.root.display()),
            "run `adopt` in the project's new folder",
        ));
    }
    StoreRepo::require_changeable(&context.place)?;
    let store = if StoreRepo::find(&context.place, &crate::cli::terminal::Terminal)?.is_none() {
        init::prepare(&context)?
    } else {
        context.writable()?
    };
    let mut review = Review::begin(&store, &context.clock)?;
    let (known, own) = (review.decisions.len(), Store::load(&context.place, review.files())?);
    let bodies: foldhash::HashSet<&str> = own.notes.iter().map(|note| note.body().trim()).collect();
    let (present, new): (Vec<&Page>, Vec<&Page>) = stranded
        .notes
        .iter()
        .filter(|note| !stranded.is_listing(note))
        .partition(|note| bodies.contains(note.body().trim()));
    let keeper = StoreRepo::find(&source, &crate::cli::terminal::Terminal).ok().flatten();
    review.commit_many(new.len(), |review| {
        new.iter()
            .try_for_each(|note| review.add_or_explain(draft(review, &own, &stranded, keeper.as_ref(), note)).map(drop))
    })?;
    if context.is_json() {
        report::print_json([decisions::json(&review.name, &review.decisions, known)]);
    } else {
        terminal::say(format!(
            "{} to adopt; {} here already.",
            count(review.decisions.len().saturating_sub(known), "note"),
            present.len()
        ));
        decisions::print_new(&review.name, &review.decisions, known);
    }
    Ok(Exit::Done)
}

/// A project that has just moved has no store yet.
fn new_home(global: &Global) -> Result<Context> {
    match Context::find(global) {
        Ok(context) if context.place.project.is_some() || global.store.is_some() => Ok(context),
        Err(cause) if global.store.is_some() => Err(cause),
        _ => {
            let project = Search::from(&folders::real(global.project.as_deref().unwrap_or(".".as_ref()))).main;
            let root = claude::folder_for(&project).join("memory");
            std::fs::create_dir_all(&root).at(&root)?;
            Ok(Context::at(locate::place_at(&folders::real(&root), Some(project))?, global))
        }
    }
}

fn draft(review: &Review, own: &Store, stranded: &Store, keeper: Option<&StoreRepo>, note: &Page) -> Result<Decision> {
    let (drafter, source) = (review.drafter(own), Files::on_disk(&stranded.place.root));
    let bytes =
        source.read(&note.path).map_err(|cause| Error::new(format!("{} {cause}", note.path), "copy it by hand"))?;
    let path = drafter.free_name(&if own.place.is_shared() {
        paths::join(crate::agents::shared::NOTES, paths::name(&note.path))
    } else {
        note.path.clone()
    });
    let was_encrypted = keeper.map_or(Ok(None), |keeper| keeper.repo.cipher_of(&keeper.in_repo(&note.path)))?.is_some();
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
