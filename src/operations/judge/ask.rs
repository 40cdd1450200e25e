//! Gives each brief to the user's command, a few at a time, and commits each answer as it comes.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use super::scratch::Scratch;
use super::{Judged, answer};
use crate::audit::Audit;
use crate::error::{Error, Result};
use crate::operations::Context;
use crate::operations::brief::Brief;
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

    /// It holds no lock while the command runs, and opens the review anew for each answer.
    pub fn ask(&self, context: &Context, audit: &Audit, briefs: &[Brief], judged: &mut Judged) -> Result<()> {
        context.ui.step("Copying the code for the judge");
        let scratch = Scratch::prepare(self.command, audit.project.as_deref())?;
        let (next, (sender, answers)) = (AtomicUsize::new(0), mpsc::sync_channel(0));
        let work = |sender: mpsc::SyncSender<_>| {
            while let Some(brief) = briefs.get(next.fetch_add(1, Ordering::Relaxed)) {
                let output = shell::filter(scratch.command(), &brief.text, self.timeout);
                let answer =
                    output.map_err(|why| format!("the command {why}")).and_then(|output| answer::read(&output.text));
                if sender.send((brief, answer)).is_err() {
                    break;
                }
            }
        };
        let stop = || next.store(briefs.len(), Ordering::Relaxed);
        std::thread::scope(|scope| {
            let answers: mpsc::Receiver<_> = answers;
            for sender in std::iter::repeat_n(sender, self.jobs.min(briefs.len())) {
                let started = std::thread::Builder::new().spawn_scoped(scope, || work(sender));
                started
                    .map_err(|cause| Error::new(format!("a job cannot be started: {cause}"), "give fewer --jobs"))?;
            }
            let (mut failures, mut last_failure) = (0, None);
            context.ui.progress(0, briefs.len());
            for ((brief, answer), done) in answers.iter().zip(1..) {
                failures = if answer.is_ok() { 0 } else { failures + 1 };
                match answer {
                    Ok(verdicts) => self.take(context, audit, brief, verdicts, judged)?,
                    Err(why) => {
                        if failures == MOST_FAILURES.min(briefs.len()) {
                            stop();
                            last_failure = Some(why.clone());
                        }
                        judged.reject(&brief.note, why)
                    }
                }
                context.ui.progress(done, briefs.len());
            }
            let next = "try the command by hand; what is decided stays, and the next run goes on from there";
            last_failure.map_or(Ok(()), |why| Err(Error::new(why, next)))
        })
    }

    fn take(
        &self,
        context: &Context,
        audit: &Audit,
        brief: &Brief,
        mut verdicts: answer::Verdicts,
        judged: &mut Judged,
    ) -> Result<()> {
        // We know which text it was given, whatever it says.
        verdicts.iter_mut().flatten().for_each(|verdict| verdict.version = Some(brief.version.clone()));
        let store = context.writable()?;
        let mut review = context.begin(&store)?;
        let known = (review.decisions.len(), judged.rejected.len());
        judged.take(&mut review, audit, verdicts, audit.store.page(&brief.note))?;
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
