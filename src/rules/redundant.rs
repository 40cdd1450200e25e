use rayon::prelude::*;

use super::finding::{Action, Category, Finding, Severity};
use super::lead;
use super::rule::{Check, Input, Rule};
use super::stance::part_ways;
use crate::agents::claude::OVERRIDES_HEADING;
use crate::claims::Proof;
use crate::text::words::{self, Bag};

pub static RULE: Rule = Rule {
    name: "redundant",
    severity: Severity::Hint,
    category: Category::Duplicate,
    finds: "A note whose rule already stands in `CLAUDE.md` or `AGENTS.md`. The backing record of a promoted rule is \
        not one.",
    why: "The agent reads the rule twice in every conversation.",
    example: "already stands in CLAUDE.md:14",
    checks: &[Check::All(check)],
};

const LEAST_COVER: f64 = 0.8;
const LEAST_LIKENESS: f64 = 0.5;

fn check(input: &Input) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (file, text) in &input.evidence.standing_rules {
        let section_from = |start: usize| start..text[start..].find("\n## ").map_or(text.len(), |end| start + end);
        let overrides = text.find(OVERRIDES_HEADING).map(section_from).unwrap_or_default();
        let sentences =
            words::sentences(text).into_iter().map(|range| (Bag::of(&text[range.clone()]), range)).collect::<Vec<_>>();
        let whole = Bag::of(text);
        findings.par_extend(input.notes.par_iter().filter_map(|note| {
            let says_it = |lead: &str| {
                let bag = Some(Bag::of(lead)).filter(|bag| bag.len() >= 3 && bag.covered_by(&whole) >= LEAST_COVER)?;
                let alike = sentences
                    .iter()
                    .filter(|(other, _)| bag.covered_by(other) >= LEAST_COVER && bag.likeness(other) >= LEAST_LIKENESS);
                alike.map(|(_, range)| range).find(|range| !part_ways(lead, &text[(*range).clone()]))
            };
            let sentence =
                lead::leads(note).find_map(says_it).filter(|sentence| !overrides.contains(&sentence.start))?;
            let line = crate::text::line_of(text, sentence.end - text[sentence.clone()].trim_start().len());
            let message = format!("already stands in {file}:{line}");
            let finding =
                RULE.finding(note, note.line_of_field("description"), file, message, &[Action::Archive, Action::Keep]);
            Some(Finding { evidence: Proof::at(file), ..finding })
        }));
    }
    findings
}
