use std::ops::Range;

use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Rule};
use crate::settings::Settings;
use crate::store::Page;
use crate::text::{encoding, personal, secrets};

pub static RULE: Rule = Rule {
    name: "secret",
    severity: Severity::Error,
    category: Category::Flagged,
    finds: "A provider's token, a JWT or bearer token, a private key, a password in a URL or a command, or a \
        value after a label for a password, key, token or secret. \
        Under `strict` also placeholders; under \
        `strict` or `personal_data`, e-mail addresses, private IP addresses, other people's home folders and \
        SSH fingerprints.",
    why: "The note is sent to the model in every conversation, and pushed with the store.",
    example: "holds a GitHub token; take it out, and rotate it if it was ever committed",
    checks: &[Check::Page(check)],
};

pub fn check(note: &Page, settings: &Settings) -> Vec<Finding> {
    let finding = |line: usize, kind: &str, advice: &str| {
        RULE.finding(note, line, kind, format!("holds {kind}{advice}"), &[Action::Quarantine, Action::Edit])
    };
    let advice = "; take it out, and rotate it if it was ever committed";
    let real = note.secrets.iter().map(|(line, kind)| finding(*line, kind, advice));
    let mut seen = foldhash::HashSet::default();
    let first_of_each = unmasked(note, settings).into_iter().filter(|(kind, _)| seen.insert(*kind));
    real.chain(first_of_each.map(|(kind, range)| finding(note.line_at(range.start), kind, ""))).collect()
}

/// Each secret of one kind, as it is spelled.
pub(super) fn texts_of_kind(note: &Page, settings: &Settings, kind: &str) -> Vec<String> {
    let text = encoding::plain(&note.bytes).replace('\0', "");
    let real = secrets::real(&text).into_iter().filter(|secret| secret.kind == kind).map(|secret| &text[secret.range]);
    let others =
        unmasked(note, settings).into_iter().filter(|(own, _)| *own == kind).map(|(_, range)| &note.text[range]);
    real.chain(others).map(String::from).collect()
}

/// What these settings count as secret beyond what every note has masked, in order.
pub fn unmasked(note: &Page, settings: &Settings) -> Vec<(&'static str, Range<usize>)> {
    let mut found = Vec::new();
    if settings.strict {
        found.extend(secrets::find(&note.text).into_iter().map(|secret| (secret.kind, secret.range)));
    }
    if settings.strict || settings.personal_data {
        found.extend(personal::find(&note.text, &settings.own_names));
    }
    found.sort_by_key(|(_, range)| range.start);
    found
}

/// The note's text with all that these settings count as secret masked. Lines keep their numbers.
pub fn masked_text(note: &Page, settings: &Settings) -> String {
    secrets::mask_ranges(&note.text, unmasked(note, settings).into_iter().map(|(_, range)| range)).into_owned()
}
