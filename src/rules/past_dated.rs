use super::{Action, Category, Facts, Finding, Rule, Severity, statement};
use crate::claims::tense::Tense;
use crate::claims::{Checked, Kind, Verdict};
use crate::store::Page;
use crate::text::{dates, pattern};

pub static RULE: Rule = Rule {
    name: "past-dated",
    severity: Severity::Warning,
    category: Category::Stale,
    finds: "A `project` note whose premise is a date that has passed: a freeze, a deadline, a sprint's end. An \
        ambiguous date counts when both readings have passed.",
    why: "The agent keeps to a rule that has ended.",
    example: "2026-06-15 has passed, and the note depends on it",
    check,
};

/// A longer note has more to say than its date.
const MOST_BYTES_TO_ARCHIVE: usize = 900;

fn check(facts: &Facts) -> Vec<Finding> {
    let passed: Vec<(&Page, &Checked)> = facts
        .unmet_claims()
        .filter(|(_, checked)| matches!(checked.claim.kind, Kind::Deadline(_)) && checked.verdict() == Verdict::Gone)
        .collect();
    let by_note = passed.chunk_by(|one, other| one.0.path == other.0.path);
    by_note
        .filter_map(|own| expired(facts, own.first()?.0, own.iter().map(|(_, checked)| *checked).collect()))
        .collect()
}

fn expired(facts: &Facts, note: &Page, passed: Vec<&Checked>) -> Option<Finding> {
    let first = passed.first()?;
    let lead = statement::lead(note);
    let first_paragraph_end =
        note.text[lead.end..].find("\n\n").map_or(note.text.len(), |end| lead.end + end).min(lead.end + 300);
    let is_extended = dates::find(note.body())
        .iter()
        .chain(&dates::find(note.description()))
        .any(|date| date.latest >= facts.clock.today);
    let is_extended = is_extended
        || pattern!(concat!(
            r"(?i-u)\b(?:extended|postponed|indefinitely|still (?:in force|in effect|applies|stands)",
            r"|until further notice)\b",
        ))
        .is_match(note.body());
    let tense = Tense::of(note);
    if first.claim.range.start >= first_paragraph_end || is_extended || tense.has_banner() || tense.is_resolved() {
        return None;
    }
    // A date in an aside, or one after which the rule goes on, is not all that the note says.
    let in_lead = passed.iter().map(|checked| &checked.claim.range).find(|date| lead.contains(&date.start));
    let is_premise = in_lead.map_or(first.claim.range.start < note.body_start, |date| {
        !note.text[lead.start..date.start].contains('(')
            && !pattern!(r"(?i-u)\b(?:then|afterwards|next|thereafter)\b")
                .is_match(&note.text[date.end.min(lead.end)..lead.end])
    });
    let is_all = note.body().len() <= MOST_BYTES_TO_ARCHIVE && statement::further_sentences(note) <= 2 && is_premise;
    let actions: &[Action] = if is_all {
        &[Action::Archive, Action::Edit, Action::Keep]
    } else {
        &[Action::Edit, Action::Archive, Action::Keep]
    };
    let shown = passed.iter().find(|checked| checked.claim.range.start >= note.body_start).unwrap_or(first);
    Some(Finding {
        message: format!("{} has passed, and the note depends on it", shown.text),
        ..RULE.about_claim(note, shown, actions)
    })
}
