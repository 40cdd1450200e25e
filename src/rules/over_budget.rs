use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Input, Rule};
use crate::agents::instructions::owner_of;
use crate::claims::Proof;
use crate::store::loads::is_overridden;
use crate::store::{Budget, Page, Store};
use crate::text::{count, paths};

pub static RULE: Rule = Rule {
    name: "over-budget",
    severity: Severity::Warning,
    category: Category::Flagged,
    finds: "An index over 200 lines or 25,000 UTF-16 units, not counting its frontmatter and blocks of HTML comments; \
        any other file that its agent cuts short.",
    why: "The agent silently drops the rest, which holds the newest entries.",
    example: "the agent never sees lines 201-214 (14 notes)",
    checks: &[Check::All(check)],
};

fn check(input: &Input) -> Vec<Finding> {
    let findings = input.store.limited_indexes().filter_map(|index| {
        let budget = Budget::of(index);
        let cut = budget.cut?;
        let (first, last) = (index.line_at(cut), index.text.trim_end().lines().count());
        let unseen = index.links.iter().filter(|link| link.range.start >= cut).count();
        let lines = if first == last { format!("line {first}") } else { format!("lines {first}-{last}") };
        let notes = if unseen > 0 { format!(" ({})", count(unseen, "note")) } else { String::new() };
        let message = format!("the agent never sees {lines}{notes}");
        let evidence = Proof::saying(format!("{} lines and {} UTF-16 units", budget.lines, budget.units));
        Some(Finding { evidence, ..RULE.finding(index, first, &index.path, message, &[Action::Compact]) })
    });
    let cut = |page: &&Page| cut_instructions(input.store, page).or_else(|| cut_note(input.store, page));
    findings.chain(input.pages.iter().filter_map(cut)).collect()
}

fn cut_note(store: &Store, page: &Page) -> Option<Finding> {
    let (agent, most) = (store.place.agent.name, store.place.agent.most_characters?);
    let (cut, _) = page.text.trim_end().char_indices().nth(most)?;
    let message = format!("{agent} loads {most} characters of a file, and cuts the rest");
    (!page.path.contains('/'))
        .then(|| RULE.finding(page, page.line_at(cut), &page.path, message, &[Action::Edit, Action::Keep]))
}

/// The limit is for the files of every folder from the root down, together.
fn cut_instructions(store: &Store, page: &Page) -> Option<Finding> {
    // Nobody starts an agent in a skill's folder.
    let is_in_agents_folder = owner_of(&page.path) != paths::folder(&page.path);
    let limit = page.loading?.limit?;
    let (agent, most) = (limit.agent, (limit.bytes)(&store.place.root));
    // With a limit of 0 the user has turned these files off.
    if is_in_agents_folder || is_overridden(store, page) || most == 0 {
        return None;
    }
    let is_above = |other: &&Page| {
        let folder = paths::folder(&other.path);
        other.loading.is_some_and(|loading| loading.limit.is_some())
            && folder != paths::folder(&page.path)
            && !is_overridden(store, other)
            && paths::below(&page.path, folder).is_some()
    };
    let used: usize = store.notes.iter().filter(is_above).map(|other| other.bytes.len()).sum();
    // Where the files above use it all, the finding is theirs.
    let room = most.checked_sub(used).filter(|room| page.bytes.trim_ascii_end().len() > *room)?;
    let first = 1 + page.bytes[..room].iter().filter(|byte| **byte == b'\n').count();
    let message = format!("{agent} loads {} KiB in all, and cuts this file off in line {first}", most >> 10);
    let evidence = Proof::saying(format!("{} bytes, after {used} in the folders above", page.bytes.len()));
    Some(Finding { evidence, ..RULE.finding(page, first, &page.path, message, &[Action::Edit, Action::Keep]) })
}
