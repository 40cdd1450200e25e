//! A false claim misleads no one if the note knows that it is false.

use foldhash::HashMap;

use super::kinds::{deadline, name, path};
use super::{Checked, Ruling, Setting, Verdict, Wording};
use crate::project::{Authorship, Project};
use crate::store::Page;
use crate::text::{self, paths};

const MOST_FILES_OF_ONE_CHANGE: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excuse {
    Struck,
    CalledGone,
    Forbidden,
    Elsewhere,
    Example,
    Story,
    PastSection,
    NamesNewPlace,
    WrittenAfter,
    WentAlong,
}

impl Excuse {
    fn in_words(self) -> &'static str {
        match self {
            Self::Struck => "it is struck through",
            Self::CalledGone => "the note says that it is gone or old",
            Self::Forbidden => "the note forbids it",
            Self::Elsewhere => "the note speaks of another repository or branch",
            Self::Example => "the note gives it as a plan or an example",
            Self::Story => "the note tells of something that happened, or might",
            Self::PastSection => "it stands in a part about the past",
            Self::NamesNewPlace => "the line names its new place too",
            Self::WrittenAfter => "the line was written after the change",
            Self::WentAlong => "the note knows of the change that removed it",
        }
    }
}

fn needs_excuse(checked: &Checked) -> bool {
    (checked.verdict().is_false() || checked.ruling.is_doubtful) && !checked.is_broken_link()
}

/// What a claim is about, however the note spells it.
fn thing(checked: &Checked) -> String {
    let file = if checked.claim.is(&path::KIND) { checked.ruling.proof.path.as_ref() } else { None };
    file.unwrap_or(&checked.claim.key).clone()
}

/// Turns the rulings on a page's claims that are excused into `historical` or `unverifiable`.
pub fn apply(page: &Page, claims: &mut [Checked], project: Option<&Project>, authorship: Option<&Authorship>) {
    if !claims.iter().any(needs_excuse) {
        return;
    }
    let wording = Wording::of(page);
    let is_written_after = |checked: &Checked| {
        let (authorship, at) = (authorship?, checked.claim.range.start);
        let change = project?.commit_of(checked.ruling.proof.commit.as_deref())?;
        let writer = authorship.writer_of(&page.path, &page.text[text::line_around(&page.text, at)])?;
        // Notes are often committed later than they were written, or copied from older ones.
        let may_be_earlier = writer.id == change.id || checked.verdict() == Verdict::Moved || wording.is_pointed_at(at);
        Some(!(may_be_earlier && wording.is_plainly_present(at)) && authorship.follows(&writer, &change))
    };
    // What a note says of a thing in one place holds for all that it says of it. An example speaks for its own place.
    let (mut excuses, mut examples): (HashMap<String, Excuse>, Vec<usize>) = Default::default();
    for checked in claims.iter().filter(|checked| needs_excuse(checked) && checked.claim.setting != Setting::Fence) {
        let range = &checked.claim.range;
        let excuse = match checked.claim.is(&deadline::KIND) {
            _ if excuses.contains_key(&thing(checked)) => None,
            true => wording.is_struck(range).then_some(Excuse::Struck),
            false => wording
                .excuse(range)
                .or_else(|| names_new_place(claims, checked).then_some(Excuse::NamesNewPlace))
                .or_else(|| is_written_after(checked)?.then_some(Excuse::WrittenAfter)),
        };
        match excuse {
            Some(Excuse::Example) if checked.claim.is(&name::KIND) => examples.push(range.start),
            excuse => excuses.extend(excuse.map(|excuse| (thing(checked), excuse))),
        }
    }
    if let Some(project) = project {
        excuse_what_went_along(project, claims, &mut excuses);
    }
    let other_checkout = project.and_then(|project| about_another_checkout(page, project));
    for checked in claims.iter_mut().filter(|checked| needs_excuse(checked)) {
        let (start, outcome) = (checked.claim.range.start, checked.outcome_without_commit());
        let excuse = excuses.get(&thing(checked)).copied().or(examples.contains(&start).then_some(Excuse::Example));
        let ruling = &mut checked.ruling;
        if let Some(excuse) = excuse {
            *ruling = ruling.revised(Verdict::Historical, format!("{outcome}, but {}", excuse.in_words()));
        } else if other_checkout.is_some_and(|named| named <= start) {
            *ruling = Ruling::unverifiable("may be about the other checkout that the note names");
        } else if checked.claim.setting == Setting::Fence {
            let revised = ruling.revised(Verdict::Unverifiable, format!("stands in a code block, and {outcome}"));
            *ruling = Ruling { is_doubtful: ruling.verdict.is_false(), ..revised };
        }
    }
}

fn names_new_place(claims: &[Checked], moved: &Checked) -> bool {
    let is_new_place = |other: &Checked| {
        other.line == moved.line
            && other.claim.is(&path::KIND)
            && (other.verdict(), &other.ruling.proof.path) == (Verdict::Holds, &moved.ruling.proof.moved_to)
            && !paths::ends_with(&moved.claim.key, &other.claim.key)
    };
    moved.ruling.proof.moved_to.is_some() && claims.iter().any(is_new_place)
}

/// A note that knows of a removal knows of what went with it, unless the commit did many things.
fn excuse_what_went_along(project: &Project, claims: &[Checked], excuses: &mut HashMap<String, Excuse>) {
    let gone = claims.iter().filter(|checked| checked.verdict() == Verdict::Gone);
    let removals = gone.filter_map(|checked| Some((thing(checked), checked.ruling.proof.commit.as_ref()?)));
    let known = removals.clone().filter(|(thing, _)| excuses.get(thing) == Some(&Excuse::CalledGone));
    let mut known: foldhash::HashSet<&String> = known.map(|(_, commit)| commit).collect();
    known.retain(|commit| project.past().size_of(commit) <= MOST_FILES_OF_ONE_CHANGE);
    for (thing, _) in removals.filter(|(_, commit)| known.contains(commit)) {
        excuses.entry(thing).or_insert(Excuse::WentAlong);
    }
}

/// Where the page names a folder as another repository. What follows may be about that one.
fn about_another_checkout(page: &Page, project: &Project) -> Option<usize> {
    let is_foreign = |found: &regex::Match| {
        let folder = found.as_str().trim_end_matches(['.', '/']);
        let words = text::words::all(&page.text[text::line_around(&page.text, found.start())]);
        paths::extension(folder).is_none()
            && !folder.contains("/.")
            && project.path_of(&format!("{folder}/")).is_none()
            && words.iter().any(|word| ["repo", "repository", "checkout"].contains(&word.as_str()))
    };
    let home_path = text::pattern!(r"(?:~|/Users|/home)/[A-Za-z0-9_./-]+");
    home_path.find_iter(&page.text).find(is_foreign).map(|found| found.end())
}
