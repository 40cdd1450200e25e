//! `audit`: every finding.

use serde::Serialize;
use serde_json::{Value, json};

use super::Context;
use crate::agents::Care;
use crate::audit::Audit;
use crate::cli::report::{self, markdown, sarif};
use crate::cli::terminal::{self, Line, Tone};
use crate::cli::{Format, Global};
use crate::decision::proposals;
use crate::error::{Error, Exit, Result};
use crate::folders;
use crate::review::{Branch, StoreRepo, branch, snapshot};
use crate::rules::{Action, Category, Finding, Severity};
use crate::store::census;
use crate::text::count;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Only this kind of finding
    #[arg(long, default_value = "all")]
    category: Category,
    /// List the hints too
    #[arg(long)]
    hints: bool,
    /// Also check URLs and remote branches
    #[arg(long)]
    online: bool,
    /// Write the report to the store's audit folder
    #[arg(long)]
    save: bool,
    /// Audit every store on this machine
    #[arg(long)]
    all: bool,
    /// Exit with 0 whatever is found
    #[arg(long)]
    exit_zero: bool,
}

impl Args {
    pub fn are_given(&self) -> bool {
        self.category != Category::All || self.hints || self.online || self.save || self.all || self.exit_zero
    }
}

pub fn run(global: &Global, args: &Args) -> Result<Exit> {
    let audits = if args.all { look_everywhere(global, args)? } else { vec![look(Context::find(global)?, args)?] };
    match global.format {
        Format::Json if args.all => report::print_json([
            json!({ "stores": audits.iter().map(|(_, audit)| json_of(audit)).collect::<Vec<_>>() }),
        ]),
        Format::Json => audits.iter().for_each(|(_, audit)| report::print_json_of(json_of(audit))),
        Format::Sarif => sarif::print(audits.iter().map(|(context, audit)| (&context.place, &audit.findings[..]))),
        Format::Markdown => audits
            .iter()
            .try_for_each(|(context, audit)| report_of(context, audit).map(|report| terminal::document(&report)))?,
        Format::Text | Format::Legacy => {
            terminal::paged(".".as_ref(), || audits.iter().for_each(|(context, audit)| print(context, audit, args)))
        }
    }
    for (context, audit) in audits.iter().filter(|_| args.save) {
        StoreRepo::require_changeable(&context.place)?;
        let name = format!("{}/{}.md", context.place.settings.audit_dir, context.clock.today);
        let file = report::file::save(&context.place, &context.place.root, &name, &report_of(context, audit)?, true)?;
        terminal::say(format!("Saved {}", folders::abbreviate(&file)));
    }
    let has_findings = audits.iter().any(|(_, audit)| report::exit_for(&audit.findings) == Exit::Findings);
    // Freeing every note one by one would only delay the exit.
    std::mem::forget(audits);
    Ok(if has_findings && !args.exit_zero { Exit::Findings } else { Exit::Done })
}

fn look(mut context: Context, args: &Args) -> Result<(Context, Audit)> {
    context.place.settings.online |= args.online;
    let mut audit = context.audit(&context.files())?;
    audit.findings.retain(|finding| args.category.holds(finding));
    if let Ok(Some(store)) = StoreRepo::find(&context.place, &crate::cli::terminal::Terminal) {
        snapshot::warn_of_deletion(&store)?;
    }
    Ok((context, audit))
}

fn look_everywhere(global: &Global, args: &Args) -> Result<Vec<(Context, Audit)>> {
    let audits = census::all().into_iter().map(|place| look(Context::at(place?, global), args));
    let audits: Vec<_> = audits
        .filter_map(|audit: Result<_>| audit.inspect_err(|cause| terminal::notice(&cause.to_string())).ok())
        .collect();
    if audits.is_empty() {
        return Err(Error::new("found no agent memory on this machine", "name a store: git memtriage --store DIR"));
    }
    Ok(audits)
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    place: Value,
    notes: usize,
    findings: &'a [Finding],
    kept: usize,
    limit: &'a Option<String>,
}

fn json_of(audit: &Audit) -> Json<'_> {
    let (place, notes) = (report::place_json(&audit.store.place), audit.store.open_notes().count());
    Json { place, notes, findings: &audit.findings, kept: audit.kept, limit: &audit.evidence.limit }
}

fn report_of(context: &Context, audit: &Audit) -> Result<String> {
    let unused =
        crate::review::usage::gather(&audit.store, &context.files(), &context.clock, &crate::cli::terminal::Terminal)?
            .unused(&audit.store, &context.clock);
    Ok(markdown::audit(context.clock.today, audit.store.open_notes().count(), &audit.findings, unused.as_deref()))
}

fn print(context: &Context, audit: &Audit, args: &Args) {
    let folder = folders::abbreviate(&context.place.root);
    terminal::say(Line::of(if args.all { Tone::Name } else { Tone::Dim }, format!("Store: {folder}")));
    report::text::print(audit.findings.iter().filter(|finding| args.hints || finding.severity != Severity::Hint));
    let kept = if audit.kept > 0 { format!(", {} kept", audit.kept) } else { String::new() };
    let summary =
        format!("{}: {}{kept}.", count(audit.store.open_notes().count(), "note"), report::text::tally(&audit.findings));
    match next_command(context, &audit.findings, args).filter(|_| !args.all) {
        Some(next) => terminal::next_step(&format!("{summary} Next: "), &format!("git memtriage {next}")),
        None => terminal::say(summary),
    }
}

fn next_command(context: &Context, findings: &[Finding], args: &Args) -> Option<String> {
    let store = StoreRepo::find(&context.place, &crate::cli::terminal::Terminal).ok().flatten();
    if let Some(open) = store.as_ref().and_then(|store| Branch::find(store).ok().flatten()) {
        terminal::say(format!(
            "{} is open, with {} not yet landed.",
            branch::short_name(&open.name),
            count(open.decisions.len(), "decision")
        ));
        return Some("status".into());
    }
    let warned = || {
        findings
            .iter()
            .filter(|finding| finding.severity != Severity::Hint && context.place.agent.care != Care::LookOnly)
    };
    let command = match warned().map(|finding| finding.actions.first()).collect::<Vec<_>>() {
        first if first.is_empty() => return (!findings.is_empty() && !args.hints).then(|| "--hints".into()),
        _ if warned().any(proposals::is_one) => "prune",
        first if first.contains(&Some(&Action::Fix)) => "sweep",
        first if first.contains(&Some(&Action::Compact)) => "compact",
        _ => "review",
    };
    Some(if store.is_some() { command.to_string() } else { format!("init, then git memtriage {command}") })
}
