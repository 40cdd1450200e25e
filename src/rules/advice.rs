use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Input, Rule};
use super::strict::{self, Grade};
use super::{not_loaded, orphan_link, reversal};
use crate::claims::{MOST_CLAIMS, Verdict};
use crate::settings::Settings;
use crate::store::{Budget, Page};
use crate::text::pattern;

pub static RULE: Rule = Rule {
    name: "advice",
    severity: Severity::Hint,
    category: Category::Flagged,
    finds: "An index above nine tenths of its limit, a rule that a later note may reverse, a `[[wikilink]]` that \
        names no note, a description that an unquoted ` #` cuts short, the tags of a tool call, bytes that are not \
        UTF-8, a note with more claims than are checked, and under `strict` the warnings of the validator's table. \
        An instruction file that another hides, that holds only a file's name, or whose copy has changed.",
    why: "The note works, and could work better.",
    example: "[[release-steps]] names no note",
    checks: &[Check::Page(on_form), Check::All(check)],
};

const ACTIONS: [Action; 2] = [Action::Edit, Action::Keep];

fn check(input: &Input) -> Vec<Finding> {
    let dangling = input.unmet_claims().filter(|(note, checked)| {
        let is_wiki = checked.link_in(note).is_some_and(|link| link.is_wiki);
        is_wiki && checked.verdict() == Verdict::Unverifiable && !orphan_link::applies(input.store, note, checked)
    });
    let dangling = dangling.map(|(note, checked)| {
        RULE.finding(note, checked.line, &checked.text, format!("[[{}]] names no note", checked.text), &ACTIONS)
    });
    let nearly_full = input.store.limited_indexes().filter_map(nearly_full);
    let too_long = input.pages.iter().filter_map(|page| {
        let line = page.line_at(input.evidence.of(page).unread_from?);
        let message = format!("has more than {MOST_CLAIMS} claims, so it is not checked from this line on; split it");
        Some(RULE.finding(page, line, "claims", message, &ACTIONS))
    });
    dangling
        .chain(too_long)
        .chain(nearly_full)
        .chain(reversal::check(input, &RULE))
        .chain(not_loaded::check(input, &RULE))
        .collect()
}

fn nearly_full(index: &Page) -> Option<Finding> {
    let budget = Some(Budget::of(index)).filter(|budget| budget.cut.is_none() && !budget.has_room())?;
    let message = format!("is {}% full, and the agent will cut what does not fit", budget.percent());
    Some(RULE.finding(index, 1, &index.path, message, &[Action::Compact, Action::Keep]))
}

pub fn on_form(note: &Page, settings: &Settings) -> Vec<Finding> {
    let mut findings = Vec::new();
    let spelled = note.description_range().map_or("", |range| note.text[range].trim_start());
    if spelled.contains(" #") && !spelled.starts_with(['"', '\'', '|', '>']) {
        let message = "the agent reads the description only up to ` #`; put it in quotes".to_string();
        findings.push(RULE.finding(note, note.line_of_field("description"), "description", message, &ACTIONS));
    }
    let mut tags =
        pattern!(r#"</?(?:[a-z]+:)?(?:parameter|invoke|function_calls)(?: name="[^"]*")?>"#).find_iter(&note.text);
    if let Some(tag) = tags.find(|tag| !note.outline().is_literal(tag.start())) {
        let message = "the tags of a tool call were written into the note; take them out".to_string();
        findings.push(RULE.finding(note, note.line_at(tag.start()), "tool call", message, &ACTIONS));
    }
    if let Some(&line) = note.undecoded.first() {
        let lines = crate::text::count(note.undecoded.len(), "line");
        let message =
            format!("the file is not UTF-8, so the agent misreads {lines}, left unchecked here; save it as UTF-8");
        findings.push(RULE.finding(note, line, "encoding", message, &ACTIONS));
    }
    for defect in strict::defects_under(note, settings).into_iter().filter(|defect| defect.grade == Grade::Semantic) {
        findings.push(RULE.finding(note, defect.line, defect.subject, defect.message, &ACTIONS));
    }
    findings
}
