//! What the hooks remember of the agents' sessions in one checkout. It lies in the cache, and may be deleted at any time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{AtPath, Result};
use crate::text::digest;
use crate::{clock, disk, folders};

/// A session that has been silent for this long is forgotten.
const SECONDS_TO_KEEP: i64 = 7 * 24 * 3600;

/// The same words within this time come from the plugin and from the user's own settings alike.
const SECONDS_OF_ECHO: i64 = 5;

/// Tells one state of a file on disk from another; `None` where there is no such file.
pub type Stamp = Option<String>;

/// Where a session's last turn left the checkout.
#[derive(Default, Serialize, Deserialize)]
pub struct Session {
    /// In Unix seconds.
    pub time: i64,
    pub head: Option<String>,
    /// The latest moves of HEAD, by which the next turn finds where its own begin.
    #[serde(default)]
    pub moves: Vec<String>,
    /// The files that differed from HEAD.
    pub uncommitted: BTreeMap<String, Stamp>,
    /// The files that its tools have written since.
    pub written: BTreeSet<String>,
    /// The files whose change it was taken to have made.
    pub claimed: BTreeMap<String, Stamp>,
    /// The statements that it has been told of.
    pub raised: BTreeSet<String>,
}

/// Holds the checkout's lock, since a host runs its hooks side by side.
pub struct Ledger {
    folder: PathBuf,
    own: String,
    _lock: File,
}

pub fn stamp_of(file: &Path) -> Stamp {
    let about = file.symlink_metadata().ok()?;
    Some(format!("{} {:?}", about.len(), about.modified().ok()))
}

impl Ledger {
    pub fn open(checkout: &Path, session: &str) -> Result<Self> {
        let folder = folders::cache().join("sessions").join(digest(&[&checkout.to_string_lossy()], 16));
        disk::create_private_folder(&folder).at(&folder)?;
        let lock = File::options().create(true).append(true).open(folder.join("lock")).at(&folder)?;
        lock.lock().at(&folder)?;
        Ok(Self { folder, own: digest(&[session], 16), _lock: lock })
    }

    /// One of this session's records, by its name. A damaged one is as none.
    pub fn read<Record: DeserializeOwned>(&self, name: &str) -> Option<Record> {
        serde_json::from_slice(&disk::read_regular(&self.file(name)).ok()?).ok()
    }

    pub fn write(&self, name: &str, record: &impl Serialize) -> Result<()> {
        disk::write(&self.file(name), &serde_json::to_vec(record)?)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{}.{name}", self.own))
    }

    pub fn session(&self) -> Option<Session> {
        self.read("session")
    }

    pub fn save(&self, session: &Session) -> Result<()> {
        self.write("session", session)
    }

    /// The other sessions that have been at work since a time.
    pub fn others_since(&self, time: i64) -> Vec<Session> {
        let is_other = |file: &PathBuf| {
            file.extension().is_some_and(|name| name == "session")
                && *file != self.file("session")
                && disk::modified(file) >= Some(time)
        };
        self.files()
            .filter(is_other)
            .filter_map(|file| serde_json::from_slice(&disk::read_regular(&file).ok()?).ok())
            .collect()
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
    }

    pub fn forget_old_sessions(&self) -> Result<()> {
        let oldest = clock::unix_now() - SECONDS_TO_KEEP;
        for file in self.files().filter(|file| file.extension().is_some() && disk::modified(file) < Some(oldest)) {
            std::fs::remove_file(&file).at(&file)?;
        }
        Ok(())
    }

    /// Notes that a text is said. Returns false where the session has just heard it.
    pub fn is_news(&self, text: &str) -> Result<bool> {
        let (mut said, now): (BTreeMap<String, i64>, _) = (self.read("said").unwrap_or_default(), clock::unix_now());
        said.retain(|_, time| now - *time <= SECONDS_OF_ECHO);
        let is_news = said.insert(digest(&[text], 16), now).is_none();
        self.write("said", &said)?;
        Ok(is_news)
    }
}
