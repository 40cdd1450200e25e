//! Links as people write them. A CommonMark parser drops `[a](my note.md)`; agents follow it.

use std::ops::Range;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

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
    let found = links.captures_iter(text).filter_map(|groups| {
        let first_of = |numbers: [usize; 4]| numbers.into_iter().find_map(|group| Some(groups.get(group)?.range()));
        let (label, spelled, is_wiki) = (first_of([2, 3, 6, 1])?, first_of([1, 4, 5, 7])?, groups.get(1).is_some());
        let file = text[spelled.clone()].split('#').next()?.trim_end().trim_end_matches('\\');
        (!file.is_empty() && ((is_wiki && !file.starts_with("file:")) || !has_scheme(file))).then(|| Link {
            target: with_forward_slashes(&percent_decode_str(file.trim()).decode_utf8_lossy()),
            is_wiki,
            range: groups.get_match().range(),
            label,
            spelling: spelled.start..spelled.start + file.len(),
        })
    });
    found.collect()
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
    encode(path, " ()<>#%|\\:`")
}

/// Percent-encodes `reserved` and what is unsafe to show; letters of any script stay readable.
pub fn encode(text: &str, reserved: &str) -> String {
    let encoded = text.chars().map(|character| match character.to_string() {
        text if reserved.contains(character) || character == '\t' || super::safe::is_harmful(character) => {
            utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string()
        }
        text => text,
    });
    encoded.collect()
}
