//! The table of the shared store's validator, which `--strict` applies and `--format legacy` prints.

use crate::store::frontmatter::Block;
use crate::store::{Page, Type};
use crate::text::pattern;

/// The numbers are the old script's exit codes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Structure = 1,
    Format = 2,
    Semantic = 3,
}

pub struct Defect {
    pub grade: Grade,
    pub line: usize,
    pub subject: &'static str,
    pub message: String,
}

const SHORTEST_BODY: usize = 30;
const LONGEST_BODY: usize = 5000;

pub fn absolutes(text: &str) -> usize {
    pattern!(r"(?i-u)\b(?:always|never|from now on)\b").find_iter(text).count()
}

pub fn defects(note: &Page) -> Vec<Defect> {
    let mut defects = Vec::new();
    let mut add = |grade, subject: &'static str, message: String| {
        defects.push(Defect { grade, line: note.line_of_field(&subject.replace('-', "_")), subject, message })
    };
    match note.front.block {
        _ if crate::store::is_index(&note.path) => {}
        Block::Absent => {
            add(Grade::Structure, "frontmatter", "there is no frontmatter: the first line is not ---".into())
        }
        Block::Unclosed { .. } => add(Grade::Structure, "frontmatter", "the frontmatter has no closing ---".into()),
        Block::Closed { .. } => {
            check_fields(note, &mut add);
            check_body(note, &mut add);
        }
    }
    defects
}

fn check_fields(note: &Page, add: &mut impl FnMut(Grade, &'static str, String)) {
    for (key, lengths) in [("name", 2..=100), ("description", 1..=256)] {
        match note.front.get(key).map(|value| value.chars().count()) {
            None => add(Grade::Structure, key, format!("the frontmatter has no {key}")),
            Some(length) if !lengths.contains(&length) => add(
                Grade::Format,
                key,
                format!("{key} has {length} characters, not {} to {}", lengths.start(), lengths.end()),
            ),
            Some(_) => {}
        }
    }
    match note.front.get("type") {
        None => add(Grade::Structure, "type", "the frontmatter has no type".into()),
        Some(kind) if Type::named(kind).is_none() => {
            add(Grade::Format, "type", "type is not user, feedback, project or reference".into())
        }
        Some(_) => {}
    }
    let level = note.front.get("trust_level").map(str::to_lowercase);
    if !matches!(level.as_deref(), None | Some("verified" | "inferred" | "quarantined")) {
        add(Grade::Format, "trust-level", "trust-level is not verified, inferred or quarantined".into());
    }
    for key in ["source-machine", "created-at", "trust-level", "last-verified"] {
        if note.front.get(&key.replace('-', "_")).is_none() {
            add(Grade::Semantic, key, format!("the frontmatter has no {key}"));
        }
    }
    let is_topic =
        |topic: &str| !topic.is_empty() && topic.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    let (kind, topic) = note.stem().split_once('_').unwrap_or_default();
    if !(Type::ALL.map(Type::name).contains(&kind) && is_topic(topic)) {
        add(Grade::Semantic, "file name", "the file's name is not <type>_<topic>.md in lower case".into());
    }
}

fn check_body(note: &Page, add: &mut impl FnMut(Grade, &'static str, String)) {
    let body = note.body().trim();
    match body.chars().count() {
        length if length < SHORTEST_BODY => {
            add(Grade::Structure, "body", format!("the body has {length} characters, under {SHORTEST_BODY}"))
        }
        length if length > LONGEST_BODY => {
            add(Grade::Semantic, "body", format!("the body has {length} characters, over {LONGEST_BODY}"))
        }
        _ => {}
    }
    let lower = body.to_ascii_lowercase();
    let needs_reasons = matches!(note.front.get("type").and_then(Type::named), Some(Type::Feedback | Type::Project));
    let is_missing = |label: &&str| needs_reasons && !lower.contains(&label.to_ascii_lowercase());
    for label in ["Why:", "How to apply:"].into_iter().filter(is_missing) {
        add(Grade::Semantic, label, format!("the body has no \"{label}\""));
    }
    let has_reason = ["because", "reason", "why", "due to", "incident"].iter().any(|word| lower.contains(word));
    if !has_reason && absolutes(body) > 0 {
        add(Grade::Semantic, "absolute", "\"always\" or \"never\" is given with no reason".into());
    }
}

/// None unless the settings are strict.
pub fn defects_under(note: &Page, settings: &crate::settings::Settings) -> Vec<Defect> {
    if settings.strict { defects(note) } else { Vec::new() }
}
