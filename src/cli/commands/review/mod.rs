//! `review`: one finding at a time, one keystroke each.

mod entry;

use std::path::PathBuf;

use serde_json::json;

use super::edit::{self, Edited, MOST_FAILURES};
use super::{Context, compact, sync};
use crate::audit::Audit;
use crate::cli::report::{self, decisions};
use crate::cli::terminal::{self, Line, Tone, prompt};
use crate::error::{Exit, Result};
use crate::review::Review;
use crate::rules::{Action, Category};
use entry::Entry;

#[derive(clap::Args)]
pub struct Args {
    /// Only this kind of finding
    #[arg(long, default_value = "all")]
    category: Category,
    /// At most N entries
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Walk a saved report instead of a fresh audit; without FILE, the latest
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    report: Option<Option<PathBuf>>,
}

const KEYS: [(char, Action); 7] = [
    ('f', Action::Fix),
    ('a', Action::Archive),
    ('c', Action::Compact),
    ('y', Action::Verify),
    ('n', Action::Quarantine),
    ('e', Action::Edit),
    ('k', Action::Keep),
];

/// The actions taken; `None` is a skip.
type Taken = Vec<Option<Action>>;

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let store = context.writable()?;
    let mut review = context.begin(&store)?;
    let (audit, known) = (context.audit(review.files())?, review.decisions.len());
    let mut entries = match &args.report {
        Some(file) => entry::from_report(&audit, file.as_deref(), &context.clock)?,
        None => entry::from_audit(&audit),
    };
    entries.retain(|entry| args.category == Category::All || entry.category == args.category);
    entries.sort_by_key(|entry| entry.category);
    entries.truncate(args.limit.unwrap_or(usize::MAX));
    let taken = if entries.is_empty() {
        terminal::say(format!("No entries in category {} for review.", args.category.name()));
        Vec::new()
    } else {
        announce(&entries);
        summarize(walk(context, &mut review, &audit, &entries))
    };
    if context.is_json() {
        report::print_json([
            decisions::json(&review.name, &review.decisions, known),
            json!({ "reviewed": taken.len() }),
        ]);
    } else if !review.decisions.is_empty() && !entries.is_empty() && prompt::confirm("Sync these changes now?") {
        return sync::carry_out(context, &store, &sync::Args::default());
    } else if !review.decisions.is_empty() {
        decisions::print_next_step(&review.name, &review.decisions);
    }
    Ok(Exit::Done)
}

fn announce(entries: &[Entry]) {
    let counts = Category::SECTIONS.map(|category| {
        format!("{} {}", entries.iter().filter(|entry| entry.category == category).count(), category.name())
    });
    terminal::say(format!("Categories: {}", counts.join(", ")));
    terminal::say(format!("Reviewing {}.", in_entries(entries.len())));
}

fn in_entries(number: usize) -> String {
    format!("{number} {}", if number == 1 { "entry" } else { "entries" })
}

fn walk(context: &Context, review: &mut Review, audit: &Audit, entries: &[Entry]) -> Taken {
    let mut taken = Vec::new();
    for (number, entry) in (1..).zip(entries) {
        if entry.is_settled(review, audit) {
            continue;
        }
        terminal::say("");
        terminal::say(
            Line::of(Tone::Name, format!("[{} {number}/{}] ", entry.category.name(), entries.len()))
                .and(Tone::Strong, &entry.note),
        );
        entry.present(review, audit);
        match settle(context, review, audit, entry) {
            Some(action) => taken.push(action),
            None => break,
        }
    }
    taken
}

/// Asks until an action works. `None` ends the walk.
fn settle(context: &Context, review: &mut Review, audit: &Audit, entry: &Entry) -> Option<Option<Action>> {
    let offered: Vec<(char, &str)> = KEYS
        .into_iter()
        .filter(|(_, action)| entry.offers(*action, audit))
        .map(|(key, action)| (key, action.name()))
        .collect();
    let choices: Vec<(char, &str)> = offered.into_iter().chain([prompt::SKIP, prompt::QUIT]).collect();
    for _ in 0..MOST_FAILURES {
        let key = prompt::choose("Action:", &choices);
        let Some((_, action)) = KEYS.into_iter().find(|(known, _)| *known == key) else {
            return (key == prompt::SKIP.0).then_some(None);
        };
        match act(context, review, audit, entry, action) {
            Ok(Edited::Saved) => return Some(Some(action)),
            Ok(Edited::Skipped) => return Some(None),
            Ok(Edited::Quit) => return None,
            Err(cause) => {
                terminal::error(&cause);
                match (action, cause.exit) {
                    (Action::Edit, Exit::Findings) => break,
                    // There is no editor to try again with.
                    (Action::Edit, _) => return Some(None),
                    _ => {}
                }
            }
        }
    }
    terminal::say(format!("Stopping: {} failed three times.", entry.note));
    None
}

fn act(context: &Context, review: &mut Review, audit: &Audit, entry: &Entry, action: Action) -> Result<Edited> {
    match action {
        Action::Edit => return edit::note(review, &audit.store, &entry.note),
        Action::Compact => drop(compact::propose(context, review)?),
        _ => drop(review.commit(entry.decision(review.drafter(&audit.store), audit, action)?)?),
    }
    Ok(Edited::Saved)
}

fn summarize(taken: Taken) -> Taken {
    terminal::say("");
    terminal::say(format!("Reviewed {}:", in_entries(taken.len())));
    let always = [
        ("verified", Some(Action::Verify)),
        ("quarantined", Some(Action::Quarantine)),
        ("edited", Some(Action::Edit)),
        ("skipped", None),
    ];
    let others =
        [("fixed", Action::Fix), ("archived", Action::Archive), ("compacted", Action::Compact), ("kept", Action::Keep)]
            .map(|(word, action)| (word, Some(action)));
    for (word, action) in always.into_iter().chain(others.into_iter().filter(|(_, action)| taken.contains(action))) {
        terminal::say(format!(
            "  {:<12} {}",
            format!("{word}:"),
            taken.iter().filter(|known| **known == action).count()
        ));
    }
    taken
}
