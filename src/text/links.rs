//! Links as people write them. A CommonMark parser drops `[a](my note.md)`; agents follow it.

use std::ops::Range;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str};

use super::paths::with_forward_slashes;
use super::pattern;

#[derive(Clone, Debug)]
pub struct Link {
    /// Decoded, and without its `#fragment`.
    pub target: String,
    pub is_wiki: bool,
    pub range: Range<usize>,
    pub label: Range<usize>,
    /// Where the target is spelled, without its fragment.
    pub spelling: Range<usize>,
}

/// The links of a text that point at files, not at the web or the same page.
pub fn local(text: &str) -> Vec<Link> {
    let mut brackets = memchr::memchr_iter(b']', text.as_bytes());
    if !brackets.any(|at| text[at + 1..].starts_with(['(', ']', ':'])) {
        return Vec::new();
    }
    let links = pattern!(concat!(
        r"\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\]",
        r#"|\[((?:\\.|[^\[\]\\]|\[[^\[\]\n]*\])*)\]\([ \t]*(?:<([^<>\n]*)>|((?:[^()\n]"#,
        r#"|\([^()\n]*\))*?))(?:[ \t]+(?:"[^"\n]*"|'[^'\n]*'))?[ \t]*\)"#,
        r"|(?m:^ {0,3}\[([^\[\]^\n]+)\]:[ \t]+<?([^ \t\n<>]+\.(?:md|MD))>?[ \t]*$)",
    ));
    let found = links.find_iter(text).filter_map(|whole| {
        let (label, spelled, is_wiki) = plain_parts(&whole).or_else(|| {
            let groups = links.captures_at(text, whole.start())?;
            let first_of = |numbers: [usize; 4]| numbers.into_iter().find_map(|group| Some(groups.get(group)?.range()));
            Some((first_of([2, 3, 6, 1])?, first_of([1, 4, 5, 7])?, groups.get(1).is_some()))
        })?;
        let file = text[spelled.clone()].split('#').next()?.trim_end().trim_end_matches('\\');
        (!file.is_empty() && (is_wiki || !has_scheme(file))).then(|| Link {
            target: with_forward_slashes(&percent_decode_str(file.trim()).decode_utf8_lossy()),
            is_wiki,
            range: whole.range(),
            label,
            spelling: spelled.start..spelled.start + file.len(),
        })
    });
    found.collect()
}

/// The label and target of a plain `[label](target)`. Asking the pattern for its groups is ten times slower.
fn plain_parts(whole: &regex::Match) -> Option<(Range<usize>, Range<usize>, bool)> {
    let (label, rest) = whole.as_str().strip_prefix('[')?.split_once(']')?;
    let target = rest.strip_prefix('(')?.strip_suffix(')')?;
    let is_plain = !label.contains(['[', '\\']) && !target.contains([' ', '\t', '<']);
    let (start, end) = (whole.start() + 1, whole.end() - 1);
    is_plain.then(|| (start..start + label.len(), end - target.len()..end, false))
}

fn has_scheme(target: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte))
    };
    target.starts_with("//")
        || target.starts_with("www.")
        || target.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// A path as the target of a Markdown link.
pub fn spell(path: &str) -> String {
    const RESERVED: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'(')
        .add(b')')
        .add(b'<')
        .add(b'>')
        .add(b'#')
        .add(b'%')
        .add(b'|')
        .add(b'\\')
        .add(b':')
        .add(b'`');
    encode(path, RESERVED)
}

/// Percent-encodes `reserved` and what is unsafe to show; letters of any script stay readable.
pub fn encode(text: &str, reserved: &'static AsciiSet) -> String {
    let encoded = text.chars().map(|character| {
        let text = character.to_string();
        if !character.is_ascii() && super::safe::line(&text) == text {
            text
        } else {
            percent_encoding::utf8_percent_encode(&text, reserved).to_string()
        }
    });
    encoded.collect()
}
