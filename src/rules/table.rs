//! Every rule, in the order in which the findings of one line are shown.

use super::finding::Finding;
use super::rule::Rule;
use super::{
    advice, broken_link, changed, contradicted, dead_reference, duplicate, injection, invalid, moved_reference,
    orphan_link, orphan_note, over_budget, past_dated, redundant, secret, stale, unproven_reference,
};

pub static RULES: &[&Rule] = &[
    &invalid::RULE,
    &secret::RULE,
    &dead_reference::RULE,
    &moved_reference::RULE,
    &contradicted::RULE,
    &past_dated::RULE,
    &duplicate::RULE,
    &orphan_note::RULE,
    &orphan_link::RULE,
    &broken_link::RULE,
    &over_budget::RULE,
    &injection::RULE,
    &changed::RULE,
    &stale::RULE,
    &redundant::RULE,
    &unproven_reference::RULE,
    &advice::RULE,
];

impl Finding {
    /// Whether the note states something that is not so.
    pub(crate) fn proves_false(&self) -> bool {
        [&dead_reference::RULE, &moved_reference::RULE, &contradicted::RULE, &past_dated::RULE]
            .iter()
            .any(|rule| self.is(rule))
            && !self.is_about_record
    }

    /// Whether the note is false, or the code under it has changed.
    pub(crate) fn casts_doubt(&self) -> bool {
        self.proves_false() || self.is(&changed::RULE)
    }

    /// Whether the project's code or history is its evidence, so that another branch may not have it.
    pub(crate) fn rests_on_code(&self) -> bool {
        (self.casts_doubt() || self.is_about_record)
            && self.other.is_none()
            && (self.evidence.commit.is_some() || self.evidence.path.is_some())
    }
}

#[test]
fn the_settings_know_each_rule() {
    use crate::settings::levels::{ADJUSTABLE, GUARDED};
    let known = std::collections::BTreeSet::from_iter(ADJUSTABLE.into_iter().chain(GUARDED));
    assert_eq!(known, RULES.iter().map(|rule| rule.name).collect());
}
