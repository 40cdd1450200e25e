//! An audit as JSON. It borrows its findings, since a tree of values for thousands of them is slow to build.

use serde::Serialize;
use serde_json::Value;

use crate::audit::Audit;
use crate::clock::Clock;
use crate::operations::due::{self, Share};
use crate::rules::Finding;

#[derive(Serialize)]
pub struct OfStore<'a> {
    #[serde(flatten)]
    place: Value,
    notes: usize,
    findings: &'a [Finding],
    kept: usize,
    stopgaps: usize,
    read: Share,
    limit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<OfInstructions<'a>>,
}

#[derive(Serialize)]
struct OfInstructions<'a> {
    files: usize,
    findings: &'a [Finding],
    stopgaps: usize,
    read: Share,
}

pub fn json<'a>(audit: &'a Audit, beside: Option<&'a Audit>, clock: &Clock) -> OfStore<'a> {
    let read = |audit| Share::of(&due::of(audit, clock));
    OfStore {
        place: super::place_json(&audit.store.place),
        notes: audit.store.open_notes().count(),
        findings: &audit.findings,
        kept: audit.kept,
        stopgaps: audit.stopgaps(),
        read: read(audit),
        limit: audit.evidence.limit.as_deref(),
        instructions: beside.map(|audit| OfInstructions {
            files: audit.store.notes.len(),
            findings: &audit.findings,
            stopgaps: audit.stopgaps(),
            read: read(audit),
        }),
    }
}
