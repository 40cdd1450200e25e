//! What findings and decisions look like: each format is a small consumer of the same values.

pub mod decisions;
pub mod diff;
pub mod excerpt;
pub mod file;
pub mod hygiene;
pub mod legacy;
pub mod markdown;
pub mod sarif;
pub mod saved;
pub mod sweep;
pub mod text;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::cli::terminal;
use crate::error::Exit;
use crate::rules::{Finding, Severity};
use crate::store::Place;

/// Prints one object with `schema` and the keys of each part.
pub fn print_json(parts: impl IntoIterator<Item = Value>) {
    let mut all = Map::new();
    for part in parts {
        if let Value::Object(keys) = part {
            all.extend(keys);
        }
    }
    print_json_of(all);
}

/// Prints `schema` and the fields of `body`.
pub fn print_json_of(body: impl Serialize) {
    #[derive(Serialize)]
    struct Versioned<Body> {
        schema: u32,
        #[serde(flatten)]
        body: Body,
    }
    terminal::json(Versioned { schema: 1, body });
}

pub fn place_json(place: &Place) -> Value {
    json!({
        "store": place.root.to_string_lossy(),
        "project": place.project.as_ref().map(|project| project.to_string_lossy()),
    })
}

pub fn count_of(findings: &[Finding], severity: Severity) -> usize {
    findings.iter().filter(|finding| finding.severity == severity).count()
}

/// Hints do not count.
pub fn exit_for(findings: &[Finding]) -> Exit {
    if count_of(findings, Severity::Hint) < findings.len() { Exit::Findings } else { Exit::Done }
}
