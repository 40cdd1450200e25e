//! One kind of event for every agent that runs hooks. Each agent's own file has its part of the protocol.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{AGENTS, claude};
use crate::text::pattern;

/// How long a host waits for one of our hooks, in seconds.
pub(super) const PATIENCE: u64 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Start,
    AfterTool,
    EndOfTurn,
}

/// An agent, as one that runs hooks.
pub struct Host {
    /// For `--host`, where its input does not tell it from Claude Code.
    pub flag: Option<&'static str>,
    /// A key that only its input has.
    pub own_key: Option<&'static str>,
    pub folder: fn() -> PathBuf,
    /// The file in that folder that lists the hooks.
    pub file: &'static str,
    /// The `version` that the file must state.
    pub version: Option<u8>,
    /// Its names for the moments, in their order.
    pub events: [&'static str; 3],
    /// The tools that read or write files.
    pub tools: &'static str,
    /// One item of an event's list, from a command and the tools that it is for.
    pub entry: fn(&str, Option<&str>) -> Value,
    /// The answer that puts a text before the model, from an event's name and that text.
    pub tell: fn(&str, &str) -> Value,
    /// The answer that gives the model one more step.
    pub go_on: fn(&str) -> Value,
    /// What the user must still do, once the hooks are installed.
    pub remark: &'static str,
}

impl Host {
    /// Claude Code's protocol, which the others depart from.
    pub(super) const USUAL: Self = Self {
        flag: None,
        own_key: None,
        folder: claude::config_dir,
        file: "settings.json",
        version: None,
        events: ["SessionStart", "PostToolUse", "Stop"],
        tools: "Read|Edit|Write|Bash|apply_patch",
        entry: |command, tools| group(command, tools, PATIENCE),
        tell: |event, text| json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } }),
        go_on: |text| json!({ "decision": "block", "reason": text }),
        remark: "",
    };
}

pub(super) fn group(command: &str, tools: Option<&str>, timeout: u64) -> Value {
    let hooks = ("hooks", json!([{ "type": "command", "command": command, "timeout": timeout }]));
    tools.map(|tools| ("matcher", json!(tools))).into_iter().chain([hooks]).collect()
}

fn hosts() -> impl Iterator<Item = &'static Host> {
    AGENTS.iter().filter_map(|agent| agent.host.as_ref())
}

/// What an agent gives a hook.
pub struct Event {
    host: &'static Host,
    name: String,
    pub moment: Option<Moment>,
    pub session: Option<String>,
    pub folder: Option<PathBuf>,
    /// Compaction starts a session again in the middle of its work.
    pub is_compaction: bool,
    /// The turn goes on already because a hook asked for that.
    pub is_extra_step: bool,
    pub transcript: Option<PathBuf>,
    /// The files that a tool may have read, as it spells them.
    pub read: Vec<PathBuf>,
    pub written: Vec<PathBuf>,
    /// The tool ran a command line, which may also have written what `read` has.
    pub is_command: bool,
}

impl Event {
    /// Input that is no JSON gives an event that says nothing.
    pub fn of(input: &Value, flag: Option<&str>) -> Self {
        let text = |keys: &[&str]| keys.iter().find_map(|key| input[key].as_str());
        let is_its_own = |host: &&Host| match flag {
            Some(_) => host.flag == flag,
            None => host.own_key.is_some_and(|key| input.get(key).is_some()),
        };
        let name = text(&["hook_event_name"]).unwrap_or_default();
        let is_called_so = |moment: &Moment| hosts().any(|host| host.events[*moment as usize] == name);
        let folder = text(&["cwd"]).or(input["workspace_roots"][0].as_str());
        let (read, written) = files_of(text(&["tool_name"]).unwrap_or_default(), &input["tool_input"]);
        Self {
            host: hosts().find(is_its_own).unwrap_or(&Host::USUAL),
            name: name.to_string(),
            moment: [Moment::Start, Moment::AfterTool, Moment::EndOfTurn].into_iter().find(is_called_so),
            session: text(&["conversation_id", "session_id"]).map(String::from),
            folder: folder.map(PathBuf::from),
            is_compaction: text(&["source"]) == Some("compact"),
            is_extra_step: input["stop_hook_active"] == true || input["loop_count"].as_u64() > Some(0),
            transcript: text(&["transcript_path"]).map(PathBuf::from),
            read,
            written,
            is_command: !input["tool_input"]["command"].is_null(),
        }
    }

    /// `moment` names the event where the input does not.
    pub fn tell(&self, moment: Moment, text: &str) -> Value {
        (self.host.tell)(if self.name.is_empty() { self.host.events[moment as usize] } else { &self.name }, text)
    }

    pub fn go_on(&self, text: &str) -> Value {
        (self.host.go_on)(text)
    }
}

/// The files that a tool read, and those that it wrote. Some hosts give only a command line, or a patch.
fn files_of(tool: &str, input: &Value) -> (Vec<PathBuf>, Vec<PathBuf>) {
    if let Some(file) = ["file_path", "absolute_path", "path"].iter().find_map(|key| input[key].as_str()) {
        let is_writing = pattern!("(?i-u)edit|write|replace|create").is_match(tool);
        return if is_writing { (Vec::new(), vec![file.into()]) } else { (vec![file.into()], Vec::new()) };
    }
    let command = match &input["command"] {
        Value::Array(words) => Vec::from_iter(words.iter().filter_map(Value::as_str)).join(" "),
        command => command.as_str().or(input.as_str()).unwrap_or_default().to_string(),
    };
    let patched = pattern!(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$").captures_iter(&command);
    let patched = Vec::from_iter(patched.map(|groups| PathBuf::from(&groups[1])));
    // Our own commands have said all that we know.
    if !patched.is_empty() || command.contains("git memtriage") {
        return (Vec::new(), patched);
    }
    let words = shell_words::split(&command).unwrap_or_default();
    let bare = command.split(|character: char| character.is_whitespace() || ";|&<>()'\"".contains(character));
    (words.iter().map(String::as_str).chain(bare).map(crate::folders::expand_home).collect(), Vec::new())
}
