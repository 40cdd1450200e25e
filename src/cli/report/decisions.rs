//! The decisions of a review, numbered as `drop` and `diff` take them.

use serde_json::{Value, json};

use super::causes;
use crate::advice;
use crate::cli::terminal::{self, Line, Tone, table};
use crate::git::{self, Commit};
use crate::operations::open_review::{Numbered, OpenReview};
use crate::review::INSTRUCTION_FILES;
use crate::review::branch::short_name;
use crate::store::{Trailers, Verb, trailers};
use crate::text::count;

/// With more commits for a branch of the code, one squashed commit is offered.
const MOST_UNSQUASHED: usize = 10;

pub fn json(open: &OpenReview, shown: &[&Numbered]) -> Value {
    let listed = Value::from_iter(shown.iter().map(|decision| one_json(Some(decision.number), &decision.commit)));
    json!({ "review": open.parts.first().map(|part| short_name(&part.branch.name)), "decisions": listed })
}

/// A commit that has landed has no number.
pub fn one_json(number: Option<usize>, commit: &Commit) -> Value {
    let ours = Trailers::of(&commit.message);
    json!({
        "number": number,
        "commit": commit.id.to_string(),
        "subject": commit.subject(),
        "reason": reason(commit),
        "action": ours.get(trailers::ACTION),
        "rule": ours.get(trailers::RULE),
        "notes": ours.all(trailers::NOTE).collect::<Vec<_>>(),
        "part": if ours.get(trailers::STORE) == Some(INSTRUCTION_FILES) { "instructions" } else { "notes" },
    })
}

pub fn reasons(commit: &Commit) -> impl Iterator<Item = &str> {
    commit.message.lines().skip(2).take_while(|line| !line.is_empty() && !line.starts_with("Memtriage-")).map(str::trim)
}

pub fn reason(commit: &Commit) -> &str {
    reasons(commit).next().unwrap_or_default()
}

pub fn print(shown: &[&Numbered]) {
    let row = |Numbered { number, commit, .. }: &Numbered| {
        let number = Line::of(Tone::Name, format!("{number:>3}"));
        vec![number, Line::of(Tone::Strong, commit.subject()), Line::of(Tone::Dim, reason(commit))]
    };
    table::print(shown.iter().copied().map(row).collect());
}

/// The many decisions that one commit of the project proves are one entry.
pub fn print_by_cause(shown: &[&Numbered]) {
    let proof_of = |decision: &&Numbered| {
        let ours = Trailers::of(&decision.commit.message);
        if ours.is(Verb::Judge) { None } else { ours.get(trailers::PROOF).map(String::from) }
    };
    let (groups, rest) = causes::split(shown.iter().copied(), proof_of);
    for (proof, group) in &groups {
        let numbers = Vec::from_iter(group.iter().map(|decision| decision.number.to_string())).join(" ");
        let title = format!("{} follow from commit {}", count(group.len(), "decision"), git::short(proof));
        terminal::say(Line::of(Tone::Strong, title));
        let example = format!("{}, and the like: ", group[0].commit.subject());
        table::indented("    ", &Line::of(Tone::Dim, example).and(Tone::Name, numbers));
    }
    print(&rest);
}

pub fn print_next_step(open: &OpenReview) {
    let mut branches = Vec::from_iter(open.parts.iter().map(|part| short_name(&part.branch.name)));
    branches.dedup();
    terminal::say(format!(
        "{} on {}; no file changes until you sync, which also pushes if there is a remote.",
        count(open.decisions.len(), "decision"),
        branches.join(" and ")
    ));
    let (diff, commits) = (advice::command("diff"), open.commits_for_code());
    if commits > MOST_UNSQUASHED {
        terminal::next_step("Next: ", &format!("{diff}, then {}", advice::command("sync --squash")));
        terminal::say(Line::of(Tone::Dim, format!("Without --squash, your branch gets {commits} commits.")));
    } else {
        terminal::next_step("Next: ", &format!("{diff}, then {}", advice::command("sync")));
    }
}
