//! One writer at a time. The system frees the lock when its process ends, so a dead one never blocks.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use crate::clock::Stopwatch;
use crate::error::{AtPath, Error, Exit, Result};
use crate::ui::Ui;

pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(git_dir: &Path, seconds: u64, ui: &dyn Ui) -> Result<Self> {
        let path = git_dir.join("memtriage.lock");
        let file = File::options().create(true).append(true).open(&path).at(&path)?;
        let watch = Stopwatch::start();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::Error(cause)) => return Err(Error::file(&path, &cause)),
                Err(TryLockError::WouldBlock) if watch.has_run(Duration::from_secs(seconds)) => {
                    let cause =
                        format!("another `git memtriage` is changing this store, and still was after {seconds} s");
                    return Err(Error::new(cause, "let it finish, then run the command again").exiting(Exit::LockBusy));
                }
                Err(TryLockError::WouldBlock) => {
                    ui.step("Waiting for another git memtriage");
                    std::thread::sleep(Duration::from_millis(10));
                }
            }
        }
    }
}
