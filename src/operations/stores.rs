//! Every store on this machine, and where the project of a stranded one may have gone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use chrono::NaiveDate;

use super::Context;
use crate::agents::claude;
use crate::audit::Audit;
use crate::claims::claims_in;
use crate::error::Result;
use crate::folders;
use crate::rules::Severity;
use crate::store::{Budget, Store, census};
use crate::text::paths;
use crate::ui::Ui;

/// How many folders beside known projects are tried as a new home.
const MOST_CANDIDATES: usize = 500;

#[derive(serde::Serialize)]
pub struct Summary {
    pub store: String,
    pub project: Option<String>,
    pub agent: &'static str,
    pub notes: usize,
    pub bytes: usize,
    /// Of the fullest index.
    pub budget_percent: Option<usize>,
    pub errors: usize,
    pub warnings: usize,
    pub hints: usize,
    pub stranded: bool,
    pub likely_home: Option<String>,
}

/// A store that cannot be looked at gets a notice, and is left out.
pub fn each<T>(today: Option<NaiveDate>, ui: &'static dyn Ui, look: impl Fn(Context) -> Result<T>) -> Vec<T> {
    let answers = census::all().into_iter().map(|place| look(Context::new(place?, today, ui)));
    answers.filter_map(|answer| answer.map_err(|cause| ui.notice(&cause.to_string())).ok()).collect()
}

pub fn worst_first(today: Option<NaiveDate>, ui: &'static dyn Ui) -> Vec<Summary> {
    let mut rows = each(today, ui, summarize);
    rows.sort_by_key(|row| std::cmp::Reverse((row.errors, row.warnings, row.stranded, row.hints)));
    rows
}

fn summarize(context: Context) -> Result<Summary> {
    context.ui.step("Checking each store");
    let audit = Audit::of(&context.place, &context.files(), &context.clock)?;
    let (store, stranded) = (&audit.store, census::is_stranded(&context.place));
    let count = |severity| audit.findings.iter().filter(|finding| finding.severity == severity).count();
    let text = |path: PathBuf| path.to_string_lossy().into_owned();
    Ok(Summary {
        store: text(context.place.root),
        project: context.place.project.map(text),
        agent: context.place.agent.name,
        notes: store.open_notes().count(),
        bytes: store.pages().map(|page| page.text.len()).sum(),
        budget_percent: store.indexes.iter().map(|index| Budget::of(index).percent()).max(),
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        hints: count(Severity::Hint),
        stranded,
        likely_home: if stranded { likely_home(store).map(text) } else { None },
    })
}

/// The checkout that has the files which the notes cite, or the old project's name.
fn likely_home(store: &Store) -> Option<PathBuf> {
    let (old, projects) = (claude::project_of(&store.place.root), census::known_projects());
    let slug = store.place.root.parent()?.file_name()?.to_string_lossy().into_owned();
    let parents = projects.iter().chain(&old).filter_map(|project| project.parent().map(Path::to_path_buf));
    let beside = parents.chain([folders::home()]).flat_map(|parent| folders::subfolders(&parent));
    let checkouts = beside.filter(|folder| folder.join(".git").exists()).take(MOST_CANDIDATES);
    let cited = store.open_notes().flat_map(claims_in).filter_map(|claim| claim.path().map(String::from));
    let cited: BTreeSet<_> = cited.filter(|path| paths::stays_inside(path) && path.contains('/')).take(200).collect();
    let score = |folder: &PathBuf| {
        let has_name =
            folder.file_name().is_some_and(|name| slug.ends_with(&format!("-{}", claude::slug(name.as_ref()))));
        let found = cited.iter().filter(|path| folder.join(path).symlink_metadata().is_ok()).count();
        Some(found * 100 / cited.len().max(1) + if has_name { 60 } else { 0 }).filter(|score| *score >= 50)
    };
    let scored = checkouts.chain(projects.iter().cloned()).filter_map(|folder| Some((score(&folder)?, folder)));
    scored.max().map(|(_, folder)| folder)
}
