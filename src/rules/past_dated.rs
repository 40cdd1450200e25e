use super::finding::{Action, Category, Finding, Severity};
use super::lead;
use super::rule::{Check, Input, Rule, archive_or_edit};
use crate::claims::{Checked, Verdict, Wording};
use crate::store::{Page, is_index};
use crate::text::{Cue, dates, pattern};

pub static RULE: Rule = Rule {
    name: "past-dated",
    severity: Severity::Warning,
    category: Category::Stale,
    finds: "A `project` note, or a section of an index, whose premise is a date that has passed: a freeze, a deadline, a sprint's end. An \
        ambiguous date counts when both readings have passed.",
    why: "The agent keeps to a rule that has ended.",
    example: "2026-06-15 has passed, and the note depends on it",
    checks: &[Check::All(check)],
};

/// A longer note has more to say than its date.
const MOST_BYTES_TO_ARCHIVE: usize = 900;

fn check(input: &Input) -> Vec<Finding> {
    let in_index = input.unmet_claims().filter(|(page, checked)| is_index(&page.path) && has_passed(checked));
    let in_index = in_index.map(|(index, checked)| RULE.about_claim(index, checked, &[Action::Edit, Action::Keep]));
    input
        .pages
        .iter()
        .filter(|page| !is_index(&page.path))
        .filter_map(|note| expired(input, note))
        .chain(in_index)
        .collect()
}

fn has_passed(checked: &Checked) -> bool {
    checked.claim.is_deadline() && checked.verdict() == Verdict::Gone
}

fn expired(input: &Input, note: &Page) -> Option<Finding> {
    let passed: Vec<&Checked> = input.evidence.of(note).claims.iter().filter(|checked| has_passed(checked)).collect();
    let first = passed.first()?;
    let lead = lead::lead(note);
    let first_paragraph_end =
        note.text[lead.end..].find("\n\n").map_or(note.text.len(), |end| lead.end + end).min(lead.end + 300);
    let mut dates = [note.body(), note.description()].into_iter().flat_map(dates::find);
    let is_extended = dates.any(|date| date.latest >= input.clock.today) || Cue::Extended.is_in(note.body());
    let wording = Wording::of(note);
    if first.claim.range.start >= first_paragraph_end || is_extended || wording.has_banner() || wording.is_settled() {
        return None;
    }
    // A date in an aside, or one after which the rule goes on, is not all that the note says.
    let in_lead = passed.iter().map(|checked| &checked.claim.range).find(|date| lead.contains(&date.start));
    let is_premise = in_lead.map_or(first.claim.range.start < note.body_start, |date| {
        !note.text[lead.start..date.start].contains('(')
            && !pattern!(r"(?i-u)\b(?:then|afterwards|next|thereafter)\b")
                .is_match(&note.text[date.end.min(lead.end)..lead.end])
    });
    let is_all = note.body().len() <= MOST_BYTES_TO_ARCHIVE && lead::further_sentences(note) <= 2 && is_premise;
    let is_all = is_all && note.undecoded.is_empty();
    let shown = passed.iter().find(|checked| checked.claim.range.start >= note.body_start).unwrap_or(first);
    Some(Finding {
        message: format!("{} has passed, and the note depends on it", shown.text),
        ..RULE.about_claim(note, shown, archive_or_edit(is_all))
    })
}
