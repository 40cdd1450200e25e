//! Holds a review to what the project proves at the moment that it lands. For a store that all branches share, that is
//! what the trunk proves.

use foldhash::HashSet;

use super::Context;
use crate::audit::{self, Audit};
use crate::error::{Error, OrLog, Result};
use crate::git::{self, Commit, Id};
use crate::project::Trunk;
use crate::project::receipt::{Examiner, Receipt};
use crate::review::{Branch, Review, StoreRepo, branch, numbers};
use crate::rules::{Finding, Fix, Severity, contradicted};
use crate::store::{Store, Trailers, Verb, trailers};
use crate::text::{count, encoding, has_whole, unspaced};

pub fn tell_of_waiting(context: &Context, audit: &Audit) {
    let warnings = audit.waiting.iter().filter(|finding| finding.severity == Severity::Warning).count();
    if let Some(trunk) = audit.trunk.as_ref().filter(|_| warnings > 0) {
        context.ui.notice(&format!(
            "{} must wait until {} has the change, since all branches share this store",
            count(warnings, "warning"),
            trunk.name
        ));
    }
}

/// Takes the decisions out of the open review that the project does not prove now, and names them.
pub fn drop_unproven(context: &Context, store: &StoreRepo) -> Result<()> {
    let Some(branch) = Branch::find(store)? else { return Ok(()) };
    match Trunk::of(&context.place)? {
        Some(trunk) => take_out(context, store, &unproven_on(&trunk, context, store, &branch)?, &trunk.name),
        None => drop_outdated(context, store),
    }
}

/// For memory that travels with the code: takes out the decisions whose proof a later commit has undone.
pub fn drop_outdated(context: &Context, store: &StoreRepo) -> Result<()> {
    let repo = &store.repo;
    let Some((branch, head)) = Branch::find(store)?.zip(repo.head()?).filter(|_| store.is_hosted()) else {
        return Ok(());
    };
    let first = branch.snapshot.as_ref().or(branch.decisions.first());
    let Some(base) = first.and_then(|first| first.parents.first().copied()).filter(|base| *base != head) else {
        return Ok(());
    };
    // On another branch, the review is refused or follows the user as a whole.
    if !repo.contains(head, base)? && repo.branches_with(base)?.iter().any(|name| !branch::is_review(name)) {
        return Ok(());
    }
    let at = |commit: Id| Ok::<_, Error>(Trunk { name: git::short(commit), tips: vec![commit], repo: repo.reopen()? });
    let beside = context.place_beside().map(|place| Context { place, ..context.clone() });
    let mut outdated = HashSet::default();
    for part in [context].into_iter().chain(&beside) {
        let is_here = part.place.project.as_ref().is_some_and(|project| project.starts_with(&repo.root));
        if !is_here || Trunk::of(&part.place)?.is_some() {
            continue;
        }
        let Some(own) = part.find_repo().or_log().flatten().filter(|own| own.repo.root == repo.root) else { continue };
        let unproven = unproven_on(&at(head)?, part, &own, &branch)?;
        // A finding may rest on more than a commit has, such as an ignored file.
        if !unproven.is_empty() {
            outdated.extend(&unproven - &unproven_on(&at(base)?, part, &own, &branch)?);
        }
    }
    take_out(context, store, &outdated, "the code")
}

fn unproven_on(trunk: &Trunk, context: &Context, store: &StoreRepo, branch: &Branch) -> Result<HashSet<Id>> {
    let (mut unproven, mut by_rule, mut by_judge) = (HashSet::default(), Vec::new(), Vec::new());
    for decision in &branch.decisions {
        let ours = Trailers::of(&decision.message);
        let proof: Option<Id> = ours.get(trailers::PROOF).and_then(|proof| crate::git::parse_id(proof).ok());
        let is_proposed = [Verb::Fix, Verb::Archive, Verb::Delete].into_iter().any(|verb| ours.is(verb));
        let is_corrected_value = ours.is(Verb::Fix) && ours.get(trailers::RULE) == Some(contradicted::RULE.name);
        match proof {
            _ if !store.owns(&ours) => {}
            // It was decided with another project than this one.
            Some(proof) if !trunk.repo.has_object(proof)? => {}
            Some(_) if ours.get(trailers::RECEIPT).is_some() => by_judge.push(decision),
            Some(_) if !is_proposed && !ours.is(Verb::Judge) => {}
            Some(_) if ours.get(trailers::RULE).is_some() && is_in_store(store, decision)? => by_rule.push(decision),
            Some(proof) if !trunk.has(proof)? => _ = unproven.insert(decision.id),
            None if is_corrected_value && is_in_store(store, decision)? => by_rule.push(decision),
            _ => {}
        }
    }
    unproven.extend(without_findings(context, store, trunk, by_rule)?);
    unproven.extend(without_receipts(context, trunk, &by_judge)?);
    Ok(unproven)
}

fn take_out(context: &Context, store: &StoreRepo, unproven: &HashSet<Id>, witness: &str) -> Result<()> {
    if unproven.is_empty() {
        return Ok(());
    }
    let mut review = Review::resume(store, &context.clock)?;
    let all = numbers::fixed(review.decisions.clone());
    let (leaving, staying): (Vec<_>, Vec<_>) = all.into_iter().partition(|decision| unproven.contains(&decision.id));
    review.rebuild(&staying, false)?.iter().for_each(|lapsed| lapsed.report(store));
    for decision in leaving {
        context.ui.notice(&format!(
            "\"{}\" was not applied, because {witness} does not prove it now; the commit is kept: {} show {}",
            decision.subject(),
            store.repo.as_typed(),
            git::short(decision.id)
        ));
    }
    Ok(())
}

/// The note of a decision and its bytes before it, if the store had it.
fn note_before(store: &StoreRepo, decision: &Commit) -> Result<Option<(String, Vec<u8>)>> {
    let ours = Trailers::of(&decision.message);
    let Some(note) = ours.get(trailers::NOTE) else { return Ok(None) };
    let path = store.in_repo(note);
    let entry = store.repo.entry(store.repo.tree_of(decision.parents.first().copied())?, &path)?;
    Ok(store.repo.read_if_there(&path, store.filtered(&path, entry)?)?.map(|bytes| (note.to_string(), bytes)))
}

/// A sweep also decides on notes of the workspace.
fn is_in_store(store: &StoreRepo, decision: &Commit) -> Result<bool> {
    Ok(note_before(store, decision)?.is_some())
}

/// The decisions that answer a finding which the trunk does not give. One audit serves one decision of each note.
fn without_findings(context: &Context, store: &StoreRepo, trunk: &Trunk, mut open: Vec<&Commit>) -> Result<Vec<Id>> {
    let mut unproven = Vec::new();
    while !open.is_empty() {
        let (mut files, mut notes, mut round) = (context.files(), HashSet::default(), Vec::new());
        for decision in std::mem::take(&mut open) {
            let Some((note, bytes)) = note_before(store, decision)? else { continue };
            if !notes.insert(note.clone()) {
                open.push(decision);
                continue;
            }
            // The file on disk knows when it was written.
            if files.read(&note).ok().as_ref() != Some(&bytes) {
                files.lay_over(&note, Some(bytes));
            }
            round.push(decision);
        }
        context.ui.step("Checking the review against the code");
        let before = Store::load(&context.place, &files)?;
        let findings = audit::findings_on(trunk, &before, &[], &context.clock)?;
        let mut proven = HashSet::from_iter(findings.iter().map(Finding::fingerprint));
        proven.extend(findings.iter().map(|finding| finding.fingerprint_in_format_2(before.note(&finding.note))));
        for decision in round {
            if !is_proven(store, decision, &findings, &proven)? {
                unproven.push(decision.id);
            }
        }
    }
    Ok(unproven)
}

/// `fingerprints` are those of the findings. A fingerprint has the proving commit, and not the new value.
fn is_proven(
    store: &StoreRepo,
    decision: &Commit,
    findings: &[Finding],
    fingerprints: &HashSet<String>,
) -> Result<bool> {
    let ours = Trailers::of(&decision.message);
    let (note, proposals) =
        (ours.get(trailers::NOTE).unwrap_or_default(), Vec::from_iter(ours.all(trailers::PROPOSAL)));
    let own = Vec::from_iter(findings.iter().filter(|finding| finding.note == note));
    let path = store.in_repo(note);
    let after = store.filtered(&path, store.repo.entry(Some(decision.tree), &path)?)?;
    let after = encoding::plain(&store.repo.read_entry(&path, after)?);
    if proposals.iter().all(|id| fingerprints.contains(*id)) {
        let before = encoding::plain(&note_before(store, decision)?.unwrap_or_default().1);
        let written = Vec::from_iter(after.lines().filter(|line| !before.lines().any(|old| old == *line))).join("\n");
        let wants_other_value = |finding: &&Finding| {
            let is_answered = finding.is(&contradicted::RULE) && proposals.contains(&&*finding.fingerprint());
            is_answered && matches!(&finding.fix, Some(Fix::Correct(new)) if !has_whole(&written, new))
        };
        return Ok(!ours.is(Verb::Fix) || !own.iter().any(wants_other_value));
    }
    // An amend or a rebase gives the same proof another id. A stopgap must not cite the old one.
    let cites_old_id = ours.is(Verb::Fix) && ours.all(trailers::PROOF).any(|proof| after.contains(&git::short(proof)));
    let message = unspaced(&decision.message);
    let is_given = |finding: &&&Finding| {
        let citation = finding.evidence.citation();
        finding.severity == Severity::Warning
            && !citation.is_empty()
            && message.contains(&format!("{}(", unspaced(&finding.message.replace(&citation, ""))))
    };
    Ok(!cites_old_id && own.iter().filter(is_given).count() >= proposals.len())
}

/// The verdicts whose receipts hold at no tip of the trunk.
fn without_receipts(context: &Context, trunk: &Trunk, decisions: &[&Commit]) -> Result<Vec<Id>> {
    let mut open = Vec::new();
    for decision in decisions {
        let ours = Trailers::of(&decision.message);
        let receipts = ours.all(trailers::RECEIPT).map(serde_json::from_str::<Receipt>);
        open.push((decision.id, receipts.collect::<Result<Vec<_>, _>>()?));
    }
    if !open.is_empty() {
        for project in trunk.projects(&context.place)? {
            let examiner = Examiner::of(&project, open.iter().flat_map(|(_, receipts)| receipts));
            open.retain(|(_, receipts)| receipts.iter().any(|receipt| examiner.check(receipt).is_err()));
        }
    }
    Ok(open.into_iter().map(|(id, _)| id).collect())
}
