//! Memory debt: updates that a diary proposed and nobody wrote.

pub mod diary;
pub mod target;

use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use serde::Serialize;

use crate::claims::{Evidence, Verdict};
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::folders;
use crate::project::{Project, Trunk};
use crate::store::{Files, Page, Place, Store};
use crate::text::{dates, digest, paths};
use diary::Proposal;

const FOLDERS: [&str; 3] = ["Daily", "Reflections", "Journal"];
const STALE_AFTER_DAYS: i64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    Pending,
    Stale,
    Applied,
    Obsolete,
}

impl Status {
    pub fn name(self) -> String {
        format!("{self:?}").to_uppercase()
    }
}

#[derive(Serialize)]
pub struct Item {
    pub id: String,
    pub date: NaiveDate,
    /// The diary, from the folder that holds `vault`.
    pub source: String,
    pub line: usize,
    /// As the diary spells it.
    pub target: String,
    pub text: String,
    pub status: Status,
    pub age_days: i64,
    /// Why it is obsolete, or what its target says instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub diary: PathBuf,
    /// The target's path in the store; `None` where it lies outside.
    #[serde(skip)]
    pub path: Option<String>,
    #[serde(skip)]
    pub proposal: Proposal,
}

impl Item {
    /// Free text has no box to tick, so what became of it is recorded under this name.
    pub fn fingerprint(&self) -> String {
        digest(&[&self.source, &self.text, &self.target], 20)
    }
}

/// Each diary's file, and its name.
fn diaries(place: &Place) -> Result<Vec<(PathBuf, String)>> {
    let workspace = place.workspace();
    let homes = [Some(workspace.as_path()), place.root.parent(), Some(&place.root)];
    let Some(vault) = homes.into_iter().flatten().find_map(|home| named_folder(home, "vault")) else {
        let near = place.project.as_deref().or(place.root.parent()).unwrap_or(&place.root);
        let cause = format!("there is no vault folder in {}, so there is no diary to read", near.display());
        return Err(Error::new(cause, "name the folder that holds it with --project DIR, or the setting `workspace`"));
    };
    let in_folder = |folder: PathBuf| {
        let listed = Files::on_disk(&folder).list().into_iter();
        listed.filter(|path| paths::is_markdown(path)).map(move |path| folder.join(path))
    };
    let files = FOLDERS.iter().filter_map(|name| named_folder(&vault, name)).flat_map(in_folder);
    Ok(files.filter_map(|file| folders::relative(&file, vault.parent()?).map(|name| (file, name))).collect())
}

fn named_folder(parent: &Path, name: &str) -> Option<PathBuf> {
    folders::subfolders(parent)
        .into_iter()
        .find(|folder| folder.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name)))
}

/// Every open item, oldest first. `read` gives a diary as the open review has it.
pub fn items(
    store: &Store,
    files: &Files,
    clock: &Clock,
    read: impl Fn(&Path) -> Option<Vec<u8>>,
) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for (file, source) in diaries(&store.place)? {
        let changed = || Some(clock.day_of(crate::disk::modified(&file)?));
        let date =
            dates::read(paths::name(&source)).or_else(|| dates::read(&source)).or_else(changed).unwrap_or(clock.today);
        for proposal in diary::read(&Page::from_bytes(&source, &read(&file).unwrap_or_default())) {
            let target = proposal.target.clone().unwrap_or_else(|| target::default_for(&proposal.text));
            let text = proposal.text.clone();
            let age_days = clock.days_since(date).max(0);
            let status = if age_days < STALE_AFTER_DAYS { Status::Pending } else { Status::Stale };
            let (id, path) = (digest(&[&source, &text, &target], 7), target::in_store(store, &target));
            let mut item = Item {
                id,
                date,
                source: source.clone(),
                line: proposal.line + 1,
                target,
                text,
                status,
                age_days,
                reason: None,
                diary: file.clone(),
                path,
                proposal,
            };
            target::judge(&mut item, store, files);
            items.extend((item.proposal.has_box || !store.keeps(&item.fingerprint())).then_some(item));
        }
    }
    check_against_project(&mut items, store, clock)?;
    items.sort_by_key(|item| item.date);
    Ok(items)
}

fn check_against_project(items: &mut [Item], store: &Store, clock: &Clock) -> Result<()> {
    let is_open = |item: &&mut Item| matches!(item.status, Status::Pending | Status::Stale);
    let open: Vec<_> =
        items.iter_mut().filter(is_open).map(|item| (Page::from_bytes(&item.id, item.text.as_bytes()), item)).collect();
    if open.is_empty() {
        return Ok(());
    }
    let on_trunk = Trunk::of(&store.place)?.map(|trunk| trunk.projects(&store.place)).transpose()?;
    let on_trunk = on_trunk.and_then(|projects| projects.into_iter().next());
    let Some(project) = on_trunk.or_else(|| Project::open(&store.place)) else { return Ok(()) };
    let pages: Vec<_> = open.iter().map(|(note, _)| note).collect();
    let evidence = Evidence::gather(store, &pages, Some(&project), clock);
    for (note, item) in open {
        let mut claims = evidence.records.of(&note).claims.iter().filter(|checked| !checked.is_broken_link());
        // What was proposed after a removal is about that removal.
        if let Some(checked) = claims.find(|checked| {
            matches!(checked.verdict(), Verdict::Gone | Verdict::Contradicted)
                && checked.fact.proof.date.is_none_or(|day| day >= item.date)
        }) {
            (item.status, item.reason) = (Status::Obsolete, Some(format!("{} {}", checked.text, checked.outcome())));
        }
    }
    Ok(())
}
