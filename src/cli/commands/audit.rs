//! `audit` and `stores`: every finding, in one store or in all.

use super::*;
use crate::agents::Layout;
use crate::decision::proposals;
use crate::operations::{self, stores};
use crate::review::{Branch, Log, StoreRepo, branch, usage, wipe};
use crate::rules::{Action, Category, Finding, Severity};
use crate::text::safe;

const MOST_ON_FIRST_SCREEN: usize = 16;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Only this kind of finding
    #[arg(long, default_value = "all")]
    category: Category,
    /// List the hints too
    #[arg(long)]
    hints: bool,
    /// List each finding, also where one commit is the cause of many
    #[arg(long, short)]
    verbose: bool,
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
        self.category != Category::All
            || self.hints
            || self.verbose
            || self.online
            || self.save
            || self.all
            || self.exit_zero
    }
}

pub fn audit(global: &Global, args: &Args) -> Result<Exit> {
    let (audits, beside) = if args.all {
        (
            stores::each(global.today, &Terminal, |context| look(vec![context], args)).into_iter().flatten().collect(),
            None,
        )
    } else {
        let first = global.context()?;
        let second = global.beside(&first.place)?;
        let mut audits = look([first].into_iter().chain(second).collect(), args)?;
        let beside = audits.split_off(1).pop();
        (audits, beside)
    };
    let both = || audits.iter().chain(&beside);
    if audits.is_empty() {
        return Err(Error::new("found no agent memory on this machine", "name a store: git memtriage --store DIR"));
    }
    let as_json = audits.iter().map(|(_, audit)| report::audit::json(audit, beside.as_ref().map(|(_, audit)| audit)));
    match global.format {
        Format::Json if args.all => print_json([json!({ "stores": Vec::from_iter(as_json) })]),
        Format::Json => as_json.for_each(report::print_object),
        Format::Sarif => sarif::print(both().map(|(context, audit)| (&context.place, &audit.findings[..]))),
        Format::Markdown => {
            for (context, audit) in &audits {
                terminal::document(&report_of(context, audit)?);
            }
            for (_, audit) in beside.iter().filter(|(_, audit)| !audit.findings.is_empty()) {
                terminal::document(&markdown::summary("Instruction files", &audit.findings));
            }
        }
        Format::Text | Format::Legacy => terminal::paged(".".as_ref(), || {
            both()
                .enumerate()
                .for_each(|(number, (context, audit))| print(context, audit, args, number >= audits.len()))
        }),
    }
    if args.save {
        for (context, audit) in &audits {
            StoreRepo::require_changeable(&context.place)?;
            if !context.place.policy.has_own_folder {
                return Err(Error::new(
                    "a report is saved in a store, and not in the project",
                    "print it: git memtriage --format markdown",
                ));
            }
            let name = format!("{}/{}.md", context.place.settings.audit_dir, context.clock.today);
            let file =
                operations::report::save(context, &context.place.root, &name, &report_of(context, audit)?, true)?;
            say(format!("Saved {}", folders::abbreviate(&file)));
        }
    }
    Ok(exit_with(!args.exit_zero && both().any(|(_, audit)| report::is_any_serious(&audit.findings))))
}

fn look(mut contexts: Vec<Context>, args: &Args) -> Result<Vec<(Context, Audit)>> {
    contexts.iter_mut().for_each(|context| context.place.settings.online |= args.online);
    let mut audits = operations::audit_all(&contexts)?;
    for (context, audit) in contexts.iter().zip(&mut audits) {
        audit.findings.retain(|finding| args.category.holds(finding));
        if let Ok(Some(store)) = context.find_repo() {
            wipe::warn(&store)?;
        }
    }
    Ok(contexts.into_iter().zip(audits).collect())
}

fn report_of(context: &Context, audit: &Audit) -> Result<String> {
    let usage = usage::gather(&audit.store, &context.files(), &context.clock, context.ui)?;
    let unused = usage.unused(&audit.store, &context.clock);
    Ok(markdown::audit(context.clock.today, audit.store.open_notes().count(), &audit.findings, unused.as_deref()))
}

/// `is_second`: the store came first, so a command for these files needs a flag.
fn print(context: &Context, audit: &Audit, args: &Args, is_second: bool) {
    let flag = if is_second { " --instructions" } else { "" };
    let (heading, unit) = (context.place.policy.heading, context.place.policy.unit);
    let folder = folders::abbreviate(&context.place.root);
    say(Line::of(if args.all { Tone::Name } else { Tone::Dim }, format!("{heading}: {folder}")));
    let shown = audit.findings.iter().filter(|finding| args.hints || finding.severity != Severity::Hint);
    let (groups, rest) = causes::split(shown, |finding| causes::of_warning(finding).filter(|_| !args.verbose));
    let summary = summary_of(audit, unit);
    let next =
        next_command(context, audit, args).filter(|_| !args.all).map(|next| format!("git memtriage {next}{flag}"));
    let conclude =
        || next.as_ref().map_or_else(|| say(&summary), |next| terminal::next_step(&format!("{summary} Next: "), next));
    // The first screen says what happened, and what to run.
    if 2 * groups.len() + rest.len() > MOST_ON_FIRST_SCREEN {
        conclude();
        say("");
    }
    groups.iter().for_each(|(commit, group)| causes::print(commit, group));
    text::print(rest);
    if !groups.is_empty() {
        say(Line::of(Tone::Dim, "`--verbose` lists each; `fix --cause COMMIT` repairs those of one commit."));
    }
    conclude();
}

fn summary_of(audit: &Audit, unit: &str) -> String {
    let kept = if audit.kept > 0 { format!(", {} kept", audit.kept) } else { String::new() };
    let notes = count(audit.store.open_notes().count(), unit);
    format!("{notes}: {}{kept}.", report::tally(&audit.findings))
}

fn next_command(context: &Context, audit: &Audit, args: &Args) -> Option<String> {
    let (store, findings) = (context.find_repo().ok().flatten(), &audit.findings);
    if let Some(open) = store.as_ref().and_then(|store| Branch::find(store).ok().flatten()) {
        let decisions = count(open.decisions.len(), "decision");
        terminal::notice(&format!("{} is open, with {decisions} not yet landed", branch::short_name(&open.name)));
        return Some("status".into());
    }
    if !report::is_any_serious(findings) || context.place.agent.layout == Layout::LookOnly {
        return (!findings.is_empty() && !args.hints).then(|| "--hints".into());
    }
    // The log takes a pass over the whole history.
    let has_log = |store: &&StoreRepo| audit.evidence.may_have_decisions() || Log::has_squashed(store).unwrap_or(true);
    let log = store.as_ref().filter(has_log).and_then(|store| Log::read(store).ok());
    let refused = log.map(|log| log.refused()).unwrap_or_default();
    let is_for_fix = |finding: &&Finding| {
        finding.severity != Severity::Hint
            && (proposals::is_one(finding) || finding.is_repairable() || finding.asks_for(Action::Compact))
    };
    let mut for_fix = findings.iter().filter(is_for_fix).peekable();
    let has_repairs = for_fix.peek().is_some();
    if for_fix.any(|finding| !refused.contains(&audit.fingerprint(finding))) {
        return Some("fix".into());
    }
    if has_repairs {
        terminal::notice("`fix` does not repeat a repair that was taken back; `review` can");
    }
    Some(if store.is_some() { "review" } else { "init, then git memtriage review" }.into())
}

pub fn stores(global: &Global) -> Exit {
    let rows = stores::worst_first(global.today, &Terminal);
    if terminal::is_json() {
        print_json([json!({ "stores": rows })]);
    } else {
        rows.iter().for_each(print_store);
        say(format!("{} on this machine.", count(rows.len(), "store")));
    }
    Exit::Done
}

fn print_store(row: &stores::Summary) {
    let short = |path: &String| folders::abbreviate(path.as_ref());
    let title = row.project.as_ref().map_or(if row.stranded { "Stranded" } else { "For every project" }.into(), short);
    say(Line::of(Tone::Strong, title).and(Tone::Dim, format!("  {}", row.agent)));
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
