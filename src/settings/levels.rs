//! The table `[rules]`: how much each rule matters.

use std::collections::BTreeMap;

use toml::Value;

use crate::error::{Error, Result};
use crate::text::diff;

/// The rules that the table may name.
pub const ADJUSTABLE: [&str; 14] = [
    "dead-reference",
    "moved-reference",
    "contradicted",
    "past-dated",
    "duplicate",
    "orphan-note",
    "orphan-link",
    "broken-link",
    "over-budget",
    "changed",
    "stale",
    "redundant",
    "unproven-reference",
    "advice",
];

/// These guard the user against a store that someone else wrote. No setting or comment hides them.
pub const GUARDED: [&str; 3] = ["invalid", "secret", "injection"];

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Off,
    Hint,
    Warning,
}

#[derive(Clone, Default)]
pub struct Levels(BTreeMap<String, Level>);

impl Levels {
    pub fn of(&self, rule: &str) -> Option<Level> {
        self.0.get(rule).copied()
    }

    /// Returns a complaint where the line is passed over. `origin` is its file and line.
    pub(super) fn set(&mut self, rule: &str, value: &Value, origin: &str) -> Result<Option<String>> {
        let rule = rule.to_lowercase().replace('_', "-");
        if GUARDED.contains(&rule.as_str()) {
            let way = crate::advice::command("keep ID --reason TEXT");
            return Ok(Some(format!("{origin}: ignored `{rule}`: no setting hides it; for a false alarm: {way}")));
        }
        if !ADJUSTABLE.contains(&rule.as_str()) {
            let nearest = ADJUSTABLE.into_iter().min_by_key(|known| diff::distance(known, &rule)).unwrap_or_default();
            return Ok(Some(format!("{origin}: unknown rule `{rule}`; did you mean `{nearest}`?")));
        }
        let level = match value.as_str().map(str::to_lowercase).as_deref() {
            Some("off") => Level::Off,
            Some("hint") => Level::Hint,
            Some("warning") => Level::Warning,
            _ => {
                let cause = format!("{origin}: the rule `{rule}` cannot be {value}");
                return Err(Error::new(cause, "give \"off\", \"hint\" or \"warning\""));
            }
        };
        self.0.insert(rule, level);
        Ok(None)
    }
}
