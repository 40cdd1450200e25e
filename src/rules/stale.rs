use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Input, Rule};
use crate::claims::Proof;
use crate::store::Page;
use crate::text::count;

pub static RULE: Rule = Rule {
    name: "stale",
    severity: Severity::Hint,
    category: Category::Stale,
    finds: "A note that no one has verified or changed for `stale_after_days`, first those whose cited code has \
        changed most. Also a note that has been in quarantine for 90 days, and in a shared store one that has no \
        stamp.",
    why: "The longer a note goes unchecked, the likelier it is wrong.",
    example: "not verified for 212 days; 14 commits have changed the code that it cites",
    checks: &[Check::All(check)],
};

const DAYS_IN_QUARANTINE: i64 = 90;

fn check(input: &Input) -> Vec<Finding> {
    let notes = input.pages.iter().filter(|page| !input.store.is_index(&page.path) && page.fault.is_none());
    let forgotten = input.store.quarantined.iter().filter_map(|note| forgotten(input, note));
    notes.filter_map(|note| unverified(input, note)).chain(forgotten).collect()
}

fn unverified(input: &Input, note: &Page) -> Option<Finding> {
    let (record, place) = (input.evidence.of(note), &input.store.place);
    let is_stamped = note.vouched_for().is_some();
    let since = record.known_good(note, input.clock);
    let days = since.map_or(0, |day| input.clock.days_since(day));
    let mut message = match is_stamped {
        false if place.is_shared() => "has never been verified".to_string(),
        _ if days <= i64::from(place.settings.stale_after_days) => return None,
        true => format!("not verified for {days} days"),
        false => format!("not verified or changed for {days} days"),
    };
    if record.churn > 0 {
        message += &format!("; the code that it cites has changed in {}", count(record.churn, "commit"));
    }
    let actions = [Action::Verify, Action::Archive, Action::Keep];
    let finding = RULE.finding(note, note.line_of_field("last_verified"), &note.path, message, &actions);
    Some(Finding { evidence: Proof { date: since, ..Proof::default() }, weight: (record.churn + 1, days), ..finding })
}

fn forgotten(input: &Input, note: &Page) -> Option<Finding> {
    let since = note.date("quarantined_at")?;
    let days = Some(input.clock.days_since(since)).filter(|days| *days >= DAYS_IN_QUARANTINE)?;
    let (line, message) = (note.line_of_field("quarantined_at"), format!("has been in quarantine for {days} days"));
    let finding = RULE.finding(note, line, &note.path, message, &[Action::Archive, Action::Keep]);
    Some(Finding { evidence: Proof { date: Some(since), ..Proof::default() }, ..finding })
}
