//! What all commands that decide share: open each part's review, add to it, and list what was added.

use super::*;
use crate::operations::open_review::{Numbered, OpenReview};
use crate::review::StoreRepo;

/// The work of one command on the parts of the memory. A part that fails does not stop the other.
#[derive(Default)]
pub struct Work {
    /// The messages of the decisions that it made. A replay leaves them as they are.
    added: Vec<String>,
    /// For the JSON output.
    keys: Vec<Value>,
    failures: Vec<Error>,
}

impl Work {
    /// `decide` returns more keys for the JSON output. Returns whether it went well.
    pub fn on(&mut self, context: &Context, decide: impl FnOnce(&mut Review) -> Result<Value>) -> bool {
        let outcome = context.writable().and_then(|store| self.in_review(context, &store, decide));
        let is_done = outcome.is_ok();
        self.take(context, outcome);
        is_done
    }

    fn in_review(
        &mut self,
        context: &Context,
        store: &StoreRepo,
        decide: impl FnOnce(&mut Review) -> Result<Value>,
    ) -> Result<Value> {
        let mut review = context.begin(store)?;
        let outcome = decide(&mut review);
        self.added.extend(review.added().into_iter().map(|decision| decision.message));
        outcome
    }

    /// Takes the keys of one part, or its failure.
    pub fn take(&mut self, context: &Context, outcome: Result<Value>) {
        match outcome {
            Ok(keys) => self.keys.push(report::keys_of(context, keys)),
            Err(cause) => self.failures.push(cause),
        }
    }

    /// The same for work that is on all parts.
    pub fn take_for_all(&mut self, keys: Value, outcome: Result<()>) {
        self.keys.push(keys);
        self.failures.extend(outcome.err());
    }

    pub fn note_added(&mut self, messages: Vec<String>) {
        self.added.extend(messages);
    }

    pub fn has_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    /// Lists the decisions. `say_more` comes between them and the next step, and is told whether there were any.
    pub fn finish_with(self, context: &Context, say_more: impl FnOnce(bool)) -> Result<Exit> {
        if self.added.is_empty() && self.keys.is_empty() && self.has_failed() {
            return conclude(self.failures).map(|()| Exit::Done);
        }
        let open = OpenReview::of(context)?;
        let added = foldhash::HashSet::from_iter(&self.added);
        let new: Vec<&Numbered> = open.decisions.iter().filter(|open| added.contains(&open.commit.message)).collect();
        if terminal::is_json() {
            print_json([decisions::json(&open, &new)].into_iter().chain(self.keys));
        } else {
            decisions::print_by_cause(&new);
            say_more(!new.is_empty());
            if !open.decisions.is_empty() {
                decisions::print_next_step(&open);
            }
        }
        conclude(self.failures).map(|()| Exit::Done)
    }

    pub fn finish(self, context: &Context) -> Result<Exit> {
        self.finish_with(context, |_| {})
    }

    /// Prints what went wrong, and lists nothing.
    pub fn failures(self) -> Result<()> {
        conclude(self.failures)
    }
}

/// Prints each failure but the last, which gives the exit code.
pub fn conclude(mut failures: Vec<Error>) -> Result<()> {
    let last = failures.pop();
    failures.iter().for_each(terminal::error);
    last.map_or(Ok(()), Err)
}

/// Opens one part's review, lets `decide` add to it, and lists what it added, even if it then failed.
pub fn deciding(context: &Context, decide: impl FnOnce(&mut Review) -> Result<()>) -> Result<Exit> {
    deciding_with(context, |review| decide(review).map(|()| json!({})))
}

pub fn deciding_with(context: &Context, decide: impl FnOnce(&mut Review) -> Result<Value>) -> Result<Exit> {
    let mut work = Work::default();
    work.on(context, decide);
    work.finish(context)
}
