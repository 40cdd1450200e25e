//! Whose work a snapshot is, where agent sessions overlap.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{AtPath, Result};
use crate::store::Place;
use crate::{clock, disk, folders};

/// A session that has shown no sign of life for this long is not at work.
const AT_WORK_SECONDS: i64 = 3600;

/// The agent still adds to its transcript just after it stops.
const SETTLING_SECONDS: i64 = 5;

/// What the agent gives a hook.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Event {
    pub session_id: Option<String>,
    pub cwd: Option<PathBuf>,
    hook_event_name: String,
    source: String,
    transcript_path: Option<PathBuf>,
    #[serde(skip_serializing)]
    pub tool_input: ToolInput,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ToolInput {
    pub file_path: Option<PathBuf>,
}

impl Event {
    /// Compaction starts a session again in the middle of its work.
    fn begins_session(&self) -> bool {
        self.hook_event_name == "SessionStart" && self.source != "compact"
    }

    /// When the session was last seen at work, given that this is its last event.
    fn at_work(&self, time: i64) -> Option<i64> {
        let written = self
            .transcript_path
            .as_deref()
            .and_then(disk::modified)
            .filter(|written| *written > time + SETTLING_SECONDS);
        written.or((self.hook_event_name == "SessionStart").then_some(time))
    }
}

/// Records the event, and returns the session that wrote what has changed.
/// What changed before a session began is not its work, but that of another which is still at work, if any.
pub fn writer(place: &Place, event: &Event) -> Result<Option<String>> {
    let (folder, now) = (folders::data_of(&place.root), clock::unix_now());
    let file = folder.join("sessions.json");
    // A damaged record costs only the name on one snapshot.
    let known = disk::read_if_there(&file)?.and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut others: Vec<(i64, Event)> = known.unwrap_or_default();
    others.retain(|(time, other)| other.session_id != event.session_id && now - time < 24 * AT_WORK_SECONDS);
    let at_work = others.iter().filter_map(|(time, other)| Some((other.at_work(*time)?, other.session_id.clone()?)));
    let latest = at_work.filter(|(time, _)| now - time < AT_WORK_SECONDS).max().map(|(_, session)| session);
    others.push((now, event.clone()));
    std::fs::create_dir_all(&folder).at(&folder)?;
    disk::write(&file, &serde_json::to_vec(&others)?)?;
    Ok(if event.begins_session() { latest } else { event.session_id.clone() })
}
