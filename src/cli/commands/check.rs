//! `validate`, `impact` and `hook`: the checks that CI, git and the agent run.

use std::io::Read;

use super::*;
use crate::operations::{impact, sync, validate};
use crate::rules::{Finding, Severity};
use crate::store::{self, Page, locate};
use crate::text::safe;

/// The agent does not wait for a review that holds the lock; its next stop catches up.
const AGENT_LOCK_SECONDS: u64 = 2;

/// How many notes the line at the agent's start names.
const MOST_NAMED: usize = 8;

#[derive(clap::Args)]
pub struct ValidateArgs {
    /// Notes or folders; without any, the whole store
    #[arg(value_name = "FILE", conflicts_with = "staged")]
    files: Vec<PathBuf>,
    /// Check what is staged for the next commit
    #[arg(long)]
    staged: bool,
    /// Apply the shared store's whole table, and excuse no placeholder
    #[arg(long)]
    strict: bool,
    /// The old script's way to name a folder
    #[arg(long, hide = true)]
    all: bool,
}

pub fn validate(global: &Global, args: &ValidateArgs) -> Result<Exit> {
    let is_legacy = global.format == Format::Legacy;
    let in_old_code = |cause: Error| if is_legacy { cause.exiting(Exit::LegacyUsage) } else { cause };
    let mut context = find(global, &args.files).map_err(in_old_code)?;
    context.place.settings.strict |= args.strict || is_legacy;
    let mut notes = notes_to_check(&context, args, is_legacy).map_err(in_old_code)?;
    if is_legacy {
        let is_one_file = matches!(&args.files[..], [file] if !file.is_dir());
        notes.retain(|note| is_one_file || !store::is_index(&note.path));
        return Ok(legacy::print(&notes, !is_one_file));
    }
    let findings = validate::check(&context, &notes);
    let summary = format!("{}: {}", count(notes.len(), "file"), report::tally(&findings));
    match terminal::format() {
        Format::Json => print_json([place_json(&context.place), json!({ "notes": notes.len(), "findings": findings })]),
        Format::Sarif => sarif::print([(&context.place, &findings[..])]),
        Format::Markdown => terminal::document(&markdown::summary(&summary, &findings)),
        Format::Text | Format::Legacy => {
            text::print_serious(&findings, &notes, &context.place.settings);
            text::print(findings.iter().filter(|finding| finding.severity == Severity::Hint));
            say(format!("{summary}."));
        }
    }
    Ok(exit_with(report::count_of(&findings, Severity::Error) > 0))
}

/// A file is judged by the settings of its own store, and needs none.
fn find(global: &Global, files: &[PathBuf]) -> Result<Context> {
    let found = global.context();
    let (Some(first), None) = (files.first().map(|file| folders::real(file)), &global.store) else { return found };
    if found.as_ref().is_ok_and(|context| first.starts_with(&context.place.root) || !first.exists()) {
        return found;
    }
    let folder = first.ancestors().find(|folder| folder.is_dir());
    Ok(global.context_at(locate::find(folder, global.project.as_deref())?))
}

fn notes_to_check(context: &Context, args: &ValidateArgs, is_legacy: bool) -> Result<Vec<Page>> {
    if args.staged {
        return validate::staged(&context.open_repo()?);
    }
    if args.files.is_empty() {
        return context.load(&context.files()).map(|store| store.indexes.into_iter().chain(store.notes).collect());
    }
    let named = args.files.iter().map(|file| validate::named(context, file, is_legacy));
    Ok(named.collect::<Result<Vec<_>>>()?.concat())
}

#[derive(clap::Args)]
pub struct ImpactArgs {
    /// A..B, A...B, or a commit that HEAD is compared with; without it, what is staged
    range: Option<String>,
    /// Exit with 0 whatever is found
    #[arg(long)]
    exit_zero: bool,
}

pub fn impact(context: &Context, args: &ImpactArgs) -> Result<Exit> {
    let findings = impact::findings(context, args.range.as_deref())?;
    match terminal::format() {
        Format::Json => print_json([place_json(&context.place), json!({ "findings": findings })]),
        Format::Sarif => sarif::print([(&context.place, &findings[..])]),
        Format::Markdown => terminal::document(&markdown::summary(&impact_summary(&findings), &findings)),
        _ if findings.is_empty() => say(impact_summary(&findings) + "."),
        _ => print_impact(&findings),
    }
    Ok(exit_with(!args.exit_zero && report::is_any_serious(&findings)))
}

fn impact_summary(findings: &[Finding]) -> String {
    match findings.iter().map(|finding| &finding.note).collect::<foldhash::HashSet<_>>().len() {
        0 => "This change makes no note false".to_string(),
        notes => format!("This change makes {} false", count(notes, "note")),
    }
}

fn print_impact(findings: &[Finding]) {
    if !findings.is_empty() {
        text::print(findings);
        let command = if findings.iter().any(|finding| finding.fix.is_some()) { "sweep" } else { "review" };
        let lead = format!("{}. With the change in HEAD: ", impact_summary(findings));
        terminal::next_step(&lead, &format!("git memtriage {command}"));
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Event {
    /// Refuses a staged note that has an error
    PreCommit,
    /// Says which notes the staged code makes false, and lets the commit through
    Impact,
    /// Snapshots an agent's session
    Snapshot,
    /// Tells the agent which notes are proven false
    Warn,
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct AgentInput {
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    hook_event_name: String,
}

pub fn hook(global: &Global, event: Event) -> Result<Exit> {
    // This branch or worktree may not have the store.
    if global.store.as_ref().is_some_and(|store| !store.exists()) {
        return Ok(Exit::Done);
    }
    let outcome = match event {
        Event::PreCommit => return pre_commit(&global.context()?),
        Event::Impact => global.context().and_then(|at| impact::findings(&at, None)).map(|found| print_impact(&found)),
        Event::Snapshot => for_agent(global, snapshot_session),
        Event::Warn => for_agent(global, warn),
    };
    outcome.unwrap_or_else(|cause| terminal::notice(&format!("git memtriage: {cause}")));
    Ok(Exit::Done)
}

fn pre_commit(context: &Context) -> Result<Exit> {
    let Some(store) = context.find_repo()? else { return Ok(Exit::Done) };
    let notes = validate::staged(&store)?;
    let findings = validate::check(context, &notes);
    text::print_serious(&findings, &notes, &context.place.settings);
    if report::count_of(&findings, Severity::Error) == 0 {
        return Ok(Exit::Done);
    }
    say("git memtriage refused the commit. Correct the note and stage it again, or put it away: git memtriage \
        quarantine NOTE");
    Ok(Exit::Findings)
}

/// A project without a store is no fault: the hook runs in every project.
fn for_agent(global: &Global, work: fn(Context, &AgentInput) -> Result<()>) -> Result<()> {
    let input: AgentInput = serde_json::from_reader(std::io::stdin().lock().take(16 << 20)).unwrap_or_default();
    if let Some(folder) = &input.cwd {
        std::env::set_current_dir(folder).ok();
    }
    global.context().map_or(Ok(()), |context| work(context, &input))
}

fn snapshot_session(mut context: Context, input: &AgentInput) -> Result<()> {
    context.place.settings.lock_timeout = AGENT_LOCK_SECONDS;
    if context.find_repo()?.is_some() {
        // What changed before a session began is not its work.
        let session = if input.hook_event_name == "SessionStart" { None } else { input.session_id.as_deref() };
        sync::take_snapshot(&context, &context.writable()?, session)?;
    }
    Ok(())
}

fn warn(mut context: Context, _: &AgentInput) -> Result<()> {
    context.place.settings.online = false;
    let audit = Audit::of(&context.place, &context.files(), &context.clock)?;
    let proven = audit.findings.iter().filter(|finding| finding.proves_false());
    let mut notes: Vec<String> = proven.map(|finding| safe::argument(&finding.note)).collect();
    notes.dedup();
    if !notes.is_empty() {
        let more = if notes.len() > MOST_NAMED { " and more" } else { "" };
        let named = notes[..notes.len().min(MOST_NAMED)].join(", ");
        let found = format!("git memtriage found false claims in {}", count(notes.len(), "memory note"));
        say(format!("{found}: {named}{more}. Before you act on one, run `git memtriage show NOTE`."));
    }
    Ok(())
}
