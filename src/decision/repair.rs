//! Repairs of a page's claims: a correction where history gives one successor, and else a mark or a banner.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::claims::{self, Checked, marks};
use crate::store::Page;
use crate::text::markdown::{self, covering};
use crate::text::{self, Edit, splice};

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
pub fn repaired(page: &Page, claims: &[&Checked], may_mark: bool) -> Repaired {
    let step = |checked: &Checked, new| Step { old: checked.text.clone(), new, why: checked.outcome() };
    let (mut repairs, mut by_cause) = (Vec::new(), BTreeMap::<_, Vec<&Checked>>::new());
    let (returned, claims): (Vec<&Checked>, Vec<&Checked>) =
        claims.iter().partition(|checked| checked.is_outdated_mark());
    for checked in claims {
        match claims::correction(page, checked) {
            Some(repair) => repairs.push((repair.edits, vec![step(checked, Some(repair.new))])),
            None if may_mark && checked.verdict().is_false() && marks::may_follow(page, checked) => {
                let fence =
                    covering(&page.outline().fences, checked.claim.range.start).map(|fence| (fence.start, fence.end));
                by_cause.entry((fence, &checked.fact.proof.commit)).or_default().push(checked);
            }
            None => {}
        }
    }
    for checked in &returned {
        let edit = marks::mark_of(page, checked).and_then(|mark| page.edit(mark, ""));
        repairs.extend(edit.map(|edit| (vec![edit], vec![step(checked, Some(checked.text.clone()))])));
    }
    let mut banners = Vec::new();
    for ((fence, commit), group) in by_cause {
        let steps = Vec::from_iter(group.iter().map(|checked| step(checked, None)));
        // An index has no line to spare.
        let is_many = group.len() >= FEWEST_FOR_BANNER && commit.is_some() && !crate::store::is_index(&page.path);
        if fence.is_some() || is_many {
            banners.push((banner(page, fence.map(|(start, end)| start..end), &marks::banner_for(&group)), steps));
            continue;
        }
        let place = |checked: &Checked| marks::place_after(page, &checked.claim.range);
        for (checked, step) in group.iter().zip(steps) {
            // The mark of a whole span speaks for its parts.
            let at = place(checked);
            let whole = group.iter().find(|other| place(other) == at && marks::name_in_mark(page, other).is_none());
            let mark = marks::mark_for(page, whole.unwrap_or(checked));
            repairs.extend(page.edit(at..at, &mark).map(|edit| (vec![edit], vec![step])));
        }
    }
    let (mut edits, mut steps) = fitting(page, repairs);
    for (edit, more) in banners.into_iter().filter_map(|(edit, steps)| Some((edit?, steps))) {
        edits.push(edit);
        steps.extend(more);
    }
    // A banner adds a block of its own, and must leave the page's links and fences as they were.
    let shape = |page: &Page| (page.links.len(), page.outline().fences.len());
    let edited = splice::apply(&page.bytes, &page.bytes, &edits).map(|bytes| page.with_bytes(&bytes));
    let Some(edited) = edited.filter(|edited| shape(edited) == shape(page)) else {
        return Repaired { page: page.clone(), steps: Vec::new() };
    };
    let tidy = without_listed(&edited, |name| returned.iter().any(|checked| checked.text == name));
    let is_unlisted = |checked: &&&Checked| marks::mark_of(page, checked).is_none();
    steps.extend(returned.iter().filter(is_unlisted).map(|checked| step(checked, Some(checked.text.clone()))));
    Repaired { page: tidy.unwrap_or(edited), steps }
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
    keys(before).eq(keys(after))
        && before.links.len() == after.links.len()
        && markdown::structure(before.body()) == markdown::structure(after.body())
}

/// A line of its own after a fence, or else under the page's heading.
fn banner(page: &Page, fence: Option<Range<usize>>, line: &str) -> Option<Edit> {
    let text = &page.text;
    let first = text.len() - page.body().trim_start().len();
    let title = page.outline().headings.first().map(|(_, range)| range.clone()).filter(|title| title.start == first);
    let Some(block) = fence.clone().or(title) else {
        let start = text::line_around(text, first).start;
        return page.edit(start..start, &format!("{line}\n\n"));
    };
    let last = text::line_around(text, block.start + text[block.clone()].trim_end().len());
    let closing = &text[last.clone()];
    // A fence that is never closed would take the banner in.
    if fence.is_some() && (last.start <= block.start || !closing.trim_start().starts_with(['`', '~'])) {
        return None;
    }
    let indent = &closing[..closing.len() - closing.trim_start().len()];
    let gap = if text[last.end..].lines().nth(1).is_some_and(|next| !next.trim().is_empty()) { "\n" } else { "" };
    page.edit(last.end..last.end, &format!("\n\n{indent}{line}{gap}"))
}

/// The page without these names in its banners. A banner that lists nothing goes.
pub fn without_listed(page: &Page, goes: impl Fn(&str) -> bool) -> Option<Page> {
    let edit = |marks::Banner { line, list }| {
        let names = Vec::from_iter(page.text[list.clone()].trim_matches('`').split("`, `"));
        let left = Vec::from_iter(names.iter().filter(|name| !goes(name)).map(|name| format!("`{name}`")));
        let blanks = page.text[line.end..].bytes().take(2).take_while(|byte| *byte == b'\n').count();
        match left.len() {
            0 => page.edit(line.start..line.end + blanks, ""),
            kept if kept < names.len() => page.edit(list, &left.join(", ")),
            _ => None,
        }
    };
    let edits: Vec<Edit> = marks::banners(page).into_iter().filter_map(edit).collect();
    let bytes = if edits.is_empty() { None } else { splice::apply(&page.bytes, &page.bytes, &edits) }?;
    Some(page.with_bytes(&bytes))
}
