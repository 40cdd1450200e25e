//! Gives each brief to the user's command, a few at a time, and commits each answer as it comes.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use super::{Judged, answer};
use crate::audit::Audit;
use crate::error::{Error, Result};
use crate::operations::brief::Brief;
use crate::review::Review;
use crate::text::digest;
use crate::{disk, folders, shell};

/// A command that fails this often in a row is out of quota or logged out, and the rest would fail too.
const MOST_FAILURES: usize = 3;

pub struct Judge<'a> {
    pub command: &'a str,
    pub jobs: usize,
    pub timeout: Duration,
}

impl Judge<'_> {
    /// An answer that decided nothing leaves no commit, so the cache remembers it.
    fn record_of(&self, brief: &Brief) -> PathBuf {
        folders::cache().join("judged").join(digest(&[self.command, &brief.text], 20))
    }

    pub fn has_answered(&self, brief: &Brief) -> bool {
        self.record_of(brief).exists()
    }

    pub fn ask(&self, review: &mut Review, audit: &Audit, briefs: &[Brief], judged: &mut Judged) -> Result<()> {
        let folder = audit.project.as_ref().map_or(&audit.store.place.root, |project| &project.root);
        let (next, (sender, answers)) = (AtomicUsize::new(0), mpsc::channel());
        let work = |sender: mpsc::Sender<_>| {
            while let Some(brief) = briefs.get(next.fetch_add(1, Ordering::Relaxed)) {
                sender.send((brief, shell::filter(self.command, &brief.text, folder, self.timeout))).ok();
            }
        };
        let stop = || next.store(briefs.len(), Ordering::Relaxed);
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, self.jobs.min(briefs.len())) {
                let started = std::thread::Builder::new().spawn_scoped(scope, || work(sender));
                started
                    .map_err(|cause| Error::new(format!("a job cannot be started: {cause}"), "give fewer --jobs"))
                    .inspect_err(|_| stop())?;
            }
            let (mut failures, mut last_failure, ui) = (0, None, review.store.ui);
            ui.progress(0, briefs.len());
            for ((brief, answer), done) in answers.iter().zip(1..) {
                failures = if answer.is_ok() { 0 } else { failures + 1 };
                match answer.map_err(|why| format!("the command {why}")).and_then(|answer| answer::read(&answer)) {
                    Ok(verdicts) => self.take(review, audit, brief, verdicts, judged).inspect_err(|_| stop())?,
                    Err(why) => {
                        if failures == MOST_FAILURES.min(briefs.len()) {
                            stop();
                            last_failure = Some(why.clone());
                        }
                        judged.reject(&brief.note, why)
                    }
                }
                ui.progress(done, briefs.len());
            }
            let next = "try the command by hand; what is decided stays, and the next run goes on from there";
            last_failure.map_or(Ok(()), |why| Err(Error::new(why, next)))
        })
    }

    fn take(
        &self,
        review: &mut Review,
        audit: &Audit,
        brief: &Brief,
        verdicts: answer::Verdicts,
        judged: &mut Judged,
    ) -> Result<()> {
        let known = (review.decisions.len(), judged.rejected.len());
        judged.take(review, audit, verdicts, audit.store.page(&brief.note))?;
        let file = self.record_of(brief);
        // Without the file the note is only asked about again.
        if known == (review.decisions.len(), judged.rejected.len())
            && file.parent().is_some_and(|folder| std::fs::create_dir_all(folder).is_ok())
        {
            disk::write(&file, b"").ok();
        }
        Ok(())
    }
}
