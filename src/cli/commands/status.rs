//! `status`, `diff` and `drop`: the open review.

use super::*;
use crate::git::Commit;
use crate::operations;
use crate::operations::open_review::{self, Dropped, OpenReview};
use crate::review::{SAVED, StoreRepo, wipe};

/// The open review. It is an error if no part is under git.
fn read(parts: &[Context]) -> Result<OpenReview> {
    let mut is_under_git = false;
    for context in parts {
        if let Some(store) = context.find_repo()? {
            wipe::warn(&store)?;
            is_under_git = true;
        }
    }
    if !is_under_git {
        parts[0].open_repo()?;
    }
    OpenReview::of(&parts[0])
}

pub fn status(parts: &[Context], is_verbose: bool) -> Result<Exit> {
    let open = read(parts)?;
    for part in &open.parts {
        if part.branch.is_squashed_in(&part.store)? {
            let sync = advice::command("sync");
            part.store.ui.notice(&format!("your branch has all that this review changes; to close it: {sync}"));
        }
    }
    let all = open.numbered(&[])?;
    if terminal::is_json() {
        print_json([place_json(&parts[0].place), decisions::json(&open, &all)]);
    } else if all.is_empty() {
        say_none_is_open();
    } else {
        terminal::paged(&parts[0].place.root, || {
            if is_verbose {
                decisions::print(&all)
            } else {
                decisions::print_by_cause(&all)
            }
            decisions::print_next_step(&open);
        });
    }
    Ok(Exit::Done)
}

pub fn say_none_is_open() {
    terminal::next_step("No review is open. To start one: ", &advice::command("fix"));
}

/// A commit with its diff.
struct Shown {
    number: Option<usize>,
    commit: Commit,
    lines: Vec<String>,
}

impl Shown {
    fn of(store: &StoreRepo, number: Option<usize>, commit: Commit) -> Result<Self> {
        Ok(Self { number, lines: diff::of_commit(store, &commit)?, commit })
    }
}

pub fn diff(parts: &[Context], names: &[String]) -> Result<Exit> {
    let open = read(parts)?;
    // The id of a commit or a session may have only digits, and then has many.
    let as_number = |name: &String| name.parse::<usize>().ok().filter(|_| name.len() < 7);
    let numbers = Vec::from_iter(names.iter().filter_map(as_number));
    let mut shown = Vec::new();
    if names.is_empty() || !numbers.is_empty() {
        for decision in open.numbered(&numbers)? {
            shown.push(Shown::of(&open.parts[decision.part].store, Some(decision.number), decision.commit.clone())?);
        }
    }
    if names.len() > numbers.len() {
        let books = operations::log::books(parts)?;
        for name in names.iter().filter(|name| as_number(name).is_none()) {
            for (book, commit) in operations::log::commits_named(&books, name)? {
                shown.push(Shown::of(&book.store, None, commit)?);
            }
        }
    }
    if terminal::is_json() {
        let entry = |shown: &Shown| {
            report::merged([
                decisions::one_json(shown.number, &shown.commit),
                json!({ "diff": shown.lines.join("\n") }),
            ])
        };
        print_json([decisions::json(&open, &[]), json!({ "decisions": Value::from_iter(shown.iter().map(entry)) })]);
    } else if shown.is_empty() {
        say_none_is_open();
    } else {
        terminal::paged(&parts[0].place.root, || shown.iter().for_each(print_diff));
    }
    Ok(Exit::Done)
}

fn print_diff(Shown { number, commit, lines }: &Shown) {
    let name = number.map_or_else(|| crate::git::short(commit.id), |number| format!("{number}."));
    say(Line::of(Tone::Warning, format!("{name} {}", commit.subject())));
    decisions::reasons(commit).for_each(|reason| table::indented("   ", &reason.into()));
    diff::print(lines);
    say("");
}

#[derive(clap::Args)]
pub struct DropArgs {
    /// Decisions, as `status` numbers them. A dropped proposal does not come back
    #[arg(value_name = "N", required_unless_present = "all", conflicts_with = "all")]
    numbers: Vec<usize>,
    /// Abandon the whole review, and record nothing
    #[arg(long)]
    all: bool,
}

pub fn drop(parts: &[Context], args: &DropArgs) -> Result<Exit> {
    let mut dropped = Dropped::default();
    let ended = open_review::drop(parts, &args.numbers, &mut dropped);
    if dropped.subjects.is_empty() {
        return ended.map(|()| Exit::Done);
    }
    let open = OpenReview::of(&parts[0])?;
    let left = open.numbered(&[])?;
    if terminal::is_json() {
        print_json([decisions::json(&open, &left), json!(dropped)]);
        return ended.map(|()| Exit::Done);
    }
    dropped.subjects.iter().for_each(|subject| say(format!("Dropped \"{subject}\"")));
    dropped.dependents.iter().for_each(|subject| say(format!("Dropped \"{subject}\" too, which depended on it")));
    if left.is_empty() {
        say(format!("No review is open any more; its commits stay on {SAVED}."));
    } else {
        decisions::print_by_cause(&left);
        decisions::print_next_step(&open);
    }
    ended.map(|()| Exit::Done)
}
