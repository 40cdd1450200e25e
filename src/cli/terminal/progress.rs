//! Says what is going on, once work has taken a second, and only on a terminal.

use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use console::Term;

use crate::clock::Stopwatch;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

struct Work {
    since: Stopwatch,
    step: &'static str,
    shown: Option<&'static str>,
}

fn work() -> MutexGuard<'static, Option<Work>> {
    static WORK: Mutex<Option<Work>> = Mutex::new(None);
    WORK.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn step(step: &'static str) {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| {
        if std::io::stderr().is_terminal() {
            std::thread::Builder::new().spawn(watch).ok();
        }
    });
    work().get_or_insert_with(|| Work { since: Stopwatch::start(), step, shown: None }).step = step;
}

/// Each step is written once: a spinner would draw over git's own prompt for a password.
fn watch() {
    loop {
        std::thread::sleep(TICK);
        if let Some(work) = work().as_mut().filter(|work| work.since.has_run(PATIENCE) && work.shown != Some(work.step))
        {
            let terminal = Term::stderr();
            terminal.clear_line().and_then(|()| terminal.write_str(&format!("{}… ", work.step))).ok();
            work.shown = Some(work.step);
        }
    }
}

/// Drawn at once, for work that is known to be slow.
pub fn bar(done: usize, total: usize) {
    const WIDTH: usize = 30;
    let (terminal, full) = (Term::stderr(), done * WIDTH / total.max(1));
    if terminal.is_term() {
        *work() = Some(Work { since: Stopwatch::start(), step: "", shown: Some("") });
        let bar = format!("[{}{}] {done}/{total} ", "#".repeat(full), "-".repeat(WIDTH - full));
        terminal.clear_line().and_then(|()| terminal.write_str(&bar)).ok();
    }
}

pub(super) fn pause() {
    if work().take().is_some_and(|work| work.shown.is_some()) {
        Term::stderr().clear_line().ok();
    }
}
