//! Guards for what an instruction file only shows: how a tree, a command, a report or a name might look.

use std::ops::Range;

use super::case::Case;
use crate::claims::checked::Checked;
use crate::claims::claim::{About, Setting};
use crate::claims::sentence::plain;
use crate::claims::tree;
use crate::claims::word::Word;
use crate::text::markdown::{self, covering};
use crate::text::{Cue, pattern};

pub(super) fn is_sample(case: &Case) -> bool {
    if !case.is_in_instructions() {
        return false;
    }
    let (text, outline) = (&case.page.text, case.page.outline());
    let heading = outline.headings_over(case.start()).into_iter().next();
    if case.is_in_procedure() && heading.is_some_and(|heading| Cue::SampleHeading.is_in(&plain(&text[heading]))) {
        return true;
    }
    match (&case.claim.about, covering(&outline.fences, case.start())) {
        (About::TreeEntry(_), Some(fence)) => is_sample_tree(case, fence),
        (About::Path(_), Some(_)) => is_any_argument(case),
        // A procedure has no reason to cite a line, except to show what its report looks like.
        (About::Path(_), None) if case.claim.setting == Setting::Prose && case.is_in_procedure() => {
            pattern!(r"^:[0-9]").is_match(&text[case.claim.range.end..])
        }
        // "Lint one file: `ruff a.py`", or "`ruff a.py` - lints one file".
        (About::Path(_), None) => {
            let command = covering(&outline.code, case.start()).filter(|span| span.start + 1 < case.start());
            let line_start = case.start() - case.lead().len();
            command.is_some_and(|span| {
                let gloss = pattern!(r"^(?::| [-–—]) [^.;,`\n]*").find(&text[span.end..]);
                Cue::AnyOne.is_in(&plain(&text[line_start.min(span.start)..span.start]))
                    || gloss.is_some_and(|gloss| Cue::AnyOne.is_in(&plain(gloss.as_str())))
            })
        }
        _ => false,
    }
}

/// The last line with words before an offset.
fn line_above(text: &str, offset: usize) -> &str {
    text[..offset].trim_end().lines().next_back().unwrap_or_default()
}

/// A tree that is called a sample, has a placeholder for its root, or mostly never existed.
fn is_sample_tree(case: &Case, fence: &Range<usize>) -> bool {
    let text = &case.page.text;
    let drawn = tree::entries_of(Word::at(case.page, fence.clone(), Setting::Code)).len();
    let is_its_entry =
        |other: &&Checked| matches!(other.claim.about, About::TreeEntry(_)) && fence.contains(&other.claim.range.start);
    let root = text[fence.clone()].lines().nth(1).unwrap_or_default().split(' ').next().unwrap_or_default();
    Cue::Sample.is_in(&plain(line_above(text, fence.start)))
        || root.contains(['<', '{'])
        || case.all.iter().filter(is_its_entry).count() * 2 < drawn
}

/// A file that a command makes, or whose comment says "a single file".
fn is_any_argument(case: &Case) -> bool {
    let lines = [line_above(&case.page.text, case.start() - case.lead().len()), case.line()];
    let mut comments = lines.into_iter().filter_map(|line| Some(line.split_once('#')?.1));
    pattern!(r"(?:\b(?:touch|mkdir(?: -p)?|vim?|nano)|>) +$").is_match(case.lead())
        || (!case.lead().trim().is_empty() && comments.any(|comment| Cue::AnyOne.is_in(&plain(comment))))
}

/// Instructions use symbols and bare file names to show how to name things and how to write code. A name is surely meant
/// where its line is about it, gives its file, or orders a plain call of it.
pub(super) fn may_show_form(case: &Case) -> bool {
    let is_bare_file =
        case.claim.path().is_some_and(|path| !path.trim_start_matches("./").trim_end_matches('/').contains('/'));
    let is_link = case.claim.setting == Setting::Link;
    if !case.is_in_instructions() || is_link || (!is_bare_file && case.claim.name().is_none()) {
        return false;
    }
    let (text, outline, before) = (&case.page.text, case.page.outline(), &case.around().before);
    let mut headings = outline.headings_over(case.start()).into_iter();
    if Cue::Naming.is_in(before) || headings.any(|heading| Cue::Naming.is_in(&plain(&text[heading]))) {
        return true;
    }
    let opens_line =
        markdown::item_text(case.lead()).unwrap_or(case.lead()).trim_matches([' ', '`', '*', '#', '|']).is_empty();
    let has_its_file = !is_bare_file && case.in_line().iter().any(|other| other.claim.path().is_some());
    let code = covering(&outline.code, case.start()).map_or("", |code| &text[code.clone()]);
    let is_in_snippet = code.len() > case.claim.range.len() + "`()`".len();
    let is_ordered = Cue::Order.is_in(before) && !code.ends_with("()`");
    !opens_line && !has_its_file && (is_in_snippet || is_ordered)
}
