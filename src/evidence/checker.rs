//! Sends each claim to its checker, and each distinct one only once.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::project::Project;
use super::verdict::{Checked, Proof, Ruling, Verdict};
use super::{names, path, refs, tasks, versions, web};
use crate::claims::{self, Claim, Kind, Setting};
use crate::clock::Clock;
use crate::folders;
use crate::store::note::Note;
use crate::store::{Store, Target};
use crate::text::{LineStarts, paths};

struct Checker<'a> {
    store: &'a Store,
    project: Option<&'a Project>,
    clock: &'a Clock,
    known: HashMap<(Kind, String, bool), Ruling>,
}

/// The checked claims of each page.
pub fn check(store: &Store, pages: &[&Note], project: Option<&Project>, clock: &Clock) -> Vec<Vec<Checked>> {
    let unchecked = |page: &&Note| {
        let lines = LineStarts::of(&page.text);
        // Most links lead to a note, and that much is settled on every core.
        let leads_to_a_note = |claim: &Claim| {
            let Kind::Link(number) = claim.kind else { return false };
            matches!(store.follow(&page.path, &page.links[number]), Target::File(_) | Target::Folder(_))
        };
        let checked = |claim: Claim| Checked {
            text: page.text[claim.range.clone()].to_string(),
            line: lines.line(claim.range.start),
            ruling: if leads_to_a_note(&claim) { Ruling::holds("is in the store") } else { Ruling::unchecked() },
            claim,
        };
        claims::of(page).into_iter().map(checked).collect()
    };
    let mut all: Vec<Vec<Checked>> = pages.par_iter().map(unchecked).collect();
    let mut checker = Checker { store, project, clock, known: HashMap::default() };
    for (page, claims) in pages.iter().zip(&mut all) {
        for checked in
            claims.iter_mut().filter(|checked| !checked.claim.kind.is_name() && checked.verdict() != Verdict::Holds)
        {
            checked.ruling = checker.rule_on(page, &checked.claim);
        }
    }
    if let Some(project) = project {
        path::spare_data_files(
            project,
            all.iter_mut()
                .flatten()
                .filter(|checked| checked.claim.kind == Kind::Path)
                .map(|checked| &mut checked.ruling)
                .collect(),
        );
    }
    let wanted = |test: fn(&Kind) -> bool| {
        all.iter()
            .flatten()
            .filter(|checked| test(&checked.claim.kind))
            .map(|checked| (checked.claim.key.clone(), checked.claim.kind.clone()))
            .collect()
    };
    let cited: HashSet<&str> = all
        .iter()
        .flatten()
        .filter_map(|checked| checked.ruling.proof.moved_to.as_deref().or(checked.ruling.proof.path.as_deref()))
        .collect();
    let mut in_bulk = project.map(|project| names::check(project, &wanted(Kind::is_name), &cited)).unwrap_or_default();
    in_bulk.values_mut().for_each(|ruling| checker.cite(ruling));
    let settings = &store.place.settings;
    if settings.online {
        in_bulk.extend(web::check(&wanted(Kind::is_on_the_web), settings.allow_private_hosts));
    }
    all.par_iter_mut().for_each(|claims| {
        for checked in
            claims.iter_mut().filter(|checked| checked.claim.kind.is_name() || checked.claim.kind.is_on_the_web())
        {
            let unknown = || {
                Ruling::unverifiable(if checked.claim.kind.is_name() {
                    "there is no project to check it against"
                } else {
                    "was not fetched (see --online)"
                })
            };
            checked.ruling = in_bulk.get(&checked.claim.key).cloned().unwrap_or_else(unknown);
        }
        claims.retain(|checked| !(checked.claim.is_guess && checked.verdict() == Verdict::Unverifiable));
        claims.shrink_to_fit();
    });
    all
}

impl Checker<'_> {
    fn rule_on(&mut self, page: &Note, claim: &Claim) -> Ruling {
        match &claim.kind {
            Kind::Link(number) => return self.rule_on_link(page, claim, *number),
            Kind::Path if paths::is_markdown(&claim.key) && self.names_a_note(page, &claim.key) => {
                return Ruling::holds("is in the store");
            }
            _ => {}
        }
        let key = (claim.kind.clone(), claim.key.clone(), claim.setting == Setting::Prose);
        if let Some(ruling) = self.known.get(&key) {
            return ruling.clone();
        }
        let mut ruling = match (&claim.kind, self.project) {
            (Kind::Path, project) => path::check(project, claim),
            (Kind::Line(line), project) => path::check_line(project, claim, *line),
            (Kind::Task(runner), Some(project)) => tasks::check(project, *runner, &claim.key),
            (Kind::Program, _) => tasks::check_program(&claim.key),
            (Kind::Version(version), Some(project)) => versions::check(project, &claim.key, version),
            (Kind::Branch | Kind::Tag | Kind::Commit, Some(project)) => {
                refs::check(project, &claim.kind, &claim.key, self.store.place.settings.online)
            }
            (Kind::Skill, project) => refs::check_skill(project, &claim.key),
            (Kind::Deadline(day), _) if *day < self.clock.today => {
                Ruling::new(Verdict::Gone, Proof { date: Some(*day), ..Proof::saying("has passed") })
            }
            (Kind::Deadline(_), _) => Ruling::holds("is still ahead"),
            _ => Ruling::unverifiable("cannot be checked cheaply"),
        };
        self.cite(&mut ruling);
        self.known.insert(key, ruling.clone());
        ruling
    }

    fn names_a_note(&self, page: &Note, name: &str) -> bool {
        ["", paths::folder(&page.path)].iter().any(|folder| self.store.file(&paths::join(folder, name)).is_some())
    }

    /// A link that leads to no note is a path like any other.
    fn rule_on_link(&self, page: &Note, claim: &Claim, number: usize) -> Ruling {
        let link = &page.links[number];
        let target = self.store.follow(&page.path, link);

        let file = claim.key.split(':').next().filter(|_| !paths::is_absolute(&claim.key)).unwrap_or(&claim.key);
        let beside_note =
            folders::real(&self.store.place.root.join(paths::folder(&page.path)).join(folders::expand_home(file)));
        let in_project =
            self.project.and_then(|project| Some((project, folders::relative(&beside_note, &project.root)?)));
        let as_path = || path::check(self.project, &Claim { key: file.to_string(), ..claim.clone() });
        let mut ruling = match (&target, in_project) {
            (Target::Outside, Some((project, path))) => path::check_relative(project, &path, claim, true),
            (Target::Outside, None) if path::is_here(&beside_note.to_string_lossy()) => {
                Ruling::holds("is on this machine")
            }
            _ if link.is_wiki => Ruling::unverifiable("names no note"),
            _ => as_path(),
        };
        // Only a link that could be to a note is broken by the lack of one.
        let is_for_a_note = !link.is_wiki && paths::is_markdown(file) && matches!(target, Target::Missing(_));
        let is_in_project = file.contains('/')
            && self.project.is_some_and(|project| file.split('/').next().is_some_and(|top| project.has_folder(top)));
        if is_for_a_note
            && !is_in_project
            && (ruling.verdict == Verdict::Unverifiable || !file.contains('/'))
            && !self.project.is_some_and(|project| project.has_file(file))
        {
            ruling = Ruling::new(Verdict::Gone, Proof::saying("is not in the store"));
        }
        self.cite(&mut ruling);
        ruling
    }

    /// Adds the date and the subject of the commit that a ruling names.
    fn cite(&self, ruling: &mut Ruling) {
        if let Some(commit) = self.project.and_then(|project| project.commit_of(&ruling.proof)) {
            ruling.proof.date = Some(self.clock.day_of(commit.time));
            ruling.proof.commit_subject = Some(crate::text::secrets::mask(commit.subject()).into_owned());
        }
    }
}
