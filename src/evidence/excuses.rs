//! A false claim misleads no one if the note knows that it is false.

use foldhash::HashMap;

use super::authorship::Authorship;
use super::project::Project;
use super::verdict::{Checked, Ruling, Verdict};
use crate::claims::tense::Tense;
use crate::claims::{Kind, Setting};
use crate::store::note::Note;
use crate::text::{self, paths};

pub fn apply(note: &Note, claims: &mut [Checked], project: Option<&Project>, authorship: Option<&Authorship>) {
    let is_suspect =
        |checked: &Checked| (checked.verdict().is_false() || checked.ruling.is_doubtful) && !checked.is_broken_link();
    if !claims.iter().any(is_suspect) {
        return;
    }
    let tense = Tense::of(note);
    let written_after = |checked: &Checked| {
        let (authorship, change) = (authorship?, project?.commit_of(&checked.ruling.proof)?);
        let writer =
            authorship.writer_of(&note.path, &note.text[text::line_around(&note.text, checked.claim.range.start)])?;
        // One commit often holds both what an agent noted and what it changed afterwards.
        let may_be_earlier = writer.id == change.id && tense.is_plainly_present(checked.claim.range.start);
        (authorship.follows(&writer, &change) && !may_be_earlier).then_some("the line was written after the change")
    };
    let names_new_place = |checked: &Checked| {
        let new = checked.ruling.proof.moved_to.as_deref()?;
        let is_new = |other: &Checked| {
            other.verdict() == Verdict::Holds
                && other.claim.kind == Kind::Path
                && other.ruling.proof.path.as_deref() == Some(new)
        };
        claims
            .iter()
            .any(|other| {
                is_new(other) && other.line == checked.line && !paths::ends_with(&checked.claim.key, &other.claim.key)
            })
            .then_some("the line names its new place too")
    };
    let elsewhere = project.map(|project| about_another_checkout(note, project)).unwrap_or_default();
    // What a note says of a thing in one place holds for all that it says of it.
    let mut excuses: HashMap<String, &str> = HashMap::default();
    let thing = |checked: &Checked| {
        if checked.claim.kind == Kind::Path { checked.ruling.proof.path.clone() } else { None }
            .unwrap_or_else(|| checked.claim.key.clone())
    };
    for checked in claims.iter().filter(|checked| is_suspect(checked) && checked.claim.setting != Setting::Fence) {
        let excuse = match checked.claim.kind {
            _ if excuses.contains_key(&thing(checked)) => None,
            Kind::Deadline(_) => tense.is_struck(&checked.claim.range).then_some("it is struck through"),
            _ => tense
                .excuse(&checked.claim.range)
                .or_else(|| names_new_place(checked))
                .or_else(|| written_after(checked)),
        };
        excuses.extend(excuse.map(|excuse| (thing(checked), excuse)));
    }
    for checked in claims.iter_mut().filter(|checked| is_suspect(checked)) {
        let (excuse, is_example) = (excuses.get(&thing(checked)), checked.claim.setting == Setting::Fence);
        let outcome = checked.outcome_without_commit();
        let ruling = &mut checked.ruling;
        if let Some(excuse) = excuse {
            (ruling.verdict, ruling.is_doubtful, ruling.proof.detail) =
                (Verdict::Historical, false, Some(format!("{outcome}, but {excuse}")));
        } else if elsewhere.iter().any(|part| part.contains(&checked.claim.range.start)) {
            *ruling = Ruling::unverifiable("may be about the other checkout that the paragraph names");
        } else if is_example {
            (ruling.is_doubtful, ruling.verdict, ruling.proof.detail) = (
                ruling.verdict.is_false(),
                Verdict::Unverifiable,
                Some(format!("stands in a code block, and {outcome}")),
            );
        }
    }
}

/// From each folder that the note calls another repository to the end of its paragraph.
fn about_another_checkout(note: &Note, project: &Project) -> Vec<std::ops::Range<usize>> {
    let text = &note.text;
    let is_foreign = |found: &regex::Match| {
        let (folder, line) =
            (found.as_str().trim_end_matches(['.', '/']), &text[text::line_around(text, found.start())]);
        let is_checkout = paths::extension(folder).is_none()
            && !folder.contains("/.")
            && super::path::within(project, &format!("{folder}/")).is_none();
        is_checkout
            && text::words::all(line).iter().any(|word| ["repo", "repository", "checkout"].contains(&word.as_str()))
    };
    let has_homes = ["~/", "/Users/", "/home/"].iter().any(|home| text.contains(home));
    let folders =
        has_homes.then(|| text::pattern!(r"(?:~|/Users|/home)/[A-Za-z0-9_./-]+").find_iter(text)).into_iter().flatten();
    folders
        .filter(is_foreign)
        .map(|found| found.end()..text[found.end()..].find("\n\n").map_or(text.len(), |end| found.end() + end))
        .collect()
}
