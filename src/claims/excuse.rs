//! A false claim misleads no one if the note knows that it is false.

use foldhash::HashMap;

use super::kinds::{absence, deadline, name, path, status};
use super::{Checked, Drift, Ruling, Setting, Verdict, Wording, doubt};
use crate::cache::Memo;
use crate::project::{Authorship, Project};
use crate::store::Page;
use crate::text::{self, paths};

const MOST_FILES_OF_ONE_CHANGE: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Excuse {
    Struck,
    CalledGone,
    Forbidden,
    Elsewhere,
    Example,
    Story,
    PastSection,
    Log,
    Quotation,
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
            Self::Log => "it stands in a log, which tells of its day",
            Self::Quotation => "it stands in a quotation",
            Self::NamesNewPlace => "the line names its new place too",
            Self::WrittenAfter => "the line was written after the change",
            Self::WentAlong => "the note knows of the change that removed it",
        }
    }
}

fn needs_excuse(checked: &Checked) -> bool {
    let is_in_doubt = checked.verdict().is_false() || checked.ruling.is_doubtful || checked.has_changed();
    is_in_doubt && !checked.is_broken_link() && !checked.ruling.is_marked && checked.ruling.drift != Drift::Lapsed
}

/// What a claim is about, however the note spells it.
fn thing(checked: &Checked) -> String {
    let file = if checked.claim.is(&path::KIND) { checked.ruling.proof.path.as_ref() } else { None };
    let is_statement = checked.verdict() == Verdict::Contradicted || checked.has_changed();
    if is_statement { checked.text.clone() } else { file.unwrap_or(&checked.claim.key).clone() }
}

/// The excuse that the page's own words give each of its claims. It asks nothing of git, so pages are read in parallel.
pub fn in_wording(page: &Page, claims: &[Checked], memo: &Memo) -> Vec<Option<Excuse>> {
    let wording = std::cell::LazyCell::new(|| Wording::of(page));
    let read = |checked: &Checked| {
        let (range, is_dated) = (&checked.claim.range, is_dated_statement(checked));
        let read = || if is_dated { wording.dated(range) } else { wording.excuse(range) };
        let is_wanted = needs_excuse(checked) && checked.claim.setting != Setting::Fence;
        is_wanted.then(|| memo.recall(("excuse", page.hash(), range, is_dated), read))?
    };
    claims.iter().map(read).collect()
}

/// These are read from words that would excuse any other claim, so only a date excuses them.
fn is_dated_statement(checked: &Checked) -> bool {
    [&deadline::KIND, &status::KIND, &absence::KIND].iter().any(|kind| checked.claim.is(kind))
}

/// Turns the rulings on a page's claims that are excused into `historical` or `unverifiable`.
pub fn apply(
    page: &Page,
    claims: &mut [Checked],
    worded: &[Option<Excuse>],
    project: Option<&Project>,
    authorship: Option<&Authorship>,
) {
    if !claims.iter().any(needs_excuse) {
        return;
    }
    let wording = Wording::of(page);
    let is_written_after = |checked: &Checked| {
        let (authorship, at) = (authorship?, checked.claim.range.start);
        let change = project?.commit_of(checked.ruling.proof.commit.as_deref())?;
        let writer = authorship.writer_of(page, &page.text[text::line_around(&page.text, at)])?;
        // Notes are often committed later than they were written, or copied from older ones.
        let may_be_earlier = writer.id == change.id || checked.verdict() == Verdict::Moved || wording.is_pointed_at(at);
        Some(!(may_be_earlier && wording.is_plainly_present(at)) && authorship.follows(&writer, &change))
    };
    // What a note says of a thing in one place holds for all that it says of it, but some excuses are of a place.
    let (mut excuses, mut local): (HashMap<String, Excuse>, HashMap<usize, Excuse>) = Default::default();
    for (checked, worded) in claims
        .iter()
        .zip(worded)
        .filter(|(checked, _)| needs_excuse(checked) && checked.claim.setting != Setting::Fence)
    {
        let (claim, range) = (&checked.claim, &checked.claim.range);
        let excuse = match excuses.contains_key(&thing(checked)) {
            true => None,
            false if is_dated_statement(checked) => *worded,
            false => worded
                .or_else(|| names_new_place(page, claims, checked).then_some(Excuse::NamesNewPlace))
                .or_else(|| (!checked.has_changed() && is_written_after(checked)?).then_some(Excuse::WrittenAfter)),
        };
        match excuse {
            Some(excuse @ (Excuse::Log | Excuse::Quotation)) => _ = local.insert(range.start, excuse),
            Some(Excuse::Example) if claim.is(&name::KIND) => _ = local.insert(range.start, Excuse::Example),
            excuse => excuses.extend(excuse.map(|excuse| (thing(checked), excuse))),
        }
    }
    if let Some(project) = project {
        excuse_what_went_along(project, claims, &mut excuses);
    }
    let other_checkout = project.and_then(|project| about_another_checkout(page, project));
    let doubt = |checked: &Checked| doubt::reason(page, claims, checked, project.zip(authorship));
    let doubts = Vec::from_iter(claims.iter().filter(|checked| needs_excuse(checked)).map(doubt));
    for (checked, doubt) in claims.iter_mut().filter(|checked| needs_excuse(checked)).zip(doubts) {
        let (start, outcome) = (checked.claim.range.start, checked.outcome_without_commit());
        let excuse = excuses.get(&thing(checked)).copied().or(local.get(&start).copied());
        let (is_drift, ruling) = (checked.has_changed(), &mut checked.ruling);
        if is_drift {
            let is_excused = excuse.is_some() || other_checkout.is_some_and(|named| named <= start) || doubt.is_some();
            ruling.drift = if is_excused { Drift::Slight } else { ruling.drift };
        } else if let Some(excuse) = excuse {
            *ruling = ruling.revised(Verdict::Historical, format!("{outcome}, but {}", excuse.in_words()));
        } else if other_checkout.is_some_and(|named| named <= start) {
            *ruling = Ruling::unverifiable("may be about the other checkout that the note names");
        } else if let Some(doubt) = doubt {
            let revised = ruling.revised(Verdict::Unverifiable, format!("{doubt}, and {outcome}"));
            *ruling = Ruling { is_doubtful: ruling.verdict.is_false(), ..revised };
        }
    }
}

fn names_new_place(page: &Page, claims: &[Checked], moved: &Checked) -> bool {
    let is_new_place = |other: &Checked| {
        let (there, new) = (&other.ruling.proof.path, &moved.ruling.proof.moved_to);
        // "`apps/mail` has `src/send.py`" gives the new place in two parts.
        let is_its_start = || there.as_ref().map(|folder| paths::join(folder, &moved.claim.key)) == *new;
        other.line == moved.line
            && other.claim.is(&path::KIND)
            && other.verdict() == Verdict::Holds
            && (there == new || is_its_start())
            && !paths::ends_with(&moved.claim.key, &other.claim.key)
    };
    // A file that was renamed may still have its old name as its title.
    moved.ruling.proof.moved_to.as_ref().is_some_and(|new| *new == page.path || claims.iter().any(is_new_place))
}

/// A note that knows of a removal knows of what went with it, unless the commit did many things.
fn excuse_what_went_along(project: &Project, claims: &[Checked], excuses: &mut HashMap<String, Excuse>) {
    let gone = claims.iter().filter(|checked| checked.verdict() == Verdict::Gone);
    let removals = gone.filter_map(|checked| Some((thing(checked), checked.ruling.proof.commit.as_ref()?)));
    let known = removals.clone().filter(|(thing, _)| excuses.get(thing) == Some(&Excuse::CalledGone));
    let mut known: foldhash::HashSet<&String> = known.map(|(_, commit)| commit).collect();
    known.retain(|commit| {
        commit.parse().is_ok_and(|id| project.past().changes_in(id).len() <= MOST_FILES_OF_ONE_CHANGE)
    });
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
