//! `hook`: what git and the agent run.

use std::io::Read;

use super::check::{print_impact, with_impact};
use super::*;
use crate::operations::agent_sessions::{self, Event as AgentInput};
use crate::operations::judge::scratch::UNDER_JUDGE;
use crate::operations::{on_read, sync, validate};
use crate::rules::{Finding, Severity};
use crate::text::safe;

/// The agent does not wait for a review that holds the lock; its next stop catches up.
const AGENT_LOCK_SECONDS: u64 = 2;

/// How many notes the line at the agent's start names.
const MOST_NAMED: usize = 8;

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
    /// Tells the agent what is false in the note that it has just read or written
    Read,
}

pub fn hook(global: &Global, event: Event) -> Result<Exit> {
    // This branch or worktree may not have the store.
    if global.store.as_ref().is_some_and(|store| !store.exists()) {
        return Ok(Exit::Done);
    }
    let is_for_agent = matches!(event, Event::Snapshot | Event::Read | Event::Warn);
    if is_for_agent && std::env::var_os(UNDER_JUDGE).is_some() {
        return Ok(Exit::Done);
    }
    let outcome = match event {
        Event::PreCommit => return pre_commit(&global.store_alone()?),
        Event::Impact => global
            .parts_for_hook()
            .and_then(|mut parts| with_impact(global, parts.split_off(1).pop(), parts.remove(0), None))
            .map(|found| print_impact(&found)),
        Event::Snapshot => for_agent(global, snapshot_session),
        Event::Read => for_agent(global, read),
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

fn for_agent(global: &Global, work: fn(&Global, &AgentInput) -> Result<()>) -> Result<()> {
    let input: AgentInput = serde_json::from_reader(std::io::stdin().lock().take(16 << 20)).unwrap_or_default();
    // The input's folder follows the agent's `cd`, perhaps out of the project.
    if let Some(folder) = folders::from_env("CLAUDE_PROJECT_DIR").or(input.cwd.clone()) {
        std::env::set_current_dir(folder).ok();
    }
    work(global, &input)
}

/// A project without a store is no fault: the hook runs in every project.
fn snapshot_session(global: &Global, input: &AgentInput) -> Result<()> {
    let Ok(mut context) = global.store_alone() else { return Ok(()) };
    context.place.settings.lock_timeout = AGENT_LOCK_SECONDS;
    if context.find_repo()?.is_some() {
        let store = context.writable()?;
        sync::take_snapshot(&context, &store, agent_sessions::writer(&context.place, input)?.as_deref())?;
    }
    Ok(())
}

fn warn(global: &Global, _: &AgentInput) -> Result<()> {
    global.parts().unwrap_or_default().into_iter().try_for_each(|part| {
        let unit = if part.is_store() { "memory note" } else { "instruction file" };
        warn_of(part, unit, "")
    })
}

fn warn_of(mut context: Context, unit: &str, flag: &str) -> Result<()> {
    context.place.settings.online = false;
    let audit = Audit::of(&context.place, &context.files(), &context.clock)?;
    let notes_with = |is_wanted: fn(&&Finding) -> bool| {
        let mut seen = foldhash::HashSet::default();
        Vec::from_iter(
            audit
                .findings
                .iter()
                .filter(is_wanted)
                .filter(|finding| seen.insert(&finding.note))
                .map(|finding| safe::argument(&finding.note)),
        )
    };
    let (false_notes, mut changed) =
        (notes_with(|finding| finding.proves_false()), notes_with(|finding| finding.casts_doubt()));
    changed.retain(|note| !false_notes.contains(note));
    let listed = |(what, notes): (&str, Vec<String>)| {
        let (named, more) =
            (notes[..notes.len().min(MOST_NAMED)].join(", "), if notes.len() > MOST_NAMED { " and more" } else { "" });
        (!notes.is_empty()).then(|| format!("{what} {}: {named}{more}", count(notes.len(), unit)))
    };
    let found = Vec::from_iter(
        [("false claims in", false_notes), ("changed code under", changed)].into_iter().filter_map(listed),
    );
    if !found.is_empty() {
        say(format!(
            "git memtriage found {}. Before you act on one, run `git memtriage show{flag} NOTE`.",
            found.join("; and ")
        ));
    }
    Ok(())
}

fn read(global: &Global, input: &AgentInput) -> Result<()> {
    let Some(file) =
        input.tool_input.file_path.as_deref().filter(|file| on_read::may_be_memory(file)).map(folders::real)
    else {
        return Ok(());
    };
    let store = global.store_alone().ok().filter(|store| file.starts_with(&store.place.root));
    let is_instructions =
        || crate::agents::instructions::loading_of(&file.to_string_lossy().replace('\\', "/")).is_some();
    let context = if store.is_none() && is_instructions() {
        global.parts().ok().and_then(|mut parts| parts.pop())
    } else {
        store
    };
    if let Some(facts) = context.map(|context| on_read::facts(context, &file)).transpose()?.flatten() {
        terminal::json(json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "additionalContext": facts } }));
    }
    Ok(())
}
