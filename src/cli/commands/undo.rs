//! `undo`: takes a review back in each part that has a share in it.

use super::*;
use crate::operations::undo::{Step, steps};
use crate::sync::undo::{self, Outcome};

pub fn undo(parts: &[Context], what: Option<&str>) -> Result<Exit> {
    let steps = steps(parts, what)?;
    let (mut keys, mut failures, mut pushes) = (Vec::new(), Vec::new(), Vec::new());
    let mut has_left_some = false;
    for Step { context, what } in &steps {
        let share = if steps.len() > 1 { format!(" in {}", context.place.policy.name) } else { String::new() };
        match context.writable().and_then(|store| Ok((undo::run(&store, what.as_deref())?, store.repo.upstream()?))) {
            Ok((outcome, upstream)) => {
                has_left_some |= !outcome.kept.is_empty();
                if upstream.is_some() && !outcome.reverted.is_empty() {
                    pushes.push(command_to_push(parts, context)?);
                }
                if !terminal::is_json() {
                    print(&outcome, &share);
                }
                keys.push(report::keys_of(context, json!(outcome)));
            }
            Err(cause) if steps.len() > 1 => failures.push(cause.after(&format!("nothing was taken back{share}"))),
            Err(cause) => failures.push(cause),
        }
    }
    pushes.dedup();
    if !terminal::is_json() {
        pushes.iter().for_each(|command| terminal::next_step("To push it: ", command));
    } else if !keys.is_empty() {
        print_json([json!(Outcome::default())].into_iter().chain(keys));
    }
    deciding::conclude(failures)?;
    Ok(if has_left_some { Exit::Conflict } else { Exit::Done })
}

fn command_to_push(parts: &[Context], context: &Context) -> Result<String> {
    let goes_with_store = context.is_store() || (parts.len() > 1 && context.shares_repository_with(&parts[0])?);
    Ok(advice::command(if goes_with_store { "sync --keep-review" } else { "sync --keep-review --instructions" }))
}

fn print(outcome: &Outcome, share: &str) {
    outcome.reverted.iter().for_each(|subject| say(format!("Reverted \"{subject}\"")));
    outcome.projected.iter().for_each(|file| say(format!("Wrote {file}.")));
    outcome.kept.iter().for_each(|why| terminal::notice(&format!("{why}; undo that first, or edit the note")));
    outcome.dependent.iter().for_each(|later| terminal::notice(&format!("{later} rests on what was taken back")));
    match outcome.reverted.len() {
        0 => say(format!("Nothing of {} was taken back{share}.", outcome.what)),
        commits => say(format!("Took back {}{share} with {}.", outcome.what, count(commits, "revert commit"))),
    }
}
