//! `audit` and `stores`: every finding, in one store or in all.

use super::*;
use crate::agents::Layout;
use crate::decision::proposals;
use crate::operations::due::{self, Share};
use crate::operations::open_review::OpenReview;
use crate::operations::{self, stores};
use crate::review::{Log, StoreRepo, branch, usage, wipe};
use crate::rules::{Action, Category, Finding, Severity};
use crate::store::loads::{self, Load};
use crate::store::{Budget, Store, census};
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
    /// List each finding, also where one commit is the cause of many, and say what each agent loads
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
    let (mut audits, mut beside): (Vec<(Context, Audit)>, _) = if args.all {
        (
            stores::each(global.today, &Terminal, |context| look(vec![context], args)).into_iter().flatten().collect(),
            None,
        )
    } else {
        let parts = global.parts()?;
        if !global.instructions && !parts[0].is_store() {
            say_there_is_no_store(&parts[0]);
        }
        let mut audits = look(parts, args)?;
        let beside = audits.split_off(1).pop();
        (audits, beside)
    };
    if matches!(global.format, Format::Sarif | Format::Github) {
        for (context, audit) in audits.iter_mut().chain(&mut beside) {
            crate::operations::for_forge::screen_findings(context, &mut audit.findings)?;
        }
    }
    let both = || audits.iter().chain(&beside);
    if audits.is_empty() {
        return Err(Error::new("found no agent memory on this machine", "name a store: git memtriage --store DIR"));
    }
    let as_json = audits
        .iter()
        .map(|(context, audit)| report::audit::json(audit, beside.as_ref().map(|(_, audit)| audit), &context.clock));
    match global.format {
        Format::Json if args.all => print_json([json!({ "stores": Vec::from_iter(as_json) })]),
        Format::Json => as_json.for_each(report::print_object),
        Format::Sarif => sarif::print("audit", both().map(|(context, audit)| (&context.place, &audit.findings[..]))),
        Format::Github => both().for_each(|(context, audit)| github::print_serious(&context.place, &audit.findings)),
        Format::Markdown => {
            for (context, audit) in &audits {
                terminal::document(&report_of(context, audit)?);
            }
            for (_, audit) in beside.iter().filter(|(_, audit)| !audit.findings.is_empty()) {
                terminal::document(&markdown::summary("Instruction files", &audit.findings));
            }
        }
        Format::Text | Format::Legacy if args.all => {
            terminal::paged(".".as_ref(), || audits.iter().for_each(|part| print(&[part], args)))
        }
        Format::Text | Format::Legacy => terminal::paged(".".as_ref(), || print(&Vec::from_iter(both()), args)),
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

fn say_there_is_no_store(files: &Context) {
    terminal::notice("found no memory store, so this is about the project's instruction files");
    if let Some(stranded) = census::stranded_from(&files.place.root) {
        let adopt = advice::command(format!("adopt {}", safe::argument(&stranded.to_string_lossy())));
        terminal::notice(&format!("this store may be the project's: {adopt}"));
    }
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

fn print(parts: &[&(Context, Audit)], args: &Args) {
    // Without a project there is nothing to read a note against.
    let with_project = parts.iter().filter(|(_, audit)| audit.project.is_some());
    let read = Share::of(&Vec::from_iter(with_project.flat_map(|(context, audit)| due::of(audit, &context.clock))));
    let summary = summary_of(parts, read);
    let next = if args.all { None } else { next_command(parts, read, args) };
    let conclude = || match &next {
        Some(next) => terminal::next_step(&format!("{summary} Next: "), next),
        None => say(&summary),
    };
    let listed = Vec::from_iter(parts.iter().map(|(context, audit)| {
        let shown = audit.findings.iter().filter(|finding| args.hints || finding.severity != Severity::Hint);
        (context, causes::split(shown, |finding| if args.verbose { None } else { causes::of_warning(finding) }))
    }));
    let is_long =
        listed.iter().map(|(_, (groups, rest))| 2 * groups.len() + rest.len()).sum::<usize>() > MOST_ON_FIRST_SCREEN;
    for (number, (context, (groups, rest))) in listed.iter().enumerate() {
        let title = format!("{}: {}", context.place.policy.heading, folders::abbreviate(&context.place.root));
        say(Line::of(if args.all { Tone::Name } else { Tone::Dim }, title));
        // The first screen says what happened, and what to run.
        if is_long && number == 0 {
            conclude();
            say("");
        }
        groups.iter().for_each(|(commit, group)| causes::print(commit, group));
        text::print(rest.iter().copied());
    }
    if args.verbose {
        parts.iter().for_each(|(_, audit)| print_loads(&audit.store));
    }
    if listed.iter().any(|(_, (groups, _))| !groups.is_empty()) {
        say(Line::of(Tone::Dim, "`--verbose` lists each; `fix --cause COMMIT` repairs those of one commit."));
    }
    conclude();
}

fn print_loads(store: &Store) {
    for index in store.limited_indexes() {
        let (agent, budget) = (store.place.agent.name, Budget::of(index));
        let lines = count(budget.lines, "line");
        say(Line::of(
            Tone::Dim,
            format!("{agent} loads {} at the start: {lines}, {}% of its limit", index.path, budget.percent()),
        ));
    }
    for Load { agent, files } in loads::at_start(store) {
        let size = files.iter().map(|page| page.bytes.len()).sum::<usize>().div_ceil(1024);
        let names = Vec::from_iter(files.iter().map(|page| page.path.as_str())).join(", ");
        say(Line::of(Tone::Dim, format!("{agent} loads {size} KB at the start: {}", crate::text::shorten(&names, 80))));
    }
}

/// "41 notes and 2 files: 3 warnings, 5 hints, 2 stopgaps; 40% read and current."
fn summary_of(parts: &[&(Context, Audit)], read: Share) -> String {
    let sizes = parts.iter().map(|(context, audit)| count(audit.store.open_notes().count(), context.place.policy.unit));
    let findings = Vec::from_iter(parts.iter().flat_map(|(_, audit)| audit.findings.iter().cloned()));
    let kept = match parts.iter().map(|(_, audit)| audit.kept).sum::<usize>() {
        0 => String::new(),
        kept => format!(", {kept} kept"),
    };
    let stopgaps = match stopgaps_in(parts) {
        0 => String::new(),
        stopgaps => format!(", {}", count(stopgaps, "stopgap")),
    };
    let current = (read.current * 100).checked_div(read.current + read.due());
    let current = current.map(|percent| format!("; {percent}% read and current")).unwrap_or_default();
    format!("{}: {}{stopgaps}{kept}{current}.", Vec::from_iter(sizes).join(" and "), report::tally(&findings))
}

fn stopgaps_in(parts: &[&(Context, Audit)]) -> usize {
    parts.iter().map(|(_, audit)| audit.stopgaps()).sum()
}

fn next_command(parts: &[&(Context, Audit)], read: Share, args: &Args) -> Option<String> {
    let open = OpenReview::of(&parts.first()?.0).unwrap_or_default();
    if let Some(part) = open.parts.first() {
        let (name, decisions) = (branch::short_name(&part.branch.name), count(open.decisions.len(), "decision"));
        terminal::notice(&format!("{name} is open, with {decisions} not yet landed"));
        return Some(advice::command("status"));
    }
    let is_faulty = |(context, audit): &&(Context, Audit)| {
        report::is_any_serious(&audit.findings) && context.place.agent.layout != Layout::LookOnly
    };
    let faulty = Vec::from_iter(parts.iter().copied().filter(is_faulty));
    let may_decide = parts.iter().any(|(context, _)| context.place.agent.layout != Layout::LookOnly);
    let reader = agents::usual_judge().filter(|_| read.due() > 0 && may_decide);
    let with_reader = reader.map(|agent| advice::command(format!("fix --with {agent}")));
    if faulty.iter().any(|(context, audit)| has_repair(context, audit)) {
        return with_reader.or(Some(advice::command("fix")));
    }
    if faulty.iter().any(|(context, _)| context.is_store() && !matches!(context.find_repo(), Ok(Some(_)))) {
        return Some(format!("{}, then {}", advice::command("init"), advice::command("review")));
    }
    if !faulty.is_empty() {
        return Some(advice::command("review"));
    }
    if with_reader.is_some() {
        return with_reader;
    }
    if stopgaps_in(parts) > 0 && read.due() > 0 {
        return Some(advice::command("judge --dry-run"));
    }
    // A model has read the stopgap and left it, so it is a person's to rewrite.
    let with_stopgap = parts.iter().find_map(|(_, audit)| {
        audit
            .store
            .pages()
            .find(|page| audit.evidence.records.of(page).stopgaps() > 0 && !audit.store.is_index(&page.path))
    });
    if let Some(page) = with_stopgap.filter(|_| may_decide) {
        return Some(advice::command(format!("edit {}", crate::text::safe::argument(&page.path))));
    }
    let has_hints = parts.iter().any(|(_, audit)| !audit.findings.is_empty());
    (has_hints && !args.hints).then(|| advice::command("--hints"))
}

/// Whether `fix` would do something about a warning.
fn has_repair(context: &Context, audit: &Audit) -> bool {
    let is_for_fix = |finding: &&Finding| {
        finding.severity != Severity::Hint
            && (proposals::is_one(finding) || finding.is_repairable() || finding.asks_for(Action::Compact))
    };
    let for_fix = Vec::from_iter(audit.findings.iter().filter(is_for_fix));
    if for_fix.is_empty() {
        return false;
    }
    // The log takes a pass over the whole history.
    let has_log = |store: &StoreRepo| audit.evidence.may_have_decisions() || Log::has_squashed(store).unwrap_or(true);
    let log = context.find_repo().ok().flatten().filter(has_log).and_then(|store| Log::read(&store).ok());
    let refused = log.map(|log| log.refused()).unwrap_or_default();
    let has_one = for_fix.iter().any(|finding| !audit.is_among(finding, &refused));
    if !has_one {
        context.ui.notice("`fix` does not repeat a repair that was taken back; `review` can");
    }
    has_one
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
        terminal::next_step(
            &format!("{lead}, run: "),
            &advice::command(format!("adopt {}", safe::argument(&row.store))),
        );
    }
}
