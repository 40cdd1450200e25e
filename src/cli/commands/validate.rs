//! `validate`: what harms the agent, in files, in the store or in the staging area.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

use super::Context;
use crate::cli::report::{self, excerpt, legacy, markdown, sarif};
use crate::cli::{Format, Global, terminal};
use crate::disk::{Unreadable, read_regular};
use crate::error::{Error, Exit, Result};
use crate::folders;
use crate::review::StoreRepo;
use crate::rules::{self, Finding, Severity};
use crate::store::{Files, Page, locate};
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// Notes or folders; without any, the whole store
    #[arg(value_name = "FILE", conflicts_with = "staged")]
    files: Vec<PathBuf>,
    /// Check what is staged for the next commit
    #[arg(long)]
    staged: bool,
    /// Apply the shared store's whole table, and excuse no placeholder
    #[arg(long)]
    strict: bool,
    /// The old script's way to name a folder
    #[arg(long, hide = true)]
    all: bool,
}

pub fn run(global: &Global, args: &Args) -> Result<Exit> {
    let is_legacy = global.format == Format::Legacy;
    let in_old_code = |cause: Error| if is_legacy { cause.exiting(Exit::LegacyUsage) } else { cause };
    let mut context = find(global, &args.files).map_err(in_old_code)?;
    context.place.settings.strict |= args.strict || is_legacy;
    let mut notes = match &args.files[..] {
        _ if args.staged => staged(&StoreRepo::open(&context.place, &crate::cli::terminal::Terminal)?),
        [] => whole_store(&context),
        files => files.iter().map(|file| named(&context, file)).collect::<Result<Vec<_>>>().map(|notes| notes.concat()),
    }
    .map_err(in_old_code)?;
    if is_legacy {
        let is_one_file = matches!(&args.files[..], [file] if !file.is_dir());
        notes.retain(|note| is_one_file || !crate::store::is_index(&note.path));
        return Ok(legacy::print(&notes, !is_one_file));
    }
    let findings = check(&context, &notes);
    let summary = format!("{}: {}", count(notes.len(), "file"), report::text::tally(&findings));
    match context.format {
        Format::Json => report::print_json([
            report::place_json(&context.place),
            json!({ "notes": notes.len(), "findings": findings }),
        ]),
        Format::Sarif => sarif::print([(&context.place, &findings[..])]),
        Format::Markdown => terminal::document(&markdown::summary(&summary, &findings)),
        Format::Text | Format::Legacy => {
            print(&context, &notes, &findings);
            report::text::print(findings.iter().filter(|finding| finding.severity == Severity::Hint));
            terminal::say(format!("{summary}."));
        }
    }
    Ok(if report::count_of(&findings, Severity::Error) > 0 { Exit::Findings } else { Exit::Done })
}

/// A file is judged by the settings of its own store, and needs none.
fn find(global: &Global, files: &[PathBuf]) -> Result<Context> {
    let found = Context::find(global);
    let Some(first) = files.first().map(|file| folders::real(file)).filter(|_| global.store.is_none()) else {
        return found;
    };
    match found {
        Ok(context) if first.starts_with(&context.place.root) || !first.exists() => Ok(context),
        _ => {
            let folder = first.ancestors().find(|folder| folder.is_dir());
            Ok(Context::at(locate::find(folder, global.project.as_deref())?, global))
        }
    }
}

fn whole_store(context: &Context) -> Result<Vec<Page>> {
    let store = context.load(&context.files())?;
    Ok(store.indexes.into_iter().chain(store.notes).collect())
}

fn named(context: &Context, file: &Path) -> Result<Vec<Page>> {
    let root = &context.place.root;
    let file = folders::real(&if file.symlink_metadata().is_err() && root.join(file).exists() {
        root.join(file)
    } else {
        file.to_path_buf()
    });
    let name = |file: &Path| folders::relative(file, root).unwrap_or_else(|| file.display().to_string());
    let read = |file: &Path| Page::read(&name(file), read_regular(file).map(|bytes| (bytes, None)));
    if file.is_dir() {
        let notes: Vec<Page> = Files::on_disk(&file)
            .list()
            .iter()
            .map(|path| file.join(path))
            .filter(|file| {
                context.place.is_memory(
                    &folders::relative(file, root)
                        .unwrap_or_else(|| file.file_name().unwrap_or_default().to_string_lossy().into_owned()),
                )
            })
            .map(|file| read(&file))
            .collect();
        return if notes.is_empty() {
            Err(Error::new(format!("{} holds no notes", file.display()), "name a note, or a folder of notes"))
        } else {
            Ok(notes)
        };
    }
    if !file.exists() && context.format != Format::Legacy {
        return Err(Error::new(format!("{} {}", file.display(), Unreadable::Missing), "check the path"));
    }
    Ok(Vec::from_iter((!context.place.is_immutable(&name(&file))).then(|| read(&file))))
}

/// A move into the archive or quarantine passes. A file that is no note counts only if it holds a secret.
pub fn staged(store: &StoreRepo) -> Result<Vec<Page>> {
    let mut notes = Vec::new();
    for (path, entry) in
        store.repo.staged(&store.prefix)?.into_iter().filter_map(|change| Some((change.path, change.new?)))
    {
        let name = store.shown(&path);
        if entry.is_file() && !store.place.is_put_away(name) && !store.place.is_immutable(name) {
            let note = Page::from_bytes(name, &store.repo.read(&path, entry.id)?);
            notes.extend((store.is_memory(&path) || !note.secrets.is_empty()).then_some(note));
        }
    }
    Ok(notes)
}

pub fn check(context: &Context, notes: &[Page]) -> Vec<Finding> {
    notes.par_iter().flat_map_iter(|note| rules::validate(note, &context.place.settings)).collect()
}

/// Errors and warnings, each with its line.
pub fn print(context: &Context, notes: &[Page], findings: &[Finding]) {
    for finding in findings.iter().filter(|finding| finding.severity != Severity::Hint) {
        if let Some(note) = notes.iter().find(|note| note.path == finding.note) {
            excerpt::print(finding, note, &context.place.settings);
        }
    }
}
