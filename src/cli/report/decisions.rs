//! The decisions of a review, numbered as `drop` and `diff` take them.

use serde_json::{Value, json};

use super::causes;
use crate::cli::terminal::{self, Line, Tone, table};
use crate::git::{self, Commit};
use crate::review::branch::short_name;
use crate::review::{Review, numbers};
use crate::store::{Trailers, Verb, trailers};
use crate::text::count;

/// The decisions after the first `known`.
pub fn json(branch: &str, decisions: &[Commit], known: usize) -> Value {
    let listed = numbers::listed(decisions, known).into_iter().map(|(number, commit)| one_json(number, commit));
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

pub fn reasons(commit: &Commit) -> impl Iterator<Item = &str> {
    commit.message.lines().skip(2).take_while(|line| !line.is_empty() && !line.starts_with("Memtriage-")).map(str::trim)
}

pub fn reason(commit: &Commit) -> &str {
    reasons(commit).next().unwrap_or_default()
}

fn row((number, commit): (usize, &Commit)) -> Vec<Line> {
    let number = Line::of(Tone::Name, format!("{number:>3}"));
    vec![number, Line::of(Tone::Strong, commit.subject()), Line::of(Tone::Dim, reason(commit))]
}

pub fn print(decisions: &[Commit], known: usize) {
    table::print(numbers::listed(decisions, known).into_iter().map(row).collect());
}

/// The many decisions that one commit of the project proves are one entry.
pub fn print_by_cause(decisions: &[Commit], known: usize) {
    let proof_of = |(_, commit): &(usize, &Commit)| {
        let ours = Trailers::of(&commit.message);
        ours.get(trailers::PROOF).filter(|_| !ours.is(Verb::Judge)).map(String::from)
    };
    let (groups, rest) = causes::split(numbers::listed(decisions, known).into_iter(), proof_of);
    for (proof, group) in &groups {
        let numbers = Vec::from_iter(group.iter().map(|(number, _)| number.to_string())).join(" ");
        terminal::say(Line::of(
            Tone::Strong,
            format!("{} follow from commit {}", count(group.len(), "decision"), git::short(proof)),
        ));
        table::indented(
            "    ",
            &Line::of(Tone::Dim, format!("{}, and the like: ", group[0].1.subject())).and(Tone::Name, numbers),
        );
    }
    table::print(rest.into_iter().map(row).collect());
}

pub fn print_new(branch: &str, decisions: &[Commit], known: usize) {
    if decisions.len() > known {
        print_by_cause(decisions, known);
        print_next_step(branch, decisions);
    }
}

pub fn print_next_step(branch: &str, decisions: &[Commit]) {
    let decisions = count(decisions.len(), "decision");
    terminal::say(format!(
        "{decisions} on {}; no file changes until you sync, which also pushes if there is a remote.",
        short_name(branch)
    ));
    terminal::next_step("Next: ", "git memtriage diff, then git memtriage sync");
}
