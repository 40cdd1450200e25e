//! Findings as SARIF 2.1.0, which code hosts show on a pull request.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::cli::terminal;
use crate::rules::{Finding, RULES, Severity};
use crate::store::Place;
use crate::text::safe;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Hint { "note" } else { severity.name() }
}

/// Code scanning closes the alerts that an upload leaves out, but only those of the same `command`.
pub fn print<'a>(command: &str, stores: impl IntoIterator<Item = (&'a Place, &'a [Finding])>) {
    let rules = RULES.iter().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": { "text": rule.finds },
            "fullDescription": { "text": format!("{} {}", rule.finds, rule.why) },
            "help": { "text": format!("{} For example: {}", rule.why, rule.example) },
            "defaultConfiguration": { "level": level(rule.severity) },
        })
    });
    let results =
        stores.into_iter().flat_map(|(place, found)| found.iter().flat_map(|finding| results(place, finding)));
    let driver =
        json!({ "name": "git-memtriage", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules) });
    terminal::json(json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "automationDetails": { "id": format!("memtriage-{command}/") },
            "results": Value::from_iter(results),
        }],
    }));
}

/// GitHub shows a pull request only the alerts on its changed lines, so the cause gets one too.
fn results(place: &Place, finding: &Finding) -> Vec<Value> {
    let file = place.root.join(&finding.note);
    let uri = match place.path_in_checkout(&finding.note) {
        Some(path) => utf8_percent_encode(&path, RESERVED).to_string(),
        None => url::Url::from_file_path(&file).map(String::from).unwrap_or_default(),
    };
    let at_cause = finding.cause.iter().map(|(path, line)| {
        let message = format!("This makes {}:{} false: {}", finding.note, finding.line, finding.message);
        let cause = Finding { message, line: *line, id: format!("{}-cause", finding.id), ..finding.clone() };
        result(&utf8_percent_encode(path, RESERVED).to_string(), &cause)
    });
    std::iter::once(result(&uri, finding)).chain(at_cause).collect()
}

fn result(uri: &str, finding: &Finding) -> Value {
    // In a message, square brackets start a link.
    let text = safe::line(&finding.message).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": { "text": text },
        "locations": [{
            "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": finding.line.max(1) } },
        }],
        // GitHub reads only the second key.
        "partialFingerprints": { "memtriageId/v1": finding.id, "primaryLocationLineHash": finding.id },
    })
}
