//! `hook`: what git and the agent run.

use std::io::Read;

use super::*;
use crate::agents::hooks::{Event, Moment};
use crate::error::OrLog;
use crate::git::{self, Repo};
use crate::operations::hooks::ledger::Ledger;
use crate::operations::hooks::{facts, snapshots, turn};
use crate::operations::judge::scratch::UNDER_JUDGE;
use crate::operations::{self, sync, validate};
use crate::rules::Severity;

/// The agent does not wait for a review that holds the lock; its next stop catches up.
const AGENT_LOCK_SECONDS: u64 = 2;

/// Where Claude Code's session began.
const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";

/// Of the files that one command names, how many are checked.
const MOST_FILES: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = "pre-commit")]
    hook: Hook,
    /// The agent that runs it, where its input does not say
    #[arg(long)]
    host: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Hook {
    /// Refuses a staged note that has an error
    PreCommit,
    /// Says what the staged code makes false or bears on, and lets the commit through
    Impact,
    /// Snapshots an agent's session
    Snapshot,
    /// Tells the agent what is proven false
    Warn,
    /// Tells the agent what is false in the note that it has just read or written
    Read,
    /// Tells the agent which statements its own work bears on
    Turn,
}

pub fn hook(global: &Global, args: &Args) -> Result<Exit> {
    // This branch or worktree may not have the store.
    if global.store.as_ref().is_some_and(|store| !store.exists()) {
        return Ok(Exit::Done);
    }
    let outcome = match args.hook {
        Hook::PreCommit => return pre_commit(&global.store_alone()?),
        Hook::Impact => staged_impact(global),
        _ if std::env::var_os(UNDER_JUDGE).is_some() => Ok(()),
        Hook::Snapshot => snapshot_session(global, &event_of(args)),
        Hook::Warn => warn(global, &event_of(args)),
        Hook::Read => read(global, &event_of(args)),
        Hook::Turn => end_turn(global, &event_of(args)),
    };
    outcome.unwrap_or_else(|cause| terminal::notice(&format!("git memtriage: {cause}")));
    Ok(Exit::Done)
}

fn staged_impact(global: &Global) -> Result<()> {
    let impacts = operations::impact::of(&global.parts_for_hook()?, None)?;
    if impact::is_worth_telling(&impacts) {
        impact::print(&impacts, None);
    }
    Ok(())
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

/// Reads the agent's input, and goes to its project.
fn event_of(args: &Args) -> Event {
    let input = serde_json::from_reader(std::io::BufReader::new(std::io::stdin().take(16 << 20))).unwrap_or_default();
    let event = Event::of(&input, args.host.as_deref());
    // The input's folder follows the agent's `cd`, perhaps out of the project.
    if let Some(folder) = worktree_of(&event).or(folders::from_env(PROJECT_DIR)).or(event.folder.clone()) {
        std::env::set_current_dir(folder).ok();
    }
    event
}

/// Another worktree of the project, if the agent has gone into one.
fn worktree_of(event: &Event) -> Option<PathBuf> {
    let (project, here) = (folders::from_env(PROJECT_DIR)?, event.folder.as_ref()?);
    if git::checkout_around(&project) == git::checkout_around(here) {
        return None;
    }
    let [project, here] = [&project, here].map(|folder| Repo::around(folder).or_log().flatten());
    project.zip(here).filter(|(project, here)| project.shared_dir() == here.shared_dir()).map(|(_, here)| here.root)
}

/// The work in a worktree starts where the agent is first seen in it.
fn start_in_worktree(global: &Global, event: &Event) -> Result<()> {
    let Some(repo) = worktree_of(event).map(|worktree| Repo::around(&worktree)).transpose()?.flatten() else {
        return Ok(());
    };
    match ledger_of(event) {
        Some(ledger) if ledger.session().is_none() => turn::begin(&ledger, &repo, &parts_of(global)),
        _ => Ok(()),
    }
}

/// A project without memory is no fault: the hooks run in every project. They never use the network.
fn parts_of(global: &Global) -> Vec<Context> {
    let mut parts = global.parts().unwrap_or_default();
    parts.iter_mut().for_each(|context| context.place.settings.online = false);
    parts
}

fn checkout() -> PathBuf {
    let here = folders::real(".".as_ref());
    git::checkout_around(&here).unwrap_or(here)
}

/// `None` where the event names no session, or the cache cannot be written.
fn ledger_of(event: &Event) -> Option<Ledger> {
    Ledger::open(&checkout(), event.session.as_ref()?).or_log()
}

/// With the plugin and the user's own settings, each hook runs twice. Only the first speaks.
fn tell_once(event: &Event, moment: Moment, text: &str) {
    if ledger_of(event).and_then(|ledger| ledger.is_news(text).or_log()).unwrap_or(true) {
        terminal::json(event.tell(moment, text));
    }
}

fn snapshot_session(global: &Global, event: &Event) -> Result<()> {
    let Ok(mut context) = global.store_alone() else { return Ok(()) };
    context.place.settings.lock_timeout = AGENT_LOCK_SECONDS;
    if context.find_repo()?.is_some() {
        let store = context.writable()?;
        sync::take_snapshot(&context, &store, snapshots::writer(&context.place, event)?.as_deref())?;
    }
    Ok(())
}

fn warn(global: &Global, event: &Event) -> Result<()> {
    if let Some(text) = facts::at_start(&parts_of(global))? {
        tell_once(event, Moment::Start, &text);
    }
    Ok(())
}

fn read(global: &Global, event: &Event) -> Result<()> {
    let real = |file: &PathBuf| folders::real(&event.folder.clone().unwrap_or_default().join(file));
    let written = Vec::from_iter(event.written.iter().map(real));
    let by_command =
        event.read.iter().filter(|_| event.is_command).map(real).filter(|file| turn::was_just_changed(file));
    let touched = Vec::from_iter(written.iter().cloned().chain(by_command));
    if let Some(ledger) = if touched.is_empty() { None } else { ledger_of(event) } {
        turn::note_written(&ledger, &checkout(), &touched).or_log();
    }
    start_in_worktree(global, event).or_log();
    let named = event.written.iter().chain(&event.read).filter(|file| facts::may_be_memory(file));
    let files = std::collections::BTreeSet::from_iter(named.map(real).filter(|file| file.is_file()));
    let (parts, mut texts) = (if files.is_empty() { Vec::new() } else { parts_of(global) }, Vec::new());
    for file in files.iter().take(MOST_FILES) {
        for context in &parts {
            texts.extend(facts::of_file(context, file, written.contains(file))?);
        }
    }
    if !texts.is_empty() {
        tell_once(event, Moment::AfterTool, &texts.join("\n"));
    }
    Ok(())
}

fn end_turn(global: &Global, event: &Event) -> Result<()> {
    start_in_worktree(global, event)?;
    let Some(repo) = Repo::around(&checkout())? else { return Ok(()) };
    let Some(ledger) = ledger_of(event) else { return Ok(()) };
    match event.moment {
        Some(Moment::Start) if !event.is_compaction => turn::begin(&ledger, &repo, &parts_of(global))?,
        Some(Moment::EndOfTurn) if !event.is_extra_step => {
            if let Some(text) = turn::end(&ledger, &repo, || parts_of(global))? {
                terminal::json(event.go_on(&text));
            }
        }
        _ => {}
    }
    Ok(())
}
