//! Changes a field by editing its own line, so that comments, order and quotes stay.

use super::read::{Block, Frontmatter, Level, canonical, indent, key_and_value};
use crate::text::Document;

/// `text` as a YAML value on one line.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `text` as a YAML value, in quotes only where it needs them.
pub fn plain_or_quoted(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.chars().all(|character| character.is_alphanumeric() || " ._-/".contains(character));
    if is_plain { text.to_string() } else { quoted(text) }
}

/// Sets one field by editing its own line. Returns false where that cannot be done safely.
pub fn set(document: &mut Document, level: Level, key: &str, value: &str) -> bool {
    let frontmatter = Frontmatter::read(&document.text());
    let close = match frontmatter.block {
        Block::Closed { close, .. } => close,
        Block::Unclosed { .. } => return false,
        Block::Absent => {
            document.insert(0, "---");
            document.insert(0, "---");
            1
        }
    };
    let metadata = frontmatter.at("metadata", Level::Top);
    let line_of = |number: usize| document.line(number).unwrap_or_default().to_string();
    if let Some(metadata) = metadata.filter(|_| level == Level::Metadata) {
        let line = line_of(metadata.lines.start);
        if key_and_value(&line).is_some_and(|(_, value)| !value.is_empty() && !value.starts_with('#')) {
            return with_flow_field(&line, key, value)
                .map(|line| document.replace(metadata.lines.start, &line))
                .is_some();
        }
    }
    match (frontmatter.at(&canonical(key), level), level, metadata) {
        (Some(field), ..) => {
            let line = with_value(&line_of(field.lines.start), value);
            document.replace(field.lines.start, &line);
            field.lines.clone().skip(1).for_each(|_| document.remove(field.lines.start + 1));
        }
        (None, Level::Top, _) => {
            let after_description = frontmatter.at("description", Level::Top).filter(|_| key == "last-verified");
            document.insert(after_description.map_or(close, |field| field.lines.end), &format!("{key}: {value}"));
        }
        (None, Level::Metadata, Some(metadata)) => {
            let child = metadata.lines.clone().skip(1).map(line_of).find(|line| !line.trim().is_empty());
            document.insert(metadata.lines.end, &format!("{}{key}: {value}", child.as_deref().map_or("  ", indent)));
        }
        (None, Level::Metadata, None) => {
            document.insert(close, "metadata:");
            document.insert(close + 1, &format!("  {key}: {value}"));
        }
    }
    true
}

/// Keeps the key's spelling, the quotes and a comment.
fn with_value(line: &str, value: &str) -> String {
    let (key, old) = line.split_once(':').unwrap_or((line, ""));
    let quote = old.trim_start().chars().next().filter(|first| "\"'".contains(*first) && !value.starts_with('"'));
    let quote = quote.map(String::from).unwrap_or_default();
    let comment =
        old.find(" #").filter(|_| !value.starts_with('"')).map_or("", |at| &old[old[..at].trim_end().len()..]);
    format!("{key}: {quote}{value}{quote}{comment}")
}

fn with_flow_field(line: &str, key: &str, value: &str) -> Option<String> {
    let end = line.rfind('}')?;
    let is_whole = |start: &usize| line[..*start].trim_end().ends_with(['{', ',']);
    if let Some(start) = line[..end].match_indices(&format!("{key}:")).map(|(start, _)| start).find(is_whole) {
        let stop = line[start..end].find(',').map_or(line[..end].trim_end().len(), |comma| start + comma);
        return Some(format!("{}{key}: {value}{}", &line[..start], &line[stop..]));
    }
    let head = line[..end].trim_end();
    Some(format!("{head}{}{key}: {value}{}", if head.ends_with(['{', ',']) { "" } else { ", " }, &line[head.len()..]))
}

/// Removes a field that has lines of its own, at either level.
pub fn remove(document: &mut Document, key: &str) {
    let frontmatter = Frontmatter::read(&document.text());
    let mut ranges: Vec<_> = frontmatter.all(&canonical(key)).map(|field| field.lines.clone()).collect();
    ranges.retain(|lines| {
        matches!(frontmatter.block, Block::Closed { .. })
            && frontmatter.at("metadata", Level::Top).is_none_or(|metadata| metadata.lines.start != lines.start)
    });
    for number in ranges.into_iter().flatten().rev() {
        document.remove(number);
    }
}
