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
    let elsewhere = about_another_checkout(note, claims);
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

/// From each folder of some other project to the end of its paragraph.
fn about_another_checkout(note: &Note, claims: &[Checked]) -> Vec<std::ops::Range<usize>> {
    let is_foreign = |checked: &&Checked| {
        let folder = &checked.claim.key;
        let is_checkout =
            super::path::is_in_a_home(folder) && paths::extension(folder).is_none() && !folder.contains("/.");
        let is_ours = checked.ruling.proof.path.is_some();
        checked.claim.kind == Kind::Path
            && is_checkout
            && !is_ours
            && text::pattern!(r"(?i-u)\b(?:repo|repository|checkout|project)\b")
                .is_match(&note.text[text::line_around(&note.text, checked.claim.range.start)])
    };
    let end_of_paragraph = |start: usize| note.text[start..].find("\n\n").map_or(note.text.len(), |end| start + end);
    claims
        .iter()
        .filter(is_foreign)
        .map(|checked| checked.claim.range.end..end_of_paragraph(checked.claim.range.end))
        .collect()
}
