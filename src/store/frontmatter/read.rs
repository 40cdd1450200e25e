//! Frontmatter, read line by line: agents write invalid YAML and still load it, so we must too.

use std::ops::Range;

use crate::text::markdown;

pub const MOST_NESTING: usize = 64;
pub const MOST_ALIASES: usize = 64;

/// How many blank, title or comment lines may stand above the opening `---`.
const MOST_LINES_ABOVE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Top,
    Metadata,
}

#[derive(Clone)]
pub struct Field {
    /// In lower case, with `_` for `-`.
    key: String,
    pub value: String,
    pub level: Level,
    /// Numbered from 0.
    pub lines: Range<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Block {
    #[default]
    Absent,
    Unclosed {
        open: usize,
    },
    /// The lines of the two `---`, numbered from 0.
    Closed {
        open: usize,
        close: usize,
    },
}

#[derive(Clone, Default)]
pub struct Frontmatter {
    pub block: Block,
    fields: Vec<Field>,
    /// The limit that it breaks; its values are then taken as plain text.
    pub excess: Option<String>,
}

pub(super) fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim().split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key =
        !key.is_empty() && key.chars().all(|character| character.is_alphanumeric() || "_-.".contains(character));
    (is_key && !value.starts_with("//")).then(|| (key, value.trim()))
}

pub(super) fn canonical(key: &str) -> String {
    key.to_lowercase().replace('-', "_")
}

fn is_ours(line: &str) -> bool {
    key_and_value(line)
        .is_some_and(|(key, _)| ["name", "description", "type", "metadata"].contains(&canonical(key).as_str()))
}

impl Frontmatter {
    /// Each field but the description, which is prose.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let fields = self.fields.iter().map(|field| (field.key.as_str(), field.value.as_str()));
        fields.map(|(key, value)| (key, if ["description", "metadata"].contains(&key) { "" } else { value }))
    }

    pub fn read(text: &str) -> Self {
        let is_above = |line: &&str| line.trim().is_empty() || line.starts_with('#') || line.starts_with("<!--");
        let mut lines = text.lines().peekable();
        let open = std::iter::from_fn(|| lines.next_if(is_above)).take(MOST_LINES_ABOVE).count();
        if lines.next().map(str::trim_end) != Some("---") {
            return Self::default();
        }
        let is_inside = |line: &&str| !matches!(line.trim_end(), "---" | "...");
        let mut inside: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_inside)).collect();
        let is_closed = lines.next().is_some();
        let first = inside.iter().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
        // Elsewhere `---` is a rule across the page, and what follows it is prose.
        let is_frontmatter = match first {
            Some(first) if open == 0 && is_closed => {
                key_and_value(first).is_some() || inside.iter().any(|line| is_ours(line))
            }
            Some(first) => {
                key_and_value(first).is_some()
                    && inside.iter().take_while(|line| is_closed || !line.is_empty()).any(|line| is_ours(line))
            }
            None => open == 0 && is_closed,
        };
        if !is_frontmatter {
            return Self::default();
        }
        let block =
            if is_closed { Block::Closed { open, close: open + 1 + inside.len() } } else { Block::Unclosed { open } };
        if !is_closed {
            inside.truncate(inside.iter().take_while(|line| !line.trim().is_empty()).count());
        }
        let mut frontmatter = Self { block, fields: Vec::new(), excess: excess(&inside) };
        frontmatter.add_fields(&inside, open + 1, Level::Top);
        frontmatter
    }

    fn add_fields(&mut self, lines: &[&str], first_line: usize, level: Level) {
        let mut at = 0;
        while let Some(line) = lines.get(at) {
            let continues = |next: &&&str| {
                indent(next).len() > indent(line).len() || next.trim().is_empty() || markdown::is_list_item(next)
            };
            let mut end = at + 1 + lines[at + 1..].iter().take_while(continues).count();
            while end > at + 1 && lines[end - 1].trim().is_empty() {
                end -= 1;
            }
            let Some((key, value)) = key_and_value(line) else {
                at += 1;
                continue;
            };
            let (key, more, range) = (canonical(key), &lines[at + 1..end], first_line + at..first_line + end);
            if key == "metadata" && level == Level::Top {
                self.add_fields(more, range.start + 1, Level::Metadata);
                for (key, value) in self.flow_fields(value) {
                    self.fields.push(Field { key, value, level: Level::Metadata, lines: range.clone() });
                }
            }
            self.fields.push(Field { key, value: scalar(value, more), level, lines: range });
            at = end;
        }
    }

    /// The pairs of `metadata: {type: user}`.
    fn flow_fields(&self, value: &str) -> Vec<(String, String)> {
        if !value.starts_with('{') || self.excess.is_some() {
            return Vec::new();
        }
        let map: serde_yaml::Mapping = serde_yaml::from_str(value).unwrap_or_default();
        let text = |value: &serde_yaml::Value| {
            value.as_str().map(String::from).or_else(|| value.as_bool().map(|flag| flag.to_string()))
        };
        map.iter().filter_map(|(key, value)| Some((canonical(&text(key)?), text(value)?))).collect()
    }

    /// Every field with this key, at either level. `key` is in lower case with `_`.
    pub fn all<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a Field> {
        self.fields.iter().filter(move |field| field.key == key)
    }

    /// The top-level value, else the one under `metadata:`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let filled = self.all(key).filter(|field| !field.value.is_empty());
        Some(&filled.min_by_key(|field| field.level != Level::Top)?.value)
    }

    pub fn at(&self, key: &str, level: Level) -> Option<&Field> {
        self.all(key).find(|field| field.level == level)
    }

    /// The first line after the frontmatter, numbered from 0.
    pub fn body_line(&self) -> usize {
        match self.block {
            Block::Absent => 0,
            Block::Unclosed { open } => self.fields.iter().map(|field| field.lines.end).max().unwrap_or(open + 1),
            Block::Closed { close, .. } => close + 1,
        }
    }
}

/// A value as its author meant it: quotes and block markers go, and a `#` in prose stays.
fn scalar(first: &str, more: &[&str]) -> String {
    let is_block = first.starts_with(['|', '>']) && first.len() <= 3;
    let parts = (!is_block).then_some(first).into_iter().chain(more.iter().map(|line| line.trim()));
    let joined = match more.is_empty() && !is_block {
        true => first.to_string(),
        false => parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "),
    };
    if joined.starts_with(['"', '\'']) && !is_block {
        return serde_yaml::from_str(&joined).unwrap_or(joined);
    }
    match joined.contains('#').then(|| joined.split_once(" # ")).flatten() {
        Some((word, _)) if !word.trim_end().contains(' ') => word.trim_end().to_string(),
        _ => joined,
    }
}

fn excess(lines: &[&str]) -> Option<String> {
    let is_plain = |line: &&str| memchr::memchr3(b'[', b'{', b'*', line.as_bytes()).is_none();
    if lines.len() <= MOST_NESTING && lines.iter().all(is_plain) {
        return None;
    }
    let (mut brackets, mut deepest, mut aliases) = (0usize, 0, 0);
    let mut indents: Vec<usize> = Vec::new();
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        indents.retain(|outer| *outer < indent(line).len());
        indents.push(indent(line).len());
        let bytes = line.as_bytes();
        for (at, byte) in bytes.iter().enumerate() {
            match byte {
                b'[' | b'{' => brackets += 1,
                b']' | b'}' => brackets = brackets.saturating_sub(1),
                b'*' if at > 0
                    && b" [,".contains(&bytes[at - 1])
                    && bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric) =>
                {
                    aliases += 1
                }
                _ => {}
            }
            deepest = deepest.max(brackets + indents.len());
        }
        if deepest > MOST_NESTING {
            return Some(format!("the frontmatter nests deeper than the limit of {MOST_NESTING} levels"));
        }
    }
    let has_anchors = lines.iter().any(|line| line.contains(" &"));
    (aliases > MOST_ALIASES && has_anchors)
        .then(|| format!("the frontmatter has more YAML aliases than the limit of {MOST_ALIASES}"))
}
