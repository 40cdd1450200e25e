//! Gives each brief to the user's command, a few at a time, and commits each answer as it comes.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use super::scratch::Scratch;
use super::{Judged, answer};
use crate::error::{Error, Result};
use crate::operations::brief::{Brief, Sources};
use crate::shell;

/// A command that fails this often in a row is out of quota or logged out, and the rest would fail too.
const MOST_FAILURES: usize = 3;

pub struct Judge<'a> {
    pub command: &'a str,
    pub jobs: usize,
    pub timeout: Duration,
}

impl Judge<'_> {
    /// It holds no lock while the command runs, and opens the review anew for each answer.
    pub fn ask(&self, parts: &[Sources], briefs: &[Brief], judged: &mut Judged) -> Result<()> {
        let Some(Sources { context, audit, .. }) =
            parts.iter().find(|sources| sources.audit.project.is_some()).or(parts.first())
        else {
            return Ok(());
        };
        // An answer that could not be committed would be paid for in vain.
        for part in BTreeSet::from_iter(briefs.iter().flat_map(|brief| &brief.subjects).map(|subject| subject.part)) {
            parts[part].context.writable()?.current_branch()?;
        }
        context.ui.step("Copying the code for the judge");
        let instructions = parts.iter().filter(|sources| !sources.context.is_store());
        let memory =
            Vec::from_iter(instructions.flat_map(|sources| sources.audit.store.pages()).map(|page| &*page.path));
        let scratch = Scratch::prepare(self.command, audit.project.as_deref(), &memory)?;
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
                    Ok(verdicts) => judged.take(parts, verdicts, Some(&brief.subjects))?,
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
}
