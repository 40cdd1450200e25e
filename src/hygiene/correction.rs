//! The user's words when the agent got something wrong, and the rule that they are about.

use crate::text::Cue;
use crate::text::words::Bag;

/// A longer message is a task or a pasted log, which shares words with every note.
const LONGEST: usize = 1000;

pub fn is_one(text: &str) -> bool {
    // The agent wraps its own reminders and command output in tags.
    text.len() <= LONGEST
        && !text.trim_start().starts_with('<')
        && (Cue::Correction.is_in(&Cue::Harmless.pattern().replace_all(text, "")) || forbids_a_repeat(text))
}

pub fn forbids_a_repeat(text: &str) -> bool {
    Cue::NeverAgain.is_in(text)
}

/// The rule that the words are most about, of those that they are about at all.
pub fn subject<'a>(words: &str, rules: &[(&'a str, Bag)]) -> Option<&'a str> {
    let said = Bag::of(words);
    let is_about =
        |rule: &Bag| said.shared(rule) >= 2 && (rule.covered_by(&said) >= 0.4 || said.covered_by(rule) >= 0.4);
    let candidates = rules.iter().filter(|(_, rule)| is_about(rule));
    candidates.max_by_key(|(_, rule)| (said.shared(rule), std::cmp::Reverse(rule.len()))).map(|(note, _)| *note)
}
