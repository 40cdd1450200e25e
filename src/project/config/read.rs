//! The entries of one file.

use serde_json::{Map, Value};

use super::table::{Row, Source};
use crate::text::{markdown, paths, pattern};

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    /// A version or a script's command; empty where it has none.
    pub value: String,
    /// It may keep a name alive, and does not show that the project declared it.
    pub only_keeps: bool,
}

/// `None` where the file does not parse. `text` is not asked of a file that says all by its path.
pub(super) fn entries(row: &Row, path: &str, text: impl Fn() -> Option<String>) -> Option<Vec<Entry>> {
    let sources = Vec::from_iter(row.sources.iter().filter(|source| source.reads(path)));
    let text = if sources.iter().all(|source| source.path.is_some()) { String::new() } else { text()? };
    let has_keys = |source: &&Source| !(source.keys.is_empty() && source.values.is_empty() && source.tables.is_empty());
    let tree = if sources.iter().any(has_keys) { parse(path, &text)? } else { Value::Null };
    let mut entries = Vec::new();
    for source in sources {
        let found = match &source.path {
            Some(pattern) => matches(pattern.get(), path),
            None if source.has_headings => anchors(&text),
            None if has_keys(&source) => in_tree(source, &tree),
            None => in_text(source, &text),
        };
        for Found { name, value } in found {
            let is_bare = value.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
            let value = if is_bare { format!("{}{value}", source.operator) } else { value };
            entries.push(Entry { name: source.name.clone().unwrap_or(name), value, only_keeps: source.only_keeps });
        }
    }
    Some(entries)
}

struct Found {
    name: String,
    value: String,
}

fn parse(path: &str, text: &str) -> Option<Value> {
    match paths::extension(path).unwrap_or_default() {
        "json" | "jsonc" => serde_json::from_str(text).ok(),
        "yml" | "yaml" => serde_json::to_value(serde_yaml::from_str::<serde_yaml::Value>(text).ok()?).ok(),
        "xml" | "csproj" | "fsproj" | "props" => {
            Some(of_element(roxmltree::Document::parse(text).ok()?.root_element(), 0))
        }
        _ => toml::from_str(text).ok(),
    }
}

/// An element's attributes and children are its keys. One that has no children and has text is that text.
fn of_element(element: roxmltree::Node, depth: usize) -> Value {
    const DEEPEST: usize = 12;
    let text = element.text().unwrap_or_default().trim();
    if depth == DEEPEST || (element.first_element_child().is_none() && !text.is_empty()) {
        return text.into();
    }
    let mut table = Map::from_iter(element.attributes().map(|own| (own.name().to_string(), own.value().into())));
    for child in element.children().filter(roxmltree::Node::is_element) {
        if let Value::Array(alike) = table.entry(child.tag_name().name()).or_insert(Value::Array(Vec::new())) {
            alike.push(of_element(child, depth + 1));
        }
    }
    table.into()
}

/// What stands at a path of keys. A list stands for each of its items.
fn at<'a>(tree: &'a Value, path: &str) -> Vec<&'a Value> {
    let items = |value: &'a Value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut found = Vec::from_iter(items(tree));
    for wanted in path.split_whitespace() {
        let members = found.iter().filter_map(|value| value.as_object()).flatten();
        let chosen = members.filter(|(key, _)| wanted == "*" || *key == wanted);
        found = chosen.flat_map(|(_, value)| items(value)).collect();
    }
    found
}

fn text_of(value: &Value) -> Option<String> {
    value.as_str().map(String::from).or_else(|| value.as_number().map(ToString::to_string))
}

/// `"1.2"`, or a table that has that as its version.
fn value_of(value: &Value) -> String {
    let spelled = ["", "version", "Version"].into_iter().flat_map(|key| at(value, key));
    spelled.filter_map(text_of).next().unwrap_or_default()
}

fn in_tree(source: &Source, tree: &Value) -> Vec<Found> {
    let all_at = |paths: &[String]| Vec::from_iter(paths.iter().flat_map(|path| at(tree, path)));
    let mut found = Vec::new();
    for (key, value) in all_at(&source.keys).into_iter().filter_map(Value::as_object).flatten() {
        found.push(Found { name: key.clone(), value: value_of(value) });
    }
    for table in all_at(&source.tables) {
        let names = at(table, &source.named_by).into_iter().filter_map(text_of);
        found.extend(names.map(|name| Found { name, value: value_of(table) }));
    }
    for text in all_at(&source.values).into_iter().filter_map(text_of) {
        found.extend(in_text(source, &text));
    }
    found
}

fn in_text(source: &Source, text: &str) -> Vec<Found> {
    match &source.pattern {
        Some(pattern) => matches(pattern.get(), text),
        None if source.name.is_some() => vec![Found { name: String::new(), value: text.trim().to_string() }],
        None if source.only_keeps => matches(pattern!(r"(?<name>[A-Za-z0-9_-]+)"), text),
        None => vec![Found { name: text.to_string(), value: String::new() }],
    }
}

fn matches(pattern: &regex::Regex, text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    for groups in pattern.captures_iter(text) {
        let value = groups.name("value").map_or("", |value| value.as_str());
        let list = groups.name("name").map_or("-", |list| list.as_str());
        let names = list.split(|character: char| character.is_whitespace() || ",\"'".contains(character));
        found
            .extend(names.filter(|name| !name.is_empty()).map(|name| Found { name: name.into(), value: value.into() }));
    }
    found
}

fn anchors(text: &str) -> Vec<Found> {
    let outline = markdown::Outline::of(text, 0);
    let titles = outline.headings.iter().map(|(_, range)| markdown::title_of(&text[range.clone()]));
    titles.map(|title| Found { name: markdown::anchor(title), value: String::new() }).collect()
}
