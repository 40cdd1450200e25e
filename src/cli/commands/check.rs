//! `validate`: damage and secrets.

use super::*;
use crate::operations::for_forge;
use crate::operations::validate;
use crate::rules::{Finding, Severity};
use crate::store::{self, Page, locate};

#[derive(clap::Args)]
pub struct ValidateArgs {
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

pub fn validate(global: &Global, args: &ValidateArgs) -> Result<Exit> {
    let is_legacy = global.format == Format::Legacy;
    let in_old_code = |cause: Error| if is_legacy { cause.exiting(Exit::LegacyUsage) } else { cause };
    let mut shares = match find(global, &args.files, is_legacy) {
        Err(cause) if args.staged && cause.lacks_store && !is_legacy => return Ok(nothing_to_check()),
        found => found.map_err(in_old_code)?,
    };
    let mut checked = Vec::new();
    for (context, files) in &mut shares {
        context.place.settings.strict |= (args.strict || is_legacy) && context.is_store();
        let mut notes = notes_to_check(context, files, args.staged, is_legacy).map_err(in_old_code)?;
        if is_legacy {
            let is_one_file = matches!(&args.files[..], [file] if !file.is_dir());
            notes.retain(|note| is_one_file || !store::is_index(&note.path));
            return Ok(legacy::print(&notes, !is_one_file));
        }
        checked.push(Validated { findings: validate::check(context, &notes), context, notes });
    }
    if matches!(terminal::format(), Format::Sarif | Format::Github) {
        checked.iter_mut().try_for_each(|part| for_forge::screen_findings(part.context, &mut part.findings))?;
    }
    let all = Vec::from_iter(checked.iter().flat_map(|part| part.findings.iter().cloned()));
    let summary =
        format!("{}: {}", count(checked.iter().map(|part| part.notes.len()).sum(), "file"), report::tally(&all));
    match terminal::format() {
        Format::Json => print_json(checked.iter().enumerate().map(
            |(number, Validated { context, notes, findings })| match number {
                0 => {
                    report::merged([place_json(&context.place), json!({ "notes": notes.len(), "findings": findings })])
                }
                _ => json!({ "instructions": { "files": notes.len(), "findings": findings } }),
            },
        )),
        Format::Sarif => sarif::print("validate", checked.iter().map(|part| (&part.context.place, &part.findings[..]))),
        Format::Github => checked.iter().for_each(|part| github::print_serious(&part.context.place, &part.findings)),
        Format::Markdown => terminal::document(&markdown::summary(&summary, &all)),
        Format::Text | Format::Legacy => {
            checked
                .iter()
                .for_each(|part| text::print_serious(&part.findings, &part.notes, &part.context.place.settings));
            text::print(all.iter().filter(|finding| finding.severity == Severity::Hint));
            say(format!("{summary}."));
        }
    }
    Ok(exit_with(report::count_of(&all, Severity::Error) > 0))
}

struct Validated<'a> {
    context: &'a Context,
    notes: Vec<Page>,
    findings: Vec<Finding>,
}

/// A teammate who has no store can still commit.
pub fn nothing_to_check() -> Exit {
    match terminal::format() {
        Format::Json => {
            print_json([json!({ "store": null, "project": null, "notes": 0, "findings": [], "to_read": [] })])
        }
        Format::Sarif => sarif::print("validate", []),
        _ => say("There is no store and no instruction file here, so there is nothing to check."),
    }
    Exit::Done
}

/// Each part with the named files that are its own. A file is judged by the settings of its own store, and needs none.
fn find(global: &Global, files: &[PathBuf], is_legacy: bool) -> Result<Vec<(Context, Vec<PathBuf>)>> {
    if files.is_empty() || global.instructions {
        return Ok(global.parts()?.into_iter().map(|context| (context, files.to_vec())).collect());
    }
    let instructions =
        global.parts().ok().and_then(|mut parts| parts.pop()).filter(|last| !last.is_store() && !is_legacy);
    let is_instruction_file = |file: &PathBuf| {
        instructions.as_ref().is_some_and(|Context { place, .. }| {
            folders::relative(&folders::real(file), &place.root).is_some_and(|path| place.is_memory(&path))
        })
    };
    let (of_project, notes): (Vec<PathBuf>, Vec<PathBuf>) = files.iter().cloned().partition(is_instruction_file);
    let mut shares = Vec::new();
    if let Some(first) = notes.first() {
        shares.push((store_of(global, &folders::real(first))?, notes));
    }
    if !of_project.is_empty() {
        shares.extend(instructions.map(|context| (context, of_project)));
    }
    Ok(shares)
}

fn store_of(global: &Global, file: &Path) -> Result<Context> {
    let found = global.store_alone();
    if global.store.is_some()
        || found.as_ref().is_ok_and(|context| file.starts_with(&context.place.root) || !file.exists())
    {
        return found;
    }
    let folder = file.ancestors().find(|folder| folder.is_dir());
    Ok(global.context_at(locate::find(folder, global.project.as_deref())?))
}

fn notes_to_check(context: &Context, files: &[PathBuf], is_staged: bool, is_legacy: bool) -> Result<Vec<Page>> {
    if is_staged {
        return context.find_repo()?.map_or(Ok(Vec::new()), |store| validate::staged(&store));
    }
    if files.is_empty() {
        return context.load(&context.files()).map(|store| store.indexes.into_iter().chain(store.notes).collect());
    }
    let named = files.iter().map(|file| validate::named(context, file, is_legacy));
    Ok(named.collect::<Result<Vec<_>>>()?.concat())
}
