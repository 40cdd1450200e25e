//! The user's words when the agent got something wrong, and the rule that they are about.

use crate::text::pattern;
use crate::text::words::Bag;

/// A longer message is a task or a pasted log, which shares words with every note.
const LONGEST: usize = 1000;

pub fn is_one(text: &str) -> bool {
    let corrects = pattern!(concat!(
        r"(?i)^\s*(?:no|nope|wrong)\s*[,.!:-]|^\s*(?:please )?stop\b|(?:^",
        r"|[.!?,:] *)(?:please )?(?:don['’]?t|do not|never)\b",
        r"|\bi (?:already |just |have |['’]ve )*(?:told|said|asked)\b|\byou (?:keep|forgot|ignored|still",
        r"|were told|should not have)\b|\bhow many times\b",
        r"|\byou\b[^.?!]{0,80}\bagain\b|\bagain[:,!]|\bwhy did you\b|\bslip(?:ped)?\b|\bcorrect(?:ed|ion)\b",
        r"|(?:说过|不要再|别再|又忘|하지 ?마|말했잖|言った|schon wieder|déjà dit|ya te dije|já disse|я же)",
    ));
    let harmless = pattern!(
        r"(?i)\bnever mind|\bdon['’]?t (?:worry|know|think|mind|care|need)|\bno[,.!]? (?:problem|worries|thanks)"
    );
    // The agent wraps its own reminders and command output in tags.
    text.len() <= LONGEST
        && !text.trim_start().starts_with('<')
        && (corrects.is_match(&harmless.replace_all(text, "")) || forbids_a_repeat(text))
}

pub fn forbids_a_repeat(text: &str) -> bool {
    pattern!(concat!(
        r"(?i)\b(?:must(?: not|n['’]?t| never)|can(?:not|['’]?t| never)|should never|never",
        r"|don['’]?t (?:ever )?let (?:this|that|it)) (?:ever )?(?:happen|do (?:this|that)) again\b",
    ))
    .is_match(text)
}

/// The rule that the words are most about, of those that they are about at all.
pub fn subject<'a>(words: &str, rules: &[(&'a str, Bag)]) -> Option<&'a str> {
    let said = Bag::of(words);
    let is_about =
        |rule: &Bag| said.shared(rule) >= 2 && (rule.covered_by(&said) >= 0.4 || said.covered_by(rule) >= 0.4);
    rules
        .iter()
        .filter(|(_, rule)| is_about(rule))
        .max_by_key(|(_, rule)| (said.shared(rule), std::cmp::Reverse(rule.len())))
        .map(|(note, _)| *note)
}
