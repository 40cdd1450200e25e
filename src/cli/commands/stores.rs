//! `stores`: every store on this machine, worst first.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::Context;
use crate::audit::Audit;
use crate::cli::terminal::{self, Line, Tone, table};
use crate::cli::{Format, Global, report};
use crate::error::{Exit, Result};
use crate::folders;
use crate::rules::Severity;
use crate::store::{Budget, Place, census};
use crate::text::{count, safe};

#[derive(Serialize)]
struct Row {
    store: String,
    project: Option<String>,
    agent: &'static str,
    notes: usize,
    bytes: usize,
    /// Of the fullest index.
    budget_percent: Option<usize>,
    errors: usize,
    warnings: usize,
    hints: usize,
    stranded: bool,
    likely_home: Option<String>,
}

pub fn run(global: &Global) -> Result<Exit> {
    let rows = census::all().into_iter().map(|place| look(place?, global));
    let mut rows: Vec<Row> = rows
        .filter_map(|row: Result<Row>| row.inspect_err(|cause| terminal::notice(&cause.to_string())).ok())
        .collect();
    rows.sort_by_key(|row| std::cmp::Reverse((row.errors, row.warnings, row.stranded, row.hints)));
    if global.format == Format::Json {
        report::print_json([json!({ "stores": rows })]);
    } else {
        rows.iter().for_each(print);
        terminal::say(format!("{} on this machine.", count(rows.len(), "store")));
    }
    Ok(Exit::Done)
}

fn look(place: Place, global: &Global) -> Result<Row> {
    terminal::progress::step("Checking each store");
    let context = Context::at(place, global);
    let audit = Audit::of(&context.place, &context.files(), &context.clock)?;
    let (store, stranded) = (&audit.store, census::is_stranded(&context.place));
    let [errors, warnings, hints] = [Severity::Error, Severity::Warning, Severity::Hint]
        .map(|severity| report::count_of(&audit.findings, severity));
    let text = |path: PathBuf| path.to_string_lossy().into_owned();
    Ok(Row {
        store: text(context.place.root),
        project: context.place.project.map(text),
        agent: context.place.agent.name,
        notes: store.open_notes().count(),
        bytes: store.pages().map(|page| page.text.len()).sum(),
        budget_percent: store.indexes.iter().map(|index| Budget::of(index).percent()).max(),
        errors,
        warnings,
        hints,
        stranded,
        likely_home: stranded.then(|| crate::operations::stranded::likely_home(store)).flatten().map(text),
    })
}

fn print(row: &Row) {
    let short = |path: &String| folders::abbreviate(path.as_ref());
    let title = row
        .project
        .as_ref()
        .map_or_else(|| if row.stranded { "Stranded" } else { "For every project" }.to_string(), short);
    terminal::say(Line::of(Tone::Strong, title).and(Tone::Dim, format!("  {}", row.agent)));
    table::indented("  ", &Line::of(Tone::Dim, short(&row.store)));
    let budget = row.budget_percent.map(|percent| format!(", index {percent}% full")).unwrap_or_default();
    let findings = [count(row.errors, "error"), count(row.warnings, "warning"), count(row.hints, "hint")].join(", ");
    let size = Line::from(format!("{}, {} KB{budget}: ", count(row.notes, "note"), row.bytes.div_ceil(1024)));
    table::indented("  ", &size.and(if row.errors + row.warnings > 0 { Tone::Warning } else { Tone::Good }, findings));
    if row.stranded {
        let lead = row.likely_home.as_ref().map_or("  Its project is gone. In the new one".into(), |home| {
            format!("  Its project is likely {} now. There", short(home))
        });
        terminal::next_step(&format!("{lead}, run: "), &format!("git memtriage adopt {}", safe::argument(&row.store)));
    }
}
