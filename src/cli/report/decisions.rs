//! The decisions of a review, numbered as `drop` and `diff` take them.

use serde_json::{Value, json};

use crate::cli::terminal::{self, Line, Tone, table};
use crate::git::Commit;
use crate::review::Review;
use crate::review::branch::short_name;
use crate::store::{Trailers, trailers};
use crate::text::count;

/// The decisions after the first `known`.
pub fn json(branch: &str, decisions: &[Commit], known: usize) -> Value {
    let listed = decisions.iter().zip(1..).skip(known).map(|(commit, number)| one_json(number, commit));
    json!({ "review": (!decisions.is_empty()).then(|| short_name(branch)), "decisions": listed.collect::<Vec<_>>() })
}

pub fn of_review(review: &Review, known: usize) -> Value {
    json(&review.name, &review.decisions, known)
}

pub fn one_json(number: usize, commit: &Commit) -> Value {
    let ours = Trailers::of(&commit.message);
    json!({
        "number": number,
        "commit": commit.id.to_string(),
        "subject": commit.subject(),
        "reason": reason(commit),
        "action": ours.get(trailers::ACTION),
        "rule": ours.get(trailers::RULE),
        "notes": ours.all(trailers::NOTE).collect::<Vec<_>>(),
    })
}

pub fn reason(commit: &Commit) -> &str {
    commit.message.lines().nth(2).filter(|line| !line.starts_with("Memtriage-")).unwrap_or_default().trim()
}

pub fn print(decisions: &[Commit], known: usize) {
    let row = |(commit, number): (&Commit, usize)| {
        let number = Line::of(Tone::Name, format!("{number:>3}"));
        vec![number, Line::of(Tone::Strong, commit.subject()), Line::of(Tone::Dim, reason(commit))]
    };
    table::print(decisions.iter().zip(1..).skip(known).map(row).collect());
}

pub fn print_new(branch: &str, decisions: &[Commit], known: usize) {
    if decisions.len() > known {
        print(decisions, known);
        print_next_step(branch, decisions);
    }
}

pub fn print_next_step(branch: &str, decisions: &[Commit]) {
    let decisions = count(decisions.len(), "decision");
    terminal::say(format!("{decisions} on {}; no note changes until you sync.", short_name(branch)));
    terminal::next_step("Next: ", "git memtriage diff, then git memtriage sync");
}
