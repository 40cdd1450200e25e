//! Sends each claim to its checker, and each distinct one only once.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::verdict::Ruling;
use super::{
    Checked, Claim, Kind, Proof, Setting, Verdict, old_names as names, old_path as path, old_refs as refs,
    old_tasks as tasks, old_versions as versions, old_web as web,
};
use crate::clock::Clock;
use crate::project::Project;
use crate::store::{Page, Store, Target};
use crate::text::{LineStarts, paths};
use crate::{claims, folders};

/// All of a claim that its ruling depends on: its kind, its key and whether it stands in prose.
type Question<'a> = (&'a Kind, &'a str, bool);

fn question(claim: &Claim) -> Question<'_> {
    (&claim.kind, &claim.key, claim.setting == Setting::Prose)
}

struct Checker<'a> {
    store: &'a Store,
    project: Option<&'a Project>,
    clock: &'a Clock,
}

/// The claims of each page, checked against the store alone.
pub fn read_claims(store: &Store, pages: &[&Page]) -> Vec<Vec<Checked>> {
    let (in_store, open) = (Ruling::holds("is in the store"), Ruling::unverifiable("is not checked"));
    let read = |page: &&Page| {
        let lines = LineStarts::of(&page.text);
        let checked = |claim: Claim| Checked {
            text: page.text[claim.range.clone()].to_string(),
            line: lines.line(claim.range.start),
            ruling: if is_in_store(store, page, &claim) { &in_store } else { &open }.clone(),
            claim,
        };
        claims::of(page).into_iter().map(checked).collect()
    };
    pages.par_iter().map(read).collect()
}

/// Rules on the claims that are still open. The project is asked on one core.
pub fn check(all: &mut [Vec<Checked>], store: &Store, pages: &[&Page], project: Option<&Project>, clock: &Clock) {
    let checker = Checker { store, project, clock };
    let is_link = |checked: &Checked| matches!(checked.claim.kind, Kind::Link(_));
    let is_open = |checked: &Checked| checked.verdict() != Verdict::Holds;

    let links = all.par_iter_mut().zip(pages).flat_map_iter(|(claims, page)| {
        claims.iter_mut().filter(|checked| is_link(checked) && is_open(checked)).map(|checked| (*page, checked))
    });
    let mut linked = Vec::new();
    for (page, checked) in links.collect::<Vec<_>>() {
        checked.ruling = checker.rule_on_link(page, &checked.claim);
        linked.push(checked.ruling.clone());
    }

    let asked = all.par_iter().flatten_iter().filter(|checked| !is_link(checked) && is_open(checked));
    let claims = distinct(asked.map(|checked| &checked.claim));
    let rulings: HashMap<Question, Ruling> =
        claims.iter().map(question).zip(checker.rule_on_all(&claims, &linked)).collect();
    all.par_iter_mut().for_each(|claims| {
        for checked in claims.iter_mut().filter(|checked| is_open(checked)) {
            if let Some(ruling) = rulings.get(&question(&checked.claim)) {
                checked.ruling = ruling.clone();
            }
        }
        claims.retain(|checked| !(checked.claim.is_guess && checked.verdict() == Verdict::Unverifiable));
    });
}

fn is_in_store(store: &Store, page: &Page, claim: &Claim) -> bool {
    match claim.kind {
        Kind::Link(number) => {
            matches!(store.follow(&page.path, &page.links[number]), Target::File(_) | Target::Folder(_))
        }
        Kind::Path if paths::is_markdown(&claim.key) => {
            ["", paths::folder(&page.path)].iter().any(|folder| store.file(&paths::join(folder, &claim.key)).is_some())
        }
        _ => false,
    }
}

/// One claim for each question, in the order of their keys.
fn distinct<'a>(claims: impl ParallelIterator<Item = &'a Claim>) -> Vec<Claim> {
    let add = |mut seen: HashMap<Question<'a>, &'a Claim>, claim: &'a Claim| {
        seen.entry(question(claim)).or_insert(claim);
        seen
    };
    let seen =
        claims.fold(HashMap::default, add).reduce(HashMap::default, |seen, more| more.into_values().fold(seen, add));
    let mut claims: Vec<Claim> = seen.into_values().cloned().collect();
    claims.sort_unstable_by(|one, other| one.key.cmp(&other.key));
    claims
}

impl Checker<'_> {
    /// A ruling for each claim. `linked` are those on the notes' links, which may cite files too.
    fn rule_on_all(&self, claims: &[Claim], linked: &[Ruling]) -> Vec<Ruling> {
        self.project.inspect(|project| path::prepare_for(project, claims));
        let mut rulings: Vec<Ruling> = claims.iter().map(|claim| self.rule_on(claim)).collect();
        let wanted = |test: fn(&Kind) -> bool| {
            claims
                .iter()
                .filter(|claim| test(&claim.kind))
                .map(|claim| (claim.key.clone(), claim.kind.clone()))
                .collect()
        };
        let mut in_bulk = HashMap::default();
        if let Some(project) = self.project {
            let on_paths = rulings.iter_mut().zip(claims).filter(|(_, claim)| claim.kind == Kind::Path);
            path::spare_data_files(project, on_paths.map(|(ruling, _)| ruling).collect());
            let proofs = rulings.iter().chain(linked).map(|ruling| &ruling.proof);
            let cited: HashSet<&str> =
                proofs.filter_map(|proof| proof.moved_to.as_deref().or(proof.path.as_deref())).collect();
            in_bulk = names::check(project, &wanted(Kind::is_name), &cited);
        }
        let settings = &self.store.place.settings;
        if settings.online {
            in_bulk.extend(web::check(&wanted(Kind::is_on_the_web), settings.allow_private_hosts));
        }
        for (claim, ruling) in claims.iter().zip(&mut rulings) {
            if let Some(found) = in_bulk.get(&claim.key).filter(|_| claim.kind.is_name() || claim.kind.is_on_the_web())
            {
                *ruling = found.clone();
            }
            self.cite(ruling);
        }
        rulings
    }

    /// For names and URLs, which are looked for all at once, this is the ruling where they are not.
    fn rule_on(&self, claim: &Claim) -> Ruling {
        match (&claim.kind, self.project) {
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
            (kind, _) if kind.is_name() => Ruling::unverifiable("there is no project to check it against"),
            (kind, _) if kind.is_on_the_web() => Ruling::unverifiable("was not fetched (see --online)"),
            _ => Ruling::unverifiable("cannot be checked cheaply"),
        }
    }

    /// A link that leads to no note is a path like any other.
    fn rule_on_link(&self, page: &Page, claim: &Claim) -> Ruling {
        let Kind::Link(number) = claim.kind else { return self.rule_on(claim) };
        let link = &page.links[number];
        let target = self.store.follow(&page.path, link);
        let file = claim.key.split(':').next().filter(|_| !paths::is_absolute(&claim.key)).unwrap_or(&claim.key);
        let beside_note =
            folders::real(&self.store.place.root.join(paths::folder(&page.path)).join(folders::expand_home(file)));
        let in_project =
            self.project.and_then(|project| Some((project, folders::relative(&beside_note, &project.root)?)));
        let as_path = || path::check(self.project, &Claim { key: file.to_string(), ..claim.clone() });
        let mut ruling = match (&target, in_project) {
            (Target::Unread, _) => return Ruling::unverifiable("may be among the files that are not checked out"),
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
        if let Some(commit) = self.project.and_then(|project| project.commit_of(ruling.proof.commit.as_deref())) {
            let proof = std::sync::Arc::make_mut(&mut ruling.proof);
            proof.date = Some(self.clock.day_of(commit.time));
            proof.commit_subject = Some(crate::text::secrets::mask(commit.subject()).into_owned());
        }
    }
}
