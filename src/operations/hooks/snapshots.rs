//! Whose work a snapshot is, where agent sessions overlap.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::agents::hooks::{Event, Moment};
use crate::error::{AtPath, Result};
use crate::store::Place;
use crate::{clock, disk, folders};

/// A session that has shown no sign of life for this long is not at work.
const AT_WORK_SECONDS: i64 = 3600;

/// The agent still adds to its transcript just after it stops.
const SETTLING_SECONDS: i64 = 5;

/// The last event of a session. This is a stored format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct LastEvent {
    session_id: Option<String>,
    hook_event_name: String,
    transcript_path: Option<PathBuf>,
}

impl LastEvent {
    fn of(event: &Event) -> Self {
        let name = if event.moment == Some(Moment::Start) { "SessionStart" } else { "Stop" };
        Self {
            session_id: event.session.clone(),
            hook_event_name: name.into(),
            transcript_path: event.transcript.clone(),
        }
    }

    /// When the session was last seen at work.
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
    let mut others: Vec<(i64, LastEvent)> = known.unwrap_or_default();
    others.retain(|(time, other)| other.session_id != event.session && now - time < 24 * AT_WORK_SECONDS);
    let at_work = others.iter().filter_map(|(time, other)| Some((other.at_work(*time)?, other.session_id.clone()?)));
    let latest = at_work.filter(|(time, _)| now - time < AT_WORK_SECONDS).max().map(|(_, session)| session);
    others.push((now, LastEvent::of(event)));
    std::fs::create_dir_all(&folder).at(&folder)?;
    disk::write(&file, &serde_json::to_vec(&others)?)?;
    let begins_session = event.moment == Some(Moment::Start) && !event.is_compaction;
    Ok(if begins_session { latest } else { event.session.clone() })
}
