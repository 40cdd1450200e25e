//! Repairs of a page's claims: a correction where history gives one successor, and else a stopgap.

use super::banners;
use crate::claims::marks::{self, MayCite};
use crate::claims::{self, Checked};
use crate::store::{Page, is_index};
use crate::text::markdown::{self, covering};
use crate::text::{Edit, splice};

/// With this many marks from one commit, a banner says it once.
const FEWEST_FOR_BANNER: usize = 5;

/// What is done about one claim.
#[derive(Clone)]
pub struct Step {
    /// The claim as the note spells it.
    pub old: String,
    /// Its correction; `None` for a mark.
    pub new: Option<String>,
    pub why: String,
}

pub struct Repaired {
    pub page: Page,
    pub steps: Vec<Step>,
}

/// Makes each repair that leaves the page's structure as it is, and overlaps no other. The rest are left.
/// Without `stopgaps` it only corrects.
pub fn repaired(page: &Page, claims: &[&Checked], stopgaps: Option<MayCite>) -> Repaired {
    let step = |checked: &Checked, new| Step { old: checked.text.clone(), new, why: checked.outcome() };
    let (mut repairs, mut open) = (Vec::new(), Vec::new());
    let (returned, claims): (Vec<&Checked>, Vec<&Checked>) =
        claims.iter().partition(|checked| checked.is_outdated_mark());
    for checked in claims {
        match claims::correction(page, checked) {
            Some(repair) => repairs.push((repair.edits, vec![step(checked, Some(repair.new))])),
            None if checked.verdict().is_false() && marks::may_have_stopgap(page, checked) => open.push(checked),
            None => {}
        }
    }
    for checked in &returned {
        let edit = marks::mark_of(page, checked).and_then(|mark| page.edit(mark, ""));
        repairs.extend(edit.map(|edit| (vec![edit], vec![step(checked, Some(checked.text.clone()))])));
    }
    let mut for_banners = Vec::new();
    if let Some(may_cite) = stopgaps {
        let for_marks: Vec<&Checked>;
        (for_marks, for_banners) = open.iter().partition(|checked| takes_a_mark(page, checked, &open));
        for checked in &for_marks {
            // The mark of a whole span speaks for its parts.
            let place = |checked: &Checked| marks::place_after(page, &checked.claim.range);
            let (at, cause) = (place(checked), checked.fact.commit);
            let is_whole = |other: &&&Checked| {
                place(other) == at && other.fact.commit == cause && marks::name_in_mark(page, other).is_none()
            };
            let mark = marks::mark_for(page, for_marks.iter().find(is_whole).unwrap_or(checked), may_cite);
            repairs.extend(page.edit(at..at, &mark).map(|edit| (vec![edit], vec![step(checked, None)])));
        }
    }
    let (mut edits, mut steps) = fitting(page, repairs);
    for (edit, listed) in stopgaps.map(|may_cite| banners::listing(page, &for_banners, may_cite)).unwrap_or_default() {
        edits.push(edit);
        steps.extend(listed.into_iter().map(|checked| step(checked, None)));
    }
    // A banner adds a block of its own, and must leave the page's links and fences as they were.
    let shape = |page: &Page| (page.links.len(), page.outline().fences.len());
    let edited = splice::apply(&page.bytes, &page.bytes, &edits).map(|bytes| page.with_bytes(&bytes));
    let Some(edited) = edited.filter(|edited| shape(edited) == shape(page)) else {
        return Repaired { page: page.clone(), steps: Vec::new() };
    };
    let tidy = banners::without(&edited, |name| returned.iter().any(|checked| checked.text == name));
    let is_unlisted = |checked: &&&Checked| marks::mark_of(page, checked).is_none();
    steps.extend(returned.iter().filter(is_unlisted).map(|checked| step(checked, Some(checked.text.clone()))));
    Repaired { page: tidy.unwrap_or(edited), steps }
}

/// A note is read as a whole, so a banner leaves its sentences as they are. An index has no line to spare, and people
/// skim an instruction file, so there the word stands beside its claim.
fn takes_a_mark(page: &Page, checked: &Checked, all: &[&Checked]) -> bool {
    let (at, outline) = (checked.claim.range.start, page.outline());
    let is_in_heading = outline.headings_over(at).first().is_some_and(|heading| heading.contains(&at));
    let is_in_prose = at >= page.body_start && !is_in_heading && covering(&outline.fences, at).is_none();
    let of_one_commit =
        all.iter().filter(|other| other.fact.commit.is_some() && other.fact.commit == checked.fact.commit);
    is_in_prose && (is_index(&page.path) || (page.loading.is_some() && of_one_commit.count() < FEWEST_FOR_BANNER))
}

/// Those of the repairs that can be made together.
fn fitting(page: &Page, repairs: Vec<(Vec<Edit>, Vec<Step>)>) -> (Vec<Edit>, Vec<Step>) {
    let fits = |edits: &[Edit]| {
        splice::apply(&page.bytes, &page.bytes, edits)
            .is_some_and(|bytes| has_same_structure(page, &page.with_bytes(&bytes)))
    };
    let all_fit = fits(&Vec::from_iter(repairs.iter().flat_map(|(edits, _)| edits.clone())));
    let (mut edits, mut steps) = (Vec::<Edit>::new(), Vec::new());
    for (mut more, own) in repairs {
        // A name and its value may ask for the same mark.
        more.retain(|edit| !edits.contains(edit));
        if all_fit || fits(&[edits.clone(), more.clone()].concat()) {
            edits.extend(more);
            steps.extend(own);
        }
    }
    (edits, steps)
}

fn has_same_structure<'a>(before: &'a Page, after: &'a Page) -> bool {
    let keys = |page: &'a Page| page.front.settings().map(|(key, _)| key);
    // A mark may have backticks of its own.
    let structure = |page: &Page| markdown::structure(&marks::pattern().replace_all(page.body(), ""));
    keys(before).eq(keys(after)) && before.links.len() == after.links.len() && structure(before) == structure(after)
}
