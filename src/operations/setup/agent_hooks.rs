//! Has Claude Code take a snapshot when a session starts and each time that it stops.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use crate::agents::claude;
use crate::disk::{self, Unreadable, read_regular};
use crate::error::{AtPath, Error, Result};
use crate::folders;
use crate::text::Document;

const ARGUMENTS: &str = "hook snapshot";

/// Returns the settings file.
pub fn install() -> Result<PathBuf> {
    let file = folders::real(&claude::config_dir().join("settings.json"));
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
    for event in ["SessionStart", "Stop"] {
        add(&mut settings, event).ok_or_else(|| broken(format!("hooks.{event} is not a list")))?;
    }
    if settings != before {
        let indented = text.lines().find(|line| line.starts_with([' ', '\t']));
        let indent = indented.map_or("  ", |line| &line[..line.len() - line.trim_start().len()]);
        let mut bytes = Vec::new();
        let mut writer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(indent.as_bytes()));
        settings.serialize(&mut writer).map_err(|cause| broken(cause.to_string()))?;
        document.become_lines(&String::from_utf8_lossy(&bytes).lines().collect::<Vec<_>>());
        std::fs::create_dir_all(claude::config_dir()).at(&claude::config_dir())?;
        disk::write(&file, &document.bytes())?;
    }
    Ok(file)
}

fn add(settings: &mut Value, event: &str) -> Option<()> {
    let events = settings.as_object_mut()?.entry("hooks").or_insert(json!({})).as_object_mut()?;
    let groups = events.entry(event).or_insert(json!([])).as_array_mut()?;
    let hooks = groups.iter().filter_map(|group| group["hooks"].as_array()).flatten();
    let mut commands = hooks.filter_map(|hook| hook["command"].as_str());
    if !commands.any(|command| command.contains("memtriage") && command.contains(ARGUMENTS)) {
        let command =
            format!("git-memtriage {ARGUMENTS} 2>/dev/null || {} {ARGUMENTS} 2>/dev/null || true", super::program());
        groups.push(json!({ "hooks": [{ "type": "command", "command": command, "timeout": 10 }] }));
    }
    Some(())
}
