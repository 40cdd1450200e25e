//! Many findings that one commit explains, as one entry.

use std::collections::BTreeMap;

use crate::cli::terminal::{self, Line, Tone, table};
use crate::git;
use crate::rules::{Finding, Severity};
use crate::text::{count, shorten};

/// Fewer are quicker to read one by one.
const FEWEST: usize = 6;
const MOST_NAMED: usize = 3;

/// Each cause that explains many of the items, the largest first, and the other items in their order.
pub fn split<Item>(
    items: impl Iterator<Item = Item>,
    cause_of: impl Fn(&Item) -> Option<String>,
) -> (Vec<(String, Vec<Item>)>, Vec<Item>) {
    let items = Vec::from_iter(items.map(|item| (cause_of(&item), item)));
    let mut sizes: BTreeMap<String, usize> = BTreeMap::new();
    items.iter().filter_map(|(cause, _)| cause.clone()).for_each(|cause| *sizes.entry(cause).or_default() += 1);
    let (mut groups, mut rest) = (BTreeMap::<String, Vec<Item>>::new(), Vec::new());
    for (cause, item) in items {
        match cause.filter(|cause| sizes[cause] >= FEWEST) {
            Some(cause) => groups.entry(cause).or_default().push(item),
            None => rest.push(item),
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, group)| std::cmp::Reverse(group.len()));
    (groups, rest)
}

pub fn of_warning(finding: &Finding) -> Option<String> {
    finding.evidence.commit.clone().filter(|_| finding.severity == Severity::Warning)
}

pub fn print(commit: &str, findings: &[&Finding]) {
    let Some(first) = findings.first() else { return };
    let distinct = |part: fn(&Finding) -> &String| {
        let mut seen = foldhash::HashSet::default();
        Vec::from_iter(findings.iter().map(|finding| part(finding).as_str()).filter(|name| seen.insert(*name)))
    };
    let (notes, subjects) = (distinct(|finding| &finding.note), distinct(|finding| &finding.subject));
    let day = first.evidence.date.map(|day| format!(" {day}")).unwrap_or_default();
    let subject = shorten(first.evidence.commit_subject.as_deref().unwrap_or_default(), 60);
    let tally =
        Line::of(Tone::Warning, format!("{} in {}", count(findings.len(), "warning"), count(notes.len(), "note")));
    terminal::say(
        tally
            .and(Tone::Plain, " from ")
            .and(Tone::Strong, git::short(commit))
            .and(Tone::Plain, format!("{day} \"{subject}\"")),
    );
    let some = |names: &[&str]| match names.split_at_checked(MOST_NAMED) {
        Some((named, more @ [_, ..])) => format!("{} and {} more", named.join(", "), more.len()),
        _ => names.join(", "),
    };
    table::indented("    ", &Line::of(Tone::Plain, some(&subjects)).and(Tone::Dim, format!(", in {}", some(&notes))));
}
