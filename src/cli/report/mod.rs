//! What findings and decisions look like: each format is a small consumer of the same values.

pub mod audit;
pub mod causes;
pub mod decisions;
pub mod diff;
pub mod github;
pub mod legacy;
pub mod markdown;
pub mod sarif;
pub mod text;

use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::terminal;
use crate::operations::Context;
use crate::rules::{Finding, Severity};
use crate::store::Place;
use crate::text::count;

/// One object with the keys of each part.
pub fn merged(parts: impl IntoIterator<Item = Value>) -> Value {
    parts
        .into_iter()
        .filter_map(|part| if let Value::Object(keys) = part { Some(keys) } else { None })
        .flatten()
        .collect()
}

/// One part's keys. Those of the instruction files are under `instructions` where the command covers a store too.
pub fn keys_of(context: &Context, keys: Value) -> Value {
    let is_second = !context.is_store() && context.beside.is_some();
    if is_second && keys != json!({}) { json!({ "instructions": keys }) } else { keys }
}

/// Prints one object with `schema` and the keys of each part.
pub fn print_json(parts: impl IntoIterator<Item = Value>) {
    print_object(merged(parts));
}

pub fn print_object(keys: impl Serialize) {
    #[derive(Serialize)]
    struct Versioned<Keys> {
        schema: u8,
        #[serde(flatten)]
        keys: Keys,
    }
    terminal::json(Versioned { schema: 1, keys });
}

pub fn place_json(place: &Place) -> Value {
    let project = place.project.as_ref().map(|project| project.to_string_lossy());
    json!({ "store": place.root.to_string_lossy(), "project": project })
}

pub fn count_of(findings: &[Finding], severity: Severity) -> usize {
    findings.iter().filter(|finding| finding.severity == severity).count()
}

/// Whether there is an error or a warning.
pub fn is_any_serious(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.severity != Severity::Hint)
}

/// "1 error, 3 warnings, 5 hints".
pub fn tally(findings: &[Finding]) -> String {
    let counts = [Severity::Error, Severity::Warning, Severity::Hint].map(|kind| (count_of(findings, kind), kind));
    let present = counts.into_iter().filter(|(number, _)| *number > 0);
    let parts: Vec<String> = present.map(|(number, kind)| count(number, kind.name())).collect();
    if parts.is_empty() { "no findings".to_string() } else { parts.join(", ") }
}
