//! A false claim misleads no one if the note knows that it is false.

use foldhash::HashMap;

use super::tense::{self, Tense};
use super::verdict::Ruling;
use super::{Checked, Kind, Setting, Verdict};
use crate::project::{Authorship, Project};
use crate::store::Page;
use crate::text::{self, paths};

const MOST_FILES_OF_ONE_CHANGE: usize = 60;

fn is_suspect(checked: &Checked) -> bool {
    (checked.verdict().is_false() || checked.ruling.is_doubtful) && !checked.is_broken_link()
}

/// What a note's own words excuse. That needs no history, so it can be read on any core.
pub struct Wording<'a> {
    tense: Tense<'a>,
    /// The place of each claim that could be excused, and what the words say of it.
    excuses: Vec<(usize, Option<&'static str>)>,
}

impl<'a> Wording<'a> {
    /// `None` where no claim needs an excuse.
    pub fn of(note: &'a Page, claims: &[Checked]) -> Option<Box<Self>> {
        let tense = claims.iter().any(is_suspect).then(|| Tense::of(note))?;
        let excuse = |checked: &Checked| match checked.claim.kind {
            Kind::Deadline(_) => tense.is_struck(&checked.claim.range).then_some("it is struck through"),
            _ => tense.excuse(&checked.claim.range),
        };
        let open = claims
            .iter()
            .enumerate()
            .filter(|(_, checked)| is_suspect(checked) && checked.claim.setting != Setting::Fence);
        Some(Box::new(Self { excuses: open.map(|(place, checked)| (place, excuse(checked))).collect(), tense }))
    }
}

pub fn apply(
    note: &Page,
    claims: &mut [Checked],
    wording: &Wording,
    project: Option<&Project>,
    authorship: Option<&Authorship>,
) {
    let tense = &wording.tense;
    let written_after = |checked: &Checked| {
        let (authorship, change) = (authorship?, project?.commit_of(checked.ruling.proof.commit.as_deref())?);
        let writer =
            authorship.writer_of(&note.path, &note.text[text::line_around(&note.text, checked.claim.range.start)])?;
        // Notes are often committed later than they were written, or copied from older ones.
        let at = checked.claim.range.start;
        let may_be_earlier = (writer.id == change.id || checked.verdict() == Verdict::Moved || tense.is_pointed_at(at))
            && tense.is_plainly_present(at);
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
    let elsewhere = project.and_then(|project| about_another_checkout(note, project));
    // What a note says of a thing in one place holds for all that it says of it.
    let (mut excuses, mut examples): (HashMap<String, &str>, Vec<usize>) = Default::default();
    let thing = |checked: &Checked| {
        if checked.claim.kind == Kind::Path { checked.ruling.proof.path.clone() } else { None }
            .unwrap_or_else(|| checked.claim.key.clone())
    };
    for &(place, worded) in &wording.excuses {
        let checked = &claims[place];
        let excuse = match checked.claim.kind {
            _ if excuses.contains_key(&thing(checked)) => None,
            Kind::Deadline(_) => worded,
            _ => worded.or_else(|| names_new_place(checked)).or_else(|| written_after(checked)),
        };
        match excuse {
            // An example speaks for its own place only.
            Some(tense::AS_EXAMPLE) if checked.claim.kind.is_name() => examples.push(checked.claim.range.start),
            excuse => excuses.extend(excuse.map(|excuse| (thing(checked), excuse))),
        }
    }
    // And a note that knows of a removal knows of what went with it, unless the commit did many things.
    let knows = |checked: &&Checked| {
        checked.verdict() == Verdict::Gone && excuses.get(&thing(checked)) == Some(&tense::SAYS_SO)
    };
    let known: Vec<&String> =
        claims.iter().filter(knows).filter_map(|checked| checked.ruling.proof.commit.as_ref()).collect();
    let went_along = |checked: &&Checked| {
        checked.verdict() == Verdict::Gone
            && checked.ruling.proof.commit.as_ref().is_some_and(|commit| {
                known.contains(&commit)
                    && project.is_some_and(|project| project.past().size_of(commit) <= MOST_FILES_OF_ONE_CHANGE)
            })
    };
    for checked in claims.iter().filter(went_along) {
        excuses.entry(thing(checked)).or_insert("the note knows of the change that removed it");
    }
    for checked in claims.iter_mut().filter(|checked| is_suspect(checked)) {
        let excuse = excuses
            .get(&thing(checked))
            .or(examples.contains(&checked.claim.range.start).then_some(&tense::AS_EXAMPLE));
        let is_example = checked.claim.setting == Setting::Fence;
        let outcome = checked.outcome_without_commit();
        let ruling = &mut checked.ruling;
        if let Some(excuse) = excuse {
            *ruling = ruling.revised(Verdict::Historical, format!("{outcome}, but {excuse}"));
        } else if elsewhere.is_some_and(|start| start <= checked.claim.range.start) {
            *ruling = Ruling::unverifiable("may be about the other checkout that the note names");
        } else if is_example {
            let revised = ruling.revised(Verdict::Unverifiable, format!("stands in a code block, and {outcome}"));
            *ruling = Ruling { is_doubtful: ruling.verdict.is_false(), ..revised };
        }
    }
}

/// Where the note names a folder as another repository. What follows may be about that one.
fn about_another_checkout(note: &Page, project: &Project) -> Option<usize> {
    let text = &note.text;
    let is_foreign = |found: &regex::Match| {
        let (folder, line) =
            (found.as_str().trim_end_matches(['.', '/']), &text[text::line_around(text, found.start())]);
        let is_checkout = paths::extension(folder).is_none()
            && !folder.contains("/.")
            && super::old_path::within(project, &format!("{folder}/")).is_none();
        is_checkout
            && text::words::all(line).iter().any(|word| ["repo", "repository", "checkout"].contains(&word.as_str()))
    };
    let has_homes = ["~/", "/Users/", "/home/"].iter().any(|home| text.contains(home));
    let folders =
        has_homes.then(|| text::pattern!(r"(?:~|/Users|/home)/[A-Za-z0-9_./-]+").find_iter(text)).into_iter().flatten();
    folders.filter(is_foreign).map(|found| found.end()).next()
}
