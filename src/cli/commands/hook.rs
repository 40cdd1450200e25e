//! `hook`: what git and the agent run.

use std::io::Read;
use std::path::PathBuf;

use super::{Context, impact, snapshot, validate};
use crate::audit::Audit;
use crate::cli::{Format, Global, report, terminal};
use crate::error::{Exit, Result};
use crate::review::StoreRepo;
use crate::rules::{self, Severity};
use crate::store::{Page, locate};
use crate::text::{count, safe};

/// The agent does not wait for a review that holds the lock; its next stop catches up.
const AGENT_LOCK_SECONDS: u64 = 2;

/// How many notes the line at the agent's start names.
const MOST_NAMED: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = "pre-commit")]
    event: Event,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Event {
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

pub fn run(global: &Global, args: &Args) -> Result<Exit> {
    // This branch or worktree may not have the store.
    if global.store.as_ref().is_some_and(|store| !store.exists()) {
        return Ok(Exit::Done);
    }
    let outcome = match args.event {
        Event::PreCommit => return pre_commit(&Context::find(global)?),
        Event::Impact => Context::find(global).and_then(|context| impact::warn_of_staged(&context)),
        Event::Snapshot => for_agent(global, snapshot_session),
        Event::Warn => for_agent(global, warn),
    };
    outcome.unwrap_or_else(|cause| terminal::notice(&format!("git memtriage: {cause}")));
    Ok(Exit::Done)
}

fn pre_commit(context: &Context) -> Result<Exit> {
    // The validator builds its searchers on first use, which can happen while the staging area is read.
    let settings = context.place.settings.clone();
    rayon::spawn(move || drop(rules::validate(&Page::from_bytes("note.md", b"A note."), &settings)));
    let notes = StoreRepo::find(&context.place, &crate::cli::terminal::Terminal)?
        .map(|store| validate::staged(&store))
        .transpose()?
        .unwrap_or_default();
    let findings = validate::check(context, &notes);
    validate::print(context, &notes, &findings);
    if report::count_of(&findings, Severity::Error) == 0 {
        return Ok(Exit::Done);
    }
    terminal::say(
        "git memtriage refused the commit. Correct the note and stage it again, or put it away: git memtriage \
            quarantine NOTE",
    );
    Ok(Exit::Findings)
}

/// A project without a store is no fault: the hook runs in every project.
fn for_agent(global: &Global, work: fn(Context, &AgentInput) -> Result<()>) -> Result<()> {
    let input: AgentInput = serde_json::from_reader(std::io::stdin().lock().take(16 << 20)).unwrap_or_default();
    if let Some(folder) = &input.cwd {
        std::env::set_current_dir(folder).ok();
    }
    let Ok(place) = locate::find(global.store.as_deref(), global.project.as_deref()) else { return Ok(()) };
    work(Context { format: Format::Text, ..Context::at(place, global) }, &input)
}

fn snapshot_session(mut context: Context, input: &AgentInput) -> Result<()> {
    context.place.settings.lock_timeout = AGENT_LOCK_SECONDS;
    if StoreRepo::find(&context.place, &crate::cli::terminal::Terminal)?.is_some() {
        // What changed before a session began is not its work.
        let session = input.session_id.as_deref().filter(|_| input.hook_event_name != "SessionStart");
        snapshot::take(&context, &context.writable()?, session)?;
    }
    Ok(())
}

fn warn(mut context: Context, _: &AgentInput) -> Result<()> {
    context.place.settings.online = false;
    let audit = Audit::of(&context.place, &context.files(), &context.clock)?;
    let mut notes: Vec<String> = audit
        .findings
        .iter()
        .filter(|finding| finding.proves_false())
        .map(|finding| safe::argument(&finding.note))
        .collect();
    notes.dedup();
    if !notes.is_empty() {
        let more = if notes.len() > MOST_NAMED { " and more" } else { "" };
        let named = notes[..notes.len().min(MOST_NAMED)].join(", ");
        terminal::say(format!(
            "git memtriage found false claims in {}: {named}{more}. Before you act on one, run `git memtriage show \
                NOTE`.",
            count(notes.len(), "memory note")
        ));
    }
    Ok(())
}
