//! Guards that read a claim's own sentence.

use super::case::Case;
use crate::claims::claim::{About, Setting};
use crate::claims::marks;
use crate::claims::sentence::{Around, plain};
use crate::text::markdown::covering;
use crate::text::{self, Cue, pattern};

/// How far after a claim a word may still call it gone, in characters.
const REACH_OF_GONE: usize = 175;

/// In bytes. More words without a full stop are a listing, and no quotation.
const LONGEST_SENTENCE: usize = 4000;

/// A deadline, a status and a denial are read from words that would excuse any other claim, so only a date excuses them.
pub(super) fn is_dated_statement(case: &Case) -> bool {
    matches!(case.claim.about, About::Deadline(_) | About::Unfinished(_) | About::NoPath(_) | About::NoName(_))
}

/// The sentence, if its words can excuse the claim.
pub(super) fn excusing_words<'a>(case: &'a Case) -> Option<&'a Around> {
    if case.claim.setting == Setting::Fence || is_dated_statement(case) {
        return None;
    }
    Some(case.around()).filter(|around| !is_successor(around))
}

/// "Replaced by X" and the steps of "A → B → C" speak of what is there now.
fn is_successor(Around { before, after }: &Around) -> bool {
    let is_step = pattern!(r"^ *(?:→|->) *§ *(?:→|->)").is_match(after)
        || (pattern!(r"(?:→|->) *$").is_match(before) && pattern!(r"^ *(?:→|->)").is_match(after));
    is_step || (Cue::SuccessorBefore.is_in(before) && !Cue::Loss.is_in(after))
}

pub(super) fn is_marked(case: &Case) -> bool {
    case.fact.is_false()
        && (marks::mark_of(case.page, case.checked).is_some()
            || !marks::banners_listing(case.banners(), case.checked).is_empty())
}

pub(super) fn is_struck(case: &Case) -> bool {
    case.page.outline().struck.iter().any(|struck| struck.contains(&case.start()))
}

pub(super) fn is_called_gone(case: &Case) -> bool {
    let Some(Around { before, after }) = excusing_words(case) else { return false };
    let (page, range) = (case.page, &case.claim.range);
    let code = covering(&page.outline().code, range.start).unwrap_or(range);
    let has_arrow = page.text[range.end.min(code.end)..code.end].trim_start().starts_with('→');
    // In "run X after the branch is merged", the second clause is about something else.
    let own_clause = Cue::Subordinate.pattern().split(after).next().unwrap_or(after);
    has_arrow
        || Cue::GoneBefore.is_in(before)
        || calls_its_subject_gone(own_clause)
        || Cue::GoneAnywhere.is_in(before)
        || Cue::GoneAnywhere.is_in(after)
        || is_called_gone_next(case)
}

/// "That script has since been deleted."
fn is_called_gone_next(case: &Case) -> bool {
    let sentences = case.page.sentences();
    let next = covering(sentences, case.start()).and_then(|own| covering(sentences, own.end + 1));
    let next = plain(next.map_or("", |next| text::first_characters(&case.page.text[next.clone()], LONGEST_SENTENCE)));
    Cue::Pronoun.pattern().find(&next).is_some_and(|subject| calls_its_subject_gone(&next[subject.end() - 1..]))
}

/// The reach is not left to the pattern, where counting makes it many times slower to compile and to run.
fn calls_its_subject_gone(words: &str) -> bool {
    Cue::GoneAfter.is_in(words) || Cue::GoneSoonAfter.is_in(text::first_characters(words, REACH_OF_GONE))
}

pub(super) fn is_forbidden(case: &Case) -> bool {
    excusing_words(case)
        .is_some_and(|Around { before, after }| Cue::ForbiddenBefore.is_in(before) || Cue::ForbiddenAfter.is_in(after))
}

pub(super) fn is_elsewhere(case: &Case) -> bool {
    let Some(Around { before, .. }) = excusing_words(case) else { return false };
    let named = Cue::NamedRepository.pattern().captures(before);
    named.is_some_and(|name| !Cue::OwnRepository.words().contains(&name[1])) || Cue::Elsewhere.is_in(before)
}

/// A plan, an example, or a kind of file: "a bare `plugin.json`".
pub(super) fn is_example(case: &Case) -> bool {
    let Some(Around { before, after }) = excusing_words(case) else { return false };
    let is_kind_of_file =
        !case.checked.text.contains('/') && (Cue::KindBefore.is_in(before) || Cue::KindAfter.is_in(after));
    is_kind_of_file
        || Cue::OneOfMany.is_in(format!("{before}§{after}").trim_start())
        || Cue::PlannedBefore.is_in(before)
        || Cue::PlannedAfter.is_in(after)
}

/// It stands among other words between quotation marks, or in what another text is said to have.
pub(super) fn is_quoted(case: &Case) -> bool {
    let Some(Around { before, .. }) = excusing_words(case) else { return false };
    Cue::Reported.is_in(before) || is_between_quotation_marks(case)
}

fn is_between_quotation_marks(case: &Case) -> bool {
    let page = case.page;
    let Some(sentence) = covering(page.sentences(), case.start()) else { return false };
    // The quotes of a description belong to YAML.
    if sentence.start < page.body_start
        || sentence.len() > LONGEST_SENTENCE
        || covering(&page.outline().fences, case.start()).is_some()
    {
        return false;
    }
    let code = covering(&page.outline().code, case.start()).unwrap_or(&case.claim.range);
    let spans = pattern!(r#"`[^`]*`|["“]([^"“”]*)["”]"#).captures_iter(&page.text[sentence.clone()]);
    let mut quotations = spans.filter_map(|groups| groups.get(1));
    quotations.any(|quotation| {
        quotation.range().contains(&code.start.wrapping_sub(sentence.start)) && quotation.len() > code.len() + 2
    })
}
