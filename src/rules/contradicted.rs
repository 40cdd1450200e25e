use super::finding::{Action, Category, Finding, Severity};
use super::lead;
use super::lead::Lead;
use super::rule::{Check, Input, Rule, archive_or_edit};
use super::stance::Stance;
use crate::claims::{About, Verdict};
use crate::store::{Page, Store, Type};
use crate::text::{dates, words};

pub static RULE: Rule = Rule {
    name: "contradicted",
    severity: Severity::Warning,
    category: Category::Flagged,
    finds: "A value, version, port, count, line, status or denial that the project contradicts; a mark on a claim that holds \
        again; or the older of two notes that give opposite rules or different values.",
    why: "The agent cannot tell which to believe.",
    example: "React 18 is out of date: package.json says 19.1.0",
    checks: &[Check::All(check)],
};

/// More notes than this with one sentence come from a template.
const MOST_ALIKE: usize = 6;

fn check(input: &Input) -> Vec<Finding> {
    let contradicted = input.unmet_claims().filter(|(_, checked)| checked.verdict() == Verdict::Contradicted);
    let by_project = contradicted.map(|(note, checked)| {
        let is_all =
            matches!(checked.claim.about, About::Version(_)) && lead::is_about(note, input.evidence.of(note), checked);
        RULE.about_claim(note, checked, actions(note, is_all))
    });
    by_project.chain(between_notes(input)).collect()
}

fn actions(note: &Page, is_all_it_says: bool) -> &'static [Action] {
    archive_or_edit(is_all_it_says && note.kind() == Some(Type::Project))
}

fn between_notes(input: &Input) -> Vec<Finding> {
    let mut findings = Vec::from_iter(
        pairs_in(input.store, input.notes).into_iter().map(|[one, other]| flag_older(input, one, other)),
    );
    findings.sort_by(|one, other| one.message.cmp(&other.message));
    findings
}

fn pairs_in<'a>(store: &Store, notes: &[&'a Page]) -> Vec<[Lead<'a>; 2]> {
    let leads = notes.iter().flat_map(|note| lead::leads(note).map(|text| Lead { note, text }));
    let mut keyed: Vec<(u64, Lead)> = leads.filter_map(|lead| Some((words::topic(lead.text)?, lead))).collect();
    keyed.sort_by_key(|(topic, _)| *topic);
    let mut pairs = Vec::new();
    for group in keyed.chunk_by(|one, other| one.0 == other.0).filter(|group| group.len() <= MOST_ALIKE) {
        for (number, (_, one)) in group.iter().enumerate() {
            let others = group[number + 1..].iter().map(|(_, other)| *other).filter(|other| {
                other.note.path != one.note.path && store.scope_of(&other.note.path) == store.scope_of(&one.note.path)
            });
            pairs.extend(others.filter(|other| disagree(*one, *other)).map(|other| [*one, other]));
        }
    }
    pairs
}

pub(super) fn disagree(
    Lead { note: one_note, text: one_text }: Lead,
    Lead { note: other_note, text: other_text }: Lead,
) -> bool {
    let (one, other) = (Stance::of(one_text), Stance::of(other_text));
    // Where the descriptions name different things (staging, production), so may the same sentence.
    let topics = [one_note, other_note].map(|note| note.front.get("description").and_then(words::topic));
    if one.numbers == other.numbers {
        return one.opposes(&other) && !super::duplicate::are_siblings(one_note, other_note);
    }
    let is_label = |note: &Page, stance: &Stance| {
        let names = words::all(&format!("{} {}", note.stem(), note.title()));
        names.iter().any(|word| stance.numbers.iter().any(|number| word.ends_with(number.as_str())))
    };
    let adds_nothing =
        |note: &Page, text: &str| words::Bag::of(note.description()).covered_by(&words::Bag::of(text)) >= 0.7;
    let differing = one.numbers.iter().zip(&other.numbers).filter(|(one, other)| one != other).count();
    let is_one_value = differing == 1
        && one.numbers.len() == other.numbers.len()
        && one.roots == other.roots
        && one.denied == other.denied;
    is_one_value
        && !super::duplicate::are_siblings(one_note, other_note)
        && !are_named_as_a_pair(one_note, other_note)
        && (topics[0] == topics[1] || (adds_nothing(one_note, one_text) && adds_nothing(other_note, other_text)))
        && !is_label(one_note, &one)
        && !is_label(other_note, &other)
        && dates::find(one_text).is_empty()
        && !is_counted(one_text)
}

/// `db_staging` and `db_production`, but not `db_old` and `db_new`.
fn are_named_as_a_pair(one: &Page, other: &Page) -> bool {
    let (ours, theirs) = (words::all(one.stem()), words::all(other.stem()));
    let differing: Vec<_> = ours.iter().zip(&theirs).filter(|(one, other)| one != other).collect();
    let names_a_thing =
        |word: &String| word.len() > 3 && !["first", "second", "updated", "latest"].contains(&word.as_str());
    ours.len() == theirs.len()
        && ours.len() >= 3
        && matches!(differing[..], [(one, other)] if names_a_thing(one) && names_a_thing(other))
}

/// "Phase 2" names a sibling; it is no value.
fn is_counted(text: &str) -> bool {
    crate::text::pattern!(concat!(
        r"(?i-u)\b(?:phase|step|sprint|part|stage|wave|round|week|day|batch|issue|pr|milestone|session|chapter",
        r"|tier|level|node|server|shard) *#?[0-9]|#[0-9]",
    ))
    .is_match(text)
}

fn flag_older(input: &Input, one: Lead, other: Lead) -> Finding {
    let changed = |note: &Page| input.evidence.of(note).changed;
    let [Lead { note: older, .. }, Lead { note: newer, text: says }] =
        if changed(one.note) <= changed(other.note) { [one, other] } else { [other, one] };
    let is_sure = changed(older) < changed(newer);
    let (newer_one, says) = (if is_sure { "the newer " } else { "" }, crate::text::shorten(says, 80));
    let message = format!("{newer_one}{} says otherwise: \"{says}\"", newer.path);
    let is_all = is_sure && older.text[lead::lead(older).end..].trim().is_empty();
    Finding {
        other: Some(newer.path.clone()),
        ..RULE.finding(older, lead::line_of(older), &newer.path, message, actions(older, is_all))
    }
}
