//! Puts our hooks into each agent's own settings, and takes them out. All else in those files stays.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use crate::agents::hooks::{Host, Moment};
use crate::agents::{AGENTS, Agent};
use crate::disk::{self, Unreadable, read_regular};
use crate::error::{AtPath, Error, Result};
use crate::folders;
use crate::text::{Document, pattern};

/// When each of our hooks runs. The plugin's `hooks.json` has the same.
const HOOKS: [(Moment, &[&str]); 3] = [
    (Moment::Start, &["snapshot", "warn", "turn"]),
    (Moment::AfterTool, &["read"]),
    (Moment::EndOfTurn, &["snapshot", "turn"]),
];

/// The agents that have a folder in HOME; where none has, the first.
pub fn hosts_here() -> Vec<(&'static Agent, &'static Host)> {
    let all = || AGENTS.iter().filter_map(|agent| Some((*agent, agent.host.as_ref()?)));
    let here = Vec::from_iter(all().filter(|(_, host)| (host.folder)().is_dir()));
    if here.is_empty() { all().take(1).collect() } else { here }
}

/// Returns the file that has them.
pub fn install(host: &Host) -> Result<PathBuf> {
    change_settings(host, |settings| {
        if let Some(version) = host.version {
            settings.as_object_mut()?.entry("version").or_insert(version.into());
        }
        let events = settings.as_object_mut()?.entry("hooks").or_insert(json!({})).as_object_mut()?;
        for (moment, names) in HOOKS {
            let listed = events.entry(host.events[moment as usize]).or_insert(json!([])).as_array_mut()?;
            for name in names {
                let entry = (host.entry)(&command_for(host, name), (moment == Moment::AfterTool).then_some(host.tools));
                let runs_it =
                    |command: &&str| command.contains("memtriage") && command.contains(&format!("hook {name}"));
                match listed.iter_mut().find(|known| commands_of(known).iter().any(runs_it)) {
                    Some(known) if is_ours(known) => *known = entry,
                    // The user has set it up in their own way.
                    Some(_) => {}
                    None => listed.push(entry),
                }
            }
        }
        Some(())
    })
}

pub fn remove(host: &Host) -> Result<PathBuf> {
    change_settings(host, |settings| {
        let Some(events) = settings.get_mut("hooks") else { return Some(()) };
        events.as_object_mut()?.retain(|_, listed| {
            let Some(entries) = listed.as_array_mut().filter(|entries| !entries.is_empty()) else { return true };
            entries.retain(|entry| !is_ours(entry));
            // The user may have put a hook of their own into one of our groups.
            for group in entries.iter_mut().filter_map(|entry| entry.get_mut("hooks")?.as_array_mut()) {
                group.retain(|hook| !is_ours(hook));
            }
            !entries.is_empty()
        });
        Some(())
    })
}

fn command_for(host: &Host, name: &str) -> String {
    let arguments = host.flag.map_or(format!("hook {name}"), |flag| format!("hook {name} --host {flag}"));
    format!("git-memtriage {arguments} 2>/dev/null || {} {arguments} 2>/dev/null || true", super::program())
}

fn commands_of(entry: &Value) -> Vec<&str> {
    let hooks = entry["hooks"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
    hooks.iter().map(|hook| hook["command"].as_str().or(hook["bash"].as_str()).unwrap_or_default()).collect()
}

/// Whether an entry holds nothing but a command as `init` writes it.
fn is_ours(entry: &Value) -> bool {
    let ours = pattern!(r"^git-memtriage hook [a-z]+(?: --host [a-z]+)? 2>/dev/null \|\| .*true$");
    matches!(commands_of(entry)[..], [command] if ours.is_match(command))
}

/// `change` gives `None` where the settings do not have the form that the host asks for.
fn change_settings(host: &Host, change: impl FnOnce(&mut Value) -> Option<()>) -> Result<PathBuf> {
    let file = folders::real(&(host.folder)().join(host.file));
    let next = "repair it, then run the command again";
    let broken = |cause: String| Error::new(format!("{}: {cause}; the file was not changed", file.display()), next);
    let mut document = match read_regular(&file) {
        Err(Unreadable::Missing) => Document::open(b""),
        read => Document::open(&read.map_err(|cause| broken(format!("it {cause}")))?),
    };
    let text = document.text();
    let source = if text.trim().is_empty() { "{}" } else { &text };
    let before: Value = serde_json::from_str(source).map_err(|cause| broken(cause.to_string()))?;
    let mut settings = before.clone();
    change(&mut settings).ok_or_else(|| broken("`hooks` is not a table of lists".into()))?;
    if settings != before {
        let indented = text.lines().find(|line| line.starts_with([' ', '\t']));
        let indent = indented.map_or("  ", |line| &line[..line.len() - line.trim_start().len()]);
        let mut bytes = Vec::new();
        let mut writer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(indent.as_bytes()));
        settings.serialize(&mut writer)?;
        document.become_lines(&String::from_utf8_lossy(&bytes).lines().collect::<Vec<_>>());
        let folder = file.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder).at(folder)?;
        disk::write(&file, &document.bytes())?;
    }
    Ok(file)
}
